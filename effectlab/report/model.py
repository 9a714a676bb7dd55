"""A report as plain data. Every string may hold the styles of `text`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from effectlab.report.figure import Figure
from effectlab.report.formats import TWO_PLACES, Format

Tone = Literal["positive", "neutral", "open", "negative"]


@dataclass(frozen=True)
class Column:
    title: str
    format: Format | None = None  # None: the row's format for numbers, and texts as they are.


@dataclass(frozen=True)
class Row:
    cells: Sequence[str | float | None]
    format: Format = TWO_PLACES
    method: str | None = None  # A key of `methods`.
    leads: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    footnote: str = ""

    def written(self, row: Row) -> list[str]:
        return [
            cell or ""
            if cell is None or isinstance(cell, str)
            else (column.format or row.format)(cell)
            for column, cell in zip(self.columns, row.cells, strict=True)
        ]

    def in_parts(self, most_columns: int) -> list["Table"]:
        """Narrower tables that each repeat the first column."""
        step = most_columns - 1
        return [
            replace(
                self,
                columns=[self.columns[0], *self.columns[start : start + step]],
                rows=[
                    replace(row, cells=[row.cells[0], *row.cells[start : start + step]])
                    for row in self.rows
                ],
            )
            for start in range(1, max(2, len(self.columns)), step)
        ]

    def without_blank_columns(self) -> "Table":
        """Less the columns that do not apply: those that hold None in every row."""
        kept = [
            index
            for index in range(len(self.columns))
            if any(row.cells[index] is not None for row in self.rows)
        ]
        rows = [replace(row, cells=[row.cells[index] for index in kept]) for row in self.rows]
        return replace(self, columns=[self.columns[index] for index in kept], rows=rows)

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row.cells[column], int | float) for row in self.rows)


@dataclass(frozen=True)
class Views:
    """Tables that show the same thing in different ways. The window shows one at a time."""

    tables: Sequence[Table]


@dataclass(frozen=True)
class Paragraph:
    title: str
    text: str


Block = Table | Views | Paragraph


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    folded: bool = False


@dataclass(frozen=True)
class Highlight:
    """A number set large, with its name above and its interval or context beside it."""

    name: str
    value: str
    detail: str = ""
    method: str | None = None


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    title: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str
    headline: Highlight
    meaning: str
    verdict: Verdict | None = None
    highlights: Sequence[Highlight] = ()
    figures: Sequence[Figure] = ()
    summary: str
    summary_title: str = "For the paper"
    notes: Sequence[str] = ()
    sections: Sequence[Section] = ()

    @property
    def methods(self) -> list[str]:
        """The keys of all methods used, in their order of appearance."""
        blocks = (block for section in self.sections for block in flattened(section.blocks))
        rows = [row for block in blocks if isinstance(block, Table) for row in block.rows]
        used: list[Highlight | Row] = [self.headline, *self.highlights, *rows]
        return list(dict.fromkeys(item.method for item in used if item.method))


def flattened(blocks: Sequence[Block]) -> Iterator[Table | Paragraph]:
    for block in blocks:
        yield from block.tables if isinstance(block, Views) else [block]
