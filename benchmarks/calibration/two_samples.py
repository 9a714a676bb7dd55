"""One simulated study of two groups, and one of pairs."""

import math
from functools import cache

import numpy as np
from scipy.special import gammaincinv, ndtri

from benchmarks.calibration.setting import (
    ALPHA,
    GAMMA_SHAPE,
    LEVEL,
    Events,
    Setting,
    covers,
)
from effectlab.analyses.effect import measures
from effectlab.analyses.effect.result import Values
from stats import means, rank_tests
from stats.moments import Moments

_EFFECT = 0.8


@cache
def _rank_truths(
    skewed: bool, first_sd: float, second_sd: float, shift: float
) -> tuple[float, float]:
    """The populations' Cliff's δ and median difference, from a fine grid of their quantiles."""
    levels = (np.arange(2000) + 0.5) / 2000
    z = (
        (gammaincinv(GAMMA_SHAPE, levels) - GAMMA_SHAPE) / GAMMA_SHAPE**0.5
        if skewed
        else ndtri(levels)
    )
    differences = np.subtract.outer(shift + first_sd * z, second_sd * z)
    return float(np.sign(differences).mean()), float(np.median(differences))


def two_groups(random: np.random.Generator, setting: Setting) -> Events:
    (first, second) = setting.groups(random, 2)
    sds = setting.sds(2)
    sizes = setting.sizes(2)
    null = (Moments.of(first), Moments.of(second))
    shift = _EFFECT * math.sqrt(np.mean(sds**2))
    base = 40
    ordered = [first + base + shift, second + base]
    effects = measures.independent(
        Moments.of(ordered[0]), Moments.of(ordered[1]), Values(ordered), LEVEL
    ).effects
    at_margin = means.welch(Moments.of(ordered[0]), Moments.of(ordered[1]))
    delta, median = _rank_truths(setting.skewed, *sds, shift)
    return {
        "Mean difference*": covers(effects["mean_difference"], shift),
        "Unpooled d*": covers(effects["unpooled_d"], _EFFECT),
        "Cohen's d, and r and overlap from it": covers(
            effects["cohens_d"], shift / math.sqrt(np.average(sds**2, weights=sizes - 1))
        ),
        "Hedges' g": covers(
            effects["hedges_g"], shift / math.sqrt(np.average(sds**2, weights=sizes - 1))
        ),
        "Glass's Δ": covers(effects["glass_delta"], shift / sds[1]),
        "Ratio of means": covers(effects["ratio_of_means"], 1 + shift / base),
        "Cliff's δ": covers(effects["cliffs_delta"], delta),
        "Hodges-Lehmann shift": covers(effects["hodges_lehmann"], median),
        "Welch's t test*": means.welch(*null).test().p < ALPHA,
        "Student's t test": means.student(*null).test().p < ALPHA,
        "Equivalence test, at the margin": at_margin.equivalence_test(shift).p < ALPHA,
    }


def paired(random: np.random.Generator, setting: Setting) -> Events:
    sds = setting.sds(2)
    (shared, own, other) = setting.noise(random, 3, setting.n)
    first, second = sds[0] * (shared + own) / 2**0.5, sds[1] * (shared + other) / 2**0.5  # ρ = .5
    shift = _EFFECT * math.sqrt(np.mean(sds**2))
    effects = measures.paired(means.Pairs.of(first + shift, second), None, LEVEL).effects
    ranked = rank_tests.wilcoxon(first - second, np.abs(first), LEVEL)
    return {
        "Paired difference*": covers(effects["mean_difference"], shift),
        "d_av*": covers(effects["cohens_dav"], _EFFECT),
        "dz, and the one-sample d*": covers(
            effects["cohens_dz"], shift / math.sqrt(sds @ sds - sds.prod())
        ),
        "Paired t test*": Moments.of(first - second).minus().test().p < ALPHA,
        "Wilcoxon test": ranked.test.p < ALPHA,
        "Rank-biserial r, with no effect": ranked.dominance.spans_zero,
    }
