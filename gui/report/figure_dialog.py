"""Saves a figure at a journal's size, with a preview."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QWidget

from effectlab import files
from effectlab.data.spelling import tidy
from effectlab.errors import InputError
from effectlab.report.export import PICTURES
from effectlab.report.export.picture import MM_PER_INCH, Styling, picture
from effectlab.report.figure import Figure
from effectlab.report.text import plain
from gui import dialogs, widgets
from gui.form.choices import Choice
from gui.form.fields import Number, Text, Toggle
from gui.form.form import Form
from gui.workspace import Workspace

# Each preset's width in mm and its dpi.
_PRESETS = {
    "Page width": (160, 300),
    "Nature, one column": (89, 300),
    "Nature, two columns": (183, 300),
    "Elsevier, one column": (90, 1000),
    "Elsevier, two columns": (190, 1000),
    "PLOS, text column": (132, 300),
    "IEEE, one column": (88.9, 600),
    "Slide": (250, 150),
}
_PREVIEW = (600, 440)


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, figure: Figure) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save the figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace = workspace
        self._figure = figure
        self._drawing = workspace.jobs.channel(self, drawing=True)
        self.form = form = Form(self)
        form.setFixedWidth(340)
        form.add(Choice("_preset", "Size", {name: name for name in _PRESETS}))
        form.add(
            Number("width_mm", "Width, mm", default=160),
            Number("dpi", "Resolution, dpi", default=300, whole=True),
        )
        form.add(Text("title", "Title", "None"))
        self._axes = {(i, axis): f"_{axis}{i}" for i in range(len(figure.panels)) for axis in "xy"}
        for index, panel in enumerate(figure.panels):
            side = ("Left ", "Right ")[index] if len(figure.panels) == 2 else ""
            form.add(
                *(
                    Text(
                        self._axes[index, axis],
                        f"{side}{axis} axis",
                        default=plain(getattr(panel, axis).label),
                    )
                    for axis in "xy"
                )
            )
        form.add(Toggle("greyscale", "Greyscale"))
        form.update_rows()
        form.edited.connect(self._on_edit)
        self.preview = widgets.label(self)
        self.preview.setFixedSize(*_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.save_button = widgets.button(self, "Save…", self._ask, "primary")
        buttons = widgets.row(
            widgets.STRETCH, widgets.button(self, "Close", self.reject), self.save_button
        )
        left = widgets.column(form, widgets.STRETCH, buttons)
        widgets.row(
            left, self.preview, spacing=widgets.WIDE, on=self, margins=(widgets.WIDE, widgets.WIDE)
        )
        self._on_edit("")

    def save_to(self, path: Path) -> None:
        if styling := self._styling():
            figure, workspace, window = self._figure, self._workspace, self.parentWidget()
            workspace.jobs.channel(drawing=True).submit(
                lambda _: files.write(path, picture(figure, path.suffix.lower()[1:], styling)),
                lambda _: workspace.said.emit(f"Saved {path.name}"),
                lambda error: dialogs.message(window or self, error.message),
            )
            self.accept()

    def _styling(self) -> Styling | None:
        self.form.clear_errors()
        try:
            labels = {axis: tidy(self.form[key]) for axis, key in self._axes.items()}
            return Styling(**self.form.request(), labels=labels)
        except InputError as error:
            self.form.show_error(error)
            return None

    def _on_edit(self, key: str) -> None:
        if key == "_preset":
            for field, value in zip(("width_mm", "dpi"), _PRESETS[self.form[key]], strict=True):
                self.form.fields[field].restore(value)
        styling, figure, ratio = self._styling(), self._figure, self.devicePixelRatioF()
        self.save_button.setEnabled(styling is not None)
        if styling:
            fit = MM_PER_INCH * min(
                _PREVIEW[0] / styling.width_mm, _PREVIEW[1] / styling.height_mm(figure)
            )
            small = replace(styling, dpi=max(50, fit * ratio))
            self._drawing.submit(lambda _: picture(figure, "png", small), self._show)

    def _show(self, png: bytes) -> None:
        pixmap = QPixmap()
        pixmap.loadFromData(png)
        pixmap.setDevicePixelRatio(max(self.devicePixelRatioF(), pixmap.width() / _PREVIEW[0]))
        self.preview.setPixmap(pixmap)

    def _ask(self) -> None:
        formats = {extension: name for extension, name in PICTURES.items() if extension != ".tif"}
        if path := dialogs.ask_where_to_save(
            self, "Save the figure", Path(f"{self._figure.name}.png"), formats
        ):
            self.save_to(path)
