"""Differences and ratios of two means, in the data's own units."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from stats.moments import Moments, satterthwaite_df
from stats.precision import denoised, magnitude_of
from stats.results import Contrast, Estimate, Floats, t_quantile


@dataclass(frozen=True)
class Pairs:
    """Two measurements of the same subjects."""

    first: Moments
    second: Moments
    difference: Moments

    @classmethod
    def of(cls, first: Floats, second: Floats) -> Self:
        difference = Moments.of(first - second, magnitude_of(first, second))
        return cls(Moments.of(first), Moments.of(second), difference)

    @classmethod
    def from_correlation(cls, first: Moments, second: Moments, correlation: float) -> Self:
        variance = (first.sd - second.sd) ** 2 + 2 * (1 - correlation) * first.sd * second.sd
        difference = Moments(_difference(first, second), math.sqrt(variance), first.n)
        return cls(first, second, difference)

    @property
    def covariance(self) -> float:
        return (self.first.sd**2 + self.second.sd**2 - self.difference.sd**2) / 2


def pooled_sd(first: Moments, second: Moments) -> float:
    return math.sqrt((first.df * first.sd**2 + second.df * second.sd**2) / (first.df + second.df))


def average_sd(first: Moments, second: Moments) -> float:
    """The root of the mean of the two variances."""
    return math.hypot(first.sd, second.sd) / math.sqrt(2)


def student(first: Moments, second: Moments) -> Contrast:
    standard_error = pooled_sd(first, second) * math.sqrt(1 / first.n + 1 / second.n)
    return Contrast(_difference(first, second), standard_error, first.df + second.df)


def welch(first: Moments, second: Moments) -> Contrast:
    errors = first.standard_error, second.standard_error
    shares = np.square(np.divide(errors, max(errors) or 1))
    df = satterthwaite_df(shares, np.array([first.df, second.df]))
    return Contrast(_difference(first, second), math.hypot(*errors), df)


def ratio_of_means(first: Moments, second: Moments, confidence: float) -> Estimate:
    """Fieller's interval, on Welch's df at the observed ratio (Tamhane and Logan 2004)."""
    ratio = first.mean / second.mean
    df = welch(first, Moments(first.mean, ratio * second.sd, second.n)).df
    return _fieller(first, second, 0.0, t_quantile(confidence, df))


def paired_ratio_of_means(pairs: Pairs, confidence: float) -> Estimate:
    t = t_quantile(confidence, pairs.difference.df)
    return _fieller(pairs.first, pairs.second, pairs.covariance / pairs.difference.n, t)


def _fieller(first: Moments, second: Moments, covariance: float, t: float) -> Estimate:
    """The ratios ρ for which first − ρ · second is within t standard errors of 0 (Fieller 1954)."""
    ratio = first.mean / second.mean
    square = 1 - (t * second.standard_error / second.mean) ** 2
    if square <= 0:
        return Estimate(ratio, -math.inf, math.inf)
    # In units of the observed ratio, so that the size of the means cannot overflow.
    linear = 1 - t**2 * covariance / first.mean / second.mean
    constant = 1 - (t * first.standard_error / first.mean) ** 2
    root = math.sqrt(max(linear**2 - square * constant, 0.0))
    return Estimate(ratio, ratio * (linear - root) / square, ratio * (linear + root) / square)


def _difference(first: Moments, second: Moments) -> float:
    return denoised(first.mean - second.mean, max(abs(first.mean), abs(second.mean)))
