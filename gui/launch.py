"""Paints the window first. The numerical libraries load behind it."""

import sys

from effectlab import __version__
from gui.system_libraries import obstacle


def launch() -> int:
    if problem := obstacle():
        print(problem, file=sys.stderr)
        return 1

    from PySide6.QtWidgets import QApplication

    from gui import crashes
    from gui.window import Window

    application = QApplication(sys.argv[:1])
    application.setApplicationName("EffectLab")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("effectlab")
    # Workers hold Python's lock in turns this long, and the window waits for it at every event.
    sys.setswitchinterval(0.0005)
    window = Window()
    crashes.report_to(window)
    window.show()
    return application.exec()
