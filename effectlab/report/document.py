"""A report as a flat run of headings, paragraphs, tables and figures, for the exporters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from effectlab.report.figure import Figure
from effectlab.report.methods import method
from effectlab.report.model import Block, Column, Paragraph, Report, Row, Table, flattened


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Prose:
    text: str
    lead: str = ""  # Set in bold before the text.


@dataclass(frozen=True)
class Illustration:
    figure: Figure
    number: int

    @property
    def caption(self) -> Prose:
        return Prose(self.figure.legend, f"Figure {self.number}.")


Element = Heading | Prose | Table | Illustration


@dataclass(frozen=True)
class Chapter:
    """One analysis, with what it takes to trace and repeat it."""

    title: str
    report: Report
    own_notes: str
    provenance: Sequence[Block]


def elements(chapters: Sequence[Chapter]) -> list[Element]:
    found: list[Element] = []
    for chapter in chapters:
        found += _chapter(chapter, sum(isinstance(item, Illustration) for item in found))
    return found


def _chapter(chapter: Chapter, figures_before: int) -> Iterator[Element]:
    report, headline = chapter.report, chapter.report.headline
    yield Heading(chapter.title, 1)
    yield Prose(", ".join(filter(None, [headline.value, headline.detail])), f"{headline.name}:")
    if report.meaning:
        yield Prose(report.meaning)
    if report.verdict:
        yield Prose(report.verdict.text, f"{report.verdict.title}.")
    if report.highlights:
        rows = [Row([item.name, item.value, item.detail]) for item in report.highlights]
        yield Table("Key results", [Column("Measure"), Column("Value"), Column("")], rows)
    yield from (Prose(note, "Note.") for note in report.notes)
    yield from _blocks(
        [
            Paragraph(report.summary_title, report.summary),
            Paragraph("Your notes", chapter.own_notes),
        ]
    )
    yield from (
        Illustration(x, number) for number, x in enumerate(report.figures, figures_before + 1)
    )
    for section in report.sections:
        yield Heading(section.title, 2)
        yield from _blocks(section.blocks)
    yield Heading("Data, settings and versions", 2)
    yield from _blocks(chapter.provenance)
    if report.methods:
        yield Heading("Formulas and sources", 2)
    for used in map(method, report.methods):
        yield Prose(f"{used.formula} {used.source}.", f"{used.name}.")


def _blocks(blocks: Sequence[Block]) -> Iterator[Element]:
    for block in flattened(blocks):
        if isinstance(block, Table):
            yield block
        elif block.text.strip():
            if block.title:
                yield Heading(block.title, 3)
            yield from (Prose(line) for line in block.text.splitlines() if line.strip())
