"""A tab's data: which set it uses, the grid, what was read, and what is wrong with it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from effectlab.data import EXTENSIONS, editing
from effectlab.data.account import account
from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.table import Table
from effectlab.errors import InputError
from gui import dialogs, widgets
from gui.data.dataset import Dataset
from gui.data.grid import Grid
from gui.data.loading_bar import LoadingBar
from gui.data.reading_dialog import ReadingDialog
from gui.data.trouble import Trouble
from gui.form.choices import DropDown
from gui.workspace import Workspace, own_mark, remember


class DataPanel(QWidget):
    chosen = Signal(object)  # The user wants another dataset here.
    changed = Signal()
    profiled = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace, dataset: Dataset) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.dataset = dataset
        self._offered: list[Dataset] = []
        self.selector = DropDown(self)
        self.selector.setAccessibleName("Data in use")
        self.selector.activated.connect(lambda index: self.chosen.emit(self._offered[index]))
        self.paste_button = widgets.button(self, "Paste", self.paste_as_new, icon_name="paste")
        self.paste_button.setToolTip("Use the table on the clipboard")
        browse = widgets.button(self, "Open", self.browse, icon_name="open")
        self.grid = Grid(self, workspace, dataset)
        self.grid.paste_requested.connect(self.paste)
        self.account = widgets.label(self, role="label", wrap=True)
        self.settings = widgets.icon_button(
            self, "settings", "Change how the data are read", self.show_reading
        )
        commands = widgets.icon_button(self, "more", "Edit rows and columns", None)
        commands.setMenu(self.grid.menu)
        self.grid.menu.addSeparator()
        self.grid.menu.addAction(
            "Remove the data that no analysis uses", workspace.drop_unused_datasets
        )

        self.trouble = Trouble(self, self.grid)
        self.loading = LoadingBar(self, workspace.jobs.channel())
        status = widgets.row(self.account, self.settings, commands, spacing=0)
        status.setStretch(0, 1)
        sources = widgets.row(self.selector, self.paste_button, browse, spacing=widgets.TIGHT)
        widgets.column(
            sources, self.loading, self.grid, status, self.trouble, spacing=widgets.TIGHT, on=self
        )
        workspace.datasets_changed.connect(self._list_datasets)
        self._listen(True)
        self.show_dataset(dataset)

    def show_dataset(self, dataset: Dataset) -> None:
        self._listen(False)
        self.dataset = dataset
        self._listen(True)
        self.grid.show_dataset(dataset)
        self.settings.setVisible(dataset.source is not None)
        self._list_datasets()
        self.say_what_was_read()

    def say_what_was_read(self, group_sizes: Sequence[int] = ()) -> None:
        table = self.dataset.table
        self.account.setText(
            account(table, group_sizes)
            if table.rows
            else "Type here, paste from a spreadsheet, or drop a file."
        )

    def ask_for_file(self) -> Path | None:
        return dialogs.ask_what_to_open(self, "Open data", "Tables", EXTENSIONS)

    def browse(self) -> None:
        if path := self.ask_for_file():
            self.open(path)

    def open(self, path: Path) -> None:
        self._load(DataSource(file=str(path), assume_point=own_mark() == "."))

    def paste_as_new(self) -> None:
        self._load_text(QApplication.clipboard().text())

    def paste(self) -> None:
        """A table takes the place of an example or a blank grid. Else it goes in as a block."""
        self._workspace.history.catch_up()
        text = QApplication.clipboard().text()
        dataset = self.dataset
        mark = own_mark()
        (rows, columns), table = self.grid.blocks()[0], dataset.table
        replaces = dataset.is_disposable and (dataset.is_example or columns.start == 0)
        if (
            self.grid.covers_everything()
            or not (cells := text.strip())
            or (replaces and "\n" in cells)
        ):
            self._load_text(text)
            return

        def apply(pasted: Table) -> None:
            self._workspace.history.catch_up()
            if dataset.table is table:
                dataset.edit("pasting", lambda _: pasted)
            else:
                self.trouble.say("The table changed while the paste was read. Paste again.")

        self.loading.read(
            lambda _: editing.with_pasted(table, rows.start, columns.start, text, mark),
            apply,
            self._refuse,
        )

    def show_reading(self, source: DataSource | None = None) -> None:
        if source := source or self.dataset.source:
            dialog = ReadingDialog(self, self._workspace, source)
            dialog.read.connect(self._adopt)
            dialog.open()

    def _load_text(self, text: str) -> None:
        if text and not text.isspace():
            self._load(DataSource(text=text, assume_point=own_mark() == "."))
        else:
            self.trouble.say(
                "The clipboard holds no table. Copy the cells first, with their headers."
            )

    def _load(self, source: DataSource) -> None:
        def refuse(error: InputError) -> None:
            mendable = error.field in ("data.separator", "data.encoding")
            self.trouble.say(
                error.message,
                {"Choose how to read it": lambda: self.show_reading(source)} if mendable else {},
            )

        self.loading.read(
            lambda progress: load(source, progress),
            lambda table: self._adopt(source, table),
            refuse,
        )

    def _adopt(self, source: DataSource, table: Table) -> None:
        name = "Pasted data"
        if source.file:
            remember(path := Path(source.file))
            name = (
                f"{path.name}, {table.reading.sheet}"
                if len(table.reading.sheets) > 1
                else path.name
            )
        dataset = Dataset(self._workspace, name, table, source)
        self._workspace.add(dataset)
        self.chosen.emit(dataset)

    def _refuse(self, error: InputError) -> None:
        self.trouble.say(error.message)

    def _list_datasets(self) -> None:
        shared = self._workspace.datasets
        self._offered = list(shared) if self.dataset in shared else [self.dataset, *shared]
        self.selector.clear()
        self.selector.addItems([dataset.name for dataset in self._offered])
        self.selector.setCurrentIndex(self._offered.index(self.dataset))

    def _on_change(self) -> None:
        if self.dataset not in self._workspace.datasets:  # It is the user's own work from now on.
            self.dataset.name = "Edited example" if self.dataset.is_example else self.dataset.name
            self._workspace.add(self.dataset)
        self.grid.viewport().update()
        self.say_what_was_read()
        self.changed.emit()

    def _on_profile(self) -> None:
        self.profiled.emit()

    def _listen(self, listen: bool) -> None:
        dataset = self.dataset
        for signal, slot in (
            (dataset.changed, self._on_change),
            (dataset.profiled, self._on_profile),
            (dataset.refused, self._refuse),
        ):
            (signal.connect if listen else signal.disconnect)(slot)
