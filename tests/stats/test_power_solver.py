import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stats.power import counts, means, solve, variance

SMOOTH = st.sampled_from(
    [
        means.OneMean(),
        means.OneMean(alternative="less", efficiency=means.RANK_EFFICIENCY),
        means.TwoMeans(ratio=0.3),
        means.TwoMeans(alternative="greater", null=-0.2),
        means.TwoMeans(ratio=2, sd_ratio=3),
        means.ResampledModels(test_to_train=0.05),
        means.Correlation(),
        variance.Factorial(cells=12, df=6),
        variance.Repeated(
            measurements=5, correlation=0.7, between_groups=3, term="interaction", epsilon=0.6
        ),
        variance.Regression(predictors=8, tested=3, other_r_squared=0.2),
        counts.ChiSquare(df=7),
        counts.TwoProportions(baseline=0.4),
    ]
)
OTHERS = st.sampled_from(
    [
        counts.OneProportion(baseline=0.15),
        counts.PairedProportions(discordant=0.4),
        means.Equivalence(means=means.TwoMeans(), margin=0.6),
    ]
)
SHARES = st.floats(-3, -0.05).map(lambda exponent: 10**exponent)
SIZES = st.floats(1, 7).map(lambda exponent: round(10**exponent))
ALPHAS = st.sampled_from([1e-8, 0.001, 0.05, 0.2])


def effect_at(design, share):
    weakest, strongest = design.effect_span
    return weakest + share * (np.clip(strongest, -5, 5) - weakest)


@given(SMOOTH, SHARES, SIZES, ALPHAS)
def test_power_is_finite_and_rises_with_n_and_effect(design, share, n, alpha):
    effect = effect_at(design, share)
    power = design.power(effect, n, alpha)
    assert 0 <= power <= 1
    assert design.power(effect, n + 1 + n // 10, alpha) >= power - 1e-8
    assert design.power(effect_at(design, 1.1 * share), n, alpha) >= power - 1e-8


@given(SMOOTH | OTHERS, SHARES, st.floats(0.5, 0.999), ALPHAS)
def test_a_solved_n_is_the_smallest_that_suffices(design, share, goal, alpha):
    effect = effect_at(design, share)
    n = solve.sample_sizes(design, effect, goal, alpha)[0]
    if np.isinf(n):
        assert design.power(effect, solve.LARGEST_N, alpha) < goal
        return
    assert design.power(effect, n, alpha) >= goal
    smaller = np.arange(max(design.smallest_n, n - 40), n)
    assert not len(smaller) or design.power(effect, smaller, alpha).max() < goal


@given(SMOOTH | OTHERS, st.integers(300, 100_000), st.floats(0.3, 0.99))
def test_a_solved_effect_has_the_power(design, n, goal):
    effect = solve.detectable_effect(design, n, goal, 0.05)
    assert design.power(effect, n, 0.05) == pytest.approx(goal, abs=1e-8)


@given(SMOOTH, st.floats(0.5, 4))
def test_a_compromise_has_the_ratio_of_errors(design, ratio):
    effect = solve.detectable_effect(design, 60, 0.7, 0.05)
    alpha = solve.compromise_alpha(design, effect, 60, ratio)
    assert (1 - design.power(effect, 60, alpha)) / alpha == pytest.approx(ratio)
