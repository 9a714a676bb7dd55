from effectlab.analyses.convert.request import Request
from effectlab.analyses.convert.run import ASSUMPTION, SYMBOLS, Conversion
from effectlab.report import parts
from effectlab.report.model import Highlight, Report, Section


def present(request: Request, result: Conversion) -> Report:
    rows = [
        parts.estimate_row(f"converted_{key}", result.effects[key], write)
        for key, (_, write) in SYMBOLS.items()
    ]
    table = parts.estimates_table(
        "Conversions", rows, request.confidence, parts.label_footnote(result.label)
    )
    highlights = {
        key: parts.highlight(f"converted_{key}", result.effects[key], write)
        for key, (_, write) in SYMBOLS.items()
    }
    given = highlights.pop(request.measure)
    return Report(
        title="Effect size: conversion",
        headline=Highlight(f"From {SYMBOLS[request.measure][0]}", given.value, given.detail),
        meaning=ASSUMPTION,
        highlights=list(highlights.values()),
        summary=result.summary,
        notes=[note for note in result.notes if note != ASSUMPTION],
        sections=[Section("Tables", [table])],
    )
