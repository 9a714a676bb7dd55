"""Prints every benchmark, or those named, as Markdown tables."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.timing import ROOT

_PARTS = {
    "reading": "peers",
    "statistics": "peers",
    "memory": "peers",
    "experiments": "peers",
    "command_line": "interfaces",
    "window": "interfaces",
    "start_up": "interfaces",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(_PARTS))
    parser.add_argument(
        "--keep-in", type=Path, help="a folder that keeps the large inputs between runs"
    )
    arguments = parser.parse_args()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep_in or Path(scratch)
        if len(parts := arguments.parts or list(_PARTS)) == 1:
            getattr(import_module(f"benchmarks.{_PARTS[parts[0]]}"), parts[0])(folder)
            return
        print(
            f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}",
            flush=True,
        )
        for part in parts:  # Each in a process of its own, so that none inherits another's memory.
            if part == "start_up" and not (os.environ.get("DISPLAY") and shutil.which("xdotool")):
                print("\nStart-up is timed only on an X display, with xdotool.")
            else:
                subprocess.run(
                    [sys.executable, "-m", "benchmarks", part, "--keep-in", folder],
                    cwd=ROOT,
                    check=True,
                )


if __name__ == "__main__":
    main()
