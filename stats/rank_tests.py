"""Mann-Whitney and Wilcoxon, each with its effect size and its Hodges-Lehmann shift."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtr

from stats.hodges_lehmann import median_difference, median_walsh_average
from stats.precision import RELATIVE_NOISE
from stats.ranks import midranks, rank, rank_together
from stats.results import (
    UNDEFINED,
    Estimate,
    ExactOrApproximateTest,
    Floats,
    t_quantile,
    z_quantile,
)

EXACT_BELOW = 50
EXACT_WITH_TIES_UP_TO = 10


@dataclass(frozen=True)
class RankComparison:
    test: ExactOrApproximateTest
    dominance: Estimate  # Cliff's δ, or the matched-pairs rank-biserial r.


def mann_whitney(first: Floats, second: Floats, confidence: float) -> RankComparison:
    """U of the first group, and Cliff's δ. Both samples are sorted."""
    m, n = len(first), len(second)
    ranking, (first_ranks, second_ranks) = rank_together([first, second])
    u = float(first_ranks.sum() - m * (m + 1) / 2)
    if max(m, n) < EXACT_BELOW and not ranking.has_ties:
        test = _exact_test(u, _u_distribution(m, n), round(u))
    else:
        test = _normal_test(u, m * n / 2, m * n / (m + n) * ranking.variance)
    # A value's joint rank less its rank in its own group counts the other group's below it.
    own = [midranks(np.append(True, x[1:] > x[:-1])) for x in (first_ranks, second_ranks)]
    tied_pairs = ranking.tied_pairs - own[0].tied_pairs - own[1].tied_pairs
    delta = _cliffs_delta(
        first_ranks - own[0].ranks, second_ranks - own[1].ranks, tied_pairs, confidence
    )
    return RankComparison(test, delta)


def wilcoxon(differences: Floats, magnitudes: Floats, confidence: float) -> RankComparison:
    """The sum of the positive ranks, zeros left out, and the rank-biserial r."""
    nonzero = np.abs(differences) > RELATIVE_NOISE * magnitudes
    if not nonzero.any():
        return RankComparison(ExactOrApproximateTest(), Estimate())
    ranking = rank(np.abs(differences[nonzero]), magnitudes[nonzero])
    ranks = ranking.ranks
    positive = float(ranks[differences[nonzero] > 0].sum())
    total = float(ranks.sum())
    untied = nonzero.all() and not ranking.has_ties
    if len(differences) <= EXACT_WITH_TIES_UP_TO or (untied and len(differences) < EXACT_BELOW):
        test = _exact_test(positive, _signed_rank_distribution(2 * ranks), round(2 * positive))
    else:
        test = _normal_test(positive, total / 2, float(ranks @ ranks) / 4)
    return RankComparison(test, _rank_biserial(2 * positive / total - 1, len(ranks), confidence))


def shift(first: Floats, second: Floats, confidence: float) -> Estimate:
    """The median of all differences between two sorted samples, with Moses' interval."""
    m, n = len(first), len(second)
    if max(m, n) < EXACT_BELOW:
        depth = _exact_depth(_u_distribution(m, n), confidence)
    else:
        depth = _normal_depth(m * n / 2, m * n * (m + n + 1) / 12, confidence)
    return median_difference(first, second, depth)


def pseudomedian(ordered: Floats, confidence: float) -> Estimate:
    """The median of all averages of two values, with Tukey's interval."""
    n = len(ordered)
    if n < EXACT_BELOW:
        depth = _exact_depth(_signed_rank_distribution(np.arange(1.0, n + 1)), confidence)
    else:
        depth = _normal_depth(n * (n + 1) / 4, n * (n + 1) * (2 * n + 1) / 24, confidence)
    return median_walsh_average(ordered, depth)


@cache
def _u_distribution(m: int, n: int) -> Floats:
    """P(U = u), from the number of ways to choose m of the ranks with each sum."""
    most = m * n + m * (m + 1) // 2
    ways = np.zeros((m + 1, most + 1))
    ways[0, 0] = 1
    for next_rank in range(1, m + n + 1):
        ways[1:, next_rank:] += ways[:-1, :-next_rank].copy()
    return ways[m, most - m * n :] / ways[m].sum()


def _signed_rank_distribution(whole_ranks: Floats) -> Floats:
    chances = np.zeros(round(whole_ranks.sum()) + 1)
    chances[0] = 1
    for step in np.rint(whole_ranks).astype(int):
        chances = (chances + np.roll(chances, step)) / 2
    return chances


def _exact_test(statistic: float, chances: Floats, position: int) -> ExactOrApproximateTest:
    tail = min(chances[: position + 1].sum(), chances[position:].sum())
    return ExactOrApproximateTest(statistic, UNDEFINED, min(1.0, float(2 * tail)), exact=True)


def _normal_test(statistic: float, mean: float, variance: float) -> ExactOrApproximateTest:
    if variance <= 0:
        return ExactOrApproximateTest(statistic, exact=False)
    z = max(abs(statistic - mean) - 0.5, 0) / math.sqrt(variance)
    return ExactOrApproximateTest(statistic, UNDEFINED, float(2 * ndtr(-z)), exact=False)


def _exact_depth(chances: Floats, confidence: float) -> int:
    return int(np.searchsorted(np.cumsum(chances), (1 - confidence) / 2 + 1e-14, side="right"))


def _normal_depth(mean: float, variance: float, confidence: float) -> int:
    return max(0, math.floor(mean + 0.5 - z_quantile(confidence) * math.sqrt(variance)))


def _cliffs_delta(first: Floats, second: Floats, tied_pairs: float, confidence: float) -> Estimate:
    """Cliff's consistent variance and asymmetric interval (Feng and Cliff 2004)."""
    m, n = len(first), len(second)
    delta = float(2 * first.mean() / n - 1)
    if abs(delta) == 1 or tied_pairs == m * n:
        return _without_variation(delta, min(m, n), confidence)
    row_variance, column_variance = first.var(ddof=1) * 4 / n**2, second.var(ddof=1) * 4 / m**2
    cell_variance = (m * n * (1 - delta**2) - tied_pairs) / ((m - 1) * (n - 1))
    variance = ((n - 1) * row_variance + (m - 1) * column_variance + cell_variance) / (m * n)
    spread = t_quantile(confidence, m + n - 2) ** 2 * variance
    rest = 1 - delta**2
    root = math.sqrt(spread * (rest**2 + spread))
    low, high = ((delta * rest + side) / (rest + spread) for side in (-root, root))
    return Estimate(delta, float(low), float(high))


def _rank_biserial(r: float, n: int, confidence: float) -> Estimate:
    """A score interval, like Wilson's: the ρ for which (r − ρ)² ≤ z² · null variance · (1 − ρ²)."""
    spread = z_quantile(confidence) ** 2 * 2 * (2 * n + 1) / (3 * n * (n + 1))
    root = math.sqrt(spread * (1 - r**2 + spread))
    return Estimate(r, max(-1.0, (r - root) / (1 + spread)), min(1.0, (r + root) / (1 + spread)))


def _without_variation(value: float, n: int, confidence: float) -> Estimate:
    """Wilson's bound on the share of n cases that could go another way when none did."""
    z_squared = z_quantile(confidence) ** 2
    share = z_squared / (n + z_squared)
    return Estimate(value, value - share * (1 + value), value + share * (1 - value))
