"""Where the app keeps its own things: always in the user's folders, never beside the program."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

OVERRIDE = "EFFECTLAB_HOME"


def data_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get(OVERRIDE) or Path(usual, "EffectLab"))


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
