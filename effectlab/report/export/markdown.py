"""Markdown, with its figures as PNG files beside it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from effectlab import files
from effectlab.report.document import Element, Heading, Illustration, Prose
from effectlab.report.export.picture import save_beside
from effectlab.report.model import Table
from effectlab.report.text import spans

_STYLES = {"plain": "{}", "italic": "*{}*", "subscript": "<sub>{}</sub>"}


def save(elements: Sequence[Element], path: Path) -> None:
    files.write(path, "\n\n".join(part for item in elements for part in _parts(item, path)) + "\n")


def _parts(item: Element, path: Path) -> Iterator[str]:
    match item:
        case Heading():
            yield f"{'#' * item.level} {_text(item.text)}"
        case Prose():
            yield (f"__{_text(item.lead)}__ " if item.lead else "") + _text(item.text)
        case Table():
            titles = [column.title for column in item.columns]
            lines = [
                " | ".join(map(_text, line)) for line in (titles, *map(item.written, item.rows))
            ]
            lines.insert(
                1, " | ".join("---:" if item.is_numeric(i) else ":---" for i in range(len(titles)))
            )
            yield f"### {_text(item.title)}"
            yield "\n".join(f"| {line} |" for line in lines)
            if item.footnote:
                yield _text(item.footnote)
        case Illustration():
            yield f"![{_text(item.figure.name)}]({save_beside(path, item, 'png')})"
            yield from _parts(item.caption, path)


def _text(text: str) -> str:
    def escaped(part: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$~^&#@])", r"\\\1", part)

    written = "".join(_STYLES[style].format(escaped(part)) for part, style in spans(text))
    return re.sub(r"^(\d*)([-+=]|[.)](?= ))", r"\1\\\2", written)  # Else it could start a list.
