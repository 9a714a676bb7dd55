"""Adjusted p values and simultaneous intervals for a family of differences."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expm1, ndtr, xlog1py

from stats.max_t import MaxT
from stats.ranks import Ranking
from stats.results import Contrast, Estimate, Floats, Test


@dataclass(frozen=True)
class Adjusted:
    difference: Estimate
    test: Test


def holm(tests: Sequence[Test]) -> list[Test]:
    """Holm's (1979) step-down adjustment. Undefined tests stay so, and count towards the family."""
    p = np.array([test.p for test in tests])
    order = np.argsort(p)
    p[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return [replace(test, p=float(adjusted)) for test, adjusted in zip(tests, p, strict=True)]


def bonferroni_confidence(confidence: float, comparisons: int) -> float:
    return 1 - (1 - confidence) / comparisons


def by_holm(contrasts: Sequence[Contrast], confidence: float) -> list[Adjusted]:
    """Holm's method has no intervals of its own, so these are Bonferroni's."""
    each = bonferroni_confidence(confidence, len(contrasts))
    tests = holm([contrast.test() for contrast in contrasts])
    return [
        Adjusted(contrast.estimate(each), test)
        for contrast, test in zip(contrasts, tests, strict=True)
    ]


def by_sidak(contrasts: Sequence[Contrast], confidence: float) -> list[Adjusted]:
    """On Welch's contrasts, this is Tamhane's (1979) T2."""
    count, adjusted = len(contrasts), []
    for contrast in contrasts:
        test = contrast.test()
        p = -float(expm1(xlog1py(count, -test.p)))
        adjusted.append(Adjusted(contrast.estimate(confidence ** (1 / count)), replace(test, p=p)))
    return adjusted


def by_max_t(contrasts: Sequence[Contrast], family: MaxT, confidence: float) -> list[Adjusted]:
    adjusted = [Adjusted(Estimate(contrast.value), Test(df=contrast.df)) for contrast in contrasts]
    usable = [index for index, contrast in enumerate(contrasts) if contrast.standard_error > 0]
    if not usable:
        return adjusted
    t, df = np.array([(contrasts[index].t, contrasts[index].df) for index in usable]).T
    distinct_df, position = np.unique(df, return_inverse=True)
    critical = family.critical(confidence, distinct_df)[position]
    for index, p, multiple in zip(usable, family.p(t, df).tolist(), critical.tolist(), strict=True):
        contrast = contrasts[index]
        interval = Estimate.around(contrast.value, multiple * contrast.standard_error)
        adjusted[index] = Adjusted(interval, Test(contrast.t, contrast.df, p))
    return adjusted


def loadings(to_control: Sequence[Contrast], neighbours: Sequence[Contrast]) -> Floats:
    """How much of each comparison's error is the control's.

    `neighbours` compare each treatment with the next. Their variances give the covariance that the
    comparisons share, which is the control mean's variance when the means are independent.
    """
    own, apart = (np.array([c.standard_error**2 for c in cs]) for cs in (to_control, neighbours))
    shared = max(0.0, np.mean(own[1:] + own[:-1] - apart) / 2) if len(apart) else 0.0
    return np.sqrt(np.divide(shared, own, out=np.zeros(len(own)), where=own > 0))


def dunn(ranking: Ranking, ranks: Sequence[Floats], pairs: Sequence[tuple[int, int]]) -> list[Test]:
    """Dunn's (1964) z on the joint ranks, corrected for ties and adjusted by Holm's method."""
    means = [float(group.mean()) for group in ranks]
    variance = ranking.variance
    tests = []
    for i, j in pairs:
        standard_error = math.sqrt(variance * (1 / len(ranks[i]) + 1 / len(ranks[j])))
        z = Contrast(means[i] - means[j], standard_error, math.inf).t
        tests.append(Test(z, p=float(2 * ndtr(-abs(z)))))
    return holm(tests)


def undivided_sets(order: Sequence[int], different: Collection[tuple[int, int]]) -> list[set[int]]:
    """The largest sets with no difference inside: Piepho's (2004) insert-and-absorb letters."""
    sets = {frozenset(order)}
    for pair in different:
        divided = {members for members in sets if members.issuperset(pair)}
        sets -= divided
        parts = {members - {member} for members in divided for member in pair}
        sets |= {part for part in parts if not any(part < other for other in sets | parts)}
    position = {member: index for index, member in enumerate(order)}
    return [
        set(members) for members in sorted(sets, key=lambda s: sorted(map(position.__getitem__, s)))
    ]
