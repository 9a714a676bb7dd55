"""A project's analyses computed afresh, and compared with what was saved."""

import math
from collections.abc import Iterator
from typing import Any

from effectlab import analyses
from effectlab.analyses.request import BaseRequest
from effectlab.exporting import Finished
from effectlab.progress import Progress
from effectlab.project.model import Project, StoredAnalysis

# Another processor or library version may move the last digits.
_SAME_WITHIN = 1e-9


def request_of(project: Project, analysis: StoredAnalysis) -> BaseRequest:
    """Its data are always the project's own, never a file that the request might name."""
    given = {key: value for key, value in (analysis.request or {}).items() if key != "data"}
    return analyses.parse(
        given | ({"data": project.data[analysis.data].table} if analysis.uses_data else {})
    )


def without_refitting(project: Project, progress: Progress) -> list[Finished]:
    """Every analysis that has an answer. Experiments are judged by their stored scores."""
    found = []
    for analysis in project.analyses:
        if analysis.request is not None:
            request = request_of(project, analysis)
            if request.analysis == "experiment":
                from effectlab.analyses.experiment.stored import review_stored

                result = review_stored(request, project.fits, progress)
            else:
                result = analyses.run(request, progress)
            found.append(Finished(request, result, analysis.name, analysis.notes))
    return found


def changes(saved: Any, now: Any, path: str = "") -> Iterator[dict[str, Any]]:
    """Each saved number that is now another. Wording and timings may change freely."""
    if isinstance(saved, dict) and isinstance(now, dict):
        for key in saved:
            if key not in ("summary", "notes") and not key.endswith("_seconds"):
                yield from changes(saved[key], now.get(key), f"{path}/{key}")
    elif isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        for index, (before, after) in enumerate(zip(saved, now, strict=True)):
            step = before.get("name") if isinstance(before, dict) else None
            yield from changes(before, after, f"{path}/{step or f'#{index}'}")
    elif not _same(saved, now):
        yield {"path": path.lstrip("/"), "saved": saved, "now": now}


def _same(saved: Any, now: Any) -> bool:
    if isinstance(saved, int | float) and isinstance(now, int | float):
        return math.isclose(saved, now, rel_tol=_SAME_WITHIN, abs_tol=1e-300)
    return bool(saved == now)
