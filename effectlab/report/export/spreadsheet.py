"""An Excel workbook, one sheet an analysis. Numbers are numbers, at full precision."""

import io
import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from effectlab import files
from effectlab.report.document import Element, Heading, Illustration, Prose
from effectlab.report.export.picture import Styling, picture
from effectlab.report.formats import Format
from effectlab.report.model import Table
from effectlab.report.text import plain

_PROSE_COLUMNS, _LETTERS_A_LINE, _LINE_POINTS = 8, 125, 15


def save(elements: Sequence[Element], path: Path) -> None:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        writer = _Writer(book)
        for item in elements:
            writer.add(item)
    files.write(path, content.getvalue())


class _Writer:
    """Texts go in by `write_string`, which never makes a formula or a link of them."""

    def __init__(self, book: Any) -> None:
        self._book, self._row = book, 0
        self._sheet: Any = None
        self._style = cache(lambda **properties: book.add_format(properties))

    def add(self, item: Element) -> None:
        match item:
            case Heading():
                if item.level == 1:
                    self._start_sheet(plain(item.text))
                self._heading(item.text, 17 - 2 * item.level)
            case Prose():
                self._prose(f"{item.lead} {item.text}".strip())
            case Table():
                self._heading(item.title, 11)
                self._table(item)
            case Illustration():
                styling = Styling(dpi=200)
                self._sheet.insert_image(
                    self._row + 1,
                    0,
                    "figure.png",
                    {"image_data": io.BytesIO(picture(item.figure, "png", styling))},
                )
                self._row += 2 + math.ceil(
                    styling.height_mm(item.figure) / 25.4 * 72 / _LINE_POINTS
                )
                self.add(item.caption)

    def _start_sheet(self, title: str) -> None:
        name = f"{len(self._book.worksheets()) + 1} " + re.sub(r"[\[\]:*?/\\']", " ", title)
        self._sheet = self._book.add_worksheet(name[:31].strip())
        self._row = -1
        self._sheet.set_column(0, 0, 34)
        self._sheet.set_column(1, 20, 13)
        self._sheet.hide_gridlines(2)
        self._sheet.fit_to_pages(1, 0)

    def _heading(self, text: str, points: int) -> None:
        self._sheet.write_string(
            self._row + 1, 0, plain(text), self._style(bold=True, font_size=points)
        )
        self._row += 2

    def _prose(self, text: str) -> None:
        style = self._style(text_wrap=True, valign="top")
        self._sheet.merge_range(self._row, 0, self._row, _PROSE_COLUMNS - 1, "", style)
        self._sheet.write_string(self._row, 0, plain(text), style)
        self._sheet.set_row(self._row, _LINE_POINTS * math.ceil(len(text) / _LETTERS_A_LINE))
        self._row += 1

    def _table(self, table: Table) -> None:
        sides = [
            "right" if table.is_numeric(index) else "left" for index in range(len(table.columns))
        ]
        for index, column in enumerate(table.columns):
            self._sheet.write_string(
                self._row,
                index,
                plain(column.title),
                self._style(top=1, bottom=1, align=sides[index], text_wrap=True),
            )
        for number, row in enumerate(table.rows, 1):
            rule = int(number == len(table.rows))
            for index, (cell, text, column) in enumerate(
                zip(row.cells, table.written(row), table.columns, strict=True)
            ):
                if isinstance(cell, int | float) and math.isfinite(cell):
                    style = self._style(
                        bottom=rule, num_format=_number_format(column.format or row.format)
                    )
                    self._sheet.write_number(self._row + number, index, cell, style)
                else:
                    self._sheet.write_string(
                        self._row + number,
                        index,
                        plain(text),
                        self._style(bottom=rule, align=sides[index]),
                    )
        self._row += len(table.rows) + 1
        if table.footnote:
            self._prose(table.footnote)


def _number_format(write: Format) -> str:
    places = ("." if write.decimals else "") + "0" * write.decimals
    special = {"p": '[<0.001]"< .001";0.000', "percent": f"0{places}%", "scientific": "0.000E+00"}
    return special.get(write.kind, f"0{places}")
