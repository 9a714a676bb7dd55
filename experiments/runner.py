"""Keeps every finished fit, so that a run can be stopped, resumed or extended."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from experiments.pool import Pool
from experiments.tasks import Failure, Fit, Outcome, Task

if TYPE_CHECKING:
    from experiments.datasets import Dataset
    from experiments.models import Settings
    from experiments.splits import Scheme


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    scheme: Scheme
    models: Sequence[Settings]
    splits: int


class Ledger:
    """Another thread may read it while a run adds to it."""

    def __init__(self) -> None:
        self.entries: dict[tuple[str, Scheme, Settings], dict[int, Outcome]] = {}

    def outcomes(self, study: Study, model: Settings) -> dict[int, Outcome]:
        return self.entries.setdefault((study.dataset.fingerprint, study.scheme, model), {})

    def fits(self, study: Study, model: Settings) -> list[Fit]:
        """From the first split up to the first that is missing."""
        found = map(self.outcomes(study, model).get, range(study.splits))
        return [
            fit for fit in takewhile(lambda x: isinstance(x, Fit), found) if isinstance(fit, Fit)
        ]

    def failure(self, study: Study, model: Settings) -> Failure | None:
        found = self.outcomes(study, model).copy()
        failed = (found.get(index) for index in range(study.splits))
        return next((outcome for outcome in failed if isinstance(outcome, Failure)), None)


def run_study(study: Study, ledger: Ledger, pool: Pool, progress: Callable[[float], None]) -> None:
    """Fit what the ledger lacks. `progress` may raise to stop; what has finished is kept."""
    known = {model: ledger.outcomes(study, model) for model in study.models}
    for outcomes in known.values():  # A new run is a new try for what failed.
        for index in [index for index, outcome in outcomes.items() if isinstance(outcome, Failure)]:
            del outcomes[index]
    left = {model: study.splits - sum(i < study.splits for i in known[model]) for model in known}
    total = sum(left.values())

    def tasks() -> Iterator[Task]:
        for index, split in enumerate(study.scheme.splits(study.dataset, study.splits)):
            for model, outcomes in known.items():
                if left[model] > 0 and index not in outcomes:
                    yield Task(model, index, study.scheme.seed + index, *split)

    if not total:
        return
    with closing(pool.run(study.dataset, tasks())) as finished:
        for item in finished:
            if item:
                task, outcome = item
                known[task.settings][task.index] = outcome
                left[task.settings] = (
                    max(0, left[task.settings] - 1) if isinstance(outcome, Fit) else 0
                )
            progress(1 - sum(left.values()) / total)
