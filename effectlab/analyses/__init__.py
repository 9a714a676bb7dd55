"""JSON to request, request to result, result to report.

Each analysis is a folder with `request.Request`, `run.run` and `present.present`. It is imported
when first asked for, so a power plan never waits for scikit-learn.
"""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from effectlab.analyses.request import BaseRequest, validated
from effectlab.analyses.result import Result
from effectlab.errors import InputError
from effectlab.phrases import listing, quoted
from effectlab.progress import Progress, unwatched
from effectlab.report.model import Report

NAMES = ("describe", "effect", "convert", "anova", "contingency", "power", "experiment", "scores")


def parse(given: object, folder: Path | None = None) -> BaseRequest:
    """A relative `data.file` is looked for in `folder`."""
    if not isinstance(given, Mapping):
        raise InputError("", "A request is a JSON object, in curly brackets.")
    name = given.get("analysis")
    if name not in NAMES:
        fault = (
            "The request names no analysis."
            if name is None
            else f"There is no analysis {quoted(name)}."
        )
        raise InputError("analysis", f"{fault} Choose {listing(NAMES, 'or')}.")
    return validated(_module(name, "request").Request, given, folder)


def run(request: BaseRequest, progress: Progress = unwatched, **resources: object) -> Result:
    """`resources` are those that only this analysis takes: an experiment's `bench`."""
    return _module(request.analysis, "run").run(request, progress, **resources)


def present(request: BaseRequest, result: Result) -> Report:
    return _module(request.analysis, "present").present(request, result)


def _module(analysis: Any, part: str) -> ModuleType:
    return import_module(f"{__name__}.{analysis}.{part}")
