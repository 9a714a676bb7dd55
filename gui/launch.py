"""Paints the window first. The numerical libraries load behind it."""

import sys
from pathlib import Path

from effectlab import __version__
from gui.system_libraries import obstacle


def launch(path: Path | None = None) -> int:
    if problem := obstacle():
        print(problem, file=sys.stderr)
        return 1

    from PySide6.QtWidgets import QApplication

    from gui import crashes, recovery
    from gui.window import Window

    application = QApplication(sys.argv[:1])
    application.setApplicationName("EffectLab")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("effectlab")
    # Workers hold Python's lock in turns this long, and the window waits for it at every event.
    sys.setswitchinterval(0.0005)
    windows = [Window(orphan) for orphan in recovery.orphans()]
    if path or not windows:
        windows.append(Window())
    for window in windows:
        window.show()
    crashes.report_to(windows[-1])
    if path:
        windows[-1].open_file(path)
    return application.exec()
