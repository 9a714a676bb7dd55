"""What the tabs of one window share."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.history import History
from gui.jobs import Jobs
from gui.theme import Theme
from gui.user_folders import settings

if TYPE_CHECKING:
    from gui.data.dataset import Dataset

_MOST_RECENT = 10


class Workspace(QObject):
    datasets_changed = Signal()
    plan_requested = Signal(dict)
    tab_requested = Signal(str)
    said = Signal(str)  # A passing word of confirmation.

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.theme, self.jobs, self.history = Theme(window), Jobs(self), History(self)
        self.datasets: list[Dataset] = []

    def add(self, dataset: "Dataset") -> None:
        """Offer the data to every tab, under a name of their own."""
        taken, stem = {other.name for other in self.datasets}, dataset.name
        for number in range(2, len(taken) + 2):
            if dataset.name in taken:
                dataset.name = f"{stem} ({number})"
        self.datasets.append(dataset)
        self.datasets_changed.emit()


def own_mark() -> Literal[".", ","]:
    return "," if QLocale().decimalPoint() == "," else "."


def recent_files() -> list[Path]:
    stored = settings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(path) for path in paths][:_MOST_RECENT])
