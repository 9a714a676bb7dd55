"""What a solver needs of a design, and the families of test that most designs belong to."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtri, ndtr, ndtri, stdtrit

from stats.noncentral import f_cdf, t_cdf
from stats.results import Floats

Alternative = Literal["two_sided", "greater", "less"]


@dataclass(frozen=True, kw_only=True)
class Design(ABC):
    """`power` takes arrays of effects and sample sizes, and broadcasts them."""

    alternative: Alternative = "two_sided"

    statistic: ClassVar[str] = "z"
    # With a discrete statistic, power can dip as n grows.
    sawtooth: ClassVar[bool] = False

    @property
    def smallest_n(self) -> int:
        return 2

    @property
    def effect_span(self) -> tuple[float, float]:
        """From the effect with the least power to the one with the most."""
        return 0.0, -math.inf if self.alternative == "less" else math.inf

    def groups(self, n: int) -> list[int]:
        return [n]

    @abstractmethod
    def power(self, effect: ArrayLike, n: ArrayLike, alpha: float) -> Floats: ...

    def tail_area(self, alpha: float) -> float:
        return alpha / 2 if self.alternative == "two_sided" else alpha


@dataclass(frozen=True, kw_only=True)
class ContinuousDesign(Design):
    """A test that rejects when one continuous statistic falls outside two limits."""

    @abstractmethod
    def critical(self, n: Floats, alpha: float) -> Floats:
        """The upper limit. A signed statistic has its mirror image as the lower one."""

    @abstractmethod
    def cdf(self, statistic: Floats, effect: Floats, n: Floats) -> Floats: ...

    @property
    def signed(self) -> bool:
        return True

    def power(self, effect: ArrayLike, n: ArrayLike, alpha: float) -> Floats:
        effect, n = np.broadcast_arrays(np.asarray(effect, float), np.asarray(n, float))
        critical = self.critical(n, alpha)
        power = np.zeros(n.shape)
        if self.alternative != "less":
            power += 1 - self.cdf(critical, effect, n)
        if self.alternative != "greater" and self.signed:
            power += self.cdf(-critical, effect, n)
        return np.clip(power, 0, 1)


@dataclass(frozen=True, kw_only=True)
class ZDesign(ContinuousDesign):
    @abstractmethod
    def mean_and_sd(self, effect: Floats, n: Floats) -> tuple[Floats, Floats]: ...

    def critical(self, n: Floats, alpha: float) -> Floats:
        return np.full(n.shape, -ndtri(self.tail_area(alpha)))

    def cdf(self, statistic: Floats, effect: Floats, n: Floats) -> Floats:
        mean, sd = self.mean_and_sd(effect, n)
        return ndtr((statistic - mean) / sd)


@dataclass(frozen=True, kw_only=True)
class TDesign(ContinuousDesign):
    statistic = "t"

    @abstractmethod
    def df(self, n: Floats) -> Floats: ...

    @abstractmethod
    def noncentrality(self, effect: Floats, n: Floats) -> Floats: ...

    def critical(self, n: Floats, alpha: float) -> Floats:
        return -stdtrit(self.df(n), self.tail_area(alpha))

    def cdf(self, statistic: Floats, effect: Floats, n: Floats) -> Floats:
        return t_cdf(statistic, self.df(n), self.noncentrality(effect, n))


@dataclass(frozen=True, kw_only=True)
class FDesign(ContinuousDesign):
    statistic = "F"

    @abstractmethod
    def dfs(self, n: Floats) -> tuple[float, Floats]: ...

    @abstractmethod
    def noncentrality(self, effect: Floats, n: Floats) -> Floats: ...

    @property
    def signed(self) -> bool:
        return False

    def critical(self, n: Floats, alpha: float) -> Floats:
        return fdtri(*self.dfs(n), 1 - alpha)

    def cdf(self, statistic: Floats, effect: Floats, n: Floats) -> Floats:
        return f_cdf(statistic, *self.dfs(n), self.noncentrality(effect, n))
