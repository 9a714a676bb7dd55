"""The frame around the tabs. It imports nothing heavy, so that it is on screen at once."""

import gc
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QStackedWidget, QTabBar, QWidget

from effectlab.project import EXTENSION
from gui import widgets
from gui.focus import put_in_reading_order
from gui.help import Help
from gui.menus import build_menus
from gui.project_file import ProjectFile
from gui.recovery import RecoveryFile
from gui.self_test_dialog import SelfTestDialog
from gui.tabs import TITLES
from gui.theme import icon
from gui.user_folders import settings
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.data.dataset import Dataset
    from gui.exports import Exports
    from gui.report.view import ReportView
    from gui.tabs.base import BaseTab

_NAMES = list(TITLES)
_FRAME = QSize(8, 32)  # Room for the title bar on a small screen.
_WORD_MILLISECONDS = 2500


@cache
def _tab_class(name: str) -> "type[BaseTab]":
    found = import_module(f"gui.tabs.{name}").Tab
    # Else each full collection walks all the libraries' objects, for 0.2 s. Once a tab is enough,
    # and what is frozen is never collected.
    gc.freeze()
    gc.set_threshold(2_000)  # From now on there is garbage: every figure that is replaced.
    return found


class Window(QMainWindow):
    def __init__(self, recovery: RecoveryFile | None = None) -> None:
        super().__init__()
        self.setWindowTitle("EffectLab")
        self.setWindowIcon(icon("effectlab"))
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(self)
        self.tabs: dict[str, BaseTab] = {}
        self._importing = {name: workspace.jobs.channel() for name in TITLES}
        self._waiting: dict[str, list[Callable[[BaseTab], object]]] = {name: [] for name in TITLES}
        self._help: Help | None = None
        self._may_close = False
        self.project = ProjectFile(self, recovery or RecoveryFile())

        page = QWidget(self)
        self.tab_bar = QTabBar(page, expanding=False, iconSize=QSize(20, 20))
        self.word = widgets.label(page, role="label")
        self._word_timer = QTimer(self, singleShot=True, interval=_WORD_MILLISECONDS)
        self._word_timer.timeout.connect(self.word.clear)
        self._stack = QStackedWidget(page)
        self._placeholder = widgets.label(self._stack, "Loading…", "label")
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self._placeholder)
        widgets.column(self._top(page), self._stack, spacing=0, on=page)
        self.setCentralWidget(page)
        build_menus(self)

        self.tab_bar.currentChanged.connect(self._show_current)
        workspace.tab_requested.connect(self.show_tab)
        workspace.plan_requested.connect(self._plan)
        workspace.data_offered.connect(self._offer_data)
        workspace.said.connect(self._say)
        self.setMinimumSize(900, 480)
        self.resize(QSize(1360, 860).boundedTo(self.screen().availableSize() - _FRAME))
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        QTimer.singleShot(0, self, self._show_current)

    @property
    def current_name(self) -> str:
        return _NAMES[self.tab_bar.currentIndex()]

    def show_tab(self, name: str) -> None:
        self.tab_bar.setCurrentIndex(_NAMES.index(name) if name in _NAMES else 0)

    def with_tab(self, name: str, use: Callable[["BaseTab"], object]) -> None:
        """At once if the tab is built; else when its modules have loaded in the background."""
        if name in self.tabs:
            use(self.tabs[name])
            return
        self._waiting[name].append(use)
        if not self._importing[name].busy:
            self._importing[name].submit(lambda _: _tab_class(name), partial(self._build, name))

    def with_data_tab(self, use: Callable[["BaseTab"], object]) -> None:
        if self.current_name == "power":
            self.show_tab("effect")
        self.with_tab(self.current_name, use)

    def open_file(self, path: Path) -> None:
        if path.suffix.lower() == EXTENSION:
            self.project.open(path)
        else:
            self.with_data_tab(lambda tab: tab.open_data(path))

    def with_exports(self, use: Callable[["Exports"], object]) -> None:
        self.workspace.jobs.channel().submit(
            lambda _: import_module("gui.exports"), lambda module: use(module.Exports(self))
        )

    def with_answer(self, use: Callable[["ReportView"], object]) -> None:
        if (tab := self.tabs.get(self.current_name)) and tab.answer:
            use(tab.report_view)
        else:
            self._say("This tab has no answer yet")

    def finish_editing(self) -> None:
        """Completes any edit under way. A cell enters the table when it loses the focus."""
        tab = self.tabs.get(self.current_name)
        if tab and tab.data.grid.isAncestorOf(self.focusWidget() or self):
            tab.data.grid.setFocus()
        self.workspace.history.catch_up()

    def close_now(self) -> None:
        self._may_close = True
        self.close()

    def show_help(self, page: str | None = None) -> None:
        self._help = self._help or Help(self)
        self._help.show_page(page or self.current_name)

    def show_self_test(self) -> None:
        self._say("Testing…")
        self.workspace.jobs.channel(drawing=True).submit(
            lambda _: import_module("effectlab.self_test").self_test(),
            lambda found: SelfTestDialog(self, *found).open(),
        )

    def focusNextPrevChild(self, forwards: bool) -> bool:
        put_in_reading_order(self.centralWidget() or self)
        return super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(
            Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_editing()
        if self.project.is_modified and not self._may_close:
            event.ignore()
            self.project.once_safe(self.close_now)
            return
        settings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.workspace.jobs.close()
        self.project.close()
        for tab in self.tabs.values():
            tab.shut_down()

    def _top(self, page: QWidget) -> QFrame:
        top, theme = QFrame(page), self.workspace.theme
        top.setObjectName("top")
        self.tab_bar.setAccessibleName("Analysis")
        for name, title in TITLES.items():
            self.tab_bar.addTab(icon(name), title)
        switch = widgets.icon_button(
            top,
            "theme",
            "Switch between light and dark",
            lambda: theme.choose("light" if theme.dark else "dark"),
        )
        help_button = widgets.icon_button(top, "help", "Help (F1)", self.show_help)
        widgets.row(
            self.tab_bar,
            widgets.STRETCH,
            self.word,
            switch,
            help_button,
            on=top,
            margins=(widgets.GAP, 0),
        )
        return top

    def _show_current(self) -> None:
        page, focus = self.tabs.get(self.current_name, self._placeholder), self.focusWidget()
        if focus and self._stack.isAncestorOf(focus) and not page.isAncestorOf(focus):
            self.tab_bar.setFocus()
        self._stack.setCurrentWidget(page)
        self.with_tab(self.current_name, lambda _: None)

    def _build(self, name: str, make: Callable[[QWidget, Workspace], "BaseTab"]) -> None:
        self.tabs[name] = tab = make(self._stack, self.workspace)
        self._stack.addWidget(tab)
        self._show_current()
        while self._waiting[name]:
            self._waiting[name].pop(0)(tab)

    def _plan(self, request: dict[str, Any]) -> None:
        self.show_tab("power")
        self.with_tab("power", lambda tab: tab.start_from(request))

    def _offer_data(self, name: str, dataset: "Dataset") -> None:
        self.show_tab(name)
        self.with_tab(name, lambda tab: tab.use_dataset(dataset))

    def _say(self, text: str) -> None:
        self.word.setText(text)
        self._word_timer.start()
