"""New, Open, Save, autosave, and the question before unsaved work is lost."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from effectlab.errors import InputError
from effectlab.progress import Progress
from effectlab.project import EXTENSION
from gui import dialogs
from gui.recovery import RecoveryFile
from gui.workspace import remember

if TYPE_CHECKING:
    from effectlab.project.model import Project
    from gui.window import Window

_AUTOSAVE_MILLISECONDS = 1500
_Button = QMessageBox.StandardButton


def _write(project: "Project", path: Path) -> None:
    from effectlab.project.archive import save  # Like all that needs numpy, after the first paint.

    save(project, path)


def _read(path: Path) -> "Project":
    from effectlab.project.archive import open_project

    import_module("gui.snapshot")
    return open_project(path)


class ProjectFile(QObject):
    def __init__(self, window: "Window", recovery: RecoveryFile) -> None:
        super().__init__(window)
        self._window, self._workspace, self._recovery = window, window.workspace, recovery
        self._saving, self._opening, self._autosaving = (
            self._workspace.jobs.channel() for _ in range(3)
        )
        self.path: Path | None = None
        self._revision = self._saved = self._autosaved = 0
        self._keep_recovery = False
        self._workspace.edited.connect(self._count_edit)
        self._timer = QTimer(self, interval=_AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self.autosave)
        self._timer.start()
        if recovery.path.exists():
            self._keep_recovery = True
            self._opening.submit(
                lambda _: _read(recovery.path), self._recover, self._fail_to_recover
            )

    @property
    def is_modified(self) -> bool:
        return self._revision != self._saved

    def snapshot(self) -> Callable[[], "Project"]:
        from gui.snapshot import snapshot

        return snapshot(self._workspace, self._window.current_name)

    def new(self) -> None:
        def start_afresh() -> None:
            self._workspace.replace([], {}, [])
            self._settle(None, self._revision)

        self.once_safe(start_afresh)

    def open(self, path: Path) -> None:
        def show(project: "Project") -> None:
            self.once_safe(lambda: self._show(project, path))
            remember(path)

        self._opening.submit(lambda _: _read(path), show, self._warn)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        name = self.path or Path(f"Untitled{EXTENSION}")
        if path := dialogs.ask_where_to_save(
            self._window, "Save the project", name, {EXTENSION: "EffectLab project"}
        ):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        self._window.finish_editing()
        project, revision = self.snapshot(), self._revision

        def saved(_: None) -> None:
            remember(path)
            self._settle(path, revision)
            self._workspace.said.emit("Saved")
            then()

        self._saving.submit(lambda _: _write(project(), path), saved, self._warn)

    def autosave(self) -> None:
        if not self.is_modified or self._autosaved == self._revision or self._autosaving.busy:
            return
        project, self._autosaved = self.snapshot(), self._revision
        saved_as = str(self.path) if self.path else None
        target = self._recovery.path
        self._recovery.claim()

        def work(_: Progress) -> None:
            _write(replace(project(), saved_as=saved_as), target)

        self._autosaving.submit(
            work,
            lambda _: self._tidy(),
            lambda error: self._workspace.said.emit(f"Autosave failed. {error}"),
        )

    def once_safe(self, proceed: Callable[[], object]) -> None:
        """Go on when there is no unsaved work, or the user has saved it or let it go."""
        self._window.finish_editing()
        if not self.is_modified:
            proceed()
            return
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        box = dialogs.message(
            self._window,
            "Save your work first?",
            "Changes that are not saved will be lost.",
            buttons,
        )
        box.button(_Button.Save).clicked.connect(
            lambda: QTimer.singleShot(0, self, lambda: self.save(proceed))
        )
        box.button(_Button.Discard).clicked.connect(lambda: QTimer.singleShot(0, self, proceed))

    def close(self) -> None:
        """After the jobs have ended, so that no autosave can follow."""
        self._timer.stop()
        if not self._keep_recovery:
            self._recovery.discard()
        self._recovery.release()

    def _show(self, project: "Project", path: Path | None) -> None:
        from gui.snapshot import restore

        restore(self._workspace, project)
        self._window.show_tab(project.tab)
        self._settle(path, self._revision)

    def _recover(self, project: "Project") -> None:
        self._show(project, Path(project.saved_as) if project.saved_as else None)
        self._count_edit()
        self._keep_recovery = False
        dialogs.message(
            self._window,
            "Your work is back.",
            "EffectLab did not close properly. This is what you had, up to a few seconds before. "
            "It is not saved yet.",
        )

    def _fail_to_recover(self, error: InputError) -> None:
        self._recovery.set_aside()
        self._keep_recovery = False
        dialogs.message(
            self._window,
            "Unsaved work could not be brought back.",
            f"{error} It is kept in {self._recovery.path.parent}.",
        )

    def _settle(self, path: Path | None, revision: int) -> None:
        self.path, self._saved = path, revision
        self._tidy()
        self._show_title()

    def _tidy(self) -> None:
        if not (self.is_modified or self._keep_recovery):
            self._recovery.discard()

    def _count_edit(self) -> None:
        self._revision += 1
        self._show_title()

    def _show_title(self) -> None:
        name = f"{self.path.stem}{('*' if self.is_modified else '')} – " if self.path else ""
        self._window.setWindowTitle(f"{name}EffectLab")

    def _warn(self, error: InputError) -> None:
        dialogs.message(self._window, error.message, "Your work in this window is unchanged.")
