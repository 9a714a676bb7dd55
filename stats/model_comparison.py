"""Comparing models by their scores on resampled splits, or on several data sets."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr

from stats.max_t import all_pairs
from stats.means import pooled_sd, welch
from stats.moments import Moments
from stats.one_way import shapiro_wilk
from stats.rank_tests import mann_whitney
from stats.results import UNDEFINED, Contrast, Estimate, Floats
from stats.verdict import outcome_of

Decision = Literal["better", "worse", "equivalent", "undecided"]

_NORMAL_DF = 1e10
_SPLIT_COUNTS = np.unique(np.geomspace(2, 10_000, 300).round().astype(int)).tolist()


@dataclass(frozen=True)
class Classic:
    test: Literal["welch", "mann_whitney"]
    p: float
    cohens_d: float
    shapiro_p: tuple[float, float]


@dataclass(frozen=True)
class Posterior:
    """The chances that the first model is worse, practically the same, or better."""

    worse: float = UNDEFINED
    equivalent: float = UNDEFINED
    better: float = UNDEFINED


def corrected_mean(scores: Moments, test_to_train: float) -> Contrast:
    """Nadeau and Bengio (2003): overlapping splits have variance s² · (1/J + test/train)."""
    return Contrast(scores.mean, scores.sd * math.sqrt(1 / scores.n + test_to_train), scores.df)


def classic(first: Floats, second: Floats, alpha: float) -> Classic:
    """The textbook recipe, which takes the splits for independent samples. They are not."""
    normality = shapiro_wilk(first).p, shapiro_wilk(second).p
    moments = Moments.of(first), Moments.of(second)
    difference, sd = welch(*moments), pooled_sd(*moments)
    d = difference.value / sd if sd else UNDEFINED
    if all(p > alpha for p in normality):
        return Classic("welch", difference.test().p, d, normality)
    p = mann_whitney(np.sort(first), np.sort(second), 1 - alpha).test.p
    return Classic("mann_whitney", p, d, normality)


def posterior(gain: Contrast, smallest_gain: float) -> Posterior:
    """The Bayesian correlated t test (Corani and Benavoli 2015)."""
    if gain.standard_error == 0:
        return Posterior()
    worse, better = (
        float(stdtr(gain.df, (sign * gain.value - smallest_gain) / gain.standard_error))
        for sign in (-1, 1)
    )
    return Posterior(worse, max(0.0, 1 - worse - better), better)


def decide(gain: Estimate, smallest_gain: float) -> Decision:
    """Set the interval against ±smallest_gain. With no threshold, any sure gain counts."""
    outcome = outcome_of(gain, smallest_gain or math.ulp(0))
    if outcome == "matters":
        return "better" if gain.value > 0 else "worse"
    return "equivalent" if outcome == "too_small" else "undecided"


def splits_to_decide(
    gains: Moments, test_to_train: float, smallest_gain: float, confidence: float
) -> int | None:
    """About how many splits would decide it if mean and SD held. The variance has a floor."""

    def decided(splits: int) -> bool:
        gain = corrected_mean(Moments(gains.mean, gains.sd, splits), test_to_train)
        return decide(gain.estimate(confidence), smallest_gain) != "undecided"

    if not decided(_SPLIT_COUNTS[-1]):
        return None
    return next(filter(decided, (splits for splits in _SPLIT_COUNTS if splits > gains.n)), None)


def mean_rank_error(models: int, datasets: int) -> float:
    """The standard error of a difference between two mean ranks (Demšar 2006)."""
    return math.sqrt(models * (models + 1) / (6 * datasets))


def nemenyi_p(rank_differences: Floats, models: int, datasets: int) -> Floats:
    z = rank_differences / mean_rank_error(models, datasets)
    return all_pairs(models).p(z, np.full(len(z), _NORMAL_DF))


def critical_difference(models: int, datasets: int, alpha: float) -> float:
    critical = all_pairs(models).critical(1 - alpha, np.array([_NORMAL_DF]))
    return float(critical[0]) * mean_rank_error(models, datasets)
