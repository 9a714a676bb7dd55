"""The answer: the effect, what it means, the figure, and then the tables."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from effectlab.report.export.html import text_html
from effectlab.report.model import Highlight, Paragraph, Report
from gui import widgets
from gui.report.blocks import BlockView, SectionView
from gui.report.figure_view import FigureView
from gui.report.styled import Styled
from gui.workspace import Workspace

_WIDEST = 980
# An answer that is replaced sooner than this would only flicker if it were dimmed.
_DIM_AFTER_MILLISECONDS = 150


class _Tile(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("card", "plain")
        self.name = Styled(self, "label")
        self.value = Styled(self, "number")
        self.detail = Styled(self, "label")
        widgets.column(
            self.name,
            self.value,
            self.detail,
            widgets.STRETCH,
            spacing=0,
            on=self,
            margins=(12, widgets.GAP),
        )

    def show_highlight(self, item: Highlight, link_colour: str) -> None:
        self.name.show_text(item.name, item.method, link_colour)
        self.value.show_text(item.value)
        self.detail.show_text(item.detail)


class _Veil(QWidget):
    """Lies over an answer that no longer matches its inputs, and says why."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._theme = workspace.theme
        notice = widgets.card(self, "floating")
        notice.setFixedWidth(440)
        self.title = widgets.label(notice, role="heading")
        self.text = widgets.label(notice, wrap=True)
        widgets.column(
            self.title, self.text, spacing=widgets.TIGHT, on=notice, margins=(widgets.WIDE, 12)
        )
        widgets.column(
            widgets.row(widgets.STRETCH, notice, widgets.STRETCH),
            widgets.STRETCH,
            on=self,
            margins=(0, 96),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(self._theme.colours.figure.paper)
        colour.setAlphaF(0.78)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour)


class ReportView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.report: Report | None = None
        self.is_stale = True
        self.area, page = widgets.scrolling(self, "answer")
        self.area.setAccessibleName("Answer")
        self._content = content = QWidget(page, maximumWidth=_WIDEST)
        widgets.row(content, on=page, margins=(widgets.ROOMY, widgets.WIDE))

        self.name = Styled(content)
        self.value = Styled(content, "headline", wrap=False)
        self.interval, self.meaning = Styled(content, "interval"), Styled(content, "lead")
        self.interval.setContentsMargins(0, 10, 0, 0)
        self.commands = widgets.row(spacing=0)
        figures_line = widgets.row(self.value, self.interval, spacing=widgets.WIDE)
        figures_line.setStretch(1, 1)
        top_line = widgets.row(self.name, self.commands)
        top_line.setStretch(0, 1)

        self.verdict = widgets.card(content, "neutral")
        self.verdict_text = Styled(self.verdict)
        widgets.column(self.verdict_text, on=self.verdict, margins=(12, widgets.GAP))
        self._tiles, self._tile_row = list[_Tile](), widgets.row()
        self.figures, self.summary = FigureView(content, workspace), BlockView(content, workspace)
        self._notes_card = widgets.card(content, "plain")
        self.notes = Styled(self._notes_card)
        widgets.column(self.notes, on=self._notes_card, margins=(12, widgets.GAP))
        self.sections = list[SectionView]()
        self._section_column = widgets.column(spacing=widgets.GAP)
        head = widgets.column(top_line, figures_line, self.meaning, spacing=0)
        widgets.column(
            head,
            self.verdict,
            self._tile_row,
            self._notes_card,
            self.figures,
            self.summary,
            self._section_column,
            widgets.STRETCH,
            spacing=12,
            on=content,
        )
        widgets.column(self.area, on=self)

        self.veil = _Veil(self, workspace)
        self._dimming = QTimer(self, singleShot=True, interval=_DIM_AFTER_MILLISECONDS)
        self._dimming.timeout.connect(lambda: self._cover("Working…", ""))
        content.hide()
        self._cover("Working…", "")
        workspace.theme.changed.connect(self._lay_out)

    def show_report(self, report: Report) -> None:
        self.report, self.is_stale = report, False
        self._dimming.stop()
        self.veil.hide()
        self._content.setEnabled(True)
        self._lay_out()
        self._content.show()

    def show_working(self) -> None:
        self.is_stale = True
        if self.veil.isHidden() or self.veil.text.text():
            self._dimming.start()

    def show_obstacle(self, message: str) -> None:
        self.is_stale = True
        self._dimming.stop()
        self._cover("This answer is out of date" if self.report else "No answer yet", message)

    def clear(self) -> None:
        self.report = None
        self._content.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.setGeometry(self.rect())

    def _cover(self, title: str, text: str) -> None:
        self.veil.title.setText(title)
        self.veil.text.setText(text)
        self.veil.text.setVisible(bool(text))
        self.veil.show()
        self._content.setEnabled(False)  # Nothing stale may be copied, by keyboard either.

    def _lay_out(self) -> None:
        if (report := self.report) is None:
            return
        self.figures.show_figures(report.figures)
        link = self._workspace.theme.colours.figure.accent
        self.name.show_text(report.headline.name, report.headline.method, link)
        self.value.show_text(report.headline.value)
        self.interval.show_text(report.headline.detail or " ")
        self.meaning.show_text(report.meaning)
        self.verdict.setVisible(report.verdict is not None)
        if verdict := report.verdict:
            widgets.restyle(self.verdict, "card", verdict.tone)
            self.verdict_text.show_html(
                f"<b>{text_html(verdict.title)}.</b> {text_html(verdict.text)}"
            )
        tiles = widgets.pooled(
            self._tiles, len(report.highlights), self._tile_row, lambda: _Tile(self._content)
        )
        for index, (tile, item) in enumerate(zip(tiles, report.highlights, strict=True)):
            self._tile_row.setStretch(index, 1)
            tile.show_highlight(item, link)
        self._notes_card.setVisible(bool(report.notes))
        self.notes.show_html(
            "".join(f'<p style="margin:2px 0">{text_html(note)}</p>' for note in report.notes)
        )
        self.summary.setVisible(bool(report.summary))
        self.summary.show_block(Paragraph(report.summary_title, report.summary))
        views = widgets.pooled(
            self.sections,
            len(report.sections),
            self._section_column,
            lambda: SectionView(self._content, self._workspace),
        )
        for view, section in zip(views, report.sections, strict=True):
            view.show_section(section)
