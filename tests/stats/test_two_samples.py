import numpy as np
import pytest
from scipy.stats import PermutationMethod, bootstrap, norm, ttest_1samp, wilcoxon
from scipy.stats import t as student

from stats import hodges_lehmann, means, rank_tests, standardized
from stats.bootstrap import bca_intervals, mean_difference, pooled_d
from stats.moments import Moments
from stats.results import Estimate
from stats.scales import label
from stats.verdict import judge

RANDOM = np.random.default_rng(5)
FIRST, SECOND = RANDOM.gamma(9, 1.3, 14), RANDOM.gamma(16, 0.5, 14)


def test_the_two_overlaps_of_a_medium_effect():
    d = Estimate(0.5, 0.5, 0.5)
    assert standardized.overlap(d).value == pytest.approx(0.803, abs=5e-4)
    assert 1 - standardized.cohens_u1(d).value == pytest.approx(0.670, abs=5e-4)


def test_a_limit_of_the_paired_ratio_is_just_rejected():
    found = means.paired_ratio_of_means(means.Pairs.of(FIRST, SECOND), 0.95)
    for ratio in (found.low, found.high):
        assert ttest_1samp(FIRST - ratio * SECOND, 0).pvalue == pytest.approx(0.05)


def test_a_limit_of_the_ratio_is_a_critical_t_away():
    found = means.ratio_of_means(Moments.of(FIRST), Moments.of(SECOND), 0.95)
    parts = np.array([FIRST.var(ddof=1), found.value**2 * SECOND.var(ddof=1)])
    critical = student.isf(0.025, 13 * parts.sum() ** 2 / (parts @ parts))
    for ratio, sign in ((found.low, 1), (found.high, -1)):
        error = np.sqrt((FIRST.var(ddof=1) + ratio**2 * SECOND.var(ddof=1)) / 14)
        assert (FIRST.mean() - ratio * SECOND.mean()) / error == pytest.approx(sign * critical)


def test_the_standard_error_of_dav_is_its_spread_over_samples():
    covariance = [[1, 1.2], [1.2, 4]]
    samples = np.random.default_rng(0).multivariate_normal([2.5, 0], covariance, (4000, 300))
    found = [standardized.cohens_dav(means.Pairs.of(*sample.T), 0.95) for sample in samples]
    stated = np.mean([(e.high - e.low) / 2 / norm.isf(0.025) for e in found])
    assert stated == pytest.approx(np.std([e.value for e in found]), rel=0.03)


@pytest.mark.parametrize("digits", [1, 12])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_shifts_of_many_values_equal_those_from_listing_all(digits, offset):
    first, second = (
        np.sort(RANDOM.exponential(scale, n).round(digits)) + offset
        for scale, n in ((2, 900), (1, 700))
    )
    listed = np.sort(np.subtract.outer(first, second), axis=None)
    found = hodges_lehmann.median_difference(first, second, 290_000)
    expected = [np.median(listed), listed[289_999], listed[-290_000]]
    assert [found.value, found.low, found.high] == pytest.approx(expected, abs=1e-6)
    averages = np.sort(np.add.outer(first, first)[np.triu_indices(900)] / 2)
    found = hodges_lehmann.median_walsh_average(first, 180_000)
    expected = [np.median(averages), averages[179_999], averages[-180_000]]
    assert [found.value, found.low, found.high] == pytest.approx(expected, abs=1e-6)


def test_few_tied_pairs_are_tested_exactly():
    differences = np.array([1.0, 1, -1, 2, 2, 3, -4, 5, 5])
    expected = wilcoxon(differences, method=PermutationMethod(n_resamples=np.inf))
    found = rank_tests.wilcoxon(differences, np.abs(differences), 0.95).test
    assert (found.p, found.exact) == (pytest.approx(expected.pvalue), True)


def test_complete_separation_still_has_an_interval():
    found = rank_tests.mann_whitney(np.arange(6.0) + 10, np.arange(6.0), 0.95).dominance
    z_squared = norm.isf(0.025) ** 2
    assert (found.value, found.low, found.high) == pytest.approx(
        (1, (6 - z_squared) / (6 + z_squared), 1)
    )


def test_bca_agrees_with_scipy_within_resampling_error():
    def cohens_d(x, y, axis):
        return (x.mean(axis) - y.mean(axis)) / np.sqrt(
            (x.var(axis, ddof=1) + y.var(axis, ddof=1)) / 2
        )

    samples = RANDOM.exponential(2, 40), RANDOM.exponential(1, 40)
    statistics = {"d": pooled_d, "difference": mean_difference}
    found = bca_intervals(samples, statistics, 100_000, 0.95, 1, lambda _: None)
    for name, statistic in (
        ("d", cohens_d),
        ("difference", lambda x, y, axis: x.mean(axis) - y.mean(axis)),
    ):
        expected = bootstrap(samples, statistic, n_resamples=100_000, rng=2).confidence_interval
        assert (found[name].low, found[name].high) == pytest.approx(tuple(expected), abs=0.015)


@pytest.mark.parametrize(
    ("value", "family", "scale", "side", "size"),
    [
        (0.19, "d", "cohen", 2, "negligible"),
        (-0.5, "d", "cohen", 2, "medium"),
        (0.06, "eta_squared", "cohen", 2, "medium"),
        (0.22, "v", "cohen", 2, "small"),
        (0.22, "v", "cohen", 3, "medium"),
        (0.009, "d", "sawilowsky", 2, "negligible"),
        (0.19, "d", "sawilowsky", 2, "very small"),
        (0.7, "d", "sawilowsky", 2, "medium"),
        (1.9, "d", "sawilowsky", 2, "very large"),
        (2, "d", "sawilowsky", 2, "huge"),
        (0.419, "d", "four_band", 2, "small-medium"),
        (0.204, "v", "four_band", 2, "medium"),
    ],
)
def test_labels(value, family, scale, side, size):
    assert label(Estimate(value), family, scale, side).size == size


@pytest.mark.parametrize(
    ("estimate", "outcome", "needed"),
    [
        (Estimate(3, 1.5, 4.5), "matters", None),
        (Estimate(-3, -4.5, -1.5), "matters", None),
        (Estimate(0.1, -0.5, 0.7), "too_small", None),
        (Estimate(2, 0, 4), "undecided", 81),  # Half the width takes four times the 20.
        (Estimate(0, -3, 3), "undecided", 181),
        (Estimate(1, 0, 2), "undecided", None),
    ],
)
def test_verdicts(estimate, outcome, needed):
    found = judge(estimate, 1, 20)
    assert (found.outcome, found.n_to_decide) == (outcome, needed)
