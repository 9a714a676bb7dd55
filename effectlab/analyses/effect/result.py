from dataclasses import dataclass, field

from effectlab.analyses.result import NOT_PRINTED, Group, Result
from stats.results import Estimate, Floats, Test
from stats.scales import Label
from stats.verdict import Verdict


@dataclass(frozen=True)
class Values:
    ordered: list[Floats]  # Each group, sorted.
    pairs: Floats | None = None
    differences: Floats | None = None  # Sorted.


@dataclass(frozen=True, kw_only=True)
class Effect(Result):
    n: int
    dropped: int = 0
    groups: list[Group] = field(default_factory=list)
    effects: dict[str, Estimate]
    tests: dict[str, Test]
    leading_effect: str
    leading_test: str
    label: Label | None = None
    verdict: Verdict | None = None
    bootstrap: dict[str, Estimate] | None = None
    measure: str = field(default="", metadata=NOT_PRINTED)
    values: Values | None = field(default=None, metadata=NOT_PRINTED)
    # The smallest effect that matters, in the data's units.
    margin: float | None = field(default=None, metadata=NOT_PRINTED)
