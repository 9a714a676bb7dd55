"""A table in memory. It never changes, so the window and a worker can share it."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from effectlab.phrases import as_typed
from stats.results import Floats

Codes = NDArray[np.int32]
Cell = float | str | None
Kind = Literal["number", "label", "ambiguous", "empty"]
Mark = Literal[".", ","]

NO_TEXT = -1
# However many of these stand beside its numbers, a column holds measurements: <0.5, (3.1), 3*, n.d.
_UNMEASURED = re.compile(
    r"[<≤~] ?[-−]?[\d.,]+|\([\d.,]+\)|[\d.,]+[*†]+|[-–—?]+|n\.? ?d\.?|bdl|<? ?lo[dq]|tntc|oom"
    r"|undet\w*|ove?rflo?w",
    re.I,
)


def no_numbers(rows: int) -> Floats:
    return np.broadcast_to(np.nan, rows)


def no_texts(rows: int) -> Codes:
    return np.broadcast_to(np.int32(NO_TEXT), rows)


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a text or empty. A number such as 007 or 5% keeps its text too."""

    name: str
    numbers: Floats
    codes: Codes  # Positions in `texts`.
    texts: tuple[str, ...] = ()
    # Every number could be read two ways, like 1,250. Until that is settled they are texts.
    ambiguous: bool = False
    # Rows up to here were written down, even if as NA. Blanks beyond are only padding.
    recorded: int = 0
    # The numbers are codes, and the texts their labels.
    coded: bool = False

    @classmethod
    def empty(cls, name: str, rows: int) -> Self:
        return cls(name, no_numbers(rows), no_texts(rows))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_text(self) -> NDArray[np.bool_]:
        if not self.texts:
            return np.broadcast_to(False, len(self))
        return (self.codes != NO_TEXT) & ~self.is_number

    @property
    def is_filled(self) -> NDArray[np.bool_]:
        return self.is_number | self.is_text if self.texts else self.is_number

    @cached_property
    def kind(self) -> Kind:
        numbers, texts = np.count_nonzero(self.is_number), np.count_nonzero(self.is_text)
        if self.ambiguous and texts:
            return "ambiguous"
        if numbers + texts == 0:
            return "empty"
        if self.coded and np.all(self.codes[self.is_number] != NO_TEXT):
            return "label"
        if numbers >= texts or (numbers and all(map(_UNMEASURED.fullmatch, self._stray_texts()))):
            return "number"
        return "label"

    def _stray_texts(self) -> Iterator[str]:
        return (self.texts[code] for code in np.flatnonzero(np.bincount(self.codes[self.is_text])))

    @cached_property
    def decimals(self) -> int:
        """The places that its first numbers need, or 0 if that is too many to pad them all to."""
        first = self.numbers[:200][self.is_number[:200]]
        fitting = (
            places
            for places in range(7)
            if np.allclose(first % 1, np.round(first % 1, places), 0, 1e-9)
        )
        return next(fitting, 0)

    def cell(self, row: int) -> Cell:
        if (code := self.codes[row]) != NO_TEXT:
            return self.texts[code]
        number = float(self.numbers[row])
        return None if np.isnan(number) else number

    def label(self, row: int, mark: Mark = ".") -> str:
        return self._spelt(self.codes[row], float(self.numbers[row]), mark)

    def labels(self, mark: Mark) -> list[str]:
        """`label` for every row."""
        cells = zip(self.codes.tolist(), self.numbers.tolist(), strict=True)
        return [self._spelt(code, number, mark) for code, number in cells]

    def _spelt(self, code: int, number: float, mark: Mark) -> str:
        if code != NO_TEXT:
            return self.texts[code]
        return "" if math.isnan(number) else as_typed(number).replace(".", mark)

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> "Column":
        if self.texts and not self.is_number.any():
            codes = self.codes[rows]
            return replace(self, numbers=no_numbers(len(codes)), codes=codes, recorded=0)
        numbers = self.numbers[rows]
        codes = self.codes[rows] if self.texts else no_texts(len(numbers))
        return replace(self, numbers=numbers, codes=codes, recorded=0)


@dataclass(frozen=True)
class Reading:
    """How a file or paste was understood."""

    source: str = ""
    remarks: tuple[str, ...] = ()  # For the one-line account.
    notes: tuple[str, ...] = ()  # Those that a result must repeat.
    edited: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # From 1; 0 for none.
    units: tuple[tuple[str, str], ...] = ()  # Each column and its unit, from a row of units.
    top: tuple[tuple[Cell, ...], ...] = ()  # The first rows as they stand in the source.


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    reading: Reading = field(default_factory=Reading)
    lines: NDArray[np.intp] | None = None  # Where each row stands in the source, from 1.
    excluded: frozenset[int] = frozenset()
    keep_case: bool = False

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def place(self, row: int) -> str:
        if self.lines is None:
            return f"row {row + 1:,}"
        return f"row {row + 1:,} (line {self.lines[row]:,} of the source)"


def distinct_names(names: Iterable[str]) -> list[str]:
    """A blank becomes `Column 3`, and a second `A` becomes `A (2)`."""
    wanted = [name or f"Column {position}" for position, name in enumerate(names, 1)]
    reserved = set(wanted)
    copies = dict.fromkeys(wanted, 0)
    distinct = []
    for name in wanted:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in reserved:
            copies[name] += 1
        distinct.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return distinct
