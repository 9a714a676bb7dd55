"""A table that the user can edit, as Qt's model of it. Tabs that show the same data share one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont

from effectlab.data import editing
from effectlab.data.options import DataSource
from effectlab.data.profile import Profile, profile
from effectlab.data.table import Column, Table
from effectlab.errors import InputError
from gui.history import Step
from gui.workspace import Workspace, own_mark

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_FEWEST_ROWS, _FEWEST_COLUMNS = 8, 4
_LONGEST_SIDE_EDITED_AT_ONCE = 200
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _lined_up(column: Column, row: int) -> str:
    """Padded with zeros so that the decimal marks line up. Never rounded."""
    text = column.label(row)
    if not isinstance(column.cell(row), float):
        return text
    whole, _, fraction = text.partition(".")
    fraction = fraction if "e" in text else fraction.ljust(column.decimals, "0")
    return f"{whole}{own_mark()}{fraction}" if fraction else whole


class Dataset(QAbstractTableModel):
    """It shows a spare row and column past the data, to type into."""

    changed = Signal()  # The table is another, and its profile is not yet known.
    profiled = Signal()
    refused = Signal(object)

    def __init__(
        self,
        workspace: Workspace,
        name: str,
        table: Table,
        source: DataSource | None = None,
        example: bool = False,
    ) -> None:
        super().__init__(workspace)
        self.name, self.table, self.source = name, table, source
        self.is_example = example
        self.profile: Profile | None = None
        self._workspace = workspace
        self._profiling = workspace.jobs.channel(self)
        self._editing = workspace.jobs.channel(self)
        self._shape = self._wanted_shape()
        self._find_profile()

    @property
    def is_disposable(self) -> bool:
        """Whether it holds none of the user's work, so that a paste may take its place."""
        return not self.table.rows or (self.is_example and not self.table.reading.edited)

    def edit(self, name: str, change: Callable[[Table], Table]) -> None:
        self._workspace.history.catch_up()
        try:
            after = change(self.table)
        except InputError as error:
            self.refused.emit(error)
        else:
            self._adopt(name, after)

    def edit_in_bulk(self, name: str, change: Callable[[Table], Table]) -> None:
        """An edit that may touch every cell. The window does not wait for a large table's."""
        history = self._workspace.history
        history.catch_up()
        table = self.table
        if max(table.rows, len(table.columns)) <= _LONGEST_SIDE_EDITED_AT_ONCE:
            self.edit(name, change)
            return

        def done(after: Table) -> None:
            history.under_way = None
            self._adopt(name, after)

        def failed(error: InputError) -> None:
            history.under_way = None
            self.refused.emit(error)

        def finish_now() -> None:
            self._editing.cancel()
            self.edit(name, change)

        self._editing.submit(lambda _: change(table), done, failed)
        history.under_way = finish_now

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, table = index.row(), self.table
        if row >= table.rows or index.column() >= len(table.columns):
            return None
        column = table.columns[index.column()]
        if role == _Role.DisplayRole:
            return _lined_up(column, row)
        if role == _Role.EditRole:
            return column.label(row, own_mark())
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.kind != "label" else None
        if row in table.excluded:
            return self._left_out(role)
        if (
            role == _Role.BackgroundRole
            and column.texts
            and column.kind == "number"
            and column.is_text[row]
        ):
            return QColor(self._workspace.theme.colours.error_tint)
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self._workspace.history.catch_up()
        row, column = index.row(), index.column()
        if value != (self.data(index, _Role.EditRole) or ""):
            self.edit(
                "typing", lambda table: editing.with_typed(table, row, column, value, own_mark())
            )
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if role == _Role.DisplayRole else None
        name = self.table.columns[section].name if section < len(self.table.columns) else ""
        if role == _Role.DisplayRole:
            return name.replace("/", "/\N{WORD JOINER}")  # So that ng/mL stays on one line.
        return name if role in (_Role.EditRole, _Role.ToolTipRole) else None

    def _adopt(self, name: str, after: Table) -> None:
        if after is (before := self.table):
            return
        after = replace(after, reading=replace(after.reading, edited=True))
        kept = {id(column.numbers) for column in after.columns}
        size = sum(c.numbers.nbytes for c in before.columns if id(c.numbers) not in kept)
        self._show(after)
        self._workspace.history.record(
            Step(
                name,
                lambda: self._show(before),
                lambda: self._show(after),
                keeps=(self,),
                size=size,
            )
        )

    def _left_out(self, role: int) -> Any:
        if role == _Role.FontRole:
            font = QFont()
            font.setStrikeOut(True)
            return font
        return QColor(self._workspace.theme.colours.faint) if role == _Role.ForegroundRole else None

    def _wanted_shape(self) -> list[int]:
        return [
            max(self.table.rows + 1, _FEWEST_ROWS),
            max(len(self.table.columns) + 1, _FEWEST_COLUMNS),
        ]

    def _show(self, table: Table) -> None:
        """Grow or shrink at the edges rather than reset, so that the selection stays."""
        self.table = table
        for axis, wanted in enumerate(self._wanted_shape()):
            if (size := self._shape[axis]) < wanted:
                (self.beginInsertRows, self.beginInsertColumns)[axis](_ROOT, size, wanted - 1)
                self._shape[axis] = wanted
                (self.endInsertRows, self.endInsertColumns)[axis]()
            elif size > wanted:
                (self.beginRemoveRows, self.beginRemoveColumns)[axis](_ROOT, wanted, size - 1)
                self._shape[axis] = wanted
                (self.endRemoveRows, self.endRemoveColumns)[axis]()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._shape[1] - 1)
        self._find_profile()
        self.changed.emit()

    def _find_profile(self) -> None:
        def keep(found: Profile) -> None:
            self.profile = found
            self.profiled.emit()

        self.profile, table = None, self.table
        self._profiling.submit(lambda progress: profile(table, progress), keep)
