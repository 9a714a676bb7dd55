"""The tables and paragraphs of a report's sections. Their widgets serve answer after answer."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from effectlab.report.export.html import TableStyle, table_html
from effectlab.report.model import Block, Paragraph, Section, Table, Views
from effectlab.report.text import plain
from gui import widgets
from gui.report.clipboard import copy_table, copy_text
from gui.report.styled import Styled
from gui.workspace import Workspace

_MOST_CELLS_SHOWN = 450


class BlockView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._choices: Sequence[Table | Paragraph] = ()
        self.title = Styled(self, "heading")
        self.text = Styled(self)
        self.footnote = Styled(self, "label")
        self.views = widgets.Switcher(self, "View")
        self.views.currentChanged.connect(self._show_current)
        self._frame = QScrollArea(self, widgetResizable=True)
        self._frame.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._frame.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._frame.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.table = Styled(self._frame, "table", wrap=False)
        self.table.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._frame.setWidget(self.table)
        self.copy_button = widgets.button(self, "Copy", self.copy, "quiet", "copy")
        heading = widgets.row(self.title, self.views, self.copy_button)
        heading.setStretch(0, 1)
        heading.setStretch(1, 1)
        widgets.column(
            heading, self.text, self._frame, self.footnote, spacing=widgets.TIGHT, on=self
        )

    @property
    def current(self) -> Table | Paragraph:
        return self._choices[self.views.currentIndex() if len(self._choices) > 1 else 0]

    def show_block(self, block: Block) -> None:
        self._choices = block.tables if isinstance(block, Views) else [block]
        self.views.setVisible(len(self._choices) > 1)
        if len(self._choices) > 1:
            widgets.set_tabs(self.views, [plain(choice.title) for choice in self._choices])
        self._show_current()

    def copy(self) -> None:
        if isinstance(block := self.current, Table):
            copy_table(block)
        else:
            copy_text(block.text)
        self._workspace.said.emit("Copied")

    def resizeEvent(self, event: object) -> None:
        self._fit_table()

    def _show_current(self) -> None:
        block = self.current
        self.title.show_text(block.title if len(self._choices) == 1 else "")
        self.copy_button.setAccessibleName(f"Copy {plain(block.title)}")
        self.text.show_text(block.text if isinstance(block, Paragraph) else "")
        self._frame.setVisible(isinstance(block, Table))
        if isinstance(block, Paragraph):
            self.footnote.hide()
            return
        colours = self._workspace.theme.colours
        rows = max(4, _MOST_CELLS_SHOWN // len(block.columns))
        style = TableStyle(
            colours.border, colours.line, colours.figure.muted, colours.figure.accent
        )
        self.table.show_html(table_html(replace(block, rows=block.rows[:rows]), style))
        cut = f"The first {rows} of {len(block.rows):,} rows are shown; Copy takes them all. "
        self.footnote.show_text((cut if len(block.rows) > rows else "") + block.footnote)
        self._fit_table()

    def _fit_table(self) -> None:
        size = self.table.sizeHint()
        too_wide = size.width() > self.width()
        self._frame.setFixedHeight(
            size.height() + too_wide * self._frame.horizontalScrollBar().sizeHint().height()
        )


class SectionView(widgets.Fold):
    """Laid out a block at a time, so that the window stays live, and only once it is open."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "")
        self._workspace = workspace
        self._section: Section | None = None
        self._layout = widgets.column(spacing=widgets.WIDE, on=self.body)
        self.blocks: list[BlockView] = []
        self._turns = workspace.jobs.channel(self)
        self.toggled.connect(self._fill)

    def show_section(self, section: Section) -> None:
        known = self._section and self._section.title == section.title
        self._section = section
        self.heading.setText(section.title)
        self.heading.setVisible(section.folded)
        if not known:
            self.set_open(not section.folded)
        self._fill()

    def _fill(self) -> None:
        if self._section and self.is_open:
            for spare in self.blocks[len(self._section.blocks) :]:
                spare.hide()
            self._show_from(0, self._section.blocks)

    def _show_from(self, index: int, blocks: Sequence[Block]) -> None:
        def show(_: None) -> None:
            if index == len(self.blocks):
                self.blocks.append(BlockView(self.body, self._workspace))
                self._layout.addWidget(self.blocks[index])
            self.blocks[index].show_block(blocks[index])
            self.blocks[index].show()
            self._show_from(index + 1, blocks)

        if index < len(blocks):
            self._turns.submit(lambda _: None, show)
