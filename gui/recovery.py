"""A window's autosave file. Its lock tells the work of a living window from that of a dead one."""

import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from gui.user_folders import data_folder


class RecoveryFile:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{uuid.uuid4().hex}.effectlab"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Stale only when its process is gone, never by age.

    def claim(self) -> bool:
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def set_aside(self) -> None:
        """Keep a file that could not be restored, but do not offer it again."""
        with suppress(OSError):
            self.path.replace(self.path.with_suffix(".unrestored"))

    def release(self) -> None:
        self._lock.unlock()


def orphans() -> list[RecoveryFile]:
    """The autosaves of windows that did not close, each now claimed by the caller."""
    return [
        found
        for path in sorted(_folder().glob("*.effectlab"))
        if (found := RecoveryFile(path)).claim()
    ]


def _folder() -> Path:
    return data_folder() / "recovery"
