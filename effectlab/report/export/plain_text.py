"""A report for a terminal."""

import textwrap
import unicodedata

from effectlab.report.model import Highlight, Paragraph, Report, Table, flattened
from effectlab.report.text import plain

_WIDTH = 96


def report_text(report: Report) -> str:
    parts = [
        f"{report.title}\n{'=' * _width(report.title)}",
        _highlight(report.headline),
        _paragraph(report.meaning),
    ]
    if report.verdict:
        parts.append(_paragraph(f"{report.verdict.title}. {report.verdict.text}"))
    parts.append("\n".join(map(_highlight, report.highlights)))
    parts.append(_block(Paragraph(report.summary_title, report.summary)))
    parts.append("\n".join(_paragraph(f"Note: {note}") for note in report.notes))
    parts += [_block(block) for section in report.sections for block in flattened(section.blocks)]
    return plain("\n\n".join(filter(None, parts))) + "\n"


def _highlight(item: Highlight) -> str:
    return f"{item.name}: {item.value}  {item.detail}".rstrip()


def _paragraph(text: str) -> str:
    return textwrap.fill(plain(text), _WIDTH)


def _block(block: Table | Paragraph) -> str:
    if isinstance(block, Paragraph):
        return f"{block.title}\n{_paragraph(block.text)}".strip()
    rows = [[column.title for column in block.columns], *map(block.written, block.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    numeric = [block.is_numeric(index) for index in range(len(widths))]
    lines = [
        "  ".join(
            " " * (width - _width(cell)) + cell if right else cell + " " * (width - _width(cell))
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    ]
    lines.insert(1, "-" * (sum(widths) + 2 * len(widths) - 2))
    return "\n".join(filter(None, [block.title, *lines, _paragraph(block.footnote)]))


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in plain(text))
