"""Designs that are tested with F. The effect is Cohen's f, except in regression."""

from dataclasses import dataclass
from typing import Literal

from stats.power.design import FDesign
from stats.results import Floats

RepeatedTerm = Literal["within", "between", "interaction"]
Convention = Literal["gpower", "spss", "cohen"]


@dataclass(frozen=True, kw_only=True)
class Factorial(FDesign):
    """One term of a balanced design. One-way ANOVA is the term with cells − 1 df."""

    cells: int
    df: int

    def groups(self, n: int) -> list[int]:
        return [n] * self.cells

    def dfs(self, n: Floats) -> tuple[float, Floats]:
        return self.df, self.cells * (n - 1)

    def noncentrality(self, effect: Floats, n: Floats) -> Floats:
        return effect**2 * self.cells * n


@dataclass(frozen=True, kw_only=True)
class Repeated(FDesign):
    """n counts the subjects of each group. Tools differ in what f is measured against."""

    measurements: int
    correlation: float
    between_groups: int = 1
    term: RepeatedTerm = "within"
    epsilon: float = 1.0
    convention: Convention = "gpower"

    def groups(self, n: int) -> list[int]:
        return [n] * self.between_groups

    def dfs(self, n: Floats) -> tuple[float, Floats]:
        within = 1.0 if self.term == "between" else (self.measurements - 1) * self.epsilon
        between = 1 if self.term == "within" else self.between_groups - 1
        return between * within, self.between_groups * (n - 1) * within

    def noncentrality(self, effect: Floats, n: Floats) -> Floats:
        if self.convention == "spss":  # f² from the sample's partial η².
            return effect**2 * self.dfs(n)[1]
        between, m = self.term == "between", self.measurements
        subjects = self.between_groups * n * (1.0 if between else self.epsilon)
        if self.convention == "cohen":
            return effect**2 * subjects
        error_share = 1 + (m - 1) * self.correlation if between else 1 - self.correlation
        return effect**2 * subjects * m / error_share


@dataclass(frozen=True, kw_only=True)
class Regression(FDesign):
    """Fixed predictors. The effect is the R² that `tested` of them add to `other_r_squared`."""

    predictors: int
    tested: int
    other_r_squared: float = 0.0

    @property
    def smallest_n(self) -> int:
        return self.predictors + 2

    @property
    def effect_span(self) -> tuple[float, float]:
        return 0.0, (1 - self.other_r_squared) * (1 - 1e-9)

    def dfs(self, n: Floats) -> tuple[float, Floats]:
        return self.tested, n - self.predictors - 1

    def noncentrality(self, effect: Floats, n: Floats) -> Floats:
        return effect / (1 - self.other_r_squared - effect) * n
