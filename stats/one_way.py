"""Tests of one factor that do without equal variances or normal data, and checks of both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import shapiro

from stats.moments import Moments
from stats.noncentral import chi_square_noncentrality
from stats.precision import magnitude_of
from stats.ranks import Ranking, rank_within_rows
from stats.results import Estimate, Floats, FTest, Test, chi_square_test, f_test
from stats.shape import quantile

MOST_FOR_SHAPIRO = 5000  # The range over which Royston's approximation was fitted.


@dataclass(frozen=True)
class RankAnova:
    test: Test
    effect: Estimate  # Rank ε² for Kruskal-Wallis, Kendall's W for Friedman.


def kruskal_wallis(ranking: Ranking, ranks: Sequence[Floats], confidence: float) -> RankAnova:
    total = len(ranking.ranks)
    df = len(ranks) - 1
    between = sum(len(group) * (group.mean() - (total + 1) / 2) ** 2 for group in ranks)
    return _rank_anova(between, ranking.variance, df, total - 1, confidence)


def friedman(table: Floats, confidence: float) -> RankAnova:
    """One row a subject, corrected for ties."""
    subjects, df = len(table), table.shape[1] - 1
    centred = rank_within_rows(table) - (df + 2) / 2
    between = subjects * np.sum(centred.mean(axis=0) ** 2)
    variance = np.sum(centred**2) / (subjects * df)
    return _rank_anova(float(between), float(variance), df, subjects * df, confidence)


def levene(ordered_groups: Sequence[Floats]) -> FTest:
    """About the medians (Brown and Forsythe 1974)."""
    distances = [
        Moments.of(np.abs(group - quantile(group, 0.5)), magnitude_of(group[[0, -1]]))
        for group in ordered_groups
    ]
    n, means, sds = _columns(distances)
    df = len(n) - 1
    df2 = int(n.sum()) - len(n)
    error = (n - 1) @ np.nan_to_num(sds) ** 2
    if error == 0:
        return FTest(df=df, df2=df2)
    return f_test(n @ (means - n @ means / n.sum()) ** 2 / df / (error / df2), df, df2)


def shapiro_wilk(values: Floats, magnitude: float | None = None) -> Test:
    if (
        not 3 <= len(values) <= MOST_FOR_SHAPIRO
        or not (moments := Moments.of(values, magnitude)).sd
    ):
        return Test()
    statistic, p = shapiro((values - moments.mean) / moments.sd)
    return Test(float(statistic), p=max(0.0, float(p)))


def _rank_anova(
    between: float, variance: float, df: int, most: int, confidence: float
) -> RankAnova:
    if variance == 0:
        return RankAnova(Test(df=df), Estimate())
    test = chi_square_test(between / variance, df)
    noncentrality = chi_square_noncentrality(test.statistic, df, confidence)
    return RankAnova(test, noncentrality.map(lambda value: min(1.0, value / most)))


def _columns(groups: Sequence[Moments]) -> tuple[Floats, Floats, Floats]:
    n, means, sds = np.array([(group.n, group.mean, group.sd) for group in groups]).T
    return n, means - means[0], sds
