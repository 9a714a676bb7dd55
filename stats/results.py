"""The shapes that every method returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, fdtrc, ndtri, stdtr, stdtrit

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# A number that the data leave undefined. Results print it as null, reports as a dash.
UNDEFINED = math.nan


@dataclass(frozen=True)
class Estimate:
    """A value with its two-sided interval."""

    value: float = UNDEFINED
    low: float = UNDEFINED
    high: float = UNDEFINED

    @classmethod
    def around(cls, value: float, half_width: float) -> Self:
        return cls(value, value - half_width, value + half_width)

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def spans_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def map(self, monotone: Callable[[float], float]) -> "Estimate":
        """Carry the value and its limits through a rising or falling function."""
        value, low, high = (float(monotone(x)) for x in (self.value, self.low, self.high))
        return Estimate(value, high, low) if low > high else Estimate(value, low, high)

    def magnitude(self) -> "Estimate":
        """The estimate of the absolute value."""
        absolute = self.map(abs)
        return Estimate(absolute.value, 0.0, absolute.high) if self.spans_zero else absolute


@dataclass(frozen=True)
class Test:
    statistic: float = UNDEFINED
    df: float = UNDEFINED
    p: float = UNDEFINED

    @property
    def defined(self) -> bool:
        return not math.isnan(self.p)


@dataclass(frozen=True)
class FTest(Test):
    df2: float = UNDEFINED


@dataclass(frozen=True)
class ExactOrApproximateTest(Test):
    exact: bool = True


@dataclass(frozen=True)
class Contrast:
    """A difference with what a t test or a t interval of it needs."""

    value: float
    standard_error: float
    df: float

    @property
    def t(self) -> float:
        return self.value / self.standard_error if self.standard_error > 0 else UNDEFINED

    def estimate(self, confidence: float) -> Estimate:
        if self.standard_error == 0:
            return Estimate(self.value)
        return Estimate.around(self.value, t_quantile(confidence, self.df) * self.standard_error)

    def test(self) -> Test:
        return Test(self.t, self.df, float(2 * stdtr(self.df, -abs(self.t))))

    def equivalence_test(self, margin: float) -> Test:
        """Two one-sided tests against ±margin: the weaker one decides (Schuirmann 1987)."""
        t = Contrast(margin - abs(self.value), self.standard_error, self.df).t
        return Test(t, self.df, float(stdtr(self.df, -t)))


def exp_or_infinity(exponent: float) -> float:
    return math.inf if exponent > 700 else math.exp(exponent)


def z_quantile(confidence: float) -> float:
    return float(-ndtri((1 - confidence) / 2))


def t_quantile(confidence: float, df: float) -> float:
    return float(-stdtrit(df, (1 - confidence) / 2))


def chi_square_test(statistic: float, df: float) -> Test:
    return Test(float(statistic), df, float(chdtrc(df, statistic)))


def f_test(statistic: float, df: float, df2: float) -> FTest:
    return FTest(float(statistic), df, float(fdtrc(df, df2, statistic)), df2)
