import multiprocessing
import sys
import threading

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication

from gui import user_folders
from tests.gui.driver import Driver


@pytest.fixture(autouse=True)
def own_folders(qapp, tmp_path, monkeypatch):
    """Nothing is read from or written to the real user's settings."""
    monkeypatch.setenv(user_folders.OVERRIDE, str(tmp_path / "own"))
    QLocale.setDefault(QLocale("en_GB"))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0001)
    yield
    sys.setswitchinterval(interval)
    QApplication.clipboard().clear()


@pytest.fixture
def app(qtbot):
    processes = set(multiprocessing.active_children())
    driver = Driver(qtbot)
    yield driver
    driver.close()
    assert [t.name for t in threading.enumerate() if t.name.startswith(("job", "drawing"))] == []
    assert set(multiprocessing.active_children()) <= processes
