"""Turns a grid of cells, as people lay it out, into a table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

import numpy as np

from effectlab.data import limits, spelling
from effectlab.data.cells import Conventions, Findings, as_array, as_cell, interpret, raw_column
from effectlab.data.footer import End, find_end
from effectlab.data.header import TOP_ROWS, Start, find_start
from effectlab.data.spanning import with_groups_in_front, with_replicates_numbered
from effectlab.data.table import Cell, Column, Reading, Table, distinct_names
from effectlab.data.units import is_unit, perhaps_fractions
from effectlab.phrases import as_typed, counted, listing, quoted
from effectlab.progress import Progress, watched

_ROWS_A_STEP = 5_000

Top = tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Sheet:
    top: Top
    columns_from: Callable[[Start], list[Column]]
    reading: Reading
    conventions: Conventions


def top_of(rows: Iterable[Sequence[object]], header_row: int | None) -> Top:
    """The first rows, enough to find the header in, however many empty ones come first."""
    top, filled = list[tuple[Cell, ...]](), 0
    for row in rows:
        top.append(tuple(map(as_cell, row)))
        filled += any(cell is not None for cell in top[-1])
        if filled >= TOP_ROWS and len(top) > (header_row or 0):
            break
    return tuple(top)


def columns_of(rows: Iterable[Sequence[object]], expected: int, progress: Progress) -> list[Column]:
    """A few rows at a time, so that memory stays low and other threads get their turn."""
    pieces, done, rows = list[list[np.ndarray]](), 0, iter(rows)
    while step := list(islice(rows, _ROWS_A_STEP)):
        progress(min(1, done / max(expected, 1)))
        columns = list(zip_longest(*step))
        limits.check_shape(done + len(step), max(len(pieces), len(columns)))
        pieces += [[np.full(done, np.nan)] for _ in columns[len(pieces) :]]
        for piece, values in zip_longest(pieces, columns):
            piece.append(np.full(len(step), np.nan) if values is None else as_array(values))
        done += len(step)
    return [
        raw_column(np.concatenate(pieces.pop(0))) for _ in watched(range(len(pieces)), progress)
    ]


def to_table(sheet: Sheet, header_row: int | None, progress: Progress) -> Table:
    start = _start(sheet.top, header_row)
    columns, lines = _named_columns(sheet, start)
    end = find_end(_in_use(columns), lines)
    if end.rows < len(lines):
        columns = [column.take(slice(end.rows)) for column in columns]
    kept = [position for position, column in enumerate(columns) if _in_use([column])]
    limits.check_shape(end.rows, len(kept), exact=True)
    written = [columns[position].name for position in kept]
    grouped = with_groups_in_front(written, _texts(sheet.top, (start.header or 0) - 1, kept))
    replicates = all(_holds_numbers(columns[i]) for i in kept if not columns[i].name)
    given = with_replicates_numbered(grouped) if replicates else grouped
    names = distinct_names(given)
    columns, findings = interpret(
        [replace(columns[position], name=name) for position, name in zip(kept, names, strict=True)],
        sheet.conventions,
        progress,
    )
    _note_the_start(findings, sheet.top, start, header_row is None, two_lines=grouped != written)
    _note_the_end(findings, end, len(lines))
    _note_the_names(findings, written, given, names)
    units = _texts(sheet.top, start.data - 1 if start.has_units else -1, kept)
    reading = replace(
        sheet.reading,
        remarks=(*sheet.reading.remarks, *findings.remarks),
        notes=(*sheet.reading.notes, *findings.notes),
        header_row=0 if start.header is None else start.header + 1,
        units=tuple(
            (name, unit.strip("()[]"))
            for name, unit in zip(names, units, strict=True)
            if is_unit(unit)
        ),
        top=sheet.top,
    )
    return _with_doubt_noted(Table(tuple(columns), reading, lines[: end.rows]))


def _holds_numbers(column: Column) -> bool:
    return bool(column.is_number.any()) or any(map(spelling.is_number, column.texts[:TOP_ROWS]))


def _texts(top: Top, line: int, positions: Sequence[int]) -> list[str]:
    """Blanks, if the line is before the first."""
    row = top[line] if line >= 0 else ()
    return [_as_text(row[position]) if position < len(row) else "" for position in positions]


def _as_text(cell: Cell) -> str:
    return as_typed(cell) if isinstance(cell, float) else cell or ""


def _with_doubt_noted(table: Table) -> Table:
    if not (doubtful := perhaps_fractions(table)):
        return table
    note = (
        f"The results for {listing(map(quoted, doubtful))} may be fractions and not percentages: "
        "a workbook holds a cell that shows 85% as 0.85."
    )
    return replace(table, reading=replace(table.reading, notes=(*table.reading.notes, note)))


def _named_columns(sheet: Sheet, start: Start) -> tuple[list[Column], np.ndarray]:
    """Without the empty rows. Also gives the line that each row stands on."""
    columns = sheet.columns_from(start)
    filled = _filled_rows(columns)
    if not filled.any():
        raise limits.UnreadableError("holds no rows of data.")
    lines = np.flatnonzero(filled) + (start.data + 1)
    if len(lines) < len(filled):
        columns = [column.take(filled) for column in columns]
    header = sheet.top[start.header] if start.header is not None else ()
    names = list(map(_as_text, header))
    if _lacks_corner(sheet.top, start):
        names.insert(0, "")
    named = [
        replace(column or Column.empty("", len(lines)), name=name or "")
        for name, column in zip_longest(names, columns)
    ]
    return named, lines


def _note_the_start(
    findings: Findings, top: Top, start: Start, guessed: bool, two_lines: bool
) -> None:
    above = top[: start.data if start.header is None else start.header - two_lines]
    if titles := sum(any(cell is not None for cell in row) for row in above):
        first = next(cell for row in above for cell in row if cell is not None)
        findings.remarks[f"{counted(titles, 'title row')} skipped"] = None
        findings.notes.append(
            f"Taken as titles above the table: {counted(titles, 'row')}, from {quoted(first)} on."
        )
    if start.header is None:
        findings.remarks["no header"] = None
        if guessed:
            findings.notes.append(
                "No header was found, so the first row is data. If it holds names, set the "
                "header line."
            )
    elif guessed and any(spelling.is_number(str(cell)) for cell in top[start.header]):
        findings.notes.append(
            f"Line {start.header + 1} is taken as the header, although it holds numbers."
        )
    if start.has_units:
        findings.remarks["a row of units"] = None


def _note_the_names(
    findings: Findings, written: list[str], given: list[str], names: list[str]
) -> None:
    if spanned := [new for old, new in zip(written, given, strict=True) if old != new]:
        findings.notes.append(
            "A header cell spans several columns, which stay apart: "
            f"{listing(map(quoted, spanned))}."
        )
    if renamed := [new for old, new in zip(given, names, strict=True) if old not in ("", new)]:
        findings.notes.append(f"Repeated headers were numbered: {listing(map(quoted, renamed))}.")


def _note_the_end(findings: Findings, end: End, rows: int) -> None:
    if end.summaries:
        findings.remarks[f"{counted(len(end.summaries), 'summary row')} skipped"] = None
        findings.notes.append(
            f"Summary rows are not counted as data: {listing(map(quoted, end.summaries))}."
        )
    if end.first_note:
        count = counted(rows - end.rows - len(end.summaries), "row")
        findings.remarks[f"{count} of notes skipped"] = None
        findings.notes.append(
            f"Taken as notes under the table: {count}, from {quoted(end.first_note)} on."
        )


def _lacks_corner(top: Top, start: Start) -> bool:
    """R and many typists give a column of row names no header cell at all."""
    rows = [row for row in top[start.data :] if len(row) > 1]
    if start.header is None or not rows or None in top[start.header]:
        return False
    one_longer = all(len(row) == len(top[start.header]) + 1 and row[-1] for row in rows)
    return one_longer and len({row[0] for row in rows}) == len(rows)


def _filled_rows(columns: Sequence[Column]) -> np.ndarray:
    filled = np.zeros(len(columns[0]) if columns else 0, bool)
    for column in columns:
        filled |= column.is_filled
        if filled.all():
            break
    return filled


def _in_use(columns: Iterable[Column]) -> list[Column]:
    return [column for column in columns if column.name or column.is_filled.any()]


def _start(top: Top, header_row: int | None) -> Start:
    if header_row is None:
        return find_start(top)
    if header_row > len(top):
        raise limits.UnreadableError(
            f"has only {counted(len(top), 'line')}, so line {header_row} cannot be its header.",
            "data.header_row",
        )
    return Start(header_row - 1 if header_row else None, header_row)
