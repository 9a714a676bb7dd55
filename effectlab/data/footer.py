"""Finds where a table ends, above any notes or rows of means and totals."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from effectlab.data import spelling
from effectlab.data.table import Column
from stats.results import Floats

_ROWS_JUDGED = 100
_MOST_SUMMARY_ROWS = 10
_NO_COINCIDENCE = 1e-4
_Statistic = Callable[[Floats], float]
_SPREADS: tuple[_Statistic, ...] = (
    lambda x: float(x.std(ddof=1)),
    lambda x: float(x.std(ddof=1) / len(x) ** 0.5),
)
_OTHER_STATISTICS: tuple[_Statistic, ...] = (
    len,
    np.median,
    np.min,
    np.max,
    np.sum,
    np.std,
    lambda x: float(x.var(ddof=1)),
)

TOTAL = re.compile(r"(grand |row |column )?(totals?|sum|summe|gesamt|all|Σ):?", re.I)
_MEAN = re.compile(
    r"((group|overall|grand|column) )?(means?|average|avg|mittelwert|moyenne)( values?)?\.?:?"
    r"( ?[(\[±].*)?",
    re.I,
)
_OTHER_SUMMARY = re.compile(
    r"(s\.?d|st\.? ?dev|std(\.? ?dev)?|s\.?e\.?m?|standard (deviation|error)|median|min|max|n|count"
    r"|%?cv|variance)\.?:?( ?[(\[].*)?",
    re.I,
)
_PROSE = re.compile(r"\S+ \S+ \S|:|^[*#†]+ ?\w|^end\b|^```", re.I)


@dataclass(frozen=True)
class End:
    rows: int
    first_note: str | None = None
    summaries: tuple[str, ...] = ()


def find_end(columns: Sequence[Column], lines: np.ndarray) -> End:
    """`columns` hold no empty row; `lines` shows where there were some."""
    tail = _Tail(columns, lines)
    rows = tail.above_notes()
    first_note = tail.first_text(rows) if rows < len(lines) else None
    data_rows = tail.above_summaries(rows)
    return End(data_rows, first_note, tuple(tail.name_of(row)[1] for row in range(data_rows, rows)))


class _Tail:
    def __init__(self, columns: Sequence[Column], lines: np.ndarray) -> None:
        self.columns, self.lines = columns, lines
        self._parsed: dict[int, Floats] = {}
        self.floor = max(1, len(lines) - _ROWS_JUDGED)
        sample = range(0, len(lines), len(lines) // 20 + 1)
        sample = sample[: max(1, len(sample) * 2 // 3)]
        self.width = max(len(self.cells(row)) for row in sample)
        self.number_columns = {
            index
            for index, column in enumerate(columns)
            if (texts := [text for row in sample if (text := column.label(row))])
            and 2 * sum(map(spelling.is_number, texts)) >= len(texts)
        }
        self.measured = self.number_columns - {0} or self.number_columns  # The first may be ids.

    def cells(self, row: int) -> dict[int, str]:
        return {i: text for i, column in enumerate(self.columns) if (text := column.label(row))}

    def first_text(self, row: int) -> str:
        return next(iter(self.cells(row).values()))

    def name_of(self, row: int) -> tuple[int, str]:
        """The column and text of the row's first label, on either side; else its first cell."""
        return min(self.cells(row).items(), key=lambda cell: spelling.is_number(cell[1]))

    def after_blank(self, row: int) -> bool:
        return bool(self.lines[row] > self.lines[row - 1] + 1)

    def is_known_label(self, row: int, index: int) -> bool:
        codes = self.columns[index].codes
        return (
            index not in self.number_columns
            and codes[row] >= 0
            and bool(np.any(codes[:row] == codes[row]))
        )

    def above_notes(self) -> int:
        """Notes hold no data, and are prose or stand apart. A lone `3x` is neither."""
        start = len(self.lines)
        while start > self.floor and self.could_be_note(start - 1):
            start -= 1
        for row in range(start, len(self.lines)):
            cells = self.cells(row)
            if self.after_blank(row) or (0 in cells and _PROSE.search(cells[0])):
                return row
            leads_into_prose = any(
                _PROSE.search(self.first_text(later)) and not self.after_blank(later)
                for later in range(row + 1, min(row + 2, len(self.lines)))
            )
            if leads_into_prose and not cells.keys() & self.number_columns:
                return row
        return len(self.lines)

    def could_be_note(self, row: int) -> bool:
        cells = self.cells(row)
        first = next(iter(cells.values()))
        if any(self.is_known_label(row, index) for index in cells) or spelling.is_missing(first):
            return False
        if first.endswith(":"):  # `Exported: | 2024`
            return len(cells) <= 2
        if first[0].isdigit() and not _PROSE.search(first):
            return False
        if any(spelling.is_number(cells[i]) for i in cells.keys() & self.number_columns):
            return False
        sparse = len(cells) < self.width or (self.width == 1 and bool(self.number_columns))
        return sparse or (bool(self.number_columns) and bool(_PROSE.search(first)))

    def above_summaries(self, end: int) -> int:
        """From a row of means or totals on. A group may have such a name, so it must add up."""
        for row in range(max(self.floor + 1, end - _MOST_SUMMARY_ROWS), end):
            first = row
            while first > self.floor + 1 and self.is_named_as_summary(first - 1):
                first -= 1  # An `n` may stand above the mean.
            later = ((other, self.name_of(other)[0]) for other in range(row, end))
            if self.adds_up(row, first, end) and not any(
                self.is_known_label(*cell) for cell in later
            ):
                return first
        start = end
        while start > self.floor + 1 and self.is_named_as_summary(start - 1):
            start -= 1
        return start if start < end and self.after_blank(start) else end

    def is_named_as_summary(self, row: int) -> bool:
        index, text = self.name_of(row)
        named = any(pattern.fullmatch(text) for pattern in (TOTAL, _MEAN, _OTHER_SUMMARY))
        return named and not self.is_known_label(row, index)

    def adds_up(self, row: int, data_rows: int, end: int) -> bool:
        name = self.name_of(row)[1]
        if TOTAL.fullmatch(name):
            return self.holds(np.sum, row, data_rows)
        if _MEAN.fullmatch(name):
            return self.holds(np.mean, row, data_rows)
        is_mean = data_rows > 2 and spelling.is_number(name) and self.holds(np.mean, row, data_rows)
        return is_mean and self.stands_apart(range(row, end), data_rows)

    def stands_apart(self, rows: range, data_rows: int) -> bool:
        """A value can equal the mean by chance, so something else must set these rows apart."""
        row, *below = rows
        spreads = [other for other in below if self.holds_any(_SPREADS, other, data_rows)]
        all_summaries = all(
            other in spreads
            or self.is_named_as_summary(other)
            or self.holds_any(_OTHER_STATISTICS, other, data_rows)
            for other in below
        )
        cells = self.cells(row)
        no_coincidence = self.chance_of([row, *spreads], data_rows) < _NO_COINCIDENCE
        if self.after_blank(row):
            fractional = len(cells) > 1 and _decimals(self.first_text(row)) > 0
            more_data = 2 * sum(self.is_like_data(x, data_rows) for x in below) > len(below)
            return fractional and (all_summaries or no_coincidence or not more_data)
        complete = self.measured <= cells.keys() <= self.number_columns
        return all_summaries and no_coincidence and complete

    def is_like_data(self, row: int, data_rows: int) -> bool:
        """Whether each measured column has a number there, not far from those above."""
        for index in self.measured:
            values = self.numbers_in(index)
            low, high = np.fmin.reduce(values[:data_rows]), np.fmax.reduce(values[:data_rows])
            if not low - 2 * (high - low) <= values[row] <= high + 2 * (high - low):
                return False
        return True

    def chance_of(self, rows: Sequence[int], data_rows: int) -> float:
        """About how likely real values are to hit every one of the statistics in those rows."""
        chance = 1.0
        for row in rows:
            cells = self.cells(row)
            for index in cells.keys() & self.number_columns:
                values = self.numbers_in(index)[:data_rows]
                if spelling.is_number(cells[index]) and (sd := float(np.nanstd(values, ddof=1))):
                    chance *= min(1, 10.0 ** -_decimals(cells[index]) / (2.5 * sd))
        return chance

    def holds_any(self, statistics: Sequence[_Statistic], row: int, data_rows: int) -> bool:
        return any(self.holds(statistic, row, data_rows) for statistic in statistics)

    def numbers_in(self, index: int) -> Floats:
        column = self.columns[index]
        if column.texts and index not in self._parsed:
            parsed = np.array([*(spelling.parse_typed(x, ".") for x in column.texts), np.nan])
            self._parsed[index] = np.where(column.is_number, column.numbers, parsed[column.codes])
        return self._parsed.get(index, column.numbers)

    def holds(self, statistic: _Statistic, row: int, data_rows: int) -> bool:
        """Whether each number in the row is that statistic of its column, as far as it is given."""
        numbers = {i: text for i, text in self.cells(row).items() if spelling.is_number(text)}
        for index, text in numbers.items():
            values = self.numbers_in(index)[:data_rows]
            if np.isnan(values.sum()):
                values = values[~np.isnan(values)]
            if len(values) < 2 and statistic is not np.sum:
                return False
            expected = statistic(values)
            rounding = 0.51 * 10.0 ** -_decimals(text) + 1e-9 * abs(expected)
            if not abs(expected - spelling.parse_typed(text, ".")) <= rounding:
                return False
        return bool(numbers)


def _decimals(text: str) -> int:
    return len(re.split("[.,]", text + ".")[1])
