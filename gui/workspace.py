"""What the tabs of one window share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QAbstractTableModel, QLocale, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from gui.analysis import Shelf
from gui.history import History, Step
from gui.jobs import Jobs
from gui.theme import Theme
from gui.user_folders import settings

if TYPE_CHECKING:
    from gui.data.dataset import Dataset

_MOST_RECENT = 10


class Workspace(QObject):
    edited = Signal()  # There is something new to save.
    replaced = Signal()  # By another project.
    datasets_changed = Signal()
    plan_requested = Signal(dict)
    data_offered = Signal(str, object)  # To that tab.
    tab_requested = Signal(str)
    said = Signal(str)  # A passing word of confirmation.

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.theme, self.jobs, self.history = Theme(window), Jobs(self), History(self)
        self.datasets: list[Dataset] = []
        self.shelves: dict[str, Shelf] = {}
        self.fits: Callable[[], list[dict[str, Any]]] = list  # An experiment's, as they are stored.
        self.history.changed.connect(self.edited)
        self.history.changed.connect(self._free_datasets, Qt.ConnectionType.QueuedConnection)

    def replace(
        self, datasets: list["Dataset"], shelves: dict[str, Shelf], fits: list[dict[str, Any]]
    ) -> None:
        self.datasets, self.shelves, self.fits = datasets, shelves, lambda: fits
        self.replaced.emit()
        self.history.clear()

    def drop_unused_datasets(self) -> None:
        def offer(datasets: list["Dataset"]) -> None:
            self.datasets = list(datasets)
            self.datasets_changed.emit()

        before = self.datasets
        after = [x for x in self.datasets if x in self._in_use()]
        offer(after)
        self.history.record(
            Step("removing data", lambda: offer(before), lambda: offer(after), keeps=tuple(before))
        )

    def add(self, dataset: "Dataset") -> None:
        """Offer the data to every tab, under a name of their own."""
        taken, stem = {other.name for other in self.datasets}, dataset.name
        for number in range(2, len(taken) + 2):
            if dataset.name in taken:
                dataset.name = f"{stem} ({number})"
        self.datasets.append(dataset)
        self.datasets_changed.emit()

    def _in_use(self) -> list["Dataset"]:
        return [x.inputs.dataset for shelf in self.shelves.values() for x in shelf.analyses]

    def _free_datasets(self) -> None:
        """They are this object's children, so no worker's garbage collection can delete one."""
        steps = (*self.history.done, *self.history.undone)
        needed = {*self.datasets, *self._in_use(), *(kept for step in steps for kept in step.keeps)}
        for model in self.findChildren(QAbstractTableModel):
            if model not in needed:
                model.deleteLater()


def own_mark() -> Literal[".", ","]:
    return "," if QLocale().decimalPoint() == "," else "."


def recent_files() -> list[Path]:
    stored = settings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(path) for path in paths][:_MOST_RECENT])
