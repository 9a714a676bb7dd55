"""Mean, SD and n: all that the normal-theory methods need of a sample."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from stats.precision import denoised, magnitude_of
from stats.results import UNDEFINED, Contrast, Floats


@dataclass(frozen=True)
class Moments:
    mean: float
    sd: float
    n: int

    @classmethod
    def of(cls, values: Floats, magnitude: float | None = None) -> Self:
        """`magnitude` is that of the numbers the values came from, where they are differences."""
        magnitude = magnitude or magnitude_of(values)
        sd = denoised(values.std(ddof=1), magnitude) if len(values) > 1 else UNDEFINED
        return cls(denoised(values.mean(), magnitude), sd, len(values))

    @property
    def df(self) -> int:
        return self.n - 1

    @property
    def standard_error(self) -> float:
        return self.sd / math.sqrt(self.n)

    def minus(self, mu: float = 0.0) -> Contrast:
        return Contrast(denoised(self.mean - mu, abs(mu)), self.standard_error, self.df)


def satterthwaite_df(variances: Floats, dfs: Floats) -> float:
    """Degrees of freedom of a sum of independent variance estimates (Satterthwaite 1946)."""
    total = variances.sum()
    return float(1 / np.sum((variances / total) ** 2 / dfs)) if total > 0 else UNDEFINED
