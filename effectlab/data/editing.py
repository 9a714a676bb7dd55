"""Edits to a table. Each returns a new table that shares the columns it did not touch."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from effectlab.data import limits, spelling
from effectlab.data.cells import Conventions, as_array, interpret, raw_column
from effectlab.data.header import find_start
from effectlab.data.separator import split
from effectlab.data.sheet import columns_of, top_of
from effectlab.data.table import NO_TEXT, Column, Mark, Table, distinct_names
from effectlab.progress import unwatched

_ROWS_A_STEP = 2_000


def blank_table(names: Sequence[str]) -> Table:
    return Table(tuple(Column.empty(name, 0) for name in names))


def with_block(
    table: Table, row: int, column: int, block: Sequence[Column], names: Sequence[str] = ()
) -> Table:
    """Write columns of cells with their top left corner there, growing the table to fit."""
    rows = row + max(map(len, block))
    width = column + len(block)
    table = _grown(table, rows, width)
    columns = list(table.columns)
    for index, cells in enumerate(block, column):
        columns[index] = _written(columns[index], row, cells)
    for index, name in enumerate(names, column):
        columns[index] = replace(columns[index], name=name)
    return _with_columns(table, columns)


def with_typed(table: Table, row: int, column: int, text: str, own_mark: Mark) -> Table:
    """One typed cell. If it is like 1,250, the user's own decimal mark settles it."""
    cells, _ = interpret([raw_column(as_array([text]))], Conventions(None, own_mark, own_mark))
    return with_block(table, row, column, cells)


def with_pasted(table: Table, row: int, column: int, text: str, own_mark: Mark) -> Table:
    """A block from a spreadsheet. In the top row, words over numbers name its columns."""
    limits.check_shape(text.count("\n"), 1)
    rows = list(split(io.StringIO(text.rstrip("\r\n"), newline=""), "\t"))
    if len(rows) < 2 and sum(map(len, rows)) < 2:
        return with_typed(table, row, column, "".join(chain(*rows)), own_mark)
    top = top_of(rows, None)
    numbers_below = any(spelling.is_number(str(cell)) for line in top[1:] for cell in line)
    named = row == 0 and numbers_below and find_start(top).header == 0
    names = [str(cell or "") for cell in top[0]] if named else []
    conventions = Conventions(None, "." if own_mark == "." else None)
    block, _ = interpret(columns_of(rows[named:], len(rows), unwatched), conventions)
    return with_block(table, row, column, block, names[: len(block)])


def copied(table: Table, rows: range, columns: range, own_mark: Mark, names: bool) -> str:
    """The cells as a spreadsheet takes them."""
    chosen = table.columns[columns.start : columns.stop]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([[column.name for column in chosen]] if names else [])
    for start in range(rows.start, min(rows.stop, table.rows), _ROWS_A_STEP):
        part = slice(start, min(start + _ROWS_A_STEP, rows.stop))
        writer.writerows(
            zip(*(column.take(part).labels(own_mark) for column in chosen), strict=True)
        )
    return text.getvalue()


def cleared(table: Table, rows: range, columns: range) -> Table:
    rows = range(rows.start, min(rows.stop, table.rows))
    columns = range(columns.start, min(columns.stop, len(table.columns)))
    if not rows or not columns:
        return table
    return with_block(
        table, rows.start, columns.start, [Column.empty("", len(rows))] * len(columns)
    )


def with_decimal(table: Table, mark: Mark) -> Table:
    """Settle the columns that could be read two ways."""
    settled = (
        interpret([column], Conventions(mark))[0][0] if column.ambiguous else column
        for column in table.columns
    )
    return replace(table, columns=tuple(settled))


def without_strays(table: Table) -> Table:
    """Text among numbers becomes missing."""
    columns = (
        replace(column, codes=np.where(column.is_text, np.int32(NO_TEXT), column.codes))
        if column.kind == "number" and column.texts
        else column
        for column in table.columns
    )
    return replace(table, columns=tuple(columns))


def renamed(table: Table, column: int, name: str) -> Table:
    columns = list(_grown(table, 0, column + 1).columns)
    columns[column] = replace(columns[column], name=spelling.tidy(name))
    return _with_columns(table, columns)


def with_rows_inserted(table: Table, before: int, count: int) -> Table:
    limits.check_shape(table.rows + count, len(table.columns), exact=True)
    before = min(before, table.rows)
    columns = tuple(_with_blanks(column, before, count) for column in table.columns)
    excluded = frozenset(row + count if row >= before else row for row in table.excluded)
    return replace(table, columns=columns, excluded=excluded, lines=None)


def without_rows(table: Table, rows: Iterable[range]) -> Table:
    kept = np.ones(table.rows, bool)
    for span in rows:
        kept[span.start : span.stop] = False
    was_excluded = np.zeros(table.rows, bool)
    was_excluded[list(table.excluded)] = True
    excluded = frozenset(np.flatnonzero(was_excluded[kept]).tolist())
    columns = tuple(column.take(kept) for column in table.columns)
    return replace(table, columns=columns, excluded=excluded, lines=None)


def with_column_inserted(table: Table, before: int) -> Table:
    columns = list(table.columns)
    columns.insert(before, Column.empty(_unused_name(table), table.rows))
    return _with_columns(table, columns)


def without_columns(table: Table, positions: Collection[int]) -> Table:
    kept = tuple(column for index, column in enumerate(table.columns) if index not in positions)
    return replace(table, columns=kept) if kept else Table((), table.reading)


def with_first_row_as_names(table: Table) -> Table:
    named = [replace(column, name=column.label(0) or column.name) for column in table.columns]
    return without_rows(_with_columns(table, named), [range(1)])


def transposed(table: Table) -> Table:
    """A first column of labels becomes the header, and a real header becomes a first column."""
    limits.check_shape(len(table.columns), table.rows, exact=True)
    if not table.rows:
        return table
    first, *others = table.columns
    labelled = first.kind == "label" and bool(others)
    body = others if labelled else table.columns
    cells = [[column.cell(row) for column in body] for row in range(table.rows)]
    names = [first.label(row) if labelled else "" for row in range(table.rows)]
    if table.reading.header_row != 0:
        cells.insert(0, [column.name for column in body])
        names.insert(0, first.name if labelled else "")
    columns, _ = interpret([raw_column(as_array(column)) for column in cells], Conventions())
    reading = replace(table.reading, header_row=int(labelled), remarks=(), notes=())
    named = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    return _with_columns(Table((), reading, keep_case=table.keep_case), named)


def with_exclusion_toggled(table: Table, rows: Iterable[range]) -> Table:
    chosen = {row for span in rows for row in range(span.start, min(span.stop, table.rows))}
    excluded = table.excluded - chosen if chosen <= table.excluded else table.excluded | chosen
    return replace(table, excluded=frozenset(excluded))


def _unused_name(table: Table) -> str:
    return distinct_names([*table.names, ""])[-1]


def _with_columns(table: Table, columns: Sequence[Column]) -> Table:
    names = distinct_names(column.name for column in columns)
    named = (
        c if c.name == name else replace(c, name=name)
        for c, name in zip(columns, names, strict=True)
    )
    return replace(table, columns=tuple(named))


def _grown(table: Table, rows: int, width: int) -> Table:
    limits.check_shape(max(rows, table.rows), max(width, len(table.columns)), exact=True)
    if rows > table.rows and table.columns:
        table = with_rows_inserted(table, table.rows, rows - table.rows)
    blanks = [Column.empty("", max(rows, table.rows))] * (width - len(table.columns))
    return _with_columns(table, [*table.columns, *blanks])


def _with_blanks(column: Column, before: int, count: int) -> Column:
    def widened(cells: np.ndarray, blanks: np.ndarray) -> np.ndarray:
        return np.concatenate([cells[:before], blanks[:count], cells[before:]])

    blank = Column.empty(column.name, len(column) + count)
    return replace(
        column,
        numbers=widened(column.numbers, blank.numbers) if column.is_number.any() else blank.numbers,
        codes=widened(column.codes, blank.codes) if column.texts else blank.codes,
        recorded=column.recorded + count if before < column.recorded else column.recorded,
    )


def _written(column: Column, row: int, cells: Column) -> Column:
    span = slice(row, row + len(cells))
    numbers = column.numbers.copy()
    numbers[span] = cells.numbers
    codes, texts = column.codes, column.texts
    if texts or cells.texts:
        known = {text: code for code, text in enumerate(texts)} if cells.texts else {}
        recoded = [known.setdefault(text, len(known)) for text in cells.texts]
        codes, texts = codes.copy(), tuple(known) or texts
        codes[span] = np.array([*recoded, NO_TEXT])[cells.codes]
    ambiguous = column.ambiguous or cells.ambiguous
    return replace(
        column, numbers=numbers, codes=codes, texts=texts, ambiguous=ambiguous, recorded=0
    )
