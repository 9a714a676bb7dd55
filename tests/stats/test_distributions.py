import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import chi, dunnett, ncf, ncx2, norm, studentized_range

from stats import max_t, noncentral


def t_area_by_integration(t, df, shift):
    sd = chi(df, scale=df**-0.5)
    return quad(lambda u: norm.cdf(t * sd.ppf(u) - shift), 0, 1, limit=200)[0]


@pytest.mark.parametrize(
    ("t", "df"), [(0, 3), (-2.5, 1), (75, 9998), (-40, 4), (5e3, 2), (3e4, 50), (2e3, 1e8)]
)
def test_limits_of_t_put_it_at_the_tails(t, df):
    found = noncentral.t_noncentrality(t, df, 0.95)
    areas = [t_area_by_integration(t, df, shift) for shift in (found.low, found.high)]
    assert areas == pytest.approx([0.975, 0.025], abs=2e-5)


@pytest.mark.parametrize(("f", "df", "df2"), [(9, 2, 10), (300, 5, 1000), (3e7, 2, 6)])
def test_limits_of_f_put_it_at_the_tails(f, df, df2):
    found = noncentral.f_noncentrality(f, df, df2, 0.9)
    assert ncf.cdf(f, df, df2, [found.low, found.high]) == pytest.approx([0.95, 0.05], abs=1e-6)


@pytest.mark.parametrize("statistic", [30, 3e7])
def test_limits_of_chi_square_put_it_at_the_tails(statistic):
    found = noncentral.chi_square_noncentrality(statistic, 4, 0.95)
    assert ncx2.cdf(statistic, 4, [found.low, found.high]) == pytest.approx(
        [0.975, 0.025], abs=1e-6
    )


@given(st.floats(-1e12, 1e12), st.floats(1, 1e9), st.floats(0.5, 0.999999))
def test_limits_of_t_are_always_found(t, df, confidence):
    found = noncentral.t_noncentrality(t, df, confidence)
    assert -np.inf < found.low < found.high < np.inf


@pytest.mark.parametrize("means", [2, 3, 10, 50])
@pytest.mark.parametrize("df", [1.0, 2.5, 20.0, 1e4])
def test_all_pairs_is_the_studentized_range(means, df):
    family, t = max_t.all_pairs(means), np.array([0.3, 2, 4, 9])
    expected = studentized_range.sf(t * 2**0.5, means, df)
    assert family.p(t, np.full(4, df)) == pytest.approx(expected, abs=1e-6)
    critical = family.critical(0.95, np.array([df]))[0]
    assert studentized_range.sf(critical * 2**0.5, means, df) == pytest.approx(0.05, abs=1e-6)


def test_against_control_is_dunnetts_distribution():
    random = np.random.default_rng(1)
    control, *treated = (random.normal(i / 3, 1, n) for i, n in enumerate((4, 9, 6, 14, 5)))
    expected = dunnett(*treated, control=control, rng=0)
    sizes = np.array([len(group) for group in treated])
    family = max_t.against_control(np.sqrt(sizes / (sizes + len(control))))
    assert family.p(expected.statistic, np.full(4, 33.0)) == pytest.approx(
        expected.pvalue, abs=5e-4
    )
