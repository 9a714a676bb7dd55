"""Mantel-Haenszel methods for a stack of 2×2 tables, shaped (strata, 2, 2)."""

import math

import numpy as np

from stats.results import Estimate, Floats, Test, chi_square_test, exp_or_infinity, z_quantile


def mantel_haenszel(tables: Floats) -> Test:
    """Without continuity correction."""
    a, b, c, d, n = _cells(tables)
    variance = np.sum((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1)))
    if variance == 0:
        return Test(df=1)
    return chi_square_test(np.sum(a - (a + b) * (a + c) / n) ** 2 / variance, 1)


def odds_ratio(tables: Floats, confidence: float) -> Estimate:
    """With the variance of Robins, Breslow and Greenland (1986)."""
    a, b, c, d, n = _cells(tables)
    r = a * d / n
    s = b * c / n
    agreeing = (a + d) / n
    if not (r.any() and s.any()):
        return _at_a_boundary(r.sum(), s.sum())
    shares = r / r.sum() + s / s.sum()
    variance = np.sum(shares * (agreeing / r.sum() + (1 - agreeing) / s.sum())) / 2
    return _log_interval(r.sum() / s.sum(), variance, confidence)


def risk_ratio(tables: Floats, confidence: float) -> Estimate:
    """With the variance of Greenland and Robins (1985)."""
    a, b, c, d, n = _cells(tables)
    r, s = np.sum(a * (c + d) / n), np.sum(c * (a + b) / n)
    if not (r and s):
        return _at_a_boundary(r, s)
    variance = np.sum(((a + b) * (c + d) * (a + c) - a * c * n) / n**2) / (r * s)
    return _log_interval(r / s, variance, confidence)


def risk_difference(tables: Floats, confidence: float) -> Estimate:
    """With the variance of Sato (1989), which holds for sparse strata too."""
    a, b, c, d, n = _cells(tables)
    first, second = a + b, c + d
    weight = np.sum(first * second / n)
    value = float(np.sum((a * second - c * first) / n) / weight)
    p = np.sum((first**2 * c - second**2 * a + first * second * (second - first) / 2) / n**2)
    q = np.sum((a * d + b * c) / (2 * n))
    half_width = z_quantile(confidence) * math.sqrt(max(value * p + q, 0)) / weight
    return Estimate.around(value, half_width).map(lambda limit: np.clip(limit, -1, 1))


def homogeneity(tables: Floats, common_odds_ratio: float) -> Test:
    """Breslow and Day's test that the strata share one odds ratio, with Tarone's (1985) term."""
    informative = tables[tables.sum(axis=1).all(axis=1)]
    if len(informative) < 2 or not 0 < common_odds_ratio < math.inf:
        return Test()
    a, b, c, d, _ = _cells(informative)
    linear = d - a + common_odds_ratio * (2 * a + b + c)
    constant = common_odds_ratio * (a + b) * (a + c)
    # The discriminant of the fitted cell's quadratic, as a sum of terms that cannot cancel.
    margins = (a + b) * (c + d) + (a + c) * (b + d)
    root = np.sqrt(
        (common_odds_ratio * (b - c)) ** 2 + 2 * common_odds_ratio * margins + (d - a) ** 2
    )
    gap = a - 2 * constant / np.maximum(linear + root, 1e-100)
    fitted = np.maximum([a - gap, b + gap, c + gap, d - gap], 1e-100)
    variance = 1 / np.sum(1 / fitted, axis=0)
    statistic = np.sum(gap**2 / variance) - gap.sum() ** 2 / variance.sum()
    return chi_square_test(max(statistic, 0.0), len(informative) - 1)


def _cells(tables: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    a, b, c, d = tables.reshape(-1, 4).T
    return a, b, c, d, a + b + c + d


def _log_interval(value: float, variance: float, confidence: float) -> Estimate:
    half_width = z_quantile(confidence) * math.sqrt(variance)
    return Estimate.around(math.log(value), half_width).map(exp_or_infinity)


def _at_a_boundary(numerator: float, denominator: float) -> Estimate:
    if numerator:
        return Estimate(math.inf, high=math.inf)
    return Estimate(0.0, low=0.0) if denominator else Estimate()
