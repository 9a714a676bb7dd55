"""Light and dark: the colours, the font and the style sheet."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

import resources
from effectlab.report import palette
from gui.user_folders import settings

CHOICES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    figure: palette.Palette  # Its paper, ink, muted and accent are the window's too.
    panel: str
    line: str
    border: str
    faint: str
    raised: str
    tint: str
    selection: str
    filled: str
    error: str
    error_tint: str
    positive: str
    neutral: str
    open: str


_LIGHT = Colours(
    palette.LIGHT,
    panel="#f5f6f8",
    line="#e3e6eb",
    border="#cdd3dc",
    faint="#8e98a7",
    raised="#ffffff",
    tint="#eaf1fd",
    selection="#cfe0fb",
    filled="#1f5fd1",
    error="#b8291f",
    error_tint="#fde4e1",
    positive="#e0f3e8",
    neutral="#e8ebf0",
    open="#fdf2d9",
)
_DARK = Colours(
    palette.DARK,
    panel="#151920",
    line="#2c333e",
    border="#3d4654",
    faint="#6b7686",
    raised="#414b5b",
    tint="#212e45",
    selection="#2c4670",
    filled="#3b78e7",
    error="#ff9188",
    error_tint="#4a2526",
    positive="#1b3a2c",
    neutral="#272e39",
    open="#3b3219",
)


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(resources.FOLDER / "icons" / f"{name}.svg"))


@cache
def _font() -> QFont:
    for path in resources.font_files():
        QFontDatabase.addApplicationFont(str(path))
    font = QFont(resources.FONT_FAMILY)
    font.setPixelSize(14)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


class Theme(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.choice = str(settings().value("theme", "system"))
        QApplication.setStyle("Fusion")
        QApplication.setFont(_font())
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def dark(self) -> bool:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return self.choice == "dark" or (self.choice == "system" and system_is_dark)

    @property
    def colours(self) -> Colours:
        return _DARK if self.dark else _LIGHT

    def choose(self, choice: str) -> None:
        self.choice = choice
        settings().setValue("theme", choice)
        self._apply()

    def _apply(self) -> None:
        colours, figure, role = self.colours, self.colours.figure, QPalette.ColorRole
        roles = QPalette(QColor(colours.panel))
        for colour, targets in (
            (figure.ink, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText)),
            (figure.paper, (role.Base, role.Button)),
            (figure.accent, (role.Link, role.Accent)),
            (colours.selection, (role.Highlight,)),
            (colours.faint, (role.PlaceholderText,)),
        ):
            for target in targets:
                roles.setColor(target, QColor(colour))
        QApplication.setPalette(roles)
        sheet = Template((resources.FOLDER / "style" / "theme.qss").read_text("utf-8"))
        icons = (resources.FOLDER / "icons").as_posix()
        self._window.setStyleSheet(sheet.substitute(asdict(colours) | asdict(figure), icons=icons))
        self.changed.emit()
