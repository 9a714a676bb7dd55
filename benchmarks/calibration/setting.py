"""What a simulated study is made of, and how it is judged."""

from dataclasses import dataclass

import numpy as np

from stats.results import Estimate, Floats, Integers, Test

LEVEL, ALPHA = 0.95, 0.05
# A name with "test" in it counts false positives; any other, coverage. A star marks a default.
Events = dict[str, bool]
# The other groups' size as a multiple of n, and the SD of the first group and of the others.
SPREADS = {
    "equal": (1, 1, 1),
    "unequal SDs": (1, 4, 1),
    "small is noisy": (3, 4, 1),
    "small is quiet": (3, 1, 4),
}
GAMMA_SHAPE = 2.0  # A gamma distribution with a skewness of 1.4.


@dataclass(frozen=True)
class Setting:
    n: int
    spread: str
    skewed: bool

    def sizes(self, groups: int) -> Integers:
        return np.array([self.n, *[self.n * SPREADS[self.spread][0]] * (groups - 1)])

    def sds(self, groups: int) -> Floats:
        _, first, others = SPREADS[self.spread]
        return np.array([first, *[others] * (groups - 1)], float)

    def noise(self, random: np.random.Generator, *shape: int) -> Floats:
        return (
            (random.gamma(GAMMA_SHAPE, size=shape) - GAMMA_SHAPE) / GAMMA_SHAPE**0.5
            if self.skewed
            else random.normal(size=shape)
        )

    def groups(self, random: np.random.Generator, count: int) -> list[Floats]:
        return [
            np.sort(sd * self.noise(random, n))
            for n, sd in zip(self.sizes(count), self.sds(count), strict=True)
        ]


def covers(estimate: Estimate | None, truth: float) -> bool:
    return estimate is not None and estimate.low <= truth <= estimate.high


def rejects(test: Test | None) -> bool:
    return test is not None and test.p < ALPHA
