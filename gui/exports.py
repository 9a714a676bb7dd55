"""The commands that take an answer out of the app."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QApplication

from effectlab.data.sources import as_source
from effectlab.errors import InputError
from effectlab.exporting import FORMATS, Finished, document_of, export
from effectlab.progress import Progress
from effectlab.project.rerun import without_refitting
from effectlab.provenance import settings_of
from gui import dialogs
from gui.tabs import TITLES

if TYPE_CHECKING:
    from gui.window import Window


class Exports:
    def __init__(self, window: "Window") -> None:
        self._window, self._workspace = window, window.workspace

    def export_analysis(self, path: Path | None = None) -> None:
        if (answer := self._current()) and (
            path := path or self._ask(answer.name or TITLES[self._window.current_name])
        ):
            self._write([answer], path)

    def export_project(self, path: Path | None = None) -> None:
        saved_as = self._window.project.path
        if not (target := path or self._ask(saved_as.stem if saved_as else "Project")):
            return
        project = self._window.project.snapshot()
        self._workspace.jobs.channel().submit(
            lambda progress: without_refitting(project(), progress),
            lambda found: self._write(found, target),
            self._warn,
        )

    def print(self) -> None:
        if (
            self._current()
            and QPrintDialog(
                printer := QPrinter(QPrinter.PrinterMode.HighResolution), self._window
            ).exec()
        ):
            self.print_on(printer)

    def print_on(self, printer: QPrinter) -> None:
        from effectlab.report.export.pdf import print_on

        if answer := self._current():
            self._draw(lambda _: print_on(printer, document_of([answer])), "Sent to the printer")

    def copy_request(self) -> None:
        if not (answer := self._current()):
            return
        table = getattr(answer.request, "data", None)
        source = self._window.tabs[self._window.current_name].data.dataset.source

        def as_text(_: Progress) -> str:
            data = {} if table is None else {"data": as_source(table, source)}
            return json.dumps(settings_of(answer.request) | data, ensure_ascii=False)

        def put(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._workspace.said.emit("Request copied")

        self._workspace.jobs.channel().submit(as_text, put)

    def _current(self) -> Finished | None:
        tab = self._window.tabs.get(self._window.current_name)
        if tab is None or tab.answer is None:
            dialogs.message(
                self._window, "This tab has no answer yet.", "Complete its inputs first."
            )
            return None
        name = "" if tab.inputs.example else tab.shelf.current.name
        return Finished(tab.answer.request, tab.answer.result, name, tab.form["_notes"])

    def _ask(self, name: str) -> Path | None:
        return dialogs.ask_where_to_save(
            self._window, "Export", Path(f"{name.replace('/', ' ')}.docx"), FORMATS
        )

    def _write(self, answers: Sequence[Finished], path: Path) -> None:
        if answers:
            self._draw(lambda _: export(answers, path), f"Exported {path.name}")
        else:
            dialogs.message(self._window, "No analysis has an answer yet.")

    def _draw(self, work: Callable[[Progress], None], word: str) -> None:
        self._workspace.said.emit("Working…")
        self._workspace.jobs.channel(drawing=True).submit(
            work, lambda _: self._workspace.said.emit(word), self._warn
        )

    def _warn(self, error: InputError) -> None:
        dialogs.message(self._window, error.message)
