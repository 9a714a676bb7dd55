"""Counts with their labels."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from effectlab.analyses.contingency.request import Request
from effectlab.data.picker import position_of
from effectlab.phrases import counted, listing, quoted
from stats.results import Floats


@dataclass(frozen=True)
class Counts:
    layers: Floats  # Strata by rows by columns.
    rows: list[str]
    columns: list[str]
    strata: list[str] | None = None
    dropped: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def table(self) -> Floats:
        return self.layers.sum(axis=0)

    def select(self, rows: list[int], columns: list[int]) -> "Counts":
        return replace(
            self,
            layers=self.layers[:, rows][:, :, columns],
            rows=[self.rows[index] for index in rows],
            columns=[self.columns[index] for index in columns],
        )

    def noting(self, note: str) -> "Counts":
        return replace(self, notes=[*self.notes, note])

    def in_result(self, *notes: str) -> dict[str, Any]:
        """The fields that every design's result takes from its table."""
        return {
            "n": int(self.table.sum()),
            "dropped": self.dropped,
            "row_names": self.rows,
            "column_names": self.columns,
            "counts": self.table,
            "notes": [*self.notes, *filter(None, notes)],
        }


def without_empty_lines(counts: Counts) -> Counts:
    rows, columns = (np.flatnonzero(counts.table.sum(axis=axis)).tolist() for axis in (1, 0))
    for kind, names, kept in (("row", counts.rows, rows), ("column", counts.columns, columns)):
        if empty := [quoted(name) for index, name in enumerate(names) if index not in kept]:
            counts = counts.noting(
                f"{counted(len(empty), f'empty {kind}')} dropped: {listing(empty)}."
            )
    return counts.select(rows, columns)


def oriented(request: Request, counts: Counts) -> Counts:
    """The event goes in the first column and the reference in the last row."""
    rows, columns = list(range(len(counts.rows))), list(range(len(counts.columns)))
    if request.event is not None and len(columns) == 2:
        columns.insert(
            0, columns.pop(position_of(request.event, counts.columns, "event", "outcome"))
        )
    if request.reference is not None and len(rows) == 2:
        rows.append(rows.pop(position_of(request.reference, counts.rows, "reference", "group")))
    return counts.select(columns if request.paired else rows, columns)
