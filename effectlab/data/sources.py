"""A table as a request's `data`."""

from typing import Any

import numpy as np

from effectlab.data.options import DataSource
from effectlab.data.table import Cell, Table


def as_columns(table: Table) -> dict[str, list[Cell]]:
    """The table as a request's `columns`, less the padding under short columns."""
    columns = {}
    for column in table.columns:
        filled = np.flatnonzero(column.is_filled)
        end = max(column.recorded, filled[-1] + 1 if len(filled) else 0)
        columns[column.name] = [column.cell(row) for row in range(end)]
    return columns


def as_source(table: Table, read_from: DataSource | None) -> dict[str, Any]:
    """A request's `data` that gives this table: its file or text if unedited, else its cells."""
    if read_from and not table.reading.edited:
        return read_from.model_dump(mode="json", exclude_defaults=True)
    columns = as_columns(table)
    rows = max(map(len, columns.values()), default=0)
    excluded = [row + 1 for row in sorted(table.excluded) if row < rows]
    options = {"exclude_rows": excluded, "keep_case": table.keep_case}
    return {"columns": columns} | {key: value for key, value in options.items() if value}
