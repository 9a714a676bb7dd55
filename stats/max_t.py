"""The largest of a family of |t| statistics: the distributions behind Tukey's and Dunnett's tests.

Both are a mixture, over the SD estimate, of one curve for normal statistics. That curve is
tabulated once, so a whole family costs one vectorised sum, with no simulation.
"""

import math
from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize.elementwise import find_root
from scipy.special import logsumexp, ndtr, stdtrit

from stats.results import Floats

_GRID = np.linspace(0, 12, 241)
_SCALE_NODES = np.linspace(0, 1, 320)
_NEGLIGIBLE_LOG = 40.0


class MaxT:
    def __init__(self, normal_tail: Floats, comparisons: int) -> None:
        self._comparisons = comparisons
        # The ratio to one comparison's tail is smooth, and levels off at their number.
        self._multiplicity = CubicSpline(_GRID, normal_tail / (2 * ndtr(-_GRID)))

    def p(self, t: Floats, df: Floats) -> Floats:
        """The trapezoid rule in the log of the SD estimate, over the span that holds the mass."""
        t = np.abs(t)[..., None]
        df = df[..., None]
        reach = np.sqrt(_NEGLIGIBLE_LOG / df)
        below = reach + reach**2
        above = np.minimum(1.2 * reach, np.log(2 + 2 * reach))
        log_scale = -np.log1p(t**2 / df) / 2 - below + (below + above) * _SCALE_NODES
        own_span = -below + (below + above) * _SCALE_NODES
        density = _log_density(log_scale, df) - logsumexp(
            _log_density(own_span, df), -1, None, True
        )
        z = t * np.exp(log_scale)
        tail = 2 * ndtr(-z) * self._multiplicity(np.minimum(z, _GRID[-1]))
        return np.minimum(1.0, np.sum(np.exp(density) * tail, axis=-1))

    def critical(self, confidence: float, df: Floats) -> Floats:
        """It lies between the unadjusted and Bonferroni's critical value."""
        alpha = 1 - confidence
        bracket = -0.99 * stdtrit(df, alpha / 2), -1.01 * stdtrit(df, alpha / 2 / self._comparisons)
        found = find_root(
            lambda t, df: np.log(self.p(t, df) / alpha),
            bracket,
            args=(df,),
            tolerances={"xrtol": 1e-10, "fatol": 1e-10},
        )
        if not found.success.all():
            raise ArithmeticError(f"No critical value at {df} degrees of freedom")
        return found.x


@cache
def all_pairs(means: int) -> MaxT:
    """The studentized range over √2."""
    z = np.arange(-9, 18, 0.1)
    below_range = ndtr(z - math.sqrt(2) * _GRID[:, None]) / ndtr(z)
    some_outside = -np.expm1((means - 1) * np.log1p(-np.minimum(below_range, 1 - 1e-16)))
    largest = np.exp(-(z**2) / 2) * ndtr(z) ** (means - 1)
    return MaxT(some_outside @ largest / largest.sum(), math.comb(means, 2))


def against_control(loadings: Floats) -> MaxT:
    """Dunnett (1955): comparisons i and j correlate as loadings[i] · loadings[j]."""
    loadings = np.minimum(loadings, 0.9995)
    residual = np.sqrt(1 - loadings**2)
    step = min(0.25, float(residual.min()) / 2)
    control = np.arange(step / 2, 17, step)
    log_inside = np.zeros((len(_GRID), len(control)))
    for loading, sd in zip(loadings, residual, strict=True):
        shift = loading * control
        outside = ndtr((shift - _GRID[:, None]) / sd) + ndtr((-shift - _GRID[:, None]) / sd)
        log_inside += np.log1p(-np.minimum(outside, 1 - 1e-16))
    density = np.exp(-(control**2) / 2)
    return MaxT(-np.expm1(log_inside) @ density / density.sum(), len(loadings))


def _log_density(log_scale: Floats, df: Floats) -> Floats:
    return df * (log_scale - np.expm1(2 * log_scale) / 2)
