"""Observations reduced to what a linear model needs of each between-subject cell.

Rows are visited once. Every fit after that is on a matrix with one row a cell, whatever the number
of observations. Scatter is kept as a root, R with RᵀR the scatter, so that no digits cancel.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stats.moments import Moments
from stats.precision import magnitude_of
from stats.results import Floats, Integers


@dataclass(frozen=True)
class Cells:
    shape: tuple[int, ...]  # The levels of each between factor.
    n: Integers
    means: Floats  # One row a cell: the standardized covariates, then the responses less `origin`.
    roots: Floats  # Of those columns' scatter, in each cell.
    covariates: int
    origin: float
    magnitude: float

    @classmethod
    def of(
        cls, responses: Floats, cell: Integers, shape: tuple[int, ...], covariates: Floats
    ) -> Self:
        count = math.prod(shape)
        width = covariates.shape[1]
        origin = float(responses[0, 0])
        columns = np.vstack([standardized(covariates).T, responses.T])
        columns[width:] -= origin
        n = np.bincount(cell, minlength=count)
        means = np.zeros((count, len(columns)))
        for column, mean in zip(columns, means.T, strict=True):
            for _ in range(2):  # The second pass takes out the rounding error of the first.
                step = np.bincount(cell, column, count) / np.maximum(n, 1)
                column -= step.take(cell)
                mean += step
        roots = _roots_by_cell(columns, cell, n)
        return cls(shape, n, means, roots, width, origin, magnitude_of(responses))

    @classmethod
    def of_groups(cls, groups: Sequence[Moments]) -> Self:
        origin = groups[0].mean
        n = np.array([group.n for group in groups])
        means = np.array([[group.mean - origin] for group in groups])
        roots = np.array([[[group.sd * group.df**0.5 if group.df else 0.0]] for group in groups])
        magnitude = max(abs(group.mean) for group in groups)
        return cls((len(n),), n, means, roots, 0, origin, magnitude)

    @cached_property
    def root(self) -> Floats:
        """Of the scatter pooled over the cells."""
        return triangular_root(np.concatenate(self.roots))

    @cached_property
    def own_df(self) -> Floats:
        """Each cell's error df. The covariates' df are shared out by their leverage."""
        leverage = self.roots[:, :, : self.covariates] @ self._covariate_inverse
        return self.n - 1 - np.sum(leverage**2, axis=(1, 2))

    @cached_property
    def own_roots(self) -> Floats:
        """Of each cell's covariance of the responses, about the covariates' common slopes."""
        slopes = self._covariate_inverse @ self.root[:, self.covariates :]
        covariates, responses = np.split(self.roots, [self.covariates], axis=2)
        df = np.where(self.own_df > 0, self.own_df, np.inf)
        return (responses - covariates @ slopes) / np.sqrt(df)[:, None, None]

    @property
    def have_own_variances(self) -> bool:
        """Whether there are several cells, each with enough values for a variance."""
        return len(self.n) > 1 and bool(self.own_df[self.n > 0].min() > 1 - 1e-9)

    @cached_property
    def _covariate_inverse(self) -> Floats:
        return np.asarray(np.linalg.pinv(self.root[:, : self.covariates]))


def standardized(covariates: Floats) -> Floats:
    centred = covariates - covariates.mean(axis=0)
    return centred / centred.std(axis=0)


def triangular_root(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows, "r"))


def _roots_by_cell(residuals: Floats, cell: Integers, n: Integers) -> Floats:
    if len(residuals) == 1:
        return np.sqrt(np.bincount(cell, residuals[0] ** 2, len(n))).reshape(-1, 1, 1)
    roots = np.zeros((len(n), len(residuals), len(residuals)))
    in_order = residuals[:, np.argsort(cell)] if len(n) > 1 else residuals
    for root, block in zip(roots, np.split(in_order, np.cumsum(n)[:-1], axis=1), strict=True):
        root[: block.shape[1]] = triangular_root(block.T)
    return roots
