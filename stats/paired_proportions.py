"""The same cases classified twice: rows are the first time, columns the second."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, betaincinv

from stats.results import Estimate, Floats, Test, chi_square_test, z_quantile


def mcnemar(counts: Floats) -> Test:
    """The exact binomial test of the discordant pairs. The statistic is the first of the two."""
    fewer, more = sorted((counts[0, 1], counts[1, 0]))
    p = 1.0 if fewer == more else 2 * float(betainc(more, fewer + 1, 0.5))
    return Test(float(counts[0, 1]), p=min(1.0, p))


def bowker(counts: Floats) -> Test:
    """Symmetry of a larger table, over the pairs of cells that hold any cases."""
    above = np.triu_indices(len(counts), 1)
    totals, gaps = (counts + counts.T)[above], (counts - counts.T)[above]
    used = totals > 0
    if not used.any():
        return Test()
    return chi_square_test(np.sum(gaps[used] ** 2 / totals[used]), int(used.sum()))


def difference(counts: Floats, confidence: float) -> Estimate:
    """The first proportion minus the second, with Tango's (1998) score interval."""
    b, c, n = float(counts[0, 1]), float(counts[1, 0]), float(counts.sum())
    z = z_quantile(confidence)

    def lower_limit(b: float, c: float) -> float:
        def excess(delta: float) -> float:
            linear = (2 * n - b + c) * delta - b - c
            root = math.sqrt(max(linear**2 + 8 * n * c * delta * (1 - delta), 0))
            variance = (root - linear) / 2 + n * delta * (1 - delta)
            return b - c - n * delta - z * math.sqrt(max(variance, 0))

        # Just below the estimate, where the variance is positive even with no discordant pair.
        return -1.0 if c == n else float(brentq(excess, -1, (b - c - 1e-3 * z * z) / n, xtol=1e-14))

    return Estimate((b - c) / n, lower_limit(b, c), -lower_limit(c, b))


def odds_ratio(counts: Floats, confidence: float) -> Estimate:
    """The ratio of the discordant counts, with limits from Clopper and Pearson's."""
    b, c, tail = float(counts[0, 1]), float(counts[1, 0]), (1 - confidence) / 2
    if b + c == 0:
        return Estimate()
    low = betaincinv(b, c + 1, tail) if b else 0.0
    high = betaincinv(b + 1, c, 1 - tail) if c else 1.0
    return Estimate(b / (b + c), low, high).map(lambda p: p / (1 - p) if p < 1 else math.inf)
