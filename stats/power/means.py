"""Designs that are tested with t."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtr, chdtri, gammaln, ndtr, ndtri, stdtrit

from stats.noncentral import t_cdf
from stats.power.design import Design, TDesign
from stats.results import Floats

# Of Wilcoxon's and Mann and Whitney's tests against t, on normal data (Pitman).
RANK_EFFICIENCY = 3 / math.pi

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(96)


def second_group(n: ArrayLike, ratio: float) -> Floats:
    """ratio × n rounded up, where 1.1 × 50 is 55 and not a hair more."""
    return np.ceil(np.round(ratio * np.asarray(n, float), 6))


@dataclass(frozen=True, kw_only=True)
class MeansDesign(TDesign):
    """The effect is a difference in SDs, tested against `null`."""

    efficiency: float = 1.0
    null: float = 0.0

    @abstractmethod
    def standard_error(self, n: Floats) -> Floats: ...

    @property
    def effect_span(self) -> tuple[float, float]:
        return self.null, super().effect_span[1]

    def noncentrality(self, effect: Floats, n: Floats) -> Floats:
        return (effect - self.null) / self.standard_error(n)

    def power(self, effect: ArrayLike, n: ArrayLike, alpha: float) -> Floats:
        return np.where(self.least_p(n) <= alpha, super().power(effect, n, alpha), 0.0)

    def least_p(self, n: ArrayLike) -> Floats:
        """A rank test's p is at least the chance of its most extreme ranking."""
        if self.efficiency == 1:
            return np.zeros(np.shape(n))
        tails = 2 if self.alternative == "two_sided" else 1
        return tails * np.exp(-self._log_rankings(np.asarray(n, float))) * (1 - 1e-12)

    def _log_rankings(self, n: Floats) -> Floats:
        return n * math.log(2)

    def normal_approximation(self, effect: float, power: float, alpha: float) -> float:
        """The textbook n: (z + z)² times the variance at n = 1, over the effect squared."""
        z = ndtri(power) - ndtri(self.tail_area(alpha))
        return float(z**2 * self.unit_variance / self.efficiency / (effect - self.null) ** 2)

    @property
    def unit_variance(self) -> float:
        return 1.0

    def width(self, n: ArrayLike, confidence: float, assurance: float) -> Floats:
        """The width in SDs that the interval keeps within, at that chance."""
        n = np.asarray(n, float)
        df = self.df(n)
        sd = np.sqrt(chdtri(df, 1 - assurance) / df)
        return -2 * stdtrit(df, (1 - confidence) / 2) * sd * self.standard_error(n)


@dataclass(frozen=True, kw_only=True)
class OneMean(MeansDesign):
    """Also paired means, as one mean of differences."""

    def df(self, n: Floats) -> Floats:
        return n * self.efficiency - 1

    def standard_error(self, n: Floats) -> Floats:
        return 1 / np.sqrt(n * self.efficiency)


@dataclass(frozen=True, kw_only=True)
class TwoMeans(MeansDesign):
    """Student's test, or Welch's with a ratio of SDs (second over first) and the unpooled d."""

    ratio: float = 1.0
    sd_ratio: float | None = None

    @property
    def smallest_n(self) -> int:
        return max(2, math.floor(1 / self.ratio) + 1) if self.sd_ratio else 2

    @property
    def unit_variance(self) -> float:
        first, second = self._variances
        return first + second / self.ratio

    def groups(self, n: int) -> list[int]:
        return [n, int(second_group(n, self.ratio))]

    def df(self, n: Floats) -> Floats:
        first, second = self._sizes(n)
        if self.sd_ratio is None:
            return first + second - 2
        share = self._variances[0] / first / self.standard_error(n) ** 2
        return 1 / (share**2 / (first - 1) + (1 - share) ** 2 / (second - 1))

    def standard_error(self, n: Floats) -> Floats:
        first, second = self._sizes(n)
        return np.sqrt(self._variances[0] / first + self._variances[1] / second)

    @property
    def _variances(self) -> tuple[float, float]:
        first = 2 / (1 + (self.sd_ratio or 1) ** 2)
        return first, 2 - first

    def _log_rankings(self, n: Floats) -> Floats:
        other = second_group(n, self.ratio)
        return gammaln(n + other + 1) - gammaln(n + 1) - gammaln(other + 1)

    def _sizes(self, n: Floats) -> tuple[Floats, Floats]:
        return n * self.efficiency, second_group(n, self.ratio) * self.efficiency


@dataclass(frozen=True, kw_only=True)
class ResampledModels(MeansDesign):
    """Nadeau and Bengio's corrected t. n counts splits; the SD is of their differences."""

    test_to_train: float

    def df(self, n: Floats) -> Floats:
        return n - 1

    def standard_error(self, n: Floats) -> Floats:
        return np.sqrt(1 / n + self.test_to_train)


@dataclass(frozen=True, kw_only=True)
class Equivalence(Design):
    """Two one-sided t tests, exact: the chance of both passing, integrated over the sample SD."""

    means: MeansDesign
    margin: float

    @property
    def effect_span(self) -> tuple[float, float]:
        return self.margin, 0.0

    def groups(self, n: int) -> list[int]:
        return self.means.groups(n)

    def power(self, effect: ArrayLike, n: ArrayLike, alpha: float) -> Floats:
        effect, n = np.broadcast_arrays(np.asarray(effect, float), np.asarray(n, float))
        effect, n = effect[..., None], n[..., None]
        df, error = self.means.df(n), self.means.standard_error(n)
        t = -stdtrit(df, alpha)
        low, high = _sd_span(df)
        # At a larger sample SD than this the two rejection regions no longer meet.
        end = np.clip(self.margin / error / t, low, high)
        sd, weights = _sd_nodes(low, end, df)
        passing = ndtr((self.margin - effect) / error - t * sd)
        passing -= ndtr((-self.margin - effect) / error + t * sd)
        reached = chdtr(df, df * end**2)[..., 0]
        return np.clip(reached * np.sum(weights * passing, axis=-1), 0, 1)


@dataclass(frozen=True, kw_only=True)
class Correlation(TDesign):
    """Exact for bivariate normal data: given the x values, t is noncentral in their spread."""

    @property
    def smallest_n(self) -> int:
        return 3

    @property
    def effect_span(self) -> tuple[float, float]:
        return 0.0, math.copysign(1 - 1e-9, super().effect_span[1])

    def df(self, n: Floats) -> Floats:
        return n - 2

    def noncentrality(self, effect: Floats, n: Floats) -> Floats:
        return effect / np.sqrt(1 - effect**2) * np.sqrt(n - 1)

    def cdf(self, statistic: Floats, effect: Floats, n: Floats) -> Floats:
        statistic, effect, n = (np.asarray(x)[..., None] for x in (statistic, effect, n))
        sd, weights = _sd_nodes(*_sd_span(n - 1), n - 1)
        areas = t_cdf(statistic, self.df(n), self.noncentrality(effect, n) * sd)
        return np.sum(weights * areas, axis=-1)


def _sd_span(df: Floats) -> tuple[Floats, Floats]:
    return np.sqrt(chdtri(df, 1 - 1e-13) / df), np.sqrt(chdtri(df, 1e-13) / df)


def _sd_nodes(low: Floats, high: Floats, df: Floats) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes for a sample SD between two limits, with weights that add up to 1."""
    sd = low + (high - low) * (_NODES + 1) / 2
    log_density = (df - 1) * np.log(sd) - df * (sd**2 - 1) / 2
    weights = _WEIGHTS * np.exp(log_density - log_density.max(axis=-1, keepdims=True))
    return sd, weights / weights.sum(axis=-1, keepdims=True)
