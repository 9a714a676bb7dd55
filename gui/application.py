"""The Qt application object."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from effectlab import __version__


class Application(QApplication):
    file_opened = Signal(object)

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("EffectLab")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("effectlab")
        # A worker holds Python's lock in turns this long, and the window waits at every event.
        sys.setswitchinterval(0.0001)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # How macOS passes on a double-clicked file.
            self.file_opened.emit(Path(event.file()))
        return super().event(event)
