"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from effectlab import __version__
from effectlab.data import EXTENSIONS
from effectlab.project import EXTENSION
from gui import dialogs, theme, widgets
from gui.tabs import TITLES
from gui.workspace import recent_files

if TYPE_CHECKING:
    from gui.window import Window

_Keys = QKeySequence.StandardKey


def build_menus(window: "Window") -> None:
    for title, build in (("&File", _file), ("&Edit", _edit), ("&View", _view), ("&Help", _help)):
        build(window, window.menuBar().addMenu(title))


def _add(
    menu: QMenu, text: str, call: Callable[[], object], *keys: QKeySequence.StandardKey | str
) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts(
        list({QKeySequence(key).toString(): QKeySequence(key) for key in keys}.values())
    )
    action.triggered.connect(lambda: call())
    return action


def _file(window: "Window", menu: QMenu) -> None:
    def browse() -> None:
        kinds = [EXTENSION[1:], *EXTENSIONS]
        if path := dialogs.ask_what_to_open(window, "Open", "Projects and tables", kinds):
            window.open_file(path)

    _add(menu, "&New project", window.project.new, _Keys.New)
    _add(menu, "&Open a project or data…", browse, _Keys.Open)
    recent = menu.addMenu("Open &recent")

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            _add(recent, widgets.no_mnemonic(str(path)), partial(window.open_file, path))
        recent.setEnabled(not recent.isEmpty())

    menu.aboutToShow.connect(list_recent)
    _add(menu, "&Save project", window.project.save, _Keys.Save)
    _add(menu, "Save project &as…", window.project.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    _add(
        menu,
        "&Export this analysis…",
        lambda: window.with_exports(lambda out: out.export_analysis()),
        "Ctrl+E",
    )
    _add(
        menu,
        "Export the &whole project…",
        lambda: window.with_exports(lambda out: out.export_project()),
        "Ctrl+Shift+E",
    )
    _add(menu, "&Print…", lambda: window.with_exports(lambda out: out.print()), _Keys.Print)
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q")


def _edit(window: "Window", menu: QMenu) -> None:
    history = window.workspace.history
    undo = _add(menu, "&Undo", history.undo, _Keys.Undo)
    redo = _add(menu, "&Redo", history.redo, "Ctrl+Shift+Z", "Ctrl+Y")

    def name_steps() -> None:
        for action, verb, steps in ((undo, "&Undo", history.done), (redo, "&Redo", history.undone)):
            action.setEnabled(bool(steps))
            action.setText(f"{verb} {steps[-1].name}" if steps else verb)

    history.changed.connect(name_steps)
    name_steps()
    menu.addSeparator()
    _add(
        menu, "&Paste data", lambda: window.with_data_tab(lambda tab: tab.paste_data()), _Keys.Paste
    )
    _add(
        menu,
        "Copy the &text for the paper",
        lambda: window.with_answer(lambda view: view.summary.copy()),
        "Ctrl+Shift+C",
    )
    _add(
        menu,
        "Copy the &figure",
        lambda: window.with_answer(lambda view: view.figures.copy()),
        "Ctrl+Shift+F",
    )
    _add(
        menu,
        "Copy the figure's &legend",
        lambda: window.with_answer(lambda view: view.figures.copy_legend()),
        "Ctrl+Shift+L",
    )
    _add(
        menu,
        "Copy as a JSON re&quest",
        lambda: window.with_exports(lambda out: out.copy_request()),
    )
    _add(
        menu,
        "&Clear this analysis",
        lambda: window.with_tab(window.current_name, lambda tab: tab.clear()),
    )


def _view(window: "Window", menu: QMenu) -> None:
    for number, (name, title) in enumerate(TITLES.items(), 1):
        _add(menu, title, partial(window.show_tab, name), f"Ctrl+{number}")
    menu.addSeparator()
    group, chosen = QActionGroup(menu), window.workspace.theme
    actions = {
        choice: _add(menu, f"{choice.title()} theme", partial(chosen.choose, choice))
        for choice in theme.CHOICES
    }
    for action in actions.values():
        action.setCheckable(True)
        group.addAction(action)
    menu.aboutToShow.connect(lambda: actions.get(chosen.choice, actions["system"]).setChecked(True))


def _help(window: "Window", menu: QMenu) -> None:
    _add(menu, "Help on this &tab", window.show_help, "F1")
    _add(menu, "Getting &data in", partial(window.show_help, "data"))
    _add(
        menu,
        "&Why another program gives another number",
        partial(window.show_help, "other-numbers"),
    )
    menu.addSeparator()
    _add(menu, "&Self-test…", window.show_self_test)
    about = (
        f"EffectLab {__version__}\nHow big is the difference, how sure are we, and does it "
        "matter?\n\nMIT licence. It uses Qt under the LGPL."
    )
    _add(menu, "&About EffectLab", lambda: QMessageBox.about(window, "About EffectLab", about))
