"""Answers to files, for the window and the command line alike."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from effectlab import analyses, files
from effectlab.analyses.request import BaseRequest
from effectlab.analyses.result import Result, as_json
from effectlab.data.spelling import tidy
from effectlab.errors import InputError
from effectlab.phrases import listing, quoted
from effectlab.provenance import provenance, settings_of, source_of, versions
from effectlab.report.document import Chapter, Element, elements
from effectlab.report.export import DOCUMENTS, PICTURES, save_document

FORMATS = {extension: name for extension, (_, name) in DOCUMENTS.items()} | {".json": "JSON"}


@dataclass(frozen=True)
class Finished:
    request: BaseRequest
    result: Result
    name: str = ""
    notes: str = ""

    def as_json(self) -> dict[str, Any]:
        return {"analysis": self.request.analysis, **as_json(self.result)}


def check_format(path: Path) -> None:
    if path.suffix.lower() not in (known := FORMATS | PICTURES):
        extensions = ", ".join(known)
        raise InputError("output", f"{quoted(path.name)} ends in none of {extensions}.")


def document_of(answers: Sequence[Finished]) -> list[Element]:
    chapters = []
    for answer in answers:
        report = analyses.present(answer.request, answer.result)
        title = f"{report.title} ({tidy(answer.name)})" if answer.name else report.title
        notes = "\n".join(map(tidy, answer.notes.splitlines()))
        chapters.append(Chapter(title, report, notes, provenance(answer.request)))
    return elements(chapters)


def export(answers: Sequence[Finished], path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            "output", f"A report is saved as {listing(FORMATS, 'or')}, not as {quoted(path.name)}."
        )
    if path.suffix.lower() != ".json":
        save_document(document_of(answers), path)
        return
    records = [
        {
            "name": x.name,
            "own_notes": x.notes,
            "data": source_of(x.request),
            "settings": settings_of(x.request),
            "result": x.as_json(),
        }
        for x in answers
    ]
    files.write(
        path,
        json.dumps({"versions": versions(), "analyses": records}, indent=1, ensure_ascii=False)
        + "\n",
    )
