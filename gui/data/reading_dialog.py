"""Shows how a file or paste is read, and lets each part of that be overridden."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from effectlab.analyses.request import validated
from effectlab.data.account import account
from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.separator import NAMES
from effectlab.data.table import Table
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from gui import widgets
from gui.form.choices import Choice
from gui.form.fields import Number, Text, Toggle
from gui.form.form import Form
from gui.workspace import Workspace

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 40, 20
_AUTOMATIC = {"": "Automatic"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, unmarked",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac-roman": "Old Macintosh",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}


class ReadingDialog(QDialog):
    read = Signal(object, object)  # The source with its overrides, and its table.

    def __init__(self, parent: QWidget, workspace: Workspace, source: DataSource) -> None:
        super().__init__(parent)
        self.setWindowTitle("How the data are read")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace = workspace
        self._source = source
        self._reading = workspace.jobs.channel(self)
        self._found: tuple[DataSource, Table] | None = None
        self.form = form = Form(self)
        form.add(
            Choice(
                "sheet",
                "Sheet",
                _AUTOMATIC | ({source.sheet: source.sheet} if source.sheet else {}),
            ),
            Number("header_row", "Header on line (0 for none)", "Automatic", whole=True),
            Choice(
                "decimal",
                "Decimal mark",
                _AUTOMATIC | {".": "Point, as in 1.5", ",": "Comma, as in 1,5"},
            ),
        )
        form.add(
            Choice(
                "separator",
                "Separator",
                _AUTOMATIC | {mark: name.title() for mark, name in NAMES.items()},
            ),
            Choice("encoding", "Encoding", _AUTOMATIC | _ENCODINGS),
            Text("_missing", "Also missing, between semicolons", "n.d.; -99"),
        )
        form.add(Toggle("keep_case", "Keep labels apart that differ only in letter case"))
        overrides = source.model_dump(exclude_defaults=True)
        form.restore(overrides | {"_missing": "; ".join(source.missing)})
        form.update_rows()
        form.edited.connect(self._read)
        self.preview = QTableWidget(self)
        self.preview.setAccessibleName("The first lines of the source")
        self.preview.setTabKeyNavigation(False)
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.horizontalHeader().hide()
        self.preview.verticalHeader().setDefaultSectionSize(24)
        self.account = widgets.label(self, wrap=True)
        self.use = widgets.button(self, "Use these settings", self._accept, "primary")
        buttons = widgets.row(
            widgets.STRETCH, widgets.button(self, "Cancel", self.reject), self.use
        )
        widgets.column(
            form, self.preview, self.account, buttons, on=self, margins=(widgets.WIDE, widgets.WIDE)
        )
        self.resize(760, 560)
        self._read()

    def _read(self) -> None:
        self.use.setEnabled(False)
        self.form.clear_errors()
        try:
            missing = [mark.strip() for mark in self.form["_missing"].split(";") if mark.strip()]
            origin = self._source.model_dump(include={"file", "text", "assume_point"})
            source = validated(DataSource, origin | self.form.request() | {"missing": missing})
        except InputError as error:
            self._reading.cancel()
            self.form.show_error(error)
            return
        self._reading.submit(
            lambda progress: (source, load(source, progress)), self._show, self._refuse
        )

    def _show(self, found: tuple[DataSource, Table]) -> None:
        self._found, table = found, found[1]
        reading = table.reading
        self.form.field("sheet", Choice).set_options(
            _AUTOMATIC | {name: name for name in reading.sheets}
        )
        for key, used in (("sheet", reading.sheets), ("separator", reading.separator)):
            self.form.fields[key].setEnabled(bool(used))
        self._say(account(table), "")
        self.use.setEnabled(True)
        header = reading.header_row or 0
        first = max(0, header - _PREVIEW_ROWS // 4)
        rows = reading.top[first : first + _PREVIEW_ROWS]
        self.preview.clear()
        self.preview.setRowCount(len(rows))
        self.preview.setColumnCount(min(_PREVIEW_COLUMNS, max(map(len, rows), default=0)))
        self.preview.setVerticalHeaderLabels([str(first + row + 1) for row in range(len(rows))])
        colours = self._workspace.theme.colours
        used_lines = () if table.lines is None else table.lines[:_PREVIEW_ROWS]
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells[:_PREVIEW_COLUMNS]):
                item = QTableWidgetItem(as_typed(cell) if isinstance(cell, float) else cell or "")
                if first + row + 1 == header:
                    item.setBackground(QColor(colours.selection))
                elif first + row + 1 not in used_lines:
                    item.setForeground(QColor(colours.faint))
                self.preview.setItem(row, column, item)

    def _refuse(self, error: InputError) -> None:
        self._say(error.message, "error")

    def _say(self, text: str, role: str) -> None:
        self.account.setText(text)
        widgets.restyle(self.account, "role", role)

    def _accept(self) -> None:
        if self._found:
            self.read.emit(*self._found)
        self.accept()
