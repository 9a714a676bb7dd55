"""The d family: mean differences in units of a standard deviation, and what follows from them."""

import math

from scipy.special import ndtr, poch

from stats.means import Pairs, average_sd, pooled_sd, student, welch
from stats.moments import Moments
from stats.noncentral import t_noncentrality
from stats.results import Contrast, Estimate, z_quantile


def cohens_d(first: Moments, second: Moments, confidence: float) -> Estimate:
    return _in_units_of(pooled_sd(first, second), student(first, second), confidence)


def one_sample_d(sample: Moments, mu: float, confidence: float) -> Estimate:
    """Also dz, when the sample is of paired differences."""
    return _in_units_of(sample.sd, sample.minus(mu), confidence)


def glass_delta(first: Moments, control: Moments, confidence: float) -> Estimate:
    """Welch's t on the control's df (Algina, Keselman and Penfield 2006)."""
    difference = welch(first, control)
    on_control_df = Contrast(difference.value, difference.standard_error, control.df)
    return _in_units_of(control.sd, on_control_df, confidence)


def hedges_g(d: Estimate, df: float) -> Estimate:
    """d times Γ(df/2) / (√(df/2) · Γ((df − 1)/2)), the exact correction of Hedges (1981)."""
    if df <= 1:
        return Estimate()
    correction = poch((df - 1) / 2, 0.5) / math.sqrt(df / 2)
    return d.map(lambda value: value * correction)


def unpooled_d(first: Moments, second: Moments, confidence: float) -> Estimate:
    """Bonett's (2008) interval, which does not assume equal variances."""
    sd = average_sd(first, second)
    if sd == 0:
        return Estimate()
    d = welch(first, second).value / sd
    shares = [((group.sd / sd) ** 2, group.df) for group in (first, second)]
    variance = sum((d**2 * share**2 / 8 + share) / df for share, df in shares)
    return Estimate.around(d, z_quantile(confidence) * math.sqrt(variance))


def cohens_dav(pairs: Pairs, confidence: float) -> Estimate:
    """Bonett's (2008) interval for paired samples."""
    sd = average_sd(pairs.first, pairs.second)
    if sd == 0:
        return Estimate()
    d = pairs.difference.mean / sd
    if pairs.difference.sd == 0:
        return Estimate(d)
    fourth_powers = (
        (pairs.first.sd / sd) ** 4
        + (pairs.second.sd / sd) ** 4
        + 2 * (pairs.covariance / sd**2) ** 2
    )
    variance = (d**2 * fourth_powers / 8 + (pairs.difference.sd / sd) ** 2) / pairs.difference.df
    return Estimate.around(d, z_quantile(confidence) * math.sqrt(variance))


def model_d(contrast: Contrast, sd: float, df: float, confidence: float) -> Estimate:
    """A contrast over a model's residual SD, with that SD's own error by the delta method."""
    if sd == 0 or contrast.standard_error == 0:
        return Estimate()
    d = contrast.value / sd
    return Contrast(
        d, math.hypot(contrast.standard_error / sd, d / math.sqrt(2 * df)), df
    ).estimate(confidence)


def point_biserial(d: Estimate, first_n: int, second_n: int) -> Estimate:
    """r = t / √(t² + df), written in terms of the pooled d."""
    offset = math.sqrt((first_n + second_n - 2) * (1 / first_n + 1 / second_n))
    return d.map(lambda value: value / math.hypot(value, offset))


def r_from_one_sample_d(d: Estimate, n: int) -> Estimate:
    """r = t / √(t² + df) again, for a paired or one-sample t."""
    return d.map(lambda value: value / math.hypot(value, math.sqrt((n - 1) / n)))


def overlap(d: Estimate) -> Estimate:
    """The area that two normal densities share."""
    return d.magnitude().map(lambda value: 2 * ndtr(-value / 2))


def cohens_u1(d: Estimate) -> Estimate:
    """The part of the two densities' combined area that they do not share (Cohen 1988, 2.2.1)."""
    return overlap(d).map(lambda shared: 1 - shared / (2 - shared))


def cohens_u3(d: Estimate) -> Estimate:
    return d.map(ndtr)


def superiority(d: Estimate) -> Estimate:
    """The chance that a random member of the first group exceeds one of the second."""
    return d.map(lambda value: ndtr(value / math.sqrt(2)))


def _in_units_of(sd: float, difference: Contrast, confidence: float) -> Estimate:
    if sd == 0:
        return Estimate()
    noncentrality = t_noncentrality(difference.t, difference.df, confidence)
    return noncentrality.map(lambda value: value * difference.standard_error / sd)
