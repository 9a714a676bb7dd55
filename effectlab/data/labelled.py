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


def read_labelled(path: Path, stata: bool, options: ReadOptions, progress: Progress) -> Table:
    read: Any = pyreadstat.read_dta if stata else pyreadstat.read_sav
    try:
        _, metadata = read(path, metadataonly=True, encoding=options.encoding)
        width = metadata.number_columns
        limits.check_shape(metadata.number_rows or 0, width, exact=True)
        progress(0.1)
        most_rows = min(limits.MOST_ROWS, limits.MOST_CELLS // max(width, 1))
        frame, metadata = read(path, encoding=options.encoding, row_limit=most_rows + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise limits.UnreadableError(f"is damaged ({error}).") from error
    limits.check_shape(len(frame), width, exact=True)
    columns = [
        _labelled(name, frame[name], metadata.variable_value_labels.get(name, {}))
        for name in frame.columns
    ]
    columns, findings = interpret(columns, Conventions(options.decimal, missing=options.missing))
    reading = Reading(path.name, tuple(findings.remarks), tuple(findings.notes))
    return Table(tuple(columns), reading)


def _labelled(name: str, values: pd.Series, labels: Mapping[Any, str]) -> Column:
    """A coded variable shows its labels and keeps its codes, to serve as groups or as scores."""
    column = replace(raw_column(values), name=name)
    if not labels:
        return column
    named = raw_column(values.map(lambda value: as_cell(labels.get(value, value))).astype(object))
    numbers = column.numbers if column.is_number.any() else np.asarray(named.numbers)
    return Column(name, numbers, named.codes, named.texts, coded=True)
