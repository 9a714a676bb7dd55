"""Which effect sizes and tests each design has."""

from dataclasses import dataclass, replace

import numpy as np

from effectlab.analyses.effect.result import Values
from stats import means, rank_tests, standardized
from stats.moments import Moments
from stats.precision import denoised
from stats.results import Contrast, Estimate, Floats, Test


@dataclass(frozen=True)
class Measures:
    difference: Contrast
    standardizer: float  # The SD of the leading effect size.
    effects: dict[str, Estimate]
    tests: dict[str, Test]
    leading_effect: str
    leading_test: str


def from_pooled_d(first: Moments, second: Moments, confidence: float) -> dict[str, Estimate]:
    d = standardized.cohens_d(first, second, confidence)
    return {
        "cohens_d": d,
        "hedges_g": standardized.hedges_g(d, first.df + second.df),
        "point_biserial": standardized.point_biserial(d, first.n, second.n),
        **_in_plain_terms(d),
    }


def independent(
    first: Moments, second: Moments, values: Values | None, confidence: float
) -> Measures:
    difference = means.welch(first, second)
    effects = {
        "mean_difference": difference.estimate(confidence),
        "unpooled_d": standardized.unpooled_d(first, second, confidence),
        "glass_delta": standardized.glass_delta(first, second, confidence),
        **from_pooled_d(first, second, confidence),
    }
    tests = {"welch": difference.test(), "student": means.student(first, second).test()}
    if _is_ratio_scale(first, second, values):
        usable = difference.standard_error > 0
        effects["ratio_of_means"] = (
            means.ratio_of_means(first, second, confidence)
            if usable
            else Estimate(first.mean / second.mean)
        )
    if values:
        ranks = rank_tests.mann_whitney(values.ordered[0], values.ordered[1], confidence)
        effects["cliffs_delta"], tests["mann_whitney"] = ranks.dominance, ranks.test
        effects["hodges_lehmann"] = rank_tests.shift(
            values.ordered[0], values.ordered[1], confidence
        )
    return Measures(
        difference, means.average_sd(first, second), effects, tests, "unpooled_d", "welch"
    )


def paired(pairs: means.Pairs, values: Values | None, confidence: float) -> Measures:
    difference = pairs.difference.minus()
    dz = standardized.one_sample_d(pairs.difference, 0, confidence)
    dav = standardized.cohens_dav(pairs, confidence)
    effects = {
        "mean_difference": difference.estimate(confidence),
        "cohens_dav": dav,
        "cohens_dz": dz,
        "hedges_gz": standardized.hedges_g(dz, difference.df),
        "point_biserial": standardized.r_from_one_sample_d(dz, pairs.difference.n),
        **_in_plain_terms(dav),
    }
    if _is_ratio_scale(pairs.first, pairs.second, values):
        effects["ratio_of_means"] = means.paired_ratio_of_means(pairs, confidence)
    sd = means.average_sd(pairs.first, pairs.second)
    found = Measures(difference, sd, effects, {"t": difference.test()}, "cohens_dav", "t")
    if values is None or values.pairs is None:
        return found
    first, second = values.pairs.T
    return _with_signed_ranks(
        found, first - second, np.maximum(abs(first), abs(second)), confidence
    )


def one_sample(sample: Moments, mu: float, values: Values | None, confidence: float) -> Measures:
    difference = sample.minus(mu)
    d = standardized.one_sample_d(sample, mu, confidence)
    effects = {
        "mean_difference": difference.estimate(confidence),
        "cohens_d": d,
        "hedges_g": standardized.hedges_g(d, sample.df),
        "u3": standardized.cohens_u3(d),
    }
    found = Measures(difference, sample.sd, effects, {"t": difference.test()}, "cohens_d", "t")
    if values is None:
        return found
    observed = values.ordered[0]
    return _with_signed_ranks(found, observed - mu, np.maximum(abs(observed), abs(mu)), confidence)


def _with_signed_ranks(
    found: Measures, differences: Floats, magnitudes: Floats, confidence: float
) -> Measures:
    ranks = rank_tests.wilcoxon(differences, magnitudes, confidence)
    shift = rank_tests.pseudomedian(np.sort(differences), confidence)
    shift = shift.map(lambda value: denoised(value, float(magnitudes.max())))
    effects = {**found.effects, "rank_biserial": ranks.dominance, "hodges_lehmann": shift}
    return replace(found, effects=effects, tests={**found.tests, "wilcoxon": ranks.test})


def _in_plain_terms(d: Estimate) -> dict[str, Estimate]:
    u1 = standardized.cohens_u1(d)
    return {
        "overlap": standardized.overlap(d),
        "cohens_overlap": u1.map(lambda share: 1 - share),
        "u1": u1,
        "u3": standardized.cohens_u3(d),
        "superiority": standardized.superiority(d),
    }


def _is_ratio_scale(first: Moments, second: Moments, values: Values | None) -> bool:
    """A ratio means something only where zero is the floor."""
    no_negatives = values is None or all(group[0] >= 0 for group in values.ordered)
    return no_negatives and first.mean > 0 and second.mean > 0
