"""Small building blocks in the house style."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.theme import icon

# The one spacing scale.
TIGHT, GAP, WIDE, ROOMY = 4, 8, 16, 24

_W = TypeVar("_W", bound=QWidget)

STRETCH = None  # In `row` and `column`: the space that is left over.


def row(
    *items: QWidget | QBoxLayout | None,
    spacing: int = GAP,
    on: QWidget | None = None,
    margins: tuple[int, int] = (0, 0),
) -> QBoxLayout:
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), items, spacing, margins)


def column(
    *items: QWidget | QBoxLayout | None,
    spacing: int = GAP,
    on: QWidget | None = None,
    margins: tuple[int, int] = (0, 0),
) -> QBoxLayout:
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), items, spacing, margins)


def _filled(
    layout: QBoxLayout,
    items: tuple[QWidget | QBoxLayout | None, ...],
    spacing: int,
    margins: tuple[int, int],
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def label(parent: QWidget, text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, whatever a user's column is called."""
    made = QLabel(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, text=text)
    made.setProperty("role", role)
    return made


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus. Qt's `autoDefault` would do more."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    parent: QWidget,
    text: str,
    clicked: Callable[[], object] | None,
    role: str = "",
    icon_name: str = "",
) -> QPushButton:
    made = _Button(text, parent, autoDefault=False)
    made.setProperty("role", role)
    if icon_name:
        made.setIcon(icon(icon_name))
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def icon_button(
    parent: QWidget,
    icon_name: str,
    name: str,
    clicked: Callable[[], object] | None,
    role: str = "quiet",
) -> QToolButton:
    made = QToolButton(parent)
    made.setIcon(icon(icon_name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.setProperty("role", role)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def card(parent: QWidget, tone: str) -> QFrame:
    made = QFrame(parent)
    made.setProperty("card", tone)
    return made


def scrolling(parent: QWidget, name: str) -> tuple[QScrollArea, QWidget]:
    area = QScrollArea(parent, widgetResizable=True)
    area.setObjectName(name)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content := QWidget(area))
    return area, content


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


class Switcher(QTabBar):
    """Tabs inside a page that scrolls. The wheel scrolls the page and leaves them alone."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, expanding=False)
        self.setAccessibleName(name)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def set_tabs(bar: QTabBar, names: Sequence[str]) -> None:
    """Quietly, and staying on the tab of the same name if there still is one."""
    old = [bar.tabText(i) for i in range(bar.count())]
    new = list(map(no_mnemonic, names))
    if old != new:
        current = bar.tabText(bar.currentIndex()) if bar.currentIndex() > 0 else ""
        with QSignalBlocker(bar):
            for _ in old:
                bar.removeTab(0)
            for name in new:
                bar.addTab(name)
            bar.setCurrentIndex(new.index(current) if current in new else 0)


def pooled(pool: list[_W], count: int, layout: QBoxLayout, make: Callable[[], _W]) -> list[_W]:
    """The first `count` widgets of a pool that grows on demand. The others are hidden."""
    while len(pool) < count:
        pool.append(make())
        layout.addWidget(pool[-1])
    for index, widget in enumerate(pool):
        widget.setVisible(index < count)
    return pool[:count]


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


class Fold(QWidget):
    """A heading that opens and closes what is under it."""

    toggled = Signal(bool)

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.heading = button(self, title, lambda: self.set_open(not self.is_open), "fold", "right")
        self.body = QWidget(self)
        self.body.hide()
        column(self.heading, self.body, on=self)

    @property
    def is_open(self) -> bool:
        return not self.body.isHidden()

    def set_open(self, opened: bool) -> None:
        if opened != self.is_open:
            self.heading.setIcon(icon("down" if opened else "right"))
            self.body.setVisible(opened)
            self.toggled.emit(opened)
