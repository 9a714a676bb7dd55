"""Text and tables in the subset of HTML that Qt, Word and browsers all understand."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

from effectlab.report.document import Element, Heading, Illustration, Prose
from effectlab.report.model import Table
from effectlab.report.text import spans

_TAGS = {"plain": "{}", "italic": "<i>{}</i>", "subscript": "<sub>{}</sub>"}
_FIGURE_SPACE, _PUNCTUATION_SPACE = "\u2007", "\u2008"


@dataclass(frozen=True)
class TableStyle:
    """The default is APA's: three rules and nothing else."""

    rule: str = "#000000"
    row_rule: str | None = None
    heading: str | None = None
    link: str | None = None  # With a colour, a row's name links to `method:KEY`.
    padding: str = "3px 8px"


def text_html(text: str) -> str:
    return "".join(_TAGS[style].format(escape(part)) for part, style in spans(text))


def table_html(table: Table, style: TableStyle | None = None) -> str:
    style = style or TableStyle()
    numeric = [table.is_numeric(index) for index in range(len(table.columns))]
    written = [table.written(row) for row in table.rows]
    if style.link:  # Padding would keep a spreadsheet from reading the pasted cells as numbers.
        columns = zip(zip(*written, strict=True), numeric, strict=False)
        aligned = (_on_decimal_point(cells) if right else cells for cells, right in columns)
        written = [list(row) for row in zip(*aligned, strict=True)]

    padding = f"padding:{style.padding};"

    def line(tag: str, cells: Sequence[str], values: Sequence[object], css: str) -> str:
        parts = (
            f"<{tag} {_cell_attributes(value, right, padding + css)}>{cell}</{tag}>"
            for cell, value, right in zip(cells, values, numeric, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    rule = f"border-bottom:1px solid {style.rule};"
    top = f"color:{style.heading};" if style.heading else f"border-top:1px solid {style.rule};"
    titles = [text_html(column.title) for column in table.columns]
    lines = [line("th", titles, titles, f"font-weight:normal;{top}{rule}")]
    for number, (row, texts) in enumerate(zip(table.rows, written, strict=True), 1):
        cells = list(map(text_html, texts))
        css = rule if number == len(written) else ""
        if style.row_rule:
            css = f"border-bottom:1px solid {style.row_rule};" + (
                "font-weight:600;" if row.leads else ""
            )
        if style.link and row.method:
            link = f'href="method:{row.method}" style="color:{style.link};text-decoration:none"'
            cells[0] = f"<a {link}>{cells[0]}</a>"
        lines.append(line("td", cells, row.cells, css))
    return (
        '<table width="100%" cellspacing="0" '
        f'style="border-collapse:collapse">{"".join(lines)}</table>'
    )


def _cell_attributes(value: object, right: bool, css: str) -> str:
    """Pasted into Excel or LibreOffice, a number keeps its value and a text is never a formula."""
    alignment = f'align="{"right" if right else "left"}"'
    if not isinstance(value, int | float):
        return f"""{alignment} sdnum="1033;0;@" style="{css}mso-number-format:'\\@';\""""
    number = f' x:num="{value}" sdval="{value}"' if math.isfinite(value) else ""
    return f'{alignment}{number} style="{css}white-space:nowrap;"'


def _on_decimal_point(cells: Sequence[str]) -> list[str]:
    """Pad right-aligned numbers with spaces as wide as digits, so that their points line up."""
    places = [len(found[1]) if (found := re.search(r"\.(\d+)%?$", cell)) else 0 for cell in cells]
    most = max(places)
    return [
        cell + _PUNCTUATION_SPACE * (most > 0 == own) + _FIGURE_SPACE * (most - own)
        for cell, own in zip(cells, places, strict=True)
    ]


def body_html(elements: Sequence[Element], image: Callable[[Illustration], str]) -> str:
    """`image` gives the tag that shows a figure."""
    parts = []
    for item in elements:
        match item:
            case Heading():
                parts.append(f"<h{item.level}>{text_html(item.text)}</h{item.level}>")
            case Prose():
                parts.append(_prose_html(item))
            case Table():
                note = f'<p class="note">{text_html(item.footnote)}</p>' if item.footnote else ""
                parts.append(f"<h3>{text_html(item.title)}</h3>{table_html(item)}{note}")
            case Illustration():
                parts.append(f"<p>{image(item)}</p>{_prose_html(item.caption)}")
    return "\n".join(parts)


def _prose_html(prose: Prose) -> str:
    lead = f"<b>{text_html(prose.lead)}</b> " if prose.lead else ""
    return f"<p>{lead}{text_html(prose.text)}</p>"
