"""A report's figures. matplotlib draws them on its own thread, so the window never waits for it."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from effectlab.report.figure import Figure
from effectlab.report.palette import Palette
from effectlab.report.text import plain
from gui import widgets
from gui.report.clipboard import copy_text
from gui.report.styled import Styled
from gui.workspace import Workspace

if TYPE_CHECKING:
    from effectlab.report.drawing import Picture

_USUAL_HEIGHT = 290
_SCREEN_DPI = 96


def _draw(figure: Figure, palette: Palette, pixels: tuple[int, int], dpi: float) -> "Picture":
    from effectlab.report.drawing import render  # The numbers need not wait for matplotlib to load.

    return render(figure, palette, pixels, dpi)


def _image(picture: "Picture") -> QImage:
    height, width, _ = picture.rgba.shape
    return QImage(picture.rgba.data, width, height, QImage.Format.Format_RGBA8888).copy()


class Canvas(QWidget):
    drawn = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, mouseTracking=True)
        self._theme = workspace.theme
        self._drawing = workspace.jobs.channel(drawing=True)
        self.figure: Figure | None = None
        self.image = QImage()
        self.readout: list[tuple[float, float, str]] = []
        self.pointed: tuple[float, float, str] | None = None
        self._asked: tuple[object, ...] = ()
        self._theme.changed.connect(self._redraw)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.setAccessibleName(plain(figure.legend))
        self.setFixedHeight(round(_USUAL_HEIGHT * figure.height))
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)
            if self.pointed:
                self._paint_readout(painter, *self.pointed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        self.pointed = min(self.readout, key=lambda point: abs(point[0] - x), default=None)
        self.update()

    def leaveEvent(self, event: object) -> None:
        self.pointed = None
        self.update()

    def _redraw(self) -> None:
        figure = self.figure
        palette = self._theme.colours.figure
        ratio = self.devicePixelRatioF()
        pixels = round(max(self.width(), 200) * ratio), round(self.height() * ratio)
        if (
            figure is None
            or not self.isVisible()
            or (self._asked and self._asked[0] is figure and self._asked[1:] == (palette, pixels))
        ):
            return
        self._asked = figure, palette, pixels

        def show(picture: "Picture") -> None:
            self.image, self.pointed = _image(picture), None
            self.image.setDevicePixelRatio(ratio)
            self.readout = [(x / ratio, y / ratio, text) for x, y, text in picture.readout]
            self.update()
            self.drawn.emit()

        self._drawing.submit(lambda _: _draw(figure, palette, pixels, _SCREEN_DPI * ratio), show)

    def _paint_readout(self, painter: QPainter, x: float, y: float, text: str) -> None:
        colours = self._theme.colours.figure
        width, y = self.fontMetrics().horizontalAdvance(text) + 16, max(y, 0)
        box = QRectF(min(x + 8, self.width() - width), min(y + 10, self.height() - 24), width, 24)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.ink))
        painter.drawEllipse(QPointF(x, y), 4, 4)
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(colours.paper))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class FigureView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._copying = workspace.jobs.channel(drawing=True)
        self.figures: Sequence[Figure] = ()
        self.names = widgets.Switcher(self, "Figure")
        self.names.currentChanged.connect(self._show_current)
        self.canvas = Canvas(self, workspace)
        self.legend = Styled(self, "label")
        self.commands = widgets.row(
            widgets.button(self, "Copy figure", self.copy, "quiet", "copy"),
            widgets.button(self, "Copy legend", self.copy_legend, "quiet", "copy"),
            widgets.button(self, "Save", self.save, "quiet", "save"),
            spacing=0,
        )
        widgets.column(
            widgets.row(self.names, widgets.STRETCH, self.commands),
            self.canvas,
            self.legend,
            spacing=widgets.TIGHT,
            on=self,
        )

    @property
    def current(self) -> Figure:
        return self.figures[self.names.currentIndex()]

    def show_figures(self, figures: Sequence[Figure]) -> None:
        self.figures = figures
        self.setVisible(bool(figures))
        widgets.set_tabs(self.names, [figure.name for figure in figures])
        self._show_current()

    def copy(self) -> None:
        if not self.figures:
            return
        figure = self.current

        def draw(_: object) -> bytes:
            from effectlab.report.export.picture import picture

            return picture(figure, "png")

        def put(png: bytes) -> None:
            QApplication.clipboard().setImage(QImage.fromData(png))
            self._workspace.said.emit("Figure copied")

        self._copying.submit(draw, put)

    def save(self) -> None:
        def show(module: ModuleType) -> None:
            module.FigureDialog(self.window(), self._workspace, figure).open()

        figure = self.current
        self._copying.submit(lambda _: import_module("gui.report.figure_dialog"), show)

    def copy_legend(self) -> None:
        if self.figures:
            copy_text(self.current.legend)
            self._workspace.said.emit("Legend copied")

    def _show_current(self) -> None:
        if self.figures:
            self.canvas.show_figure(self.current)
            self.legend.show_text(self.current.legend)
