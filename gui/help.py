"""The manual, offline."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

import resources
from gui import widgets

_FOLDER = resources.FOLDER / "help"
_PAGES = (
    "effect",
    "anova",
    "contingency",
    "power",
    "experiment",
    "data",
    "saving",
    "other-numbers",
    "requests",
)


class Help(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("EffectLab help")
        self.contents = QListWidget(self)
        self.contents.setAccessibleName("Pages")
        self.contents.setFixedWidth(240)
        self.contents.setWordWrap(True)
        for page in _PAGES:
            first_line = (_FOLDER / f"{page}.md").read_text("utf-8").partition("\n")[0]
            self.contents.addItem(first_line.removeprefix("# "))
        self.page = QTextBrowser(self, openLinks=False)
        self.page.setAccessibleName("Help")
        self.page.document().setDocumentMargin(widgets.ROOMY)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show_row)
        widgets.row(self.contents, self.page, on=self, margins=(widgets.WIDE, widgets.WIDE))
        self.resize(1040, 660)

    def show_page(self, page: str) -> None:
        self.contents.setCurrentRow(_PAGES.index(page))
        self.show()
        self.raise_()

    def _follow(self, link: QUrl) -> None:
        if (page := link.path().removesuffix(".md")) in _PAGES:
            self.show_page(page)

    def _show_row(self, row: int) -> None:
        self.page.setMarkdown((_FOLDER / f"{_PAGES[row]}.md").read_text("utf-8"))
        self._loosen()

    def _loosen(self) -> None:
        """Qt sets Markdown with no air around headings or in tables."""
        document = self.page.document()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(6)
                style.setBorderCollapse(True)
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(self.palette().placeholderText())
                table.setFormat(style)
        block = document.begin().next()
        while block.isValid():
            if QTextCursor(block).currentTable() is None and block.textList() is None:
                spacing = block.blockFormat()
                spacing.setTopMargin(widgets.ROOMY if spacing.headingLevel() else widgets.GAP)
                spacing.setBottomMargin(widgets.GAP)
                QTextCursor(block).setBlockFormat(spacing)
            block = block.next()
