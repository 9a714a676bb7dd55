"""CSV, and the tab-separated text of the clipboard: what a spreadsheet will read."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from effectlab import files
from effectlab.report.document import Element, Heading, Illustration, Prose
from effectlab.report.model import Table
from effectlab.report.text import plain


def save(elements: Sequence[Element], path: Path) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(row for item in elements for row in _rows(item))
    files.write(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to see UTF-8.


def tab_separated(table: Table) -> str:
    """Numbers as they are shown, but with the minus sign that a spreadsheet knows."""
    lines = [[_inert(column.title) for column in table.columns]]
    for row in table.rows:
        cells = zip(row.cells, table.written(row), strict=True)
        lines.append(
            [
                _inert(text) if isinstance(cell, str) else text.replace("−", "-").replace(",", "")
                for cell, text in cells
            ]
        )
    return "\n".join("\t".join(line) for line in lines)


def _rows(item: Element) -> Iterator[Sequence[str | float]]:
    match item:
        case Heading():
            yield from ([], [_inert(item.text)])
        case Prose():
            yield [_inert(f"{item.lead} {item.text}".strip())]
        case Table():
            yield from ([], [_inert(item.title)], [_inert(column.title) for column in item.columns])
            for row in item.rows:
                cells = zip(row.cells, item.written(row), strict=True)
                yield [
                    float(cell)
                    if isinstance(cell, int | float) and math.isfinite(cell)
                    else _inert(text)
                    for cell, text in cells
                ]
            if item.footnote:
                yield [_inert(item.footnote)]
        case Illustration():
            return


def _inert(text: str) -> str:
    """CSV has no types. An apostrophe in front is how a spreadsheet is told that `=1+1` is text."""
    return re.sub(r"^(?=[-=+@])", "'", plain(text))
