"""The command line. Analyses are imported only once there is a request to run."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from effectlab import __version__
from effectlab.errors import InputError
from effectlab.phrases import quoted
from effectlab.progress import unwatched


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="effectlab",
        description="How big is the difference, how sure are we, and does it matter? "
        "With no arguments, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"EffectLab {__version__}")
    commands = parser.add_subparsers(dest="command")
    run = commands.add_parser("run", help="run requests and print their results")
    run.add_argument("requests", nargs="+", type=Path, metavar="REQUEST.json")
    run.add_argument(
        "--format",
        choices=("text", "json"),
        default="text",
        help="a report to read (the default), or one line of JSON a request",
    )
    run.add_argument(
        "--workers",
        type=_at_least_one,
        metavar="N",
        help="processes for an experiment (default: one a core)",
    )
    run.add_argument("--cluster", metavar="ADDRESS", help="run experiments on this Dask scheduler")
    return parser.parse_args(words)


def run(arguments: argparse.Namespace) -> int:
    """A refused request does not stop the others. The exit status is 1 if any was refused."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    refused = False
    for path in arguments.requests:
        try:
            print(_answer(path, arguments), flush=True)
        except InputError as error:
            refused = True
            if arguments.format == "json":
                print(
                    json.dumps({"error": {"field": error.field, "message": error.message}}),
                    flush=True,
                )
            else:
                print(
                    ": ".join(filter(None, [str(path), error.field, error.message])),
                    file=sys.stderr,
                )
        except KeyboardInterrupt:
            return 130
    return int(refused)


def _answer(path: Path, arguments: argparse.Namespace) -> str:
    from effectlab import analyses
    from effectlab.analyses.result import Result, as_json
    from effectlab.report.export.plain_text import report_text

    request = analyses.parse(_read_json(path), path.parent)
    result: Result
    if request.analysis == "experiment":
        from effectlab.analyses.experiment.bench import Bench

        with closing(Bench(arguments.workers, arguments.cluster)) as bench:
            result = analyses.run(request, unwatched, bench=bench)
    else:
        result = analyses.run(request)
    if arguments.format == "json":
        return json.dumps({"analysis": request.analysis, **as_json(result)}, allow_nan=False)
    return report_text(analyses.present(request, result))


def _read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError("", f"{quoted(path)} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError("", f"{quoted(path.name)} is not valid JSON: {error}.") from error


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number, 1 or more, not {text}")
    return int(text)
