"""Paints the window first. The numerical libraries load behind it."""

import sys
from pathlib import Path

from gui.system_libraries import obstacle


def launch(path: Path | None = None) -> int:
    if problem := obstacle():
        print(problem, file=sys.stderr)
        return 1

    from gui import crashes, recovery
    from gui.application import Application
    from gui.window import Window

    application = Application()
    windows = [Window(orphan) for orphan in recovery.orphans()]
    if path or not windows:
        windows.append(Window())
    for window in windows:
        window.show()
    crashes.report_to(windows[-1])
    application.file_opened.connect(windows[-1].open_file)
    if path:
        windows[-1].open_file(path)
    return application.exec()
