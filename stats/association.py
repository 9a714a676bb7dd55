"""Tests and effect sizes for a table of counts of any size."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from stats.noncentral import chi_square_noncentrality
from stats.results import Estimate, Floats, Test, chi_square_test


@dataclass(frozen=True)
class Strength:
    cohens_w: Estimate
    cramers_v: Estimate
    corrected_v: Estimate


def expected_counts(counts: Floats) -> Floats:
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()


def independence_df(counts: Floats) -> int:
    return (counts.shape[0] - 1) * (counts.shape[1] - 1)


def pearson(counts: Floats, expected: Floats, df: int) -> Test:
    return chi_square_test(np.sum((counts - expected) ** 2 / expected), df)


def yates(counts: Floats, expected: Floats) -> Test:
    return chi_square_test(
        np.sum(np.maximum(np.abs(counts - expected) - 0.5, 0) ** 2 / expected), 1
    )


def likelihood_ratio(counts: Floats, expected: Floats, df: int) -> Test:
    return chi_square_test(max(0.0, 2 * np.sum(xlogy(counts, counts / expected))), df)


def adjusted_residuals(counts: Floats, expected: Floats) -> Floats:
    """Haberman (1973): about standard normal where the cell fits. A lone row has no margin."""
    total = counts.sum()
    rest_of_columns = 1 - expected.sum(axis=0) / total
    rest_of_rows = 1 - expected.sum(axis=1) / total if len(counts) > 1 else np.ones(1)
    return (counts - expected) / np.sqrt(expected * np.outer(rest_of_rows, rest_of_columns))


def expected_counts_are_small(expected: Floats) -> bool:
    """Cochran's (1954) rule: any under 1, or more than a fifth of them under 5."""
    return bool(expected.min() < 1 or np.mean(expected < 5) > 0.2)


def cohens_w(statistic: float, df: float, n: float, most: float, confidence: float) -> Estimate:
    noncentrality = chi_square_noncentrality(statistic, df, confidence)
    return noncentrality.map(lambda value: min(math.sqrt(value / n), most))


def cohens_w_of_fit(counts: Floats, shares: Floats, confidence: float) -> Estimate:
    """Where a rare category is too full, χ² varies more than the noncentral χ² does.

    The delta method says by how much. χ² is then matched to a scaled one in mean and variance.
    """
    n, df = counts.sum(), len(counts) - 1
    ratios = counts / n / shares
    w_squared = float(shares @ (ratios - 1) ** 2)
    variance = float(counts / n @ (ratios - 1 - w_squared) ** 2)
    scale = max(1.0, (df + 2 * n * variance) / (df + 2 * n * w_squared))
    most = math.sqrt(1 / shares.min() - 1)
    return cohens_w(n * w_squared / scale, df / scale, n / scale, most, confidence)


def strength(statistic: float, n: int, shape: tuple[int, ...], confidence: float) -> Strength:
    """Bergsma's (2013) bias-corrected V estimates the same V, so it shares the limits."""
    df = (shape[0] - 1) * (shape[1] - 1)
    most = math.sqrt(min(shape) - 1)
    w = cohens_w(statistic, df, n, most, confidence)
    v = w.map(lambda value: value / most)
    corrected_side = min(side - (side - 1) ** 2 / (n - 1) for side in shape) - 1
    if corrected_side <= 0:
        return Strength(w, v, Estimate())
    corrected = math.sqrt(max(0.0, statistic / n - df / (n - 1)) / corrected_side)
    return Strength(w, v, Estimate(min(corrected, v.high), min(v.low, corrected), v.high))


def trend(counts: Floats, row_scores: Floats, column_scores: Floats) -> Test:
    """N · r² of the scores: with two rows or columns, the Cochran-Armitage test."""
    total = counts.sum()
    rows = counts.sum(axis=1)
    columns = counts.sum(axis=0)
    x = row_scores - rows @ row_scores / total
    y = column_scores - columns @ column_scores / total
    return chi_square_test(total * (x @ counts @ y) ** 2 / (rows @ x**2 * (columns @ y**2)), 1)
