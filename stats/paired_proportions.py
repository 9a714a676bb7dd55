"""The same cases classified twice: rows are the first time, columns the second."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, betaincinv

from stats.results import Estimate, Floats, Test, chi_square_test, z_quantile


def sign_test(wins: float, losses: float) -> Test:
    fewer, more = sorted((wins, losses))
    p = 1.0 if fewer == more else 2 * float(betainc(more, fewer + 1, 0.5))
    return Test(float(wins), p=min(1.0, p))


def mcnemar(counts: Floats) -> Test:
    """The sign test of the discordant pairs."""
    return sign_test(counts[0, 1], counts[1, 0])


def bowker(counts: Floats) -> Test:
    """Symmetry of a larger table, over the pairs of cells that hold any cases."""
    above = np.triu_indices(len(counts), 1)
    totals = (counts + counts.T)[above]
    gaps = (counts - counts.T)[above]
    used = totals > 0
    if not used.any():
        return Test()
    return chi_square_test(np.sum(gaps[used] ** 2 / totals[used]), int(used.sum()))


def difference(counts: Floats, confidence: float) -> Estimate:
    """The first proportion minus the second, with Tango's (1998) score interval."""
    b = float(counts[0, 1])
    c = float(counts[1, 0])
    n = float(counts.sum())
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
    b = float(counts[0, 1])
    c = float(counts[1, 0])
    tail = (1 - confidence) / 2
    if b + c == 0:
        return Estimate()
    low = betaincinv(b, c + 1, tail) if b else 0.0
    high = betaincinv(b + 1, c, 1 - tail) if c else 1.0
    return Estimate(b / (b + c), low, high).map(lambda p: p / (1 - p) if p < 1 else math.inf)
