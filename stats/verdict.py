"""Sets an interval against the smallest effect that matters."""

import math
from dataclasses import dataclass
from typing import Literal

from stats.results import Estimate

Outcome = Literal["matters", "too_small", "undecided"]

_MOST_GROWTH = 1000


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    smallest_effect: float
    # Observations that would decide it if estimate and spread held. None: decided, or out of reach.
    n_to_decide: int | None = None


def judge(estimate: Estimate, smallest_effect: float, n: int) -> Verdict:
    outcome = outcome_of(estimate, smallest_effect)
    if outcome != "undecided":
        return Verdict(outcome, smallest_effect)
    growth = narrowing_to_decide(estimate, smallest_effect) ** 2
    needed = math.floor(n * growth) + 1 if growth <= _MOST_GROWTH else None
    return Verdict(outcome, smallest_effect, needed)


def outcome_of(estimate: Estimate, smallest_effect: float) -> Outcome:
    size = estimate.magnitude()
    if size.low >= smallest_effect:
        return "matters"
    return "too_small" if size.high < smallest_effect else "undecided"


def narrowing_to_decide(estimate: Estimate, smallest_effect: float) -> float:
    """How many times narrower the interval must be to clear both +smallest and −smallest."""
    factors = []
    for bound in (smallest_effect, -smallest_effect):
        gap = bound - estimate.value
        reach = (estimate.high if gap > 0 else estimate.low) - estimate.value
        factors.append(reach / gap if abs(gap) > 1e-9 * smallest_effect else math.inf)
    return max(factors)
