"""SPSS and Stata files, with their value labels and declared missing codes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from effectlab.data import limits
from effectlab.data.cells import Conventions, as_cell, interpret, raw_column
from effectlab.data.options import ReadOptions
from effectlab.data.table import Column, Reading, Table
from effectlab.progress import Progress

# The reader makes a Python object of every cell, so a whole file at once costs memory and stalls.
_CELLS_A_STEP = 400_000
# Each step passes over the earlier rows again, which in a zipped file is slow.
_MOST_STEPS, _MOST_STEPS_ZIPPED = 40, 8


def read_labelled(path: Path, signature: bytes, options: ReadOptions, progress: Progress) -> Table:
    def read(**part: int) -> Any:
        # Given a file and not its name, the reader lets other threads run while it waits.
        with path.open("rb") as file:
            reader: Any = (
                pyreadstat.read_sav if signature.startswith(b"$FL") else pyreadstat.read_dta
            )
            return reader(file, encoding=options.encoding, **part)

    try:
        _, metadata = read(metadataonly=True)
        width, expected = metadata.number_columns, metadata.number_rows or 0
        limits.check_shape(expected, width, exact=True)
        steps = _MOST_STEPS_ZIPPED if signature.startswith(b"$FL3") else _MOST_STEPS
        step, parts = (
            max(_CELLS_A_STEP // max(width, 1), expected // steps + 1),
            list[pd.DataFrame](),
        )
        while not parts or len(parts[-1]) == step:
            done = step * len(parts)
            limits.check_shape(done, width, exact=True)
            progress(min(1, done / max(expected, 1)))
            part, metadata = read(row_offset=done, row_limit=step)
            parts.append(part)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise limits.UnreadableError(f"is damaged ({error}).") from error
    parts = [part for part in parts if len(part)] or parts
    limits.check_shape(sum(map(len, parts)), width, exact=True)
    columns = [
        _labelled(
            name,
            pd.concat([part.pop(name) for part in parts]),
            metadata.variable_value_labels.get(name, {}),
        )
        for name in list(parts[0].columns)
    ]
    columns, findings = interpret(columns, Conventions(options.decimal, missing=options.missing))
    reading = Reading(path.name, tuple(findings.remarks), tuple(findings.notes))
    return Table(tuple(columns), reading)


def _labelled(name: str, values: pd.Series, labels: Mapping[Any, str]) -> Column:
    """A coded variable shows its labels and keeps its codes, to serve as groups or as scores."""
    column = replace(raw_column(values), name=name)
    if not labels:
        return column
    positions, distinct = pd.factorize(values)
    cells = [*(as_cell(labels.get(value, value)) for value in distinct), None]
    named = raw_column(np.array(cells, object)).take(positions)
    numbers = column.numbers if column.is_number.any() else np.asarray(named.numbers)
    return Column(name, numbers, named.codes, named.texts, coded=True)
