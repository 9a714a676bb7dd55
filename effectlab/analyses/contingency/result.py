from dataclasses import dataclass
from typing import Literal

from effectlab.analyses.result import Result
from stats.results import Estimate, Floats, Test
from stats.scales import Label
from stats.verdict import Verdict


@dataclass(frozen=True)
class Named:
    name: str
    estimate: Estimate


@dataclass(frozen=True, kw_only=True)
class Contingency(Result):
    kind: Literal["independence", "paired", "stratified", "goodness_of_fit"]
    n: int
    dropped: int
    row_names: list[str]
    column_names: list[str]
    counts: Floats
    expected: Floats | None = None
    residuals: Floats | None = None
    proportions: list[Named] | None = None
    strata: list[Named] | None = None  # Each stratum's own odds ratio.
    effects: dict[str, Estimate]
    tests: dict[str, Test]
    leading_effect: str
    leading_test: str
    label: Label | None = None
    verdict: Verdict | None = None
