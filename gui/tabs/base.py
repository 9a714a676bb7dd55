"""Inputs on the left, the answer on the right, and the one way from the first to the second."""

import tomllib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

import resources
from effectlab import analyses
from effectlab.analyses.request import BaseRequest
from effectlab.analyses.result import Result
from effectlab.data.editing import blank_table
from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.picker import DECIMAL_ADVICE
from effectlab.data.profile import Profile
from effectlab.errors import InputError
from effectlab.progress import Progress
from effectlab.provenance import settings_of
from gui import widgets
from gui.analysis import Analysis, Answer, Inputs, Record, Shelf
from gui.data.dataset import Dataset
from gui.data.panel import DataPanel
from gui.form.choices import Choice
from gui.form.fields import Lines, Number
from gui.form.form import Condition, Form
from gui.history import Step
from gui.report.view import ReportView
from gui.tabs.analysis_bar import AnalysisBar
from gui.workspace import Workspace

_INPUTS_WIDTH = 420
_SCALES = {"cohen": "Cohen's", "sawilowsky": "Sawilowsky's", "four_band": "Four bands"}


class BaseTab(QWidget):
    """A tab builds its form, adapts it to the data, and says which request it stands for."""

    answered = Signal()

    name: ClassVar[str]
    blank_columns: ClassVar[Sequence[str]] = ("A", "B")

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.workspace, self._computing = workspace, workspace.jobs.channel()
        self.answer: Answer | None = None
        self.error: InputError | None = None
        examples = (resources.FOLDER / "examples" / f"{self.name}.toml").read_text("utf-8")
        self.examples: dict[str, dict[str, Any]] = tomllib.loads(examples)

        splitter = QSplitter(self, childrenCollapsible=False, handleWidth=1)
        self.side = QWidget(splitter, minimumWidth=_INPUTS_WIDTH - 40)
        self._scroller, page = widgets.scrolling(self.side, "inputs")
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.side_layout = widgets.column(self._scroller, spacing=0, on=self.side)
        self.report_view = ReportView(splitter, workspace)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_INPUTS_WIDTH, 900])
        widgets.column(splitter, on=self)

        self._shown = self.inputs.dataset
        self.bar, self.form = AnalysisBar(page, self), Form(page)
        self.data = DataPanel(self.form, workspace, self._shown)
        self.data.hide()
        self._uses_data: Condition = lambda: False
        self.build()
        self.form.section("Notes", folded=True)
        self.form.add(Lines("_notes", "Saved with the project, and shown in its reports"))
        widgets.column(self.bar, self.form, widgets.STRETCH, on=page, margins=(widgets.WIDE, 12))
        self.form.edited.connect(self._on_edit)
        self.data.chosen.connect(self.use_dataset)
        self.data.changed.connect(self.refresh)
        self.data.profiled.connect(self.refresh)
        workspace.replaced.connect(self.show_inputs)
        self.show_inputs()

    def build(self) -> None:
        raise NotImplementedError

    def adapt(self, profile: Profile) -> None:
        """Offer the data's columns and levels, and reword the fields. It precedes each request."""

    def request(self) -> dict[str, Any]:
        data = {"data": self.data.dataset.table} if self.uses_data else {}
        return {"analysis": self.name, **data, **self.form.request()}

    def compute(self, request: BaseRequest, progress: Progress) -> Result:
        """Runs on a worker thread, so it must touch no widget."""
        return analyses.run(request, progress)

    def group_sizes(self, result: Result) -> Sequence[int]:
        return [group.n for group in getattr(result, "groups", ())]

    def data_form(self) -> dict[str, Any]:
        """The settings under which the form takes data."""
        return {}

    def shut_down(self) -> None:
        """Release whatever outlives the window's jobs."""

    @property
    def shelf(self) -> Shelf:
        if self.name not in self.workspace.shelves:
            first = Analysis("Analysis 1", self.example_inputs(next(iter(self.examples))))
            self.workspace.shelves[self.name] = Shelf((first,), first)
        return self.workspace.shelves[self.name]

    @property
    def inputs(self) -> Inputs:
        return self.shelf.current.inputs

    @property
    def uses_data(self) -> bool:
        return bool(self._uses_data())

    @property
    def computing(self) -> bool:
        return self._computing.busy

    def add_data(self, when: Condition = lambda: True) -> None:
        self._uses_data = when
        self.form.add(self.data, when=when)
        self.data.show()

    def add_levels_of_certainty(self, when: Condition = lambda: True) -> None:
        confidence = Number("confidence", "Confidence, %", default=95, percent=True).when(when)
        alpha = Number("alpha", "α", default=0.05).when(when)
        self.form.add(confidence, alpha, Choice("scale", "Scale of labels", _SCALES))

    def open_data(self, path: Path) -> None:
        self._make_room_for_data()
        self.data.open(path)

    def browse_data(self) -> None:
        if path := self.data.ask_for_file():
            self.open_data(path)

    def paste_data(self) -> None:
        self._make_room_for_data()
        if self.data.grid.hasFocus():
            self.data.paste()
        else:
            self.data.paste_as_new()

    def start_from(self, request: dict[str, Any]) -> None:
        """Take over a request that another tab made."""
        raise NotImplementedError

    def take_up(self, name: str, inputs: Inputs) -> None:
        """In a new analysis, where the one on show holds the user's work."""
        blank = not self.inputs.form and not self.inputs.dataset.table.rows
        if self.shelf.current.is_own and not (blank or self.inputs.example):
            self.bar.add(inputs)
        else:
            self.change_inputs(name, inputs)

    def clear(self) -> None:
        self.change_inputs("clearing", self.blank_inputs())
        if self.uses_data:
            self.data.grid.go_to(0, 0)

    def blank_inputs(self) -> Inputs:
        return Inputs({}, Dataset(self.workspace, "Typed data", blank_table(self.blank_columns)))

    def use_dataset(self, dataset: Dataset) -> None:
        """An example's settings go with its data. The user's stay, but for columns and levels."""
        kept = self.form.settings()
        if self.inputs.example:
            given = self.examples.get(self.inputs.example, {}).get("form", {})
            kept = {key: value for key, value in kept.items() if key not in given}
        self.change_inputs("changing the data", Inputs(kept | self.data_form(), dataset))

    def change_inputs(self, name: str, inputs: Inputs) -> None:
        self._keep(name, inputs)
        self.show_inputs()

    def show_shelf(self, shelf: Shelf, inputs: Inputs | None = None) -> None:
        self.workspace.shelves[self.name] = shelf
        shelf.current.inputs = inputs or shelf.current.inputs
        self.workspace.tab_requested.emit(self.name)
        self.show_inputs()

    def show_inputs(self) -> None:
        inputs = self.inputs
        if inputs.dataset is not self._shown:
            self.report_view.clear()
        self._shown = inputs.dataset
        self.form.restore(inputs.form)
        self.data.show_dataset(inputs.dataset)
        self.refresh()

    def refresh(self) -> None:
        self.bar.update_view()
        self.answer = None
        self.report_view.show_working()
        profile = self.data.dataset.profile
        if profile:
            self.adapt(profile)
        self.form.update_rows()
        if self.uses_data and (profile is None or not self.data.dataset.table.rows):
            self._computing.cancel()
            if profile:
                self.shelf.current.record = None
                self._clear_errors()
                self.report_view.show_obstacle(
                    "Type or paste your data on the left, or open a file."
                )
            return
        self.recompute()

    def recompute(self) -> None:
        try:
            given = self.request()
        except InputError as error:
            self._computing.cancel()
            self.show_error(error)
            return
        self._computing.submit(partial(self._work, given), self._show_answer, self.show_error)

    def show_error(self, error: InputError) -> None:
        self._clear_errors()
        self.answer, self.error, self.shelf.current.record = None, error, None
        if self.form.show_error(error) is None and self.uses_data and error.field:
            self.data.trouble.explain(error)
        self.report_view.show_obstacle(self.form.in_own_words(error).removesuffix(DECIMAL_ADVICE))

    def _make_room_for_data(self) -> None:
        """The grid comes into view first, so that progress and refusals have a place to show."""
        if not self.uses_data:
            self.use_dataset(self.inputs.dataset)

    def _work(self, given: dict[str, Any], progress: Progress) -> Answer:
        request = analyses.parse(given)
        result = self.compute(request, progress)
        return Answer(request, result, analyses.present(request, result))

    def _show_answer(self, answer: Answer) -> None:
        self._clear_errors()
        self.answer = answer
        table = getattr(answer.request, "data", None)
        self.shelf.current.record = Record(settings_of(answer.request), table, answer.result)
        self.data.say_what_was_read(self.group_sizes(answer.result) if self.uses_data else ())
        self.report_view.show_report(answer.report)
        self.answered.emit()

    def _clear_errors(self) -> None:
        self.error = None
        self.form.clear_errors()
        self.data.trouble.say("")

    def _on_edit(self, key: str) -> None:
        # An example stays one while its data do. With no data, any change makes it the user's.
        example = self.inputs.example if self.uses_data else None
        self._keep("a setting", Inputs(self.form.state(), self.inputs.dataset, example), key)
        self.shelf.current.touched = True
        self.refresh()

    def _keep(self, name: str, inputs: Inputs, key: str | None = None) -> None:
        shelf, before = self.shelf, self.inputs
        undo, redo = (partial(self.show_shelf, shelf, state) for state in (before, inputs))
        shelf.current.inputs, shelf.current.record, shelf.current.touched = inputs, None, False
        subject = key and (shelf.current, key)
        self.workspace.history.record(
            Step(name, undo, redo, subject, keeps=(before.dataset, inputs.dataset))
        )

    def example_inputs(self, title: str) -> Inputs:
        example = self.examples[title]
        if "table" not in example:
            return Inputs(example.get("form", {}), self.blank_inputs().dataset, title)
        dataset = Dataset(
            self.workspace, "Example data", load(DataSource(text=example["table"])), example=True
        )
        return Inputs(example.get("form", {}), dataset, title)
