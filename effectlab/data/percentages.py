"""Cells written like 85%. They are read as fractions, unless the results are to be in %."""

from dataclasses import replace

import numpy as np

from effectlab.data.table import Column, Table

AS_FRACTIONS = "percentages are fractions: 5% is 0.05."


def is_percent(column: Column) -> np.ndarray:
    """Which cells are numbers written like 85%."""
    spelt = [text.endswith("%") for text in column.texts]
    if not any(spelt):
        return np.broadcast_to(False, len(column))
    return np.asarray(np.array([*spelt, False])[column.codes] & column.is_number)


def in_unit(table: Table, unit: str) -> Table:
    """Where the results are to be in %, a cell that reads 85% is 85."""
    if unit != "%":
        return table
    columns = tuple(map(_in_percent, table.columns))
    notes = tuple(note for note in table.reading.notes if not note.endswith(AS_FRACTIONS))
    return replace(table, columns=columns, reading=replace(table.reading, notes=notes))


def _in_percent(column: Column) -> Column:
    if not (spelt := is_percent(column)).any():
        return column
    numbers = column.numbers.copy()
    numbers[spelt] = np.round(100 * numbers[spelt], 12)
    return replace(column, numbers=numbers)
