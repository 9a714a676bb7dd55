from dataclasses import dataclass, field

from effectlab.analyses.power.problem import Problem
from effectlab.analyses.result import NOT_PRINTED, Result


@dataclass(frozen=True)
class Scenario:
    """The plan under another assumption."""

    name: str
    effect: float
    n: float  # Infinite where no n would do.
    power: float  # At the planned n.


@dataclass(frozen=True, kw_only=True)
class Plan(Result):
    solved: str
    n: int
    total: int
    group_sizes: list[int]
    effect: float
    power: float
    alpha: float  # Of each test, after sharing it among the comparisons.
    goal: float  # The power that the scenarios and the curves aim at.
    difference: float | None = None
    width: float | None = None
    normal_approximation: float | None = None
    steady_n: int | None = None
    enrol: int | None = None
    enrol_total: int | None = None
    sensitivity: list[Scenario]
    conventions: list[Scenario] | None = None
    problem: Problem = field(metadata=NOT_PRINTED)
