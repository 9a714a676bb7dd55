"""Finds where a table starts, under any titles or an instrument's preamble."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median_high

from effectlab.data import spelling
from effectlab.data.spanning import span_of, with_groups_in_front
from effectlab.data.table import Cell
from effectlab.data.units import are_units

TOP_ROWS = 500
_COLUMNS_JUDGED = 16

# What stands in for a measurement: 3x, <0.5, n.d.
_FAILED_MEASUREMENT = re.compile(
    r"[<>≤≥~]? ?[-−.,]?\d|[-–—?]+$|(n\.? ?d\.?|bdl|lo[dq]|tntc|undet\w*|ove?rflo?w|lost|missing"
    r"|error|fail\w*|dead|died|excluded|invalid|not? \w+|(below|above|out of) \w+)$",
    re.I,
)


@dataclass(frozen=True)
class Start:
    """Positions from 0. Without a header, `header` is None."""

    header: int | None
    data: int

    @property
    def has_units(self) -> bool:
        return self.header is not None and self.data > self.header + 1


@dataclass(frozen=True)
class _Row:
    position: int
    after_blank: bool
    cells: dict[int, str]
    numbers: frozenset[int]
    words: frozenset[int]

    @property
    def first(self) -> str:
        return next(iter(self.cells.values()))

    @property
    def is_labelled_line(self) -> bool:
        """Such as `Operator: | Ann` or `# gain | 2`."""
        return self.first.endswith(":") or self.first.startswith("# ")


def find_start(top: Sequence[Sequence[Cell]]) -> Start:
    rows = _filled_rows(top)
    if not rows:
        return Start(None, 0)
    survey = _Survey(rows)
    header = survey.header() or survey.spanning_header()
    if header is None:
        return Start(None, survey.first_data_row().position)
    below = next((row for row in rows if row.position > header.position), None)
    if below and _numbers_replicates(below, header):
        return Start(below.position, below.position + 1)
    if below and survey.number_columns and survey.is_units(below, header):
        return Start(header.position, below.position + 1)
    return Start(header.position, header.position + 1)


def _filled_rows(top: Sequence[Sequence[Cell]]) -> list[_Row]:
    used = sorted({index for row in top for index, cell in enumerate(row) if cell is not None})
    judged = used[:_COLUMNS_JUDGED]
    rows = list[_Row]()
    for position, row in enumerate(top):
        cells = {i: str(row[i]) for i in judged if i < len(row) and row[i] is not None}
        numbers = frozenset(i for i, text in cells.items() if spelling.is_number(text))
        words = frozenset(i for i in cells.keys() - numbers if not spelling.is_missing(cells[i]))
        if cells:
            after_blank = bool(rows) and rows[-1].position < position - 1
            rows.append(_Row(position, after_blank, cells, numbers, words))
    return rows


def _is_grouped_by(row: _Row, above: _Row) -> bool:
    """As `A | B | A | B` is by `Male | | Female | `."""
    columns = sorted({*row.cells, *above.cells})
    names, groups = ([line.cells.get(i, "") for i in columns] for line in (row, above))
    return len(above.cells) < len(row.cells) and with_groups_in_front(names, groups) != names


def _numbers_replicates(row: _Row, header: _Row) -> bool:
    """As `1 | 2 | 1 | 2` does under `Ctrl | | Drug | `."""
    numbers = [spelling.parse_typed(row.cells[i], ".") for i in sorted(row.numbers)]
    span = len(set(numbers))
    counting = [index % span + 1 for index in range(len(numbers))]
    return 1 < span < len(numbers) and numbers == counting and _is_grouped_by(row, header)


class _Survey:
    """What the bulk of the rows look like, and which row above them names the columns."""

    def __init__(self, rows: list[_Row]) -> None:
        self.rows = rows
        numeric = [row for row in rows if row.numbers] or rows
        if len(numeric) * 10 < len(rows) and numeric[-1].position < rows[len(rows) // 2].position:
            numeric = rows  # A number or two in the preamble of a table of labels.
        bulk = numeric[len(numeric) // 2 :]
        self.width = median_high(len(row.cells) for row in bulk)
        numbers = Counter(index for row in bulk for index in row.numbers)
        words = Counter(index for row in bulk for index in row.words)
        self.number_columns = frozenset(i for i in numbers if numbers[i] >= words[i])
        self.first_column = min(index for row in bulk for index in row.cells)
        self.last_seen = {item: row.position for row in rows for item in row.cells.items()}

    def header(self) -> _Row | None:
        best, since = None, list[_Row]()
        for index, row in enumerate(self.rows):
            if self._could_name_columns(row) and self._takes_over(row, best, since, index):
                best, since = row, []
            elif (
                row.numbers if best else row.cells.keys()
            ) & self.number_columns or not self.number_columns:
                since += [row] if best or self._is_wide(row) else []
        first = since[0] if since else None
        if first and (not best or len(first.cells) > len(best.cells)) and self._is_numbered(since):
            return first
        return best

    def spanning_header(self) -> _Row | None:
        """`Ctrl | | Drug | ` has too few cells to be found as any other header."""
        data = next((index for index, row in enumerate(self.rows) if row.numbers), 0)
        row = self.rows[data - 1]
        if not data or row.is_labelled_line or row.words - self.number_columns:
            return None
        fills = min(row.cells) == min(self.number_columns, default=None)
        end = max(self.number_columns, default=0) + 1
        # Only the first columns are judged, so the last group may be cut short.
        named = sorted(row.cells)
        if len(self.rows[data].cells) == _COLUMNS_JUDGED and len(named) > 2:
            *named, end = named
        return row if fills and span_of(named, end) > 1 else None

    def is_units(self, row: _Row, header: _Row | None) -> bool:
        adjoins = header and row.position == header.position + 1
        under_numbers = [row.cells[i] for i in row.cells.keys() & self.number_columns if adjoins]
        return are_units(row.cells.values(), under_numbers)

    def first_data_row(self) -> _Row:
        return next(
            (row for row in self.rows if self._is_wide(row) or row.numbers & self.number_columns),
            self.rows[0],
        )

    def _is_wide(self, row: _Row) -> bool:
        return 2 * len(row.cells) > self.width

    def _could_name_columns(self, row: _Row) -> bool:
        if row.numbers or not row.words or row.is_labelled_line:
            return False
        lacks_only_corner = len(row.cells) == self.width - 1 and self.first_column not in row.cells
        return self._is_wide(row) or lacks_only_corner

    def _takes_over(self, row: _Row, best: _Row | None, since: list[_Row], index: int) -> bool:
        """Whether this row is the header, and all above it is preamble."""
        repeats = [self.last_seen[item] > row.position for item in row.cells.items()]
        if not best and not since:
            return bool(row.words & self.number_columns) or not all(repeats)
        if any(repeats) or self.is_units(row, best):
            return False
        under_numbers = [row.cells[i] for i in row.words & self.number_columns]
        names = len(set(row.cells.values()))
        if not since and best and names > len(best.cells):
            return True
        if any(map(_FAILED_MEASUREMENT.match, under_numbers)) or self._continues_ids(row, index):
            return False
        if not since and best:
            stacked = len(under_numbers) == len(self.number_columns) > 0 or row.after_blank
            return _is_grouped_by(row, best) or (stacked and names >= len(set(best.cells.values())))
        rows_below = self._data_rows_below(index)
        longer = rows_below > len(since)
        wider = all(names > len(other.cells) for other in since)
        keys = {other.first for other in since if next(iter(other.cells)) in other.words}
        if len(keys) < len(since):  # Not a list of settings.
            return row.after_blank and longer and wider
        labelled = all(other.is_labelled_line for other in since)
        apart = row.after_blank or (not best and bool(under_numbers))
        return rows_below > 0 and (wider or labelled or (longer and apart))

    def _continues_ids(self, row: _Row, index: int) -> bool:
        """As `s3` does above `s4`."""
        stems = [re.sub(r"\d+", "#", other.first) for other in self.rows[index : index + 2]]
        return "#" in stems[0] and stems.count(stems[0]) == 2 and not row.numbers

    def _data_rows_below(self, index: int) -> int:
        return sum(bool(row.numbers) or not self.number_columns for row in self.rows[index + 1 :])

    def _is_numbered(self, rows: list[_Row]) -> bool:
        """Whether the first row is a header that holds numbers: `Ctrl 10 100`, or `2019 2020`."""
        first, rest = rows[0], rows[1:]
        words = [first.cells[i] for i in first.words & self.number_columns]
        if words and rest:
            return not all(map(_FAILED_MEASUREMENT.match, words))
        labels_below = len(rest) > 1 and all(self.first_column in row.words for row in rest)
        if labels_below and self.first_column not in first.cells:  # The corner of a cross table.
            return True
        values = {i: spelling.parse_typed(first.cells[i], ".") for i in sorted(first.numbers)}
        below = {
            i: [spelling.parse_typed(row.cells[i], ".") for row in rest if i in row.numbers]
            for i in values
        }
        rising = len(values) > 1 and all(a < b for a, b in pairwise(values.values()))
        if not rising or min(map(len, below.values())) < 3:
            return False
        # Rising could be chance, so each must also lie far outside its column; less far will do
        # for whole numbers above fractions.
        fractions = [not x.is_integer() for column in below.values() for x in column]
        stands_out = all(x.is_integer() for x in values.values()) and fmean(fractions) > 0.7
        far = [_is_outside(values[i], below[i], 5) for i in values]
        outside = [_is_outside(values[i], below[i], 1) for i in values]
        return all(far) or (stands_out and (all(outside) or fmean(far) >= 0.5))


def _is_outside(value: float, others: list[float], ranges: int) -> bool:
    reach = ranges * (max(others) - min(others))
    return reach > 0 and not min(others) - reach <= value <= max(others) + reach
