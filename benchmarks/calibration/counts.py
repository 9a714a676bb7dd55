"""Proportions are enumerated exactly; larger tables are simulated."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.stats import binom, multinomial

from benchmarks.calibration.setting import ALPHA, LEVEL, Events, covers, rejects
from stats import (
    association,
    exact_tables,
    paired_proportions,
    proportions,
    stratified,
)
from stats.results import Estimate, Floats

_RISKS = np.linspace(0.05, 0.95, 19)
_INTERVALS: dict[
    str, tuple[Callable[[Floats, float], Estimate], Callable[[float, float], float]]
] = {
    "Risk difference*": (proportions.risk_difference, lambda p, q: p - q),
    "Risk ratio*": (proportions.risk_ratio, lambda p, q: p / q),
    "Odds ratio*": (proportions.odds_ratio, lambda p, q: p * (1 - q) / (q * (1 - p))),
    "Conditional odds ratio": (
        proportions.conditional_odds_ratio,
        lambda p, q: p * (1 - q) / (q * (1 - p)),
    ),
    "Cohen's h": (proportions.cohens_h, lambda p, q: 2 * (math.asin(p**0.5) - math.asin(q**0.5))),
}


def _leading_p(table: Floats) -> float:
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 1.0
    expected = association.expected_counts(table)
    if association.expected_counts_are_small(expected):
        return exact_tables.fisher(table, 0).p
    return association.pearson(table, expected, association.independence_df(table)).p


def two_proportions(n: int) -> dict[str, list[float]]:
    """For each pair of true risks. A table with an empty column rules out no ratio."""
    tables = [np.array([[a, n - a], [c, n - c]], float) for a, c in product(range(n + 1), repeat=2)]
    chances = {risk: binom.pmf(np.arange(n + 1), n, risk) for risk in _RISKS}
    found = {}
    for name, (interval, truth) in _INTERVALS.items():
        estimates = [
            interval(t, LEVEL)
            if t.any(axis=0).all() or name.startswith("Risk d")
            else Estimate(0, -np.inf, np.inf)
            for t in tables
        ]
        low, high = np.array([(e.low, e.high) for e in estimates]).T
        found[name] = [
            float(
                np.outer(chances[p], chances[q]).ravel()
                @ ((low <= truth(p, q)) & (truth(p, q) <= high))
            )
            for p, q in product(_RISKS, repeat=2)
        ]
    rejects = np.array([_leading_p(table) < ALPHA for table in tables])
    found["χ², or Fisher's on small counts, test*"] = [
        float(np.outer(x, x).ravel() @ rejects) for x in chances.values()
    ]
    return found | _paired(n)


def _paired(n: int) -> dict[str, list[float]]:
    outcomes = np.array([(b, c, n - b - c) for b in range(n + 1) for c in range(n + 1 - b)])
    tables = [np.array([[same, b], [c, 0]], float) for b, c, same in outcomes]
    estimates = [paired_proportions.difference(table, LEVEL) for table in tables]
    low, high = np.array([(e.low, e.high) for e in estimates]).T
    rejects = np.array([paired_proportions.mcnemar(table).p < ALPHA for table in tables])
    shares = _RISKS[_RISKS < 0.5 - 1e-9]

    def chances(p: float, q: float) -> Floats:
        return multinomial.pmf(outcomes, n, [p, q, 1 - p - q])

    return {
        "Difference of paired proportions*": [
            float(chances(p, q) @ ((low <= p - q) & (p - q <= high)))
            for p, q in product(shares, repeat=2)
        ],
        "McNemar's test*": [float(chances(p, p) @ rejects) for p in shares],
    }


def sparse_table(random: np.random.Generator, n: int) -> Events:
    """3 × 4 with uneven columns, n cases a row."""
    columns = np.array([0.5, 0.3, 0.15, 0.05])
    shares = np.array([columns, columns[[1, 0, 2, 3]], columns[[0, 2, 1, 3]]])
    truth = math.sqrt(
        association.pearson(shares / 3, association.expected_counts(shares / 3), 6).statistic / 2
    )
    table = random.multinomial(n, shares).astype(float)
    table, covered = table[:, table.any(axis=0)], True
    if table.shape[1] > 1:
        statistic = association.pearson(table, association.expected_counts(table), 1).statistic
        v = association.strength(statistic, 3 * n, table.shape, LEVEL).cramers_v
        covered = v.low <= truth <= v.high
    null = random.multinomial(n, columns, 3).astype(float)
    return {
        "Cramér's V, plain and corrected*": covered,
        "χ², or the exact one on small counts, test*": _leading_p(null) < ALPHA,
    }


def other_tables(random: np.random.Generator, n: int) -> Events:
    """Three strata of n a group; n cases a category against set shares; 3n pairs."""
    risks = np.array([[0.3, 0.1], [0.5, 0.3], [0.8, 0.6]])
    found, null = (
        np.stack([events, n - events], axis=2).astype(float)
        for events in (random.binomial(n, risks), random.binomial(n, risks[:, [0, 0]]))
    )
    shares, real = np.array([9, 3, 3, 1]) / 16, np.array([7, 4, 3, 2]) / 16
    w = association.cohens_w_of_fit(random.multinomial(4 * n, real).astype(float), shares, LEVEL)
    symmetric = np.array([[4, 1, 1], [1, 3, 1], [1, 1, 3]]) / 16
    pairs = random.multinomial(3 * n, symmetric.ravel()).reshape(3, 3).astype(float)
    discordant = proportions.wilson(3 * n - np.trace(pairs), 3 * n, LEVEL)
    return {
        "Common risk difference of strata*": covers(stratified.risk_difference(found, LEVEL), 0.2),
        "Mantel-Haenszel test*": rejects(stratified.mantel_haenszel(null)),
        "Cohen's w against set shares*": covers(
            w, math.sqrt(np.sum((real - shares) ** 2 / shares))
        ),
        "Goodness-of-fit test*": _fit_p(random.multinomial(4 * n, shares).astype(float), shares)
        < ALPHA,
        "Share of discordant pairs*": covers(discordant, 6 / 16),
        "Bowker's test*": rejects(paired_proportions.bowker(pairs)),
    }


def _fit_p(counts: Floats, shares: Floats) -> float:
    expected = counts.sum() * shares
    if association.expected_counts_are_small(expected):
        return exact_tables.goodness_of_fit(counts, shares, 0).p
    return association.pearson(counts, expected, len(counts) - 1).p
