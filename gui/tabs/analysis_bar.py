"""The strip above a form: which analysis it shows, the worked examples, and Clear."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QSizePolicy, QWidget

from effectlab.data.spelling import tidy
from gui import widgets
from gui.analysis import Analysis, Inputs, Shelf
from gui.history import Step

if TYPE_CHECKING:
    from gui.tabs.base import BaseTab


class AnalysisBar(QFrame):
    def __init__(self, parent: QWidget, tab: "BaseTab") -> None:
        super().__init__(parent)
        self._tab = tab
        self.title = widgets.button(self, "", None, "title", "down")
        self.title.setToolTip("This tab's analyses")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title.setMenu(menu := QMenu(self.title))
        self._listed = menu.addSeparator()
        menu.addAction("New analysis", lambda: self.add(tab.blank_inputs()))
        menu.addAction("Duplicate", lambda: self.add(replace(tab.inputs, example=None)))
        menu.addAction("Rename…", self._ask_for_name)
        self._delete = menu.addAction("Delete", self._remove)
        examples = widgets.button(self, "Examples", None, "quiet")
        examples.setMenu(listed := QMenu(examples))
        for title in tab.examples:
            listed.addAction(title, partial(self._show_example, title))
        clear = widgets.button(self, "Clear", tab.clear, "quiet")
        widgets.row(
            self.title, examples, clear, spacing=0, on=self, margins=(widgets.TIGHT, widgets.TIGHT)
        ).setStretch(0, 1)

    def update_view(self) -> None:
        shelf, menu = self._tab.shelf, self.title.menu()
        self._show_title()
        widgets.restyle(self, "card", "accent" if shelf.current.inputs.example else "neutral")
        self._delete.setEnabled(len(shelf.analyses) > 1)
        for action in menu.actions()[: menu.actions().index(self._listed)]:
            menu.removeAction(action)
            action.deleteLater()
        for analysis in shelf.analyses:
            # Not `addAction`: PySide keeps the wrapper of an action that Qt made, once deleted.
            action = QAction(_title(analysis), menu, checkable=True)
            action.setChecked(analysis is shelf.current)
            show = partial(self._tab.show_shelf, replace(shelf, current=analysis))
            action.triggered.connect(lambda _, show=show: show())
            menu.insertAction(self._listed, action)

    def resizeEvent(self, event: object) -> None:
        self._show_title()

    def _show_title(self) -> None:
        room = self.title.width() - self.title.iconSize().width() - widgets.WIDE
        self.title.setText(
            self.fontMetrics().elidedText(
                _title(self._tab.shelf.current), Qt.TextElideMode.ElideRight, room
            )
        )

    def add(self, inputs: Inputs) -> None:
        analyses = self._tab.shelf.analyses
        names = (f"Analysis {number}" for number in range(len(analyses) + 1, 2 * len(analyses) + 2))
        added = Analysis(
            next(name for name in names if all(name != other.name for other in analyses)), inputs
        )
        self._change("adding an analysis", Shelf((*analyses, added), added))

    def rename(self, name: str) -> None:
        shelf = self._tab.shelf
        if tidy(name):
            named = replace(
                shelf.current, name=tidy(name), inputs=replace(shelf.current.inputs, example=None)
            )
            self._change(
                "renaming",
                Shelf(tuple(named if x is shelf.current else x for x in shelf.analyses), named),
            )

    def _ask_for_name(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename")
        dialog.setLabelText("Name of this analysis")
        dialog.setTextValue(self._tab.shelf.current.name)
        dialog.textValueSelected.connect(self.rename)
        dialog.open()

    def _remove(self) -> None:
        shelf = self._tab.shelf
        if others := tuple(other for other in shelf.analyses if other is not shelf.current):
            self._change("deleting an analysis", Shelf(others, others[-1]))

    def _show_example(self, title: str) -> None:
        self._tab.take_up("opening an example", self._tab.example_inputs(title))

    def _change(self, name: str, shelf: Shelf) -> None:
        tab = self._tab
        step = Step(
            name,
            partial(tab.show_shelf, tab.shelf),
            partial(tab.show_shelf, shelf),
            keeps=tuple(x.inputs.dataset for x in (*tab.shelf.analyses, *shelf.analyses)),
        )
        tab.show_shelf(shelf)
        tab.workspace.history.record(step)


def _title(analysis: Analysis) -> str:
    example = analysis.inputs.example
    edited = not analysis.inputs.dataset.is_disposable
    title = f"{'Edited example' if edited else 'Example'}: {example}" if example else analysis.name
    return widgets.no_mnemonic(title)
