"""The command line's words. It imports nothing heavy, since the window starts through it too."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from effectlab import __version__

_COMMANDS = ("run", "self-test", "open")


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="effectlab",
        description=(
            "How big is the difference, how sure are we, and does it matter? With no arguments "
            "the window opens; with a project or a data file, it opens that."
        ),
    )
    parser.add_argument("--version", action="version", version=f"EffectLab {__version__}")
    commands = parser.add_subparsers(dest="command")
    _add_run(commands.add_parser("run", help="run requests, or rerun a project, without a window"))
    commands.add_parser("self-test", help="check this installation against reference values")
    commands.add_parser("open", help="open the window (the default)").add_argument(
        "file", nargs="?", type=Path
    )
    implied = not words or not (words[0] in _COMMANDS or words[0].startswith("-"))
    arguments = parser.parse_args((["open"] if implied else []) + list(words))
    if arguments.command == "open" and arguments.file and not arguments.file.exists():
        parser.error(f"{arguments.file} is neither a command nor a file")
    return arguments


def run(arguments: argparse.Namespace) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if arguments.command == "self-test":
            from effectlab.self_test import self_test

            passed, report = self_test()
            print(report)
            return int(not passed)
        from effectlab.batch import Batch

        return Batch(arguments).run()
    except KeyboardInterrupt:
        return 130


def _add_run(run: argparse.ArgumentParser) -> None:
    run.add_argument(
        "requests",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a JSON request or a .effectlab project",
    )
    run.add_argument(
        "--format",
        choices=("text", "json"),
        help="print a report to read (the default), or one line of JSON a request",
    )
    run.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="a report (docx, pdf, html, md, tex, xlsx, csv, json) or a figure (png, tiff, svg)",
    )
    run.add_argument(
        "--workers",
        type=_at_least_one,
        metavar="N",
        help="processes for an experiment (default: one a core)",
    )
    run.add_argument("--cluster", metavar="ADDRESS", help="run experiments on this Dask scheduler")
    figure = run.add_argument_group("for a figure")
    figure.add_argument(
        "--figure",
        type=_at_least_one,
        metavar="N",
        help="which one (default: 1); with it, pdf gives the figure alone",
    )
    figure.add_argument("--width-mm", type=float, default=160, metavar="MM", help="default: 160")
    figure.add_argument("--dpi", type=float, default=300, help="default: 300")
    figure.add_argument("--greyscale", action="store_true")
    figure.add_argument("--title", default="")


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number, 1 or more, not {text}")
    return int(text)
