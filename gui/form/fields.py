"""Fields that are typed or switched. Each keeps what was entered, even when it is wrong."""

import math
import re
from collections.abc import Callable
from typing import Any, Self

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSlider, QWidget

from effectlab.data.spelling import parse_fraction, parse_typed
from effectlab.errors import InputError
from effectlab.phrases import as_typed, quoted
from gui import widgets
from gui.workspace import own_mark

_SLIDER_STEPS = 200


def _marks_swapped(text: str) -> str:
    """A state has a decimal point, so that 1,500 means the same when opened in another country."""
    if own_mark() == ".":
        return text
    return re.sub(r"[.,](?=\d)", lambda mark: "," if mark[0] == "." else ".", text)


class Field(QWidget):
    """`key` is its path in the request. A key that starts with `_` only steers the form."""

    edited = Signal()  # By the user, never by the program.
    saved = True  # Whether it is part of the state that is undone and stored.
    follows_data = False  # Whether it names columns or levels, and so is void for other data.

    def __init__(self, key: str, title: str) -> None:
        super().__init__()
        self.key, self.title = key, title
        self.applies: Callable[[], object] = lambda: True
        self.chosen = False  # Once the user has set it, proposals leave it alone.
        self.caption = widgets.label(self, title, "label")
        self.caption.setVisible(bool(title))
        self.editor: QWidget = self
        self._layout = widgets.column(self.caption, spacing=2, on=self)
        self._layout.setAlignment(Qt.AlignmentFlag.AlignTop)

    def when(self, applies: Callable[[], object]) -> "Field":
        self.applies = applies
        return self

    def set_title(self, title: str) -> None:
        self.title = title
        self.caption.setText(title)
        self.editor.setAccessibleName(title)

    def state(self) -> Any:
        """What is entered, as JSON."""
        raise NotImplementedError

    def restore(self, state: Any) -> None:
        raise NotImplementedError

    def value(self) -> Any:
        """For the request; None leaves the key out."""
        return self.state() or None

    def _edit_with(self, editor: QWidget, name: str = "") -> None:
        self.editor = editor
        editor.setAccessibleName(name or self.title)
        self._layout.addWidget(editor)


class Text(Field):
    def __init__(self, key: str, title: str, hint: str = "", default: str = "") -> None:
        super().__init__(key, title)
        self.line = QLineEdit(self, placeholderText=hint, text=default)
        self.line.setMinimumWidth(48)
        self.line.textEdited.connect(self.edited)
        self._edit_with(self.line)

    def state(self) -> str:
        return self.line.text()

    def restore(self, state: Any) -> None:
        self.line.setText(state)
        self.line.setCursorPosition(0)

    def value(self) -> Any:
        return self.state().strip() or None


class Unit(Text):
    """The data's own unit is proposed, until the user types another."""

    follows_data = True

    def __init__(self) -> None:
        super().__init__("unit", "Unit", "Optional")

    def propose(self, unit: str) -> None:
        if not self.chosen:
            self.restore(unit)


class Number(Text):
    """With `percent`, 95 and 95% both give 0.95. With `whole`, 1,000 is a thousand anywhere."""

    def __init__(
        self,
        key: str,
        title: str,
        hint: str = "",
        default: float | None = None,
        percent: bool = False,
        whole: bool = False,
    ) -> None:
        super().__init__(key, title, hint)
        self._percent, self._whole, self._measured = percent, whole, False
        self.unit: Callable[[], str] = str  # The form's.
        if default is not None:
            self.restore(default)

    def measured(self) -> Self:
        """It is in the outcome's unit. Where that is %, a typed 5% is 5."""
        self._measured = True
        return self

    def state(self) -> str:
        return _marks_swapped(super().state())

    def restore(self, state: Any) -> None:
        super().restore(_marks_swapped(state if isinstance(state, str) else as_typed(state)))

    def value(self) -> Any:
        return self._number(text) if (text := self.line.text().strip()) else None

    def _number(self, text: str) -> float:
        if self._whole and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", text):
            return float(re.sub("[.,]", "", text))
        number = self._parsed(text)
        if math.isnan(number):
            raise InputError(
                self.key,
                f"{quoted(text)} is not a number. Type digits alone, with no unit.",
            )
        return number

    def _parsed(self, text: str) -> float:
        if self._percent:
            text = text.removesuffix("%") + "%"
        elif self._measured and self.unit() == "%":
            text = text.removesuffix("%")
        return parse_fraction(text, own_mark())


class Numbers(Number):
    """Separated by spaces or semicolons, or by commas where those cannot be decimal marks."""

    def value(self) -> Any:
        text = self.line.text().strip(" ,;")
        commas_separate = self._whole or (own_mark() == "." and not re.search(r"\d[\s;]", text))
        parts = re.split(r"[\s;,]+" if commas_separate else r",?[\s;]+", text)
        return [self._number(part) for part in parts if part] or None


class Slider(Number):
    """A number with a slider over its usual range. Any value can still be typed."""

    def __init__(
        self,
        key: str,
        title: str,
        span: Callable[[], tuple[float, float]],
        logarithmic: bool = True,
        **number: Any,
    ) -> None:
        super().__init__(key, title, **number)
        self._span, self._logarithmic = span, logarithmic
        self.slider = _QuietSlider(Qt.Orientation.Horizontal, self)
        self.slider.setMaximum(_SLIDER_STEPS)
        self.slider.setAccessibleName(f"{title}, slider")
        self.slider.setPageStep(_SLIDER_STEPS // 10)
        self.line.setFixedWidth(96)
        self._layout.addLayout(widgets.row(self.line, self.slider))
        self.slider.valueChanged.connect(self._slid)

    def follow(self) -> None:
        """Move the handle to the typed number."""
        if self.slider.isSliderDown() or self.slider.hasFocus():
            return
        low, high = self._span()
        size = min(high, max(low, abs(parse_typed(self.state().strip("% "), "."))))
        share = (
            math.log(size / low, high / low) if self._logarithmic else (size - low) / (high - low)
        )
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(share * _SLIDER_STEPS))

    def _slid(self, position: int) -> None:
        (low, high), share = self._span(), position / _SLIDER_STEPS
        size = low * (high / low) ** share if self._logarithmic else low + share * (high - low)
        sign = -1 if self.state().lstrip().startswith(("-", "−")) else 1
        self.restore(round(size) if self._whole else sign * float(f"{size:.3g}"))
        self.edited.emit()


class _QuietSlider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change a number.


class Lines(Field):
    def __init__(self, key: str, title: str, hint: str = "") -> None:
        super().__init__(key, title)
        self.box = QPlainTextEdit(self, placeholderText=hint, tabChangesFocus=True)
        self.box.setFixedHeight(72)
        self.box.textChanged.connect(self.edited)
        self._edit_with(self.box)

    def state(self) -> str:
        return self.box.toPlainText()

    def restore(self, state: Any) -> None:
        with QSignalBlocker(self):
            self.box.setPlainText(state)


class Toggle(Field):
    """With `means`, the tick gives that value instead of true."""

    def __init__(self, key: str, title: str, means: object = True) -> None:
        super().__init__(key, "")
        self.title, self._means = title, means
        self.box = QCheckBox(title, self)
        self.box.clicked.connect(self.edited)
        self._edit_with(self.box)

    def state(self) -> bool:
        return self.box.isChecked()

    def restore(self, state: Any) -> None:
        self.box.setChecked(bool(state))

    def value(self) -> Any:
        return self._means if self.state() else None
