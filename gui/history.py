"""One undo history for the whole window: cells and settings alike."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

_MOST_STEPS = 500
_MOST_BYTES = 1_000_000_000
_PAUSE_SECONDS = 1.5


@dataclass(frozen=True)
class Step:
    name: str
    undo: Callable[[], object]
    redo: Callable[[], object]
    # Steps on the same subject with no pause between them, such as keystrokes, are one.
    subject: object = None
    keeps: tuple[object, ...] = ()  # The datasets that it needs to exist.
    size: int = 0  # The bytes that only this step keeps alive.
    when: float = field(default_factory=time.monotonic)


class History(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.done: list[Step] = []
        self.undone: list[Step] = []
        # Completes an edit that is still being made on another thread.
        self.under_way: Callable[[], object] | None = None

    def catch_up(self) -> None:
        """For whatever must follow the last edit: another edit, an undo, a copy, a save."""
        finish, self.under_way = self.under_way, None
        if finish:
            finish()

    def record(self, step: Step) -> None:
        self.catch_up()
        last = self.done[-1] if self.done and not self.undone else None
        if (
            last
            and step.subject is not None
            and step.subject == last.subject
            and step.when - last.when < _PAUSE_SECONDS
        ):
            step = replace(step, undo=self.done.pop().undo, keeps=(*last.keeps[:1], *step.keeps))
        self.done.append(step)
        self.undone.clear()
        while len(self.done) > _MOST_STEPS or sum(old.size for old in self.done[:-1]) > _MOST_BYTES:
            del self.done[0]
        self.changed.emit()

    def undo(self) -> None:
        self.catch_up()
        if self.done:
            self.undone.append(self.done.pop())
            self.undone[-1].undo()
            self.changed.emit()

    def redo(self) -> None:
        self.catch_up()
        if self.undone:
            self.done.append(self.undone.pop())
            self.done[-1].redo()
            self.changed.emit()

    def clear(self) -> None:
        self.catch_up()
        self.done.clear()
        self.undone.clear()
        self.changed.emit()
