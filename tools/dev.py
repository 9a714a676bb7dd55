"""Sets up `.venv` with the pinned versions, then runs one task in it. It needs only Python."""

import argparse
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Each task: the extras that it needs, and its commands. Further arguments go to the last command.
TASKS = {
    "run": ("", [["main.py"]]),
    "test": (
        "test",
        [
            ["-m", "gui.system_libraries"],
            ["-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4"],
        ],
    ),
    "lint": (
        "lint,test",
        [
            ["-m", "ruff", "check", "."],
            ["-m", "ruff", "format", "--check", "."],
            ["-m", "mypy"],
            ["-c", "from importlinter.cli import lint_imports_command as main; main()"],
        ],
    ),
    "benchmark": ("benchmark", [["-m", "benchmarks"]]),
    "calibrate": ("", [["-m", "benchmarks.calibration"]]),
    "bundle": ("bundle", [["-m", "tools.bundle"]]),
}


def set_up(extras: str) -> int:
    """Installs only when the pins or the extras are new."""
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    done = ENVIRONMENT / f"installed-{hashlib.sha256(pins + extras.encode()).hexdigest()[:12]}"
    if done.exists() and PYTHON.exists():
        return 0
    print("Setting up .venv; the first time takes a minute or two.", file=sys.stderr)
    if not (ENVIRONMENT / PYTHON.with_stem("pip")).exists():
        venv.create(ENVIRONMENT, with_pip=True)
    project = f".[{extras}]" if extras else "."
    status = _python(["-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", project])
    if status == 0:
        done.touch()
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("more", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    extras, commands = TASKS[arguments.task]
    if arguments.task == "test":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    status = set_up(extras)
    for command in commands:
        status = status or _python(command + arguments.more * (command is commands[-1]))
    return status


def _python(words: list[str]) -> int:
    return subprocess.run([PYTHON, *words], cwd=ROOT, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
