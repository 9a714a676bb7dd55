"""Every analysis, import and export through the command line and the window, at three sizes."""

import gc
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer

from benchmarks import inputs
from benchmarks.markdown import row, table
from benchmarks.timing import EFFECTLAB, ROOT, command
from effectlab.data import editing
from effectlab.exporting import FORMATS
from gui.analysis import Inputs
from gui.application import Application
from gui.exports import Exports
from gui.window import Window

SIZES = (20, 10_000, 1_000_000)
WIDTHS = (100, 1_000, 10_000)
_QUICK_MODELS = [{"kind": "naive_bayes"}, {"kind": "logistic_regression"}]
_LONG = {"value": "y", "between": ["arm", "dose"]}

# Each analysis: its tab, its request, and the same in the tab's form.
_ANALYSES: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "Effect size": ("effect", {"value": "y", "group": "arm"}, {}),
    "Paired effect size": (
        "effect",
        {"design": "paired", "columns": ["t", "u"]},
        {"design": "paired", "_layout": "wide"},
    ),
    "2-way ANOVA": (
        "anova",
        _LONG,
        {"between": [["arm", True], ["dose", True], ["outcome", False]]},
    ),
    "Repeated ANOVA": (
        "anova",
        {"columns": list("tuvwxzy"), "repeated": True},
        {"_layout": "wide", "_repeated": True},
    ),
    "Contingency table": (
        "contingency",
        {"row": "dose", "column": "outcome"},
        {"row": "dose", "column": "outcome"},
    ),
    "Experiment, 4 splits": (
        "experiment",
        {"target": "arm", "splits": [4], "models": _QUICK_MODELS},
        {"dataset": "", "target": "arm", "splits": "4", "models": _QUICK_MODELS},
    ),
}


def _size_table(title: str) -> None:
    table(title, "Work", *(f"{rows:,} rows" for rows in SIZES))


def command_line(folder: Path) -> None:
    def timed(request: dict[str, Any], extension: str, *more: str | Path) -> list[str]:
        cells = []
        for rows in SIZES:
            data = (
                {"data": {"file": str(inputs.saved(rows, extension, folder))}} if extension else {}
            )
            (path := folder / "request.json").write_text(json.dumps(request | data))
            cells.append("{:.2f} s, {:.0f} MB".format(*command([*EFFECTLAB, "run", path, *more])))
        return cells

    _size_table("The command line: time and peak memory")
    for extension in ("csv", "xlsx", "sav", "dta"):
        row(f"Read {extension}", *timed({"analysis": "describe"}, extension))
    for name, (analysis, keys, _) in _ANALYSES.items():
        row(name, *timed({"analysis": analysis, **keys}, "csv"))
    row(
        "Power (no data)",
        *timed({"analysis": "power", "design": "two_means", "effect": 0.4, "power": 0.8}, ""),
    )
    for extension in (*FORMATS, ".png"):
        row(
            f"2-way ANOVA to {extension[1:]}",
            *timed({"analysis": "anova", **_LONG}, "csv", "--output", folder / f"out{extension}"),
        )


class _Watch:
    """Runs the event loop until the window is at rest, and notes what the user would see."""

    def __init__(self, window: Window) -> None:
        self.window, self._process = window, psutil.Process()

    def __call__(self, act: Callable[[], object]) -> dict[str, float]:
        window, loop, started = self.window, QEventLoop(), time.perf_counter()
        found, last = {"numbers": 0.0, "stall": 0.0, "memory": 0.0}, started

        def tick() -> None:
            nonlocal last
            now, tab = time.perf_counter(), window.tabs.get(window.current_name)
            found["stall"], last = max(found["stall"], now - last), now
            found["memory"] = max(found["memory"], self._process.memory_info().rss / 1e6)
            if tab and tab.answer and not found["numbers"]:
                found["numbers"] = now - started
            if tab and window.workspace.jobs.idle:
                loop.quit()

        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        act()
        timer.start()
        loop.exec()
        timer.stop()
        return found | {"all": time.perf_counter() - started}


def _times(found: dict[str, float]) -> str:
    return f"{found['all']:.2f} s, {1000 * found['stall']:.0f} ms"


def _cell(found: dict[str, float]) -> str:
    return f"{_times(found)}, {found['memory']:.0f} MB"


def window(folder: Path) -> None:
    os.environ["EFFECTLAB_HOME"] = str(folder / "home")
    gc.set_threshold(100_000)  # As main.py does.
    application, app = Application(), Window()
    app.show()
    watch = _Watch(app)
    table(
        "The window: opening a tab, then an edit of its example",
        "Tab",
        "First opened",
        "Edit: numbers, ms",
        "Figure, ms",
        "Longest stall, ms",
    )
    for name, key in {
        "effect": "smallest_effect",
        "anova": "smallest_effect",
        "contingency": "_smallest_points",
        "power": "sd",
    }.items():
        opened = watch(partial(app.show_tab, name))
        field = app.tabs[name].form.fields[key]
        edits = []
        for digit in "1234567":
            field.restore(f"0.0{digit}")
            edits.append(watch(field.edited.emit))
        row(
            name,
            _cell(opened),
            *(
                f"{1000 * median(edit[part] for edit in edits):.0f}"
                for part in ("numbers", "all", "stall")
            ),
        )
    row("experiment", _cell(watch(partial(app.show_tab, "experiment"))), "", "", "")
    experiment: Any = app.tabs["experiment"]
    row("Iris, from Run", _cell(watch(experiment.run_or_cancel)), "", "", "")

    results: dict[str, list[str]] = {}
    for rows in SIZES:
        for name, found in _at_one_size(app, watch, folder, rows).items():
            results.setdefault(name, []).append(_cell(found))
    _size_table("The window: time, longest stall of the event loop, and peak memory")
    for name, cells in results.items():
        row(name, *cells)
    table(
        "The window on 40 rows: time and longest stall",
        "Columns",
        "Open csv",
        "Edit a cell",
        "Swap",
    )
    for columns in WIDTHS:
        row(f"{columns:,}", *map(_times, _at_one_width(app, watch, folder, columns)))
    app.close_now()
    application.shutdown()


def _at_one_width(app: Window, watch: _Watch, folder: Path, columns: int) -> list[dict[str, float]]:
    watch(partial(app.workspace.replace, [], {}, []))
    watch(partial(app.show_tab, "effect"))
    opened = watch(partial(app.open_file, inputs.expression(columns, folder)))
    dataset = app.tabs["effect"].inputs.dataset
    edited = watch(lambda: dataset.setData(dataset.index(3, 9), "11"))
    return [opened, edited, watch(partial(dataset.edit_in_bulk, "swapping", editing.transposed))]


def _at_one_size(
    app: Window, watch: _Watch, folder: Path, rows: int
) -> dict[str, dict[str, float]]:
    found = {}
    for extension in ("xlsx", "sav", "dta", "csv"):
        path = inputs.saved(rows, extension, folder)
        watch(partial(app.workspace.replace, [], {}, []))
        watch(partial(app.show_tab, "effect"))
        found[f"Open {extension}, to its answer"] = watch(partial(app.open_file, path))
    dataset, grid = app.tabs["effect"].inputs.dataset, app.tabs["effect"].data.grid
    found["Scroll to the end"] = watch(grid.scrollToBottom)
    found["Edit a cell"] = watch(lambda: dataset.setData(dataset.index(3, 9), "11"))
    for name, edit in (
        ("Insert a row", grid.insert_rows),
        ("Delete a row", grid.delete_rows),
        ("Leave a row out", grid.toggle_rows),
    ):
        found[name] = watch(edit)
    watch(grid.selectAll)
    found["Copy all cells"] = watch(grid.copy)
    found["Paste them, to the answer"] = watch(app.tabs["effect"].data.paste_as_new)
    for name, (tab_name, _, form) in _ANALYSES.items():
        watch(partial(app.show_tab, tab_name))
        tab: Any = app.tabs[tab_name]
        found[name] = watch(partial(tab.change_inputs, "", Inputs(form, dataset)))
        if tab_name == "experiment":
            found[name] = watch(tab.run_or_cancel)
        if tab.answer is None:
            raise RuntimeError(f"{name}: {tab.error}")
    watch(partial(app.show_tab, "effect"))
    for extension in FORMATS:
        found[f"Export {extension[1:]}"] = watch(
            partial(Exports(app).export_analysis, folder / f"out{extension}")
        )
    found["Save the project"] = watch(partial(app.project.save_to, folder / "p.effectlab"))
    found["Open the project"] = watch(partial(app.open_file, folder / "p.effectlab"))
    return found


_EMPTY_WINDOW = (
    "from PySide6.QtWidgets import *; a = QApplication([]); w = QMainWindow(); "
    "w.setWindowTitle('EffectLab'); w.show(); a.exec()"
)


def start_up(folder: Path) -> None:
    """Seen from outside, on an X display, so it times a bundle or an installed wheel alike."""
    table(
        "Start-up",
        "Program",
        "Window, s",
        "Times the empty one",
        "Example drawn, s",
        "Times the empty one",
    )
    others = [[path] for path in os.environ.get("EFFECTLAB_PROGRAMS", "").split(os.pathsep) if path]
    empty = median(
        _time_start([sys.executable, "-c", _EMPTY_WINDOW], folder, False)[0] for _ in range(7)
    )
    row("An empty PySide6 window", f"{empty:.2f}", "", "", "")
    for words in (EFFECTLAB, *others):
        shown, drawn = map(
            median, zip(*(_time_start(words, folder, True) for _ in range(7)), strict=True)
        )
        row(
            "/".join(Path(words[-1]).parts[-2:]),
            f"{shown:.2f}",
            f"{shown / empty:.1f}",
            f"{drawn:.2f}",
            f"{drawn / empty:.1f}",
        )


def _time_start(words: list[str], folder: Path, draws: bool) -> tuple[float, float]:
    from PIL import ImageGrab

    def wait_for(condition: Callable[[], bool]) -> float:
        while not condition():
            time.sleep(0.01)
        return time.perf_counter() - started

    def on_screen() -> bool:
        search = ["xdotool", "search", "--onlyvisible", "--name", "^EffectLab$"]
        return subprocess.run(search, capture_output=True, check=False).returncode == 0

    def has_figure() -> bool:
        """The second group's dots are the only orange on the screen."""
        colours = ImageGrab.grab().reduce(2).getcolors(1 << 20) or []
        return any(colour == (235, 178, 51) for _, colour in colours)

    started = time.perf_counter()
    with subprocess.Popen(
        words, cwd=ROOT, env=os.environ | {"EFFECTLAB_HOME": str(folder / "start")}
    ) as process:
        times = wait_for(on_screen), wait_for(has_figure) if draws else 0.0
        process.kill()
    wait_for(lambda: not on_screen())
    return times
