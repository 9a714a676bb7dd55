"""Excel and OpenDocument workbooks."""

import math
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from effectlab.data import limits
from effectlab.data.cells import Conventions
from effectlab.data.options import ReadOptions
from effectlab.data.sheet import Sheet, columns_of, top_of
from effectlab.data.table import Reading
from effectlab.phrases import listing, quoted
from effectlab.progress import Progress

_DECLARED_SPAN = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_CHUNK = 1 << 22

Span = tuple[tuple[int, int], tuple[int, int]]


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Sheet:
    opendocument = False
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_size(archive)
            opendocument = "content.xml" in archive.namelist()
    with path.open("rb") as file:  # By content: the name's extension may be wrong.
        workbook = CalamineWorkbook.from_filelike(file)
    with workbook:
        sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        load = partial(workbook.get_sheet_by_name, load_merged_cells=not opendocument)
        sheet = _chosen_sheet(load, options.sheet, names, visible)
        limits.check_shape(sheet.total_height, sheet.total_width)
    merged = (
        () if opendocument else sheet.merged_cell_ranges or ()
    )  # The reader cannot tell in ods.
    several = len(names) > 1
    note = f"The sheet {quoted(sheet.name)} was read, of {listing(map(quoted, names))}."
    reading = Reading(
        path.name,
        remarks=(f"sheet {quoted(sheet.name)} of {len(names)}",) if several else (),
        notes=(note,) if several and options.sheet is None else (),
        sheets=names,
        sheet=sheet.name,
    )
    return Sheet(
        top_of(_rows(sheet, merged), options.header_row),
        lambda start: columns_of(
            islice(_rows(sheet, merged), start.data, None), sheet.total_height, progress
        ),
        reading,
        Conventions(options.decimal, missing=options.missing),
    )


def _chosen_sheet(
    load: Callable[[str], CalamineSheet],
    wanted: str | None,
    names: tuple[str, ...],
    visible: list[str],
) -> CalamineSheet:
    """Unless one is named, the first that could hold a table: more than a few lines of text."""
    if wanted is not None:
        if matches := [name for name in names if name.strip().lower() == wanted.strip().lower()]:
            return load(matches[0])
        raise limits.UnreadableError(
            f"has no sheet {quoted(wanted)}. It has {listing(map(quoted, names))}.", "data.sheet"
        )
    first_filled = None
    for sheet in map(load, visible or names):
        if sheet.height > 1:
            first_filled = first_filled or sheet
            cells = (cell for row in sheet.to_python(nrows=200) for cell in row)
            if sheet.height > 10 or sum(isinstance(cell, float) for cell in cells) > 1:
                return sheet
    if first_filled is None:
        raise limits.UnreadableError("holds no rows of data.")
    return first_filled


def _rows(sheet: CalamineSheet, merged: Sequence[Span]) -> Iterator[list[Any]]:
    """A label merged down the side of a group belongs to each of its rows."""
    indent = sheet.start[1] if sheet.start else 0
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in merged:
        if left == right and 0 <= left - indent < sheet.width:
            starting.setdefault(top, []).append((left - indent, bottom))
    running: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(sheet.iter_rows(empty_as_none=True, preserve_errors=True)):
        for column, bottom in starting.get(number, ()):
            if column == 0 or isinstance(row[column], str):
                running[column] = row[column], bottom
        for column, (label, bottom) in running.items():
            row[column] = label if number <= bottom else row[column]
        yield row


def _check_size(archive: zipfile.ZipFile) -> None:
    """The reader lays out a sheet's whole rectangle at once, so its span is checked beforehand."""
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as member:
                _check_span(member)


def _check_span(sheet: IO[bytes]) -> None:
    chunk = sheet.read(_CHUNK // 64)
    if 0 < math.prod(_span(_DECLARED_SPAN.findall(chunk))) <= limits.MOST_CELLS:
        return
    rows, columns = 0, 0  # Formatting alone can stretch the declared span, so look at the cells.
    while chunk:
        more_rows, more_columns = _span(_FILLED_CELL.findall(chunk))
        rows, columns = max(rows, more_rows), max(columns, more_columns)
        limits.check_shape(rows, columns)
        chunk = (more := sheet.read(_CHUNK)) and chunk[-100:] + more


def _span(references: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({letters for letters, _ in references}, key=lambda x: (len(x), x), default=b"")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(references[-1][1]) if references else 0, columns
