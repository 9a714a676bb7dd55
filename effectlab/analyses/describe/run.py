from dataclasses import dataclass

import numpy as np

from effectlab.analyses.describe.request import Request
from effectlab.analyses.result import Result
from effectlab.data.account import account
from effectlab.data.load import load
from effectlab.data.picker import Picker
from effectlab.data.table import Column
from effectlab.progress import Progress
from stats.results import UNDEFINED


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str
    n: int
    mean: float | None = None
    levels: int | None = None


@dataclass(frozen=True, kw_only=True)
class Description(Result):
    rows: int
    n: int
    dropped: int
    columns: list[ColumnSummary]


def run(request: Request, progress: Progress) -> Description:
    picker = Picker(table := load(request.data, progress))
    columns = [_summarize(column, picker) for column in table.columns]
    return Description(
        summary=f"{account(table)}.",
        notes=picker.notes,
        rows=table.rows,
        n=table.rows - len(table.excluded),
        dropped=len(table.excluded),
        columns=columns,
    )


def _summarize(column: Column, picker: Picker) -> ColumnSummary:
    if column.kind in ("label", "empty"):
        factor = picker.factor(column.name, "data")
        filled = int(np.count_nonzero(factor.codes >= 0))
        return ColumnSummary(column.name, column.kind, filled, levels=len(factor.levels))
    picker.refuse_if_ambiguous(column)
    if strays := picker.strays(column):
        picker.notes.append(strays)
    values = column.numbers[column.is_number & picker.included]
    mean = float(np.sum(values / len(values))) if len(values) else UNDEFINED
    return ColumnSummary(column.name, "number", len(values), mean)
