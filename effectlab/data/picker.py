"""Takes named columns from a table as numbers or as factors, and notes what it left out."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from effectlab.data import spelling
from effectlab.data.table import NO_TEXT, Column, Table
from effectlab.errors import InputError
from effectlab.phrases import as_typed, counted, listing, quoted
from stats.precision import LARGEST_SIZE, SMALLEST_SIZE
from stats.results import Floats, Integers

DECIMAL_ADVICE = " Set the decimal mark to “,” or “.”."  # The window offers buttons instead.


@dataclass(frozen=True)
class Factor:
    name: str
    codes: Integers  # Positions in `levels`; −1 where the label is missing.
    levels: list[str]

    def among(self, rows: np.ndarray | slice) -> "Factor":
        """The factor on those rows, which must all have a label, less the levels that vanish."""
        codes = self.codes[rows]
        present = np.bincount(codes, minlength=len(self.levels)) > 0
        if present.all():
            return Factor(self.name, codes, self.levels)
        levels = [level for level, here in zip(self.levels, present.tolist(), strict=True) if here]
        return Factor(self.name, (np.cumsum(present) - 1)[codes], levels)


def position_of(wanted: str, names: Sequence[str], field: str, what: str) -> int:
    """An exact match, or else the only one that differs in letter case or spaces."""
    if wanted in names:
        return names.index(wanted)
    folded = spelling.tidy(wanted).casefold()
    if len(loose := [i for i, name in enumerate(names) if name.casefold() == folded]) == 1:
        return loose[0]
    close = difflib.get_close_matches(wanted, names[:1000], n=1)
    hint = (
        f"Did you mean {quoted(close[0])}?"
        if close
        else f"There are {listing(map(quoted, names))}."
    )
    raise InputError(field, f"There is no {what} {quoted(wanted)}. {hint if names else ''}".strip())


def ambiguity(column: Column) -> str | None:
    """The question that a column like 1,250 raises."""
    example = spelling.marks_shown(column.texts)[2] if column.kind == "ambiguous" else None
    if example is None:
        return None
    readings = sorted({spelling.parse(example, "."), spelling.parse(example, ",")})
    return (
        f"In {quoted(column.name)}, {example} could mean {' or '.join(map(as_typed, readings))}: "
        "no cell shows which is the decimal mark."
    )


class Picker:
    def __init__(self, table: Table, levels: Mapping[str, Sequence[str]] | None = None) -> None:
        self.table = table
        self.notes = list(table.reading.notes)
        self._used: set[str] = set()
        self._named = {column.name: column for column in table.columns}
        self._orders = {
            self.column(name, "levels").name: order for name, order in (levels or {}).items()
        }
        self.included = np.ones(table.rows, bool)
        if table.excluded:
            self.included[list(table.excluded)] = False
            numbers = listing(row + 1 for row in sorted(table.excluded))
            self.notes.append(
                f"{counted(len(table.excluded), 'row')} left out by choice: {numbers}."
            )
        # Rows of levels that `levels` does not list are out before anything else is looked at.
        self._factors = {name: self._ordered_factor(name) for name in self._orders}

    def column(self, name: str, field: str) -> Column:
        if name in self._named:
            return self._named[name]
        return self.table.columns[position_of(name, self.table.names, field, "column")]

    def number_columns(self) -> list[str]:
        return [c.name for c in self.table.columns if c.kind in ("number", "ambiguous")]

    def numbers(self, name: str, field: str) -> Floats:
        """NaN where missing or left out. Text among the numbers is refused."""
        column = self._claim(name, field)
        self.refuse_if_ambiguous(column)
        if strays := self.strays(column):
            raise InputError("data", strays)
        values = (
            column.numbers
            if self.included.all()
            else np.where(self.included, column.numbers, np.nan)
        )
        size = max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
        if size > LARGEST_SIZE or 0 < size < SMALLEST_SIZE:
            raise InputError(
                "data",
                f"{quoted(column.name)} holds numbers of size {size:g}, too extreme to compute "
                "with. Give them in other units.",
            )
        return values

    def factor(self, name: str, field: str) -> Factor:
        column = self._claim(name, field)
        factor = self._factors.get(column.name) or self._factor(column)
        if self.included.all():
            return factor
        return Factor(factor.name, np.where(self.included, factor.codes, -1), factor.levels)

    def on_shared_levels(self, factors: Sequence[Factor]) -> list[Factor]:
        """The same factors with one list of levels, so that equal codes mean equal labels."""
        spellings = {self._key(level): level for f in reversed(factors) for level in f.levels}
        keys = dict.fromkeys(self._key(level) for factor in factors for level in factor.levels)
        position = {key: i for i, key in enumerate(keys)}
        levels = [spellings[key] for key in keys]
        return [
            Factor(
                f.name, np.array([*(position[self._key(x)] for x in f.levels), -1])[f.codes], levels
            )
            for f in factors
        ]

    def _key(self, label: str) -> str:
        return label if self.table.keep_case else label.casefold()

    def _claim(self, name: str, field: str) -> Column:
        column = self.column(name, field)
        if column.name in self._used:
            raise InputError(
                field, f"{quoted(name)} is chosen twice. Give each role its own column."
            )
        self._used.add(column.name)
        return column

    def _factor(self, column: Column) -> Factor:
        """Levels in their order of first appearance."""
        keys = column.codes
        labels = list(column.texts)
        if (bare := column.is_number & (keys == NO_TEXT)).any():
            positions, numbers = pd.factorize(column.numbers[bare] + 0.0)
            keys = keys.copy()
            keys[bare] = positions + len(labels)
            labels += map(as_typed, numbers.tolist())
        merged: dict[str, list[str]] = {}
        positions_of: dict[str, int] = {}
        recoded = np.full(len(labels) + 1, -1)
        used = pd.unique(keys if self.included.all() else keys[self.included])
        for key in used[used != NO_TEXT].tolist():
            folded = self._key(labels[key])
            merged.setdefault(folded, []).append(labels[key])
            recoded[key] = positions_of.setdefault(folded, len(positions_of))
        if joined := [
            " = ".join(map(quoted, same)) for same in merged.values() if len(set(same)) > 1
        ]:
            self.notes.append(
                f"In {quoted(column.name)}, labels that differ only in letter case are one group: "
                f"{listing(joined)}."
            )
        return Factor(column.name, recoded.take(keys), [same[0] for same in merged.values()])

    def _ordered_factor(self, name: str) -> Factor:
        factor = self._factor(self.column(name, "levels"))
        wanted = (
            position_of(level, factor.levels, "levels", "level") for level in self._orders[name]
        )
        order = list(dict.fromkeys(wanted))
        recoded = np.full(len(factor.levels) + 1, -1)
        recoded[order] = range(len(order))
        codes = recoded[factor.codes]
        if others := [level for level, new in zip(factor.levels, recoded, strict=False) if new < 0]:
            self.included &= (codes >= 0) | (factor.codes < 0)
            self.notes.append(
                f"Left out of {quoted(name)} by choice: {listing(map(quoted, others))}."
            )
        return Factor(name, codes, [factor.levels[position] for position in order])

    def refuse_if_ambiguous(self, column: Column) -> None:
        if question := ambiguity(column):
            raise InputError("data.decimal", question + DECIMAL_ADVICE)

    def strays(self, column: Column) -> str | None:
        """Points out any text among the column's numbers, cell by cell."""
        if not column.texts or not len(strays := np.flatnonzero(column.is_text & self.included)):
            return None
        cells = [f"{quoted(column.label(row))} in {self.table.place(row)}" for row in strays[:3]]
        if not column.is_number.any():
            return (
                f"{quoted(column.name)} holds labels, such as {cells[0]}. Choose a column of "
                "numbers."
            )
        first = column.label(strays[0])
        why = "written unlike its other numbers" if spelling.is_number(first) else "not a number"
        more = [f"{len(strays) - 3:,} more"] if len(strays) > 3 else []
        return (
            f"{quoted(column.name)} holds text that is {why}: {listing([*cells, *more])}. Correct "
            "it, clear it, or leave the row out."
        )
