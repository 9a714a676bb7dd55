"""What a form needs to know of a table, worked out away from the window's thread."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from effectlab.data import spelling
from effectlab.data.picker import Picker
from effectlab.data.roles import Roles, propose, row_labels
from effectlab.data.table import Column, Mark, Table
from effectlab.data.units import units_of
from effectlab.progress import Progress, unwatched, watched

_MOST_LEVELS = 100
_SAMPLE_ROWS = 5_000


@dataclass(frozen=True)
class Profile:
    names: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)  # The columns that hold numbers.
    roles: Roles = field(default_factory=lambda: Roles("wide", [], [], [], None, None))
    levels: dict[str, list[str]] = field(default_factory=dict)  # Of the columns that have few.
    # What the first cell like 1,250 means under each decimal mark.
    doubt: dict[Mark, float] | None = None
    row_labels: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    first_stray: tuple[int, int] | None = None  # The row and column of text among numbers.

    @property
    def labels(self) -> list[str]:
        """The columns that do not hold numbers."""
        numbers = set(self.numbers)
        return [name for name in self.names if name not in numbers]

    def unit_of(self, names: Iterable[str]) -> str:
        """The one that those columns share, if any."""
        units = {self.units.get(name, "") for name in names if name}
        return units.pop() if len(units) == 1 else ""


def profile(table: Table, progress: Progress = unwatched) -> Profile:
    picker = Picker(table)
    few = (c.name for c in watched(table.columns, progress) if _has_few_values(c))
    levels = {name: picker.factor(name, "levels").levels for name in few}
    doubts = (spelling.marks_shown(c.texts)[2] for c in table.columns if c.kind == "ambiguous")
    doubt = next(filter(None, doubts), None)
    strays = (
        (int(row), index)
        for index, column in enumerate(table.columns)
        if column.kind == "number" and column.texts
        for row in np.flatnonzero(column.is_text & picker.included)[:1]
    )
    return Profile(
        table.names,
        picker.number_columns(),
        propose(table, progress),
        {name: found for name, found in levels.items() if len(found) <= _MOST_LEVELS},
        {".": spelling.parse(doubt, "."), ",": spelling.parse(doubt, ",")} if doubt else None,
        labels.name if (labels := row_labels(table)) else None,
        units_of(table),
        next(strays, None),
    )


def _has_few_values(column: Column) -> bool:
    sample = column.numbers[:: len(column) // _SAMPLE_ROWS + 1]
    return len(column.texts) <= 2 * _MOST_LEVELS and len(pd.unique(sample)) <= _MOST_LEVELS
