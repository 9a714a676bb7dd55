"""The shape of a sample: quartiles, skew, outliers and its normal Q-Q points."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from stats.results import Floats

_MOST_QQ_POINTS = 400


@dataclass(frozen=True)
class Shape:
    skewness: float
    clearly_skewed: bool
    far_outliers: Floats


def quantile(ordered: Floats, level: float) -> float:
    """R's default (type 7) quantile of a sorted sample, in constant time."""
    position = level * (len(ordered) - 1)
    below = math.floor(position)
    above = min(below + 1, len(ordered) - 1)
    return float(ordered[below] + (position - below) * (ordered[above] - ordered[below]))


def shape_of(ordered: Floats) -> Shape:
    """Skew is clear past 1 and twice its standard error. Far out is 3 IQR past a quartile."""
    n = len(ordered)
    lower, upper = quantile(ordered, 0.25), quantile(ordered, 0.75)
    reach = 3 * (upper - lower)
    if n < 5 or reach == 0:
        return Shape(0.0, False, ordered[:0])
    scaled = (ordered - ordered.mean()) / (ordered[-1] - ordered[0])
    squares = scaled * scaled
    skewness = float(squares @ scaled / n / squares.mean() ** 1.5)
    standard_error = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    start = np.searchsorted(ordered, lower - reach)
    end = np.searchsorted(ordered, upper + reach, side="right")
    outliers = np.concatenate([ordered[:start], ordered[end:]])
    return Shape(skewness, abs(skewness) > max(1, 2 * standard_error), outliers)


def normal_qq(ordered: Floats) -> tuple[Floats, Floats]:
    """Normal quantiles at Blom's positions against the values, thinned evenly along that axis."""
    n = len(ordered)
    positions = np.arange(n)
    if n > _MOST_QQ_POINTS:
        from_middle = np.geomspace(1, n / 2, _MOST_QQ_POINTS // 2).astype(int) - 1
        positions = np.union1d(from_middle, n - 1 - from_middle)
    return ndtri((positions + 0.625) / (n + 0.25)), ordered[positions]
