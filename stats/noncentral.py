"""Noncentral t, F and χ²: safe tail areas, and intervals for their noncentrality."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import chdtr, chdtri, chndtr, fdtr, ncfdtr, nctdtr, ndtr

from stats.results import Estimate, Floats

# Boost's series slow down and then fail as the noncentrality grows. Past these sizes the
# numerator's own noise is all but normal, and an integral over it takes their place.
_LARGE_T = 1e3
_LARGE_LAMBDA = 1e7
_NORMAL_NODES, _NORMAL_WEIGHTS = np.polynomial.hermite_e.hermegauss(48)
_NORMAL_WEIGHTS = _NORMAL_WEIGHTS / _NORMAL_WEIGHTS.sum()


def t_cdf(t: ArrayLike, df: ArrayLike, noncentrality: ArrayLike) -> Floats:
    t, df, shift = np.broadcast_arrays(*(np.asarray(x, float) for x in (t, df, noncentrality)))
    # Far out in either tail the area is 0 or 1 to double precision, and scipy gives NaN or is slow.
    far = (df > 200) & (np.abs(t - shift) > 12 * np.hypot(1, t / np.sqrt(2 * df)))
    large = (np.abs(shift) > _LARGE_T) & ~far
    area = nctdtr(df, np.where(large | far, 0.0, shift), t)
    area = np.where(far | np.isnan(area), t > shift, area)
    if large.any():
        sign = np.sign(shift[large])
        below = _ratio_cdf(sign * t[large], df[large], np.abs(shift[large]))
        area[large] = np.where(sign > 0, below, 1 - below)
    return area


def f_cdf(f: ArrayLike, df: ArrayLike, df2: ArrayLike, noncentrality: ArrayLike) -> Floats:
    f, df, df2, shift = np.broadcast_arrays(
        *(np.asarray(x, float) for x in (f, df, df2, noncentrality))
    )
    large = shift > _LARGE_LAMBDA
    area = np.where(shift > 0, ncfdtr(df, df2, np.where(large, 1.0, shift), f), fdtr(df, df2, f))
    area = np.where(np.isnan(area), f * df > shift + df, area)
    if large.any():
        area[large] = _ratio_cdf(np.sqrt(f * df)[large], df2[large], np.sqrt(shift + df - 1)[large])
    return area


def chi_square_cdf(statistic: ArrayLike, df: ArrayLike, noncentrality: ArrayLike) -> Floats:
    statistic, df, shift = (np.asarray(x, float) for x in (statistic, df, noncentrality))
    large = shift > _LARGE_LAMBDA
    area = chndtr(statistic, df, np.where(large, 0.0, shift))
    area = np.where(np.isnan(area), statistic > shift + df, area)
    return np.where(large, ndtr(np.sqrt(statistic) - np.sqrt(np.abs(shift + df - 1))), area)


def _ratio_cdf(ratio: Floats, df: Floats, centre: Floats) -> Floats:
    """P((centre + Z) / S ≤ ratio) for S² ~ χ²/df, integrated over whichever varies less."""
    ratio = np.maximum(ratio, 1e-100)[:, None]
    df = df[:, None]
    centre = centre[:, None]
    over_z = 1 - chdtr(df, df * np.minimum((centre + _NORMAL_NODES) / ratio, 1e9) ** 2)
    scale = np.sqrt(chdtri(df, np.clip(ndtr(_NORMAL_NODES), 1e-16, 1 - 1e-16)) / df)
    over_s = ndtr(ratio * scale - centre)
    return np.where(ratio > np.sqrt(2 * df), over_z, over_s) @ _NORMAL_WEIGHTS


def t_noncentrality(t: float, df: float, confidence: float) -> Estimate:
    """The noncentralities that put the observed t at either tail (Steiger and Fouladi 1997)."""
    if math.isnan(t):
        return Estimate()
    tail = (1 - confidence) / 2
    step = math.hypot(1, t / math.sqrt(2 * df))
    low = -falling_root(lambda shift: float(t_cdf(-t, df, shift)) - tail, -t, step)
    high = falling_root(lambda shift: float(t_cdf(t, df, shift)) - tail, t, step)
    return Estimate(t, low, high)


def f_noncentrality(f: float, df: float, df2: float, confidence: float) -> Estimate:
    if math.isnan(f):
        return Estimate()
    tail = (1 - confidence) / 2

    def limit(area: float) -> float:
        return nonnegative_root(lambda shift: float(f_cdf(f, df, df2, shift)) - area, f * df)

    return Estimate(f * df, limit(1 - tail), limit(tail))


def chi_square_noncentrality(statistic: float, df: float, confidence: float) -> Estimate:
    """The upper limit is solved at no less than df, so that a tiny χ² cannot collapse it to 0."""
    if math.isnan(statistic):
        return Estimate()
    tail = (1 - confidence) / 2

    def limit(at: float, area: float) -> float:
        return nonnegative_root(lambda shift: float(chi_square_cdf(at, df, shift)) - area, at)

    return Estimate(statistic, limit(statistic, 1 - tail), limit(max(statistic, df), tail))


def nonnegative_root(falling: Callable[[float], float], guess: float) -> float:
    """Where a falling function crosses zero on [0, ∞); 0 if it starts below."""
    if falling(0.0) <= 0:
        return 0.0
    start = math.log(guess) if guess > 0 else 0.0
    return math.exp(falling_root(lambda log_x: falling(math.exp(log_x)), start, 0.5))


def falling_root(falling: Callable[[float], float], start: float, step: float) -> float:
    """Bracket the zero of a falling function outwards from `start`, solve it and check it."""
    direction = 1 if falling(start) > 0 else -1
    near, far = start, start + direction * step
    while direction * falling(far) > 0:
        step *= 2
        near, far = far, far + direction * step
    root = float(brentq(falling, near, far, xtol=1e-15, rtol=1e-14))
    if not abs(falling(root)) < 1e-5:
        raise ArithmeticError(f"No root near {root}: the residual is {falling(root)}")
    return root
