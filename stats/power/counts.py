"""Designs for counts and proportions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri
from scipy.stats import binom

from stats.noncentral import chi_square_cdf
from stats.power.design import ContinuousDesign, Design, ZDesign
from stats.power.means import second_group
from stats.results import Floats

_ALMOST = 1 - 1e-9
_DISCORDANT_NODES = 160


@dataclass(frozen=True, kw_only=True)
class ChiSquare(ContinuousDesign):
    """The effect is Cohen's w."""

    df: int

    statistic = "χ²"

    @property
    def signed(self) -> bool:
        return False

    def critical(self, n: Floats, alpha: float) -> Floats:
        return np.full(n.shape, chdtri(self.df, alpha))

    def cdf(self, statistic: Floats, effect: Floats, n: Floats) -> Floats:
        return chi_square_cdf(statistic, self.df, effect**2 * n)


@dataclass(frozen=True, kw_only=True)
class _AgainstBaseline(Design):
    """The effect is a proportion minus `baseline`."""

    baseline: float

    @property
    def effect_span(self) -> tuple[float, float]:
        return 0.0, _ALMOST * ((self.alternative != "less") - self.baseline)


@dataclass(frozen=True, kw_only=True)
class TwoProportions(_AgainstBaseline, ZDesign):
    """The pooled z test, with the unpooled variance under the alternative."""

    ratio: float = 1.0

    def groups(self, n: int) -> list[int]:
        return [n, int(second_group(n, self.ratio))]

    def mean_and_sd(self, effect: Floats, n: Floats) -> tuple[Floats, Floats]:
        first = self.baseline + effect
        second = self.baseline
        other_n = second_group(n, self.ratio)
        pooled = (n * first + other_n * second) / (n + other_n)
        null_error = np.sqrt(pooled * (1 - pooled) * (1 / n + 1 / other_n))
        error = np.sqrt(first * (1 - first) / n + second * (1 - second) / other_n)
        return effect / null_error, error / null_error


@dataclass(frozen=True, kw_only=True)
class OneProportion(_AgainstBaseline):
    """The exact binomial test, with half of α in each tail when two-sided."""

    sawtooth = True

    def power(self, effect: ArrayLike, n: ArrayLike, alpha: float) -> Floats:
        chance = self.baseline + np.asarray(effect, float)
        return _binomial_power(self, np.asarray(n, float), self.baseline, chance, alpha)


@dataclass(frozen=True, kw_only=True)
class PairedProportions(Design):
    """The exact McNemar test, averaged over how many pairs turn out discordant."""

    discordant: float

    sawtooth = True

    @property
    def effect_span(self) -> tuple[float, float]:
        return 0.0, _ALMOST * self.discordant * (-1 if self.alternative == "less" else 1)

    def power(self, effect: ArrayLike, n: ArrayLike, alpha: float) -> Floats:
        effect, n = np.asarray(effect, float)[..., None], np.asarray(n, float)[..., None]
        mean = n * self.discordant
        reach = 6 * np.sqrt(mean * (1 - self.discordant)) + 6
        # Every count within reach; in a large study, evenly spaced ones.
        stride = np.ceil(2 * reach / _DISCORDANT_NODES)
        counts = np.maximum(0, np.floor(mean - reach)) + stride * np.arange(_DISCORDANT_NODES + 1)
        weights = binom.pmf(counts, n, self.discordant)
        chance = (1 + effect / self.discordant) / 2
        given_count = _binomial_power(self, counts, 0.5, chance, alpha)
        return np.sum(weights * given_count, axis=-1) / weights.sum(axis=-1)


def _binomial_power(design: Design, n: Floats, null: float, chance: Floats, alpha: float) -> Floats:
    distinct, position = np.unique(n, return_inverse=True)

    def in_lower_tail(null: float, chance: Floats) -> Floats:
        area = design.tail_area(alpha)
        limit = binom.ppf(area, distinct, null)
        limit -= binom.cdf(limit, distinct, null) > area * (1 + 1e-12)
        return binom.cdf(limit[position].reshape(n.shape), n, np.clip(chance, 0, 1))

    lower = in_lower_tail(null, chance) if design.alternative != "greater" else 0.0
    upper = in_lower_tail(1 - null, 1 - chance) if design.alternative != "less" else 0.0
    return np.clip(lower + upper, 0, 1)
