"""Fields that choose among options. They hold the option itself, never its position."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from gui import widgets
from gui.form.fields import Field

_MOST_ROWS_SHOWN = 6
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class DropDown(QComboBox):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, maxVisibleItems=20, minimumContentsLength=4)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change a choice.


class Choice(Field):
    """`options` maps each value to its text. The value "" leaves the key out."""

    def __init__(self, key: str, title: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__(key, title)
        self.box = DropDown(self)
        self.box.activated.connect(self.edited)
        self._edit_with(self.box)
        self._options: dict[Any, str] = {}
        self._values: list[Any] = []
        self.set_options(options or {})

    def set_options(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            current = self.state() if self._options else None
            self._options, self._values = dict(options), list(options)
            self.box.clear()
            self.box.addItems(list(options.values()))
            self.restore(current)

    def state(self) -> Any:
        return self._values[self.box.currentIndex()] if self._options else ""

    def restore(self, state: Any) -> None:
        self.box.setCurrentIndex(self._values.index(state) if state in self._options else 0)


class Pick(Choice):
    """One of the data's own names: a column or a level. It may be set before they are known."""

    follows_data = True

    def __init__(self, key: str, title: str, none: str = "Choose…") -> None:
        self._none, self._wanted = none, ""
        super().__init__(key, title)
        self.edited.connect(self._keep)  # Connected first, so it runs before the form hears of it.

    def offer(self, names: Iterable[str], proposal: Sequence[str | None] = ()) -> None:
        """Unless the user has chosen one of the names, the first of `proposal` is taken."""
        wanted, names = self._wanted, list(names)
        self.set_options({"": self._none} | {name: name for name in names})
        stands = self.chosen and (not wanted or wanted in names)
        super().restore(wanted if stands else next(iter(proposal), ""))
        self._wanted = wanted if self.chosen else self.state()

    def restore(self, state: Any) -> None:
        self._wanted = state
        super().restore(state)

    def _keep(self) -> None:
        self._wanted = self.state()


class Segments(Field):
    """A few options side by side."""

    def __init__(self, key: str, title: str, options: Mapping[Any, str], name: str = "") -> None:
        super().__init__(key, title)
        self._values, frame = list(options), QFrame(self)
        frame.setObjectName("segments")
        self.group = QButtonGroup(self)
        layout = widgets.row(spacing=0, on=frame, margins=(2, 2))
        for index, text in enumerate(options.values()):
            segment = widgets.button(frame, text, None, "segment")
            segment.setCheckable(True)
            segment.setChecked(index == 0)
            self.group.addButton(segment, index)
            layout.addWidget(segment)
        self.group.idToggled.connect(lambda _, on: self.edited.emit() if on else None)
        self._edit_with(frame, name)

    def state(self) -> Any:
        return self._values[self.group.checkedId()]

    def restore(self, state: Any) -> None:
        with QSignalBlocker(self):
            self.group.button(self._values.index(state) if state in self._values else 0).setChecked(
                True
            )


class Proposed(Segments):
    """A reading of the data, such as wide or long, that is proposed until the user chooses."""

    follows_data = True

    def propose(self, value: Any) -> None:
        if not self.chosen:
            self.restore(value)


class Checklist(Field):
    """Some of the data's own names, in an order that the user can change."""

    follows_data = True

    def __init__(self, key: str, title: str) -> None:
        super().__init__(key, title)
        self.list = QListWidget(self)
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._tick)
        self._entries: list[tuple[str, bool]] = []  # Asking thousands of items would be slow.
        self._edit_with(self.list)
        up = widgets.icon_button(self, "up", f"Move up in {title}", lambda: self._move(-1))
        down = widgets.icon_button(self, "down", f"Move down in {title}", lambda: self._move(1))
        self._layout.addLayout(
            widgets.row(self.list, widgets.column(up, down, widgets.STRETCH, spacing=0), spacing=0)
        )

    def offer(self, names: Sequence[str], proposal: Sequence[str] = ()) -> None:
        """The user's ticks and order stand. A name that is new is ticked if it is proposed."""
        offered, proposed = set(names), set(proposal)
        kept = {name: ticked for name, ticked in self._entries if self.chosen and name in offered}
        self.restore(
            (kept | {name: name in proposed for name in names if name not in kept}).items()
        )

    def state(self) -> list[list[Any]]:
        return list(map(list, self._entries))

    def restore(self, state: Any) -> None:
        entries = [(name, bool(ticked)) for name, ticked in state]
        if entries == self._entries:
            return
        self._entries = entries
        self.list.clear()
        for name, ticked in entries:
            item = QListWidgetItem(name)
            item.setCheckState(_TICKS[ticked])
            self.list.addItem(item)
        rows = min(max(len(entries), 2), _MOST_ROWS_SHOWN)
        self.list.setFixedHeight(rows * (self.fontMetrics().height() + 4) + 8)

    def value(self) -> Any:
        return [name for name, ticked in self._entries if ticked]

    def _tick(self, item: QListWidgetItem) -> None:
        row = self.list.row(item)
        self._entries[row] = self._entries[row][0], item.checkState() == Qt.CheckState.Checked
        self.edited.emit()

    def _move(self, step: int) -> None:
        row = self.list.currentRow()
        if row >= 0 and 0 <= row + step < self.list.count():
            self.list.insertItem(row + step, self.list.takeItem(row))
            self._entries.insert(row + step, self._entries.pop(row))
            self.list.setCurrentRow(row + step)
            self.edited.emit()


class LevelOrder(Field):
    """The order of each factor's levels, and which of them take part."""

    follows_data = True

    def __init__(self, key: str, title: str) -> None:
        super().__init__(key, title)
        self._orders: dict[str, list[list[Any]]] = {}
        self._levels: Mapping[str, Sequence[str]] = {}
        self.factor, self.levels = Choice("", ""), Checklist("", "")
        self._edit_with(self.factor)
        self._layout.addWidget(self.levels)
        self.factor.box.setAccessibleName("Factor whose levels are shown")
        self.levels.list.setAccessibleName(title)
        self.factor.edited.connect(self._show)
        self.levels.edited.connect(self._keep)

    def offer(self, levels: Mapping[str, Sequence[str]]) -> None:
        self._levels = levels
        self.factor.set_options({name: name for name in levels})
        self.factor.setVisible(len(levels) > 1)
        self._show()

    def state(self) -> Any:
        return dict(self._orders)

    def restore(self, state: Any) -> None:
        self._orders = dict(state)
        self._show()

    def value(self) -> Any:
        ordered = (name for name in self._levels if name in self._orders)
        return {
            name: [level for level, ticked in self._entries(name) if ticked] for name in ordered
        } or None

    def _entries(self, name: str) -> list[list[Any]]:
        levels = self._levels.get(name, ())
        kept = {level: ticked for level, ticked in self._orders.get(name, []) if level in levels}
        return [[level, kept.get(level, True)] for level in dict.fromkeys([*kept, *levels])]

    def _show(self) -> None:
        self.levels.restore(self._entries(self.factor.state()))

    def _keep(self) -> None:
        self._orders[self.factor.state()] = self.levels.state()
        self.edited.emit()
