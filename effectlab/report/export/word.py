"""A Word document with APA tables."""

import io
from collections.abc import Sequence
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from effectlab import files
from effectlab.report.document import Element, Heading, Illustration, Prose
from effectlab.report.export.picture import PAGE_WIDTH_MM, picture
from effectlab.report.model import Table
from effectlab.report.text import plain, spans

_MOST_COLUMNS = 63  # Word's own limit.


def save(elements: Sequence[Element], path: Path) -> None:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width = Mm(210)
    page.page_height = Mm(297)
    page.left_margin = Mm(25)
    page.right_margin = Mm(25)
    document.styles["Normal"].font.name = "Calibri"
    for level in (1, 2, 3):
        document.styles[f"Heading {level}"].font.color.rgb = RGBColor(0, 0, 0)
    for item in elements:
        match item:
            case Heading():
                _write(document.add_heading(level=item.level), item.text)
            case Prose():
                _add_prose(document, item)
            case Table():
                for part in item.in_parts(_MOST_COLUMNS):
                    _add_table(document, part)
            case Illustration():
                document.add_picture(
                    io.BytesIO(picture(item.figure, "png")), width=Mm(PAGE_WIDTH_MM)
                )
                document.paragraphs[-1].paragraph_format.keep_with_next = True
                _add_prose(document, item.caption)
    document.save(content := io.BytesIO())
    files.write(path, content.getvalue())


def _write(paragraph: Paragraph, text: str, bold: bool = False, points: int | None = None) -> None:
    for part, style in spans(text):
        if part:
            font = paragraph.add_run(part).font
            font.bold = bold or None
            font.italic = style == "italic" or None
            font.subscript = style == "subscript" or None
            font.size = Pt(points) if points else None


def _add_prose(document: Document, prose: Prose) -> None:
    paragraph = document.add_paragraph()
    _write(paragraph, prose.lead and f"{prose.lead} ", bold=True)
    _write(paragraph, prose.text)


def _add_table(document: Document, table: Table) -> None:
    _write(document.add_heading(level=3), table.title)
    lines = [[column.title for column in table.columns], *map(table.written, table.rows)]
    numeric = [table.is_numeric(index) for index in range(len(table.columns))]
    needs = [
        4 + min(24, max(len(plain(text)) for text in column[1:]))
        for column in zip(*lines, strict=True)
    ]
    needs = [
        max(need, 5 + max(map(len, plain(title).split()), default=0))
        for need, title in zip(needs, lines[0], strict=True)
    ]
    grid = document.add_table(0, len(table.columns))
    grid.autofit = False
    for column, need in zip(grid.columns, needs, strict=True):
        column.width = Mm(PAGE_WIDTH_MM * need / sum(needs))
    for number, line in enumerate(lines):
        for cell, text, right in zip(grid.add_row().cells, line, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else WD_ALIGN_PARAGRAPH.LEFT
            paragraph.paragraph_format.space_after = paragraph.paragraph_format.space_before = Pt(2)
            paragraph.paragraph_format.keep_with_next = number < min(len(lines) - 1, 12)
            _write(paragraph, text, points=8 if len(line) > 7 else 9)
            if number in (0, len(lines) - 1):
                _rule(cell, ("top", "bottom") if number == 0 else ("bottom",))
    _write(document.add_paragraph(), table.footnote, points=9)


def _rule(cell: _Cell, sides: Sequence[str]) -> None:
    """python-docx has no call for borders; its documented way round is the cell's XML."""
    lines = "".join(f'<w:{side} w:val="single" w:sz="6" w:color="000000"/>' for side in sides)
    cell._tc.get_or_add_tcPr().append(
        parse_xml(f"<w:tcBorders {nsdecls('w')}>{lines}</w:tcBorders>")
    )
