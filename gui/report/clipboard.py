"""Puts parts of a report on the clipboard, formatted for Word and plain for everything else."""

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from effectlab.report.export.delimited import tab_separated
from effectlab.report.export.html import table_html, text_html
from effectlab.report.model import Table
from effectlab.report.text import plain


def copy_text(text: str) -> None:
    _copy(plain(text), text_html(text))


def copy_table(table: Table) -> None:
    _copy(tab_separated(table), table_html(table))


def _copy(text: str, html: str) -> None:
    content = QMimeData()
    content.setText(text)
    content.setHtml(
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta '
        f'charset="utf-8"></head><body>{html}</body></html>'
    )
    QApplication.clipboard().setMimeData(content)
