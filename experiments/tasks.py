"""What goes to a worker, and what comes back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from experiments.models import Settings
    from stats.results import Floats, Integers


@dataclass(frozen=True, eq=False)
class Task:
    settings: "Settings"
    index: int
    seed: int
    train: "Integers"
    test: "Integers"


@dataclass(frozen=True)
class Fit:
    """Every metric is kept, so that choosing another needs no refit."""

    scores: dict[str, float]
    confusion: "Floats"
    test_to_train: float
    fit_seconds: float
    predict_seconds: float
    converged: bool


@dataclass(frozen=True)
class Failure:
    reason: str


Outcome = Fit | Failure
