import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from effectlab.errors import InputError
from gui import crashes, system_libraries
from gui.help import Help
from gui.jobs import Jobs
from gui.user_folders import data_folder


def test_each_job_ends_exactly_once_and_the_newest_wins(qtbot):
    owner, gate, ends = QObject(), threading.Event(), []
    channel = (jobs := Jobs(owner)).channel()

    def submit(name, work):
        channel.submit(
            work,
            lambda _: ends.append((name, "done")),
            lambda _: ends.append((name, "failed")),
            lambda: ends.append((name, "cancelled")),
        )

    def refuse(_):
        raise InputError("x", "no")

    submit("running", lambda _: gate.wait(60))
    submit("waiting", lambda _: None)
    submit("newest", lambda _: None)
    gate.set()
    qtbot.waitUntil(lambda: jobs.idle)
    submit("bad", refuse)
    qtbot.waitUntil(lambda: jobs.idle)
    jobs.close()
    assert ends == [
        ("running", "cancelled"),
        ("waiting", "cancelled"),
        ("newest", "done"),
        ("bad", "failed"),
    ]


def test_an_unexpected_error_is_shown_and_logged_and_the_app_lives(app, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", sys.excepthook)
        crashes.report_to(app.window)
        patch.setattr(app.tab, "compute", lambda *_: 1 / 0)
        app.set("design", "Paired")
    box = app.window.findChild(QMessageBox)
    assert "ZeroDivisionError" in box.detailedText()
    assert "ZeroDivisionError" in (data_folder() / "errors.log").read_text()
    assert app.tab.report_view.is_stale
    box.close()
    assert app.set("design", "Independent").result.n == 12


def test_the_dark_theme_reaches_the_figure(app):
    image = app.click(
        "Switch between light and dark", app.window
    ).tab.report_view.figures.canvas.image
    assert image.pixelColor(0, 0).lightness() < 60


def test_help_opens_on_the_current_tab(app):
    app.go_to("power").choose("Help on this tab")
    assert app.window.findChild(Help).page.toPlainText().startswith("Power planner")


def test_the_real_entry_point_paints_before_it_loads_numpy():
    watcher = """
import sys, main
from PySide6.QtWidgets import QApplication
from gui.window import Window

def paint(window, event):
    if not hasattr(window, "painted"):
        window.painted = print(window.windowTitle(), "numpy" in sys.modules)
        window.with_tab("effect", lambda tab: tab.answered.connect(lambda: finish(tab)))

def finish(tab):
    print(tab.answer.report.headline.value)
    QApplication.quit()

Window.paintEvent = paint
sys.exit(main.main())
"""
    root, environment = Path(__file__).parents[2], os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", watcher],
        cwd=root,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=True,
    )
    assert done.stdout.splitlines() == ["EffectLab False", "−0.020"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems bring their own libraries.")
def test_a_missing_system_library_is_named_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_libraries, "_loads", lambda name: "cursor" not in name)
    monkeypatch.setattr(system_libraries.shutil, "which", lambda name: name == "apt-get")
    assert system_libraries.obstacle().endswith("sudo apt-get install libxcb-cursor0")
