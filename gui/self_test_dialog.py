"""Shows the self-test's report, for a lab to file."""

from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from effectlab import files
from effectlab.errors import InputError
from gui import dialogs, widgets


class SelfTestDialog(QDialog):
    def __init__(self, parent: QWidget, passed: bool, report: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-test")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.report = QPlainTextEdit(report, self, readOnly=True, tabChangesFocus=True)
        self.report.setAccessibleName("Report")
        self.report.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        outcome = widgets.label(
            self, "All checks passed." if passed else "Some checks FAILED.", "heading"
        )
        buttons = widgets.row(
            widgets.STRETCH,
            widgets.button(self, "Close", self.accept),
            widgets.button(self, "Save…", self._save, "primary"),
        )
        widgets.column(outcome, self.report, buttons, on=self, margins=(widgets.WIDE, widgets.WIDE))
        self.resize(760, 620)

    def _save(self) -> None:
        name = Path(f"EffectLab self-test {date.today()}.txt")
        if path := dialogs.ask_where_to_save(self, "Save the report", name, {".txt": "Text"}):
            try:
                files.write(path, self.report.toPlainText())
            except InputError as error:
                dialogs.message(self, error.message)
