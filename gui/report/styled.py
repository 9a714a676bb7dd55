"""A label for a report's styled text, whose method links open the formula and its source."""

import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from effectlab.report.export.html import text_html
from effectlab.report.methods import method
from gui import widgets

_Interaction = Qt.TextInteractionFlag
_PRESSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Styled(QLabel):
    def __init__(self, parent: QWidget, role: str = "", wrap: bool = True) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.RichText, wordWrap=wrap)
        self.setProperty("role", role)
        self.setTextInteractionFlags(_Interaction.TextSelectableByMouse)
        self.linkActivated.connect(self._explain)

    def show_text(self, text: str, method_key: str | None = None, link_colour: str = "") -> None:
        html = text_html(text).replace(" = ", "&nbsp;=&nbsp;").replace(" &lt; ", "&nbsp;&lt;&nbsp;")
        if method_key:
            html = (
                f'<a href="method:{method_key}" '
                f'style="color:{link_colour};text-decoration:none">{html}</a>'
            )
        self.show_html(html)

    def show_html(self, html: str) -> None:
        self.setHidden(not html)
        if html != self.text():
            links = _Interaction.LinksAccessibleByMouse | _Interaction.LinksAccessibleByKeyboard
            self.setTextInteractionFlags(
                _Interaction.TextSelectableByMouse
                | (links if 'href="' in html else _Interaction.NoTextInteraction)
            )
            self.setText(html)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """A lone link is one stop for Tab, not two."""
        if self._lone_link():
            return QFrame.focusNextPrevChild(self, forwards)
        return super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PRESSING_KEYS and (link := self._lone_link()):
            self._explain(link)
        else:
            super().keyPressEvent(event)

    def _lone_link(self) -> str | None:
        links = re.findall('href="(.*?)"', self.text())
        return links[0] if len(links) == 1 else None

    def _explain(self, link: str) -> None:
        where = QCursor.pos() if self.underMouse() else self.mapToGlobal(QPoint(0, 0))
        MethodPopup(self, link.removeprefix("method:"), where + QPoint(0, 12)).show()


class MethodPopup(QFrame):
    def __init__(self, parent: QWidget, key: str, where: QPoint) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("card", "floating")
        found = method(key)
        layout = widgets.column(
            spacing=widgets.TIGHT, on=self, margins=(widgets.WIDE, widgets.WIDE)
        )
        for text, role in ((found.name, "heading"), (found.formula, ""), (found.source, "label")):
            layout.addWidget(line := Styled(self, role))
            line.show_text(text)
        self.setFixedWidth(420)
        self.adjustSize()
        screen = parent.screen().availableGeometry()
        self.move(
            min(where.x(), screen.right() - self.width()),
            min(where.y(), screen.bottom() - self.height()),
        )
