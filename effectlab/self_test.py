"""Checks an installation against values from R and from plain scikit-learn."""

import json
import math
import platform
import tempfile
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import resources
from effectlab import analyses
from effectlab.analyses.result import as_json
from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.exporting import FORMATS, Finished, export
from effectlab.provenance import versions

Case = dict[str, Any]


def reference_cases() -> list[Case]:
    return json.loads((resources.FOLDER / "reference" / "cases.json").read_bytes())


def look_up(node: Any, path: str) -> Any:
    """Follow `a/b/c`. In a list, `#2` is a position and any other step is a row's name."""
    for step in path.split("/"):
        if not isinstance(node, list):
            node = node[step]
        elif step.startswith("#"):
            node = node[int(step[1:])]
        else:
            node = {row["name"]: row for row in node}[step]
    return node


def disagreements(case: Case) -> list[str]:
    result, tolerance = _result(case["request"]), case["tolerance"]
    return [
        f"{path} is {found}, not {expected}"
        for path, expected in case["expect"].items()
        if (found := look_up(result, path)) is None
        or not math.isclose(found, expected, rel_tol=tolerance, abs_tol=tolerance / 10)
    ]


def self_test() -> tuple[bool, str]:
    """Whether all passed, and the dated report."""
    checks: dict[str, Callable[[], list[str]]] = {
        f"{case['request']['analysis']}: {case['name']} (against R, "
        f"{len(case['expect'])} values)": partial(disagreements, case)
        for case in reference_cases()
    }
    checks["experiment: worker processes (against plain scikit-learn)"] = _experiment
    checks["files: every report format is written, and the workbook read back"] = _files
    lines, failed = [], 0
    for name, check in checks.items():
        try:
            faults = check()
        except Exception as error:  # A broken installation must still get its report.
            faults = [repr(error)]
        failed += bool(faults)
        lines += [
            f"{'FAIL' if faults else 'pass'}  {name}",
            *(f"      {fault}" for fault in faults),
        ]
    heading = [
        "EffectLab self-test",
        f"Date: {datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}",
        f"Computer: {platform.node()}, {platform.platform()}",
        *(f"{name}: {number}" for name, number in versions().items()),
    ]
    return not failed, "\n".join(
        [*heading, "", *lines, "", f"{len(checks) - failed} passed, {failed} failed"]
    )


def _result(request: dict[str, Any]) -> Any:
    return as_json(analyses.run(analyses.parse(request)))


def _experiment() -> list[str]:
    from sklearn.datasets import load_iris
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import StratifiedShuffleSplit

    x, y = load_iris(return_X_y=True)
    expected = [
        RandomForestClassifier(random_state=index).fit(x[train], y[train]).score(x[test], y[test])
        for index, (train, test) in enumerate(
            StratifiedShuffleSplit(4, train_size=0.5, random_state=0).split(x, y)
        )
    ]
    found = _result({"analysis": "experiment", "splits": [4], "metric": "accuracy"})["scores"][
        "Forest"
    ]
    return [] if found == expected else [f"the forest scores {found}, not {expected}"]


def _files() -> list[str]:
    request = analyses.parse({"analysis": "contingency", "counts": [[50, 50], [30, 70]]})
    answer = Finished(request, analyses.run(request))
    with tempfile.TemporaryDirectory() as folder:
        for extension in FORMATS:
            export([answer], Path(folder, f"report{extension}"))
        top = load(DataSource(file=str(Path(folder, "report.xlsx")))).reading.top
    return (
        []
        if ("Row 2", 30, 70, 100) in (row[:4] for row in top)
        else ["the counts came back changed"]
    )
