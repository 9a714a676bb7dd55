"""An unexpected error is logged and shown, and the app carries on with its data."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from effectlab import __version__
from gui.user_folders import data_folder


def report_to(window: QWidget) -> None:
    def hook(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        report(window, error)

    sys.excepthook = hook


def report(window: QWidget, error: BaseException) -> None:
    log = data_folder() / "errors.log"
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, EffectLab {__version__}, {platform.platform()}"
    details = "".join([heading, "\n", *traceback.format_exception(error)])
    with suppress(OSError):  # The dialog must show even on a full disk.
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            print(details, file=file)
    if window.findChild(QMessageBox, "unexpected"):
        return
    box = QMessageBox(
        QMessageBox.Icon.Warning,
        "EffectLab",
        "Something went wrong inside EffectLab.",
        QMessageBox.StandardButton.Close,
        window,
    )
    box.setObjectName("unexpected")
    box.setInformativeText(
        f"Your data are unchanged and you can carry on. The details are also in {log}."
    )
    box.setDetailedText(details)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
