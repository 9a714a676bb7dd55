"""The spreadsheet-like view of a dataset."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTableView,
    QWidget,
)

from effectlab.data import editing
from effectlab.data.table import Table
from gui.data.dataset import Dataset
from gui.workspace import Workspace, own_mark

_ROW_HEIGHT, _COLUMN_WIDTH, _WIDEST_COLUMN = 24, 80, 160
_VISIBLE_WIDTH, _PADDING, _COLUMNS_FITTED = 336, 20, 50
_WRAPPED = Qt.AlignmentFlag(Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value)


class Grid(QTableView):
    paste_requested = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace, dataset: Dataset) -> None:
        super().__init__(parent, wordWrap=False)
        self.setAccessibleName("Data")
        self.setTabKeyNavigation(False)
        self._copying, self._history = workspace.jobs.channel(), workspace.history
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.horizontalHeader().setDefaultAlignment(_WRAPPED)
        self.horizontalHeader().sectionDoubleClicked.connect(self.rename)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setFixedHeight(9 * _ROW_HEIGHT + 8)
        self._tabbed_from = (-1, 0)
        self.dataset = dataset
        self.show_dataset(dataset)

        self.menu = QMenu(self)
        keys = QKeySequence.StandardKey
        commands: list[tuple[str, QKeySequence.StandardKey | str, Callable[[], object]] | None] = [
            ("Cut", keys.Cut, self.cut),
            ("Copy", keys.Copy, self.copy),
            ("Paste\tCtrl+V", "", self.paste_requested.emit),  # The keys are the window's.
            ("Clear cells", keys.Delete, self.clear_cells),
            None,
            ("Leave rows out, or take them back", "Ctrl+L", self.toggle_rows),
            ("Insert rows above", "Ctrl++", self.insert_rows),
            ("Delete rows", "Ctrl+-", self.delete_rows),
            None,
            ("Rename column", "Shift+F2", lambda: self.rename(self.currentIndex().column())),
            ("Insert column before", "", self.insert_column),
            ("Delete columns", "", self.delete_columns),
            (
                "Swap rows and columns",
                "",
                lambda: self.dataset.edit_in_bulk("swapping", editing.transposed),
            ),
        ]
        for command in commands:
            if command:
                self.menu.addAction(self._action(*command))
            else:
                self.menu.addSeparator()
        for widget in (self, self.horizontalHeader(), self.verticalHeader()):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(partial(self._show_menu, widget))

    def show_dataset(self, dataset: Dataset) -> None:
        if self.model() is dataset:
            return
        old = self.findChildren(QItemSelectionModel)
        self.dataset = dataset
        self.setModel(dataset)
        # With the real selection, a header asks every row of a selected column for its flags.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(dataset, self))
        for selection in old:
            selection.deleteLater()
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Long names wrap, so that a few columns all stay in view."""
        header = self.horizontalHeader()
        columns = self.dataset.table.columns[:_COLUMNS_FITTED]
        share = _VISIBLE_WIDTH // len(columns) if 0 < len(columns) <= 4 else _WIDEST_COLUMN
        width_of, lines = self.fontMetrics().horizontalAdvance, 1
        for index, column in enumerate(columns):
            cells = max(
                (width_of(column.label(row)) for row in range(min(10, len(column)))), default=0
            )
            name = width_of(column.name) + _PADDING
            width = min(max(cells + _PADDING, min(name, share), _COLUMN_WIDTH), _WIDEST_COLUMN)
            self.setColumnWidth(index, width)
            lines = 2 if name > width and " " in column.name else lines
        header.setFixedHeight(lines * self.fontMetrics().height() + 8)

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.dataset.index(row, column))
        self.setFocus()

    def blocks(self) -> list[tuple[range, range]]:
        """The rows and columns of each selected rectangle, or else of the current cell."""
        here = self.currentIndex()
        corners = [
            (r.top(), r.bottom(), r.left(), r.right())
            for r in self.selectionModel().selection().toList()
        ]
        row, column = max(here.row(), 0), max(here.column(), 0)
        return [
            (range(top, bottom + 1), range(left, right + 1))
            for top, bottom, left, right in corners or [(row, row, column, column)]
        ]

    def covers_everything(self) -> bool:
        rows, columns = self.blocks()[0]
        return len(rows) == self.dataset.rowCount() and len(columns) == self.dataset.columnCount()

    def copy(self) -> None:
        self._history.catch_up()
        rows, columns = self.blocks()[-1]
        table = self.dataset.table
        mark = own_mark()
        names = len(rows) == self.dataset.rowCount()
        self._copying.submit(
            lambda _: editing.copied(table, rows, columns, mark, names),
            QApplication.clipboard().setText,
        )

    def cut(self) -> None:
        self.copy()
        self._clear(self.blocks()[-1:])

    def clear_cells(self) -> None:
        self._clear(self.blocks())

    def toggle_rows(self) -> None:
        rows = [rows for rows, _ in self.blocks()]
        self.dataset.edit_in_bulk(
            "leaving rows out", lambda table: editing.with_exclusion_toggled(table, rows)
        )

    def insert_rows(self) -> None:
        rows, _ = self.blocks()[0]
        self.dataset.edit_in_bulk(
            "inserting rows", lambda table: editing.with_rows_inserted(table, rows.start, len(rows))
        )

    def delete_rows(self) -> None:
        rows = [rows for rows, _ in self.blocks()]
        self.dataset.edit_in_bulk("deleting rows", lambda table: editing.without_rows(table, rows))

    def insert_column(self) -> None:
        _, columns = self.blocks()[0]
        self.dataset.edit(
            "inserting a column", lambda table: editing.with_column_inserted(table, columns.start)
        )

    def delete_columns(self) -> None:
        positions = {column for _, columns in self.blocks() for column in columns}
        self.dataset.edit(
            "deleting columns", lambda table: editing.without_columns(table, positions)
        )

    def rename(self, section: int) -> None:
        header, dataset, section = self.horizontalHeader(), self.dataset, max(section, 0)
        name = dataset.headerData(section, Qt.Orientation.Horizontal, Qt.ItemDataRole.EditRole)
        editor = QLineEdit(name, header.viewport())
        editor.setAccessibleName("Column name")
        editor.setGeometry(
            header.sectionViewportPosition(section), 0, header.sectionSize(section), header.height()
        )

        def finish() -> None:
            editor.editingFinished.disconnect()
            if editor.text() != name:
                dataset.edit(
                    "renaming", lambda table: editing.renamed(table, section, editor.text())
                )
            if editor.hasFocus():
                self.setFocus()
            editor.hide()
            editor.deleteLater()

        editor.editingFinished.connect(finish)
        editor.selectAll()
        editor.show()
        editor.setFocus()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """As in a spreadsheet, Enter goes down a row, to the column where the Tabs began."""
        hints, here = QAbstractItemDelegate.EndEditHint, self.currentIndex()
        row, column = (
            self._tabbed_from if self._tabbed_from[0] == here.row() else (here.row(), here.column())
        )
        self._tabbed_from = (row, column) if hint == hints.EditNextItem else (-1, 0)
        super().closeEditor(editor, hint)
        if hint == hints.SubmitModelCache:
            self.setCurrentIndex(
                self.dataset.index(min(row + 1, self.dataset.rowCount() - 1), column)
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing_cell = self.state() == self.State.EditingState
        if event.key() == Qt.Key.Key_Backspace and not editing_cell:
            self.clear_cells()
        else:
            super().keyPressEvent(event)

    def _clear(self, blocks: list[tuple[range, range]]) -> None:
        def change(table: Table) -> Table:
            for rows, columns in blocks:
                table = editing.cleared(table, rows, columns)
            return table

        self.dataset.edit_in_bulk("clearing cells", change)

    def _action(
        self, text: str, keys: QKeySequence.StandardKey | str, call: Callable[[], object]
    ) -> QAction:
        action = QAction(text, self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: call())
        self.addAction(action)
        return action

    def _show_menu(self, widget: QWidget, point: QPoint) -> None:
        rows, columns = self.blocks()[0]
        if widget is self.horizontalHeader() and self.columnAt(point.x()) not in columns:
            self.selectColumn(self.columnAt(point.x()))
        elif widget is self.verticalHeader() and self.rowAt(point.y()) not in rows:
            self.selectRow(self.rowAt(point.y()))
        self.menu.popup((self.viewport() if widget is self else widget).mapToGlobal(point))
