"""Least squares for between-subject cells, with one response column a repeated condition.

Rows are visited once, to reduce them to cell means and the scatter within cells. Every fit after
that is on a matrix with one row a cell, whatever the number of observations.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from typing import Self

import numpy as np
from scipy.linalg import helmert, solve_triangular

from stats import unpooled
from stats.moments import Moments, satterthwaite_df
from stats.precision import RELATIVE_NOISE, denoised, magnitude_of
from stats.results import Contrast, Estimate, Floats, FTest, Integers

Term = tuple[int, ...]  # The positions of the factors that it crosses. () is the grand mean.


class CollinearError(ValueError):
    """The data cannot tell some of the model's terms apart."""


@dataclass(frozen=True)
class Cells:
    shape: tuple[int, ...]  # The levels of each between factor.
    n: Integers
    means: Floats  # One row a cell: the standardized covariates, then the responses less `origin`.
    root: Floats  # rootᵀ · root is the pooled scatter of those columns within cells.
    scatter: Floats  # The responses' scatter matrix in each cell.
    covariates: int
    origin: float
    magnitude: float

    @classmethod
    def of(
        cls, responses: Floats, cell: Integers, shape: tuple[int, ...], covariates: Floats
    ) -> Self:
        count, origin = math.prod(shape), float(responses[0, 0])
        centred = covariates - covariates.mean(axis=0)
        columns = np.vstack([(centred / centred.std(axis=0)).T, responses.T])
        width = covariates.shape[1]
        columns[width:] -= origin
        n, means = np.bincount(cell, minlength=count), np.zeros((count, len(columns)))
        for column, mean in zip(columns, means.T, strict=True):
            for _ in range(2):  # The second pass takes out the rounding error of the first.
                step = np.bincount(cell, column, count) / np.maximum(n, 1)
                column -= step[cell]
                mean += step
        scatter = _scatter_by_cell(columns[width:], cell, n)
        root = np.sqrt(scatter.sum(axis=0)) if len(columns) == 1 else _triangular_root(columns.T)
        return cls(shape, n, means, root, scatter, width, origin, magnitude_of(responses))

    @classmethod
    def of_groups(cls, groups: Sequence[Moments]) -> Self:
        n, origin = np.array([group.n for group in groups]), groups[0].mean
        means = np.array([[group.mean - origin] for group in groups])
        scatter = np.array([[[group.sd**2 * group.df if group.df else 0.0]] for group in groups])
        magnitude = max(abs(group.mean) for group in groups)
        return cls((len(n),), n, means, np.sqrt(scatter.sum(axis=0)), scatter, 0, origin, magnitude)


def _triangular_root(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows, "r"))


def _scatter_by_cell(residuals: Floats, cell: Integers, n: Integers) -> Floats:
    if len(residuals) == 1:
        return np.bincount(cell, residuals[0] ** 2, len(n)).astype(float).reshape(-1, 1, 1)
    blocks = np.split(residuals[:, np.argsort(cell)], np.cumsum(n)[:-1], axis=1)
    return np.array([block @ block.T for block in blocks])


def all_terms(factors: int, interactions: bool = True) -> list[Term]:
    sizes = range((factors if interactions else 1) + 1)
    return [term for size in sizes for term in combinations(range(factors), size)]


def term_basis(term: Term, shape: Sequence[int]) -> Floats:
    """Orthonormal sum-to-zero columns for a term, one row a cell."""
    parts = [
        helmert(levels).T if factor in term else np.full((levels, 1), levels**-0.5)
        for factor, levels in enumerate(shape)
    ]
    return crossed([np.ones((1, 1)), *parts])


def crossed(parts: Sequence[Floats]) -> Floats:
    """Weights for every combination of levels, the first factor varying slowest."""
    return reduce(lambda outer, inner: np.kron(outer, inner).astype(float), parts, np.ones(1))


class Model:
    """The fit of some between terms and all covariates."""

    def __init__(self, cells: Cells, terms: Sequence[Term]) -> None:
        self.cells, self.terms = cells, list(terms)
        bases = [term_basis(term, cells.shape) for term in terms]
        ends = np.cumsum([basis.shape[1] for basis in bases])
        self._columns = dict(zip(terms, np.split(np.arange(ends[-1]), ends[:-1]), strict=True))
        coding, covariates = np.hstack(bases), cells.covariates
        # Each cell's row of the design, with the covariates at their means.
        self._cell_rows = np.pad(coding, ((0, 0), (0, covariates)))
        self.error_df = int(cells.n.sum()) - self._cell_rows.shape[1]

        weights = np.sqrt(cells.n)[:, None]
        reduced = np.vstack([weights * cells.means, cells.root])
        factors = np.pad(weights * coding, ((0, len(cells.root)), (0, 0)))
        design, responses = np.hstack([factors, reduced[:, :covariates]]), reduced[:, covariates:]
        q, r = np.linalg.qr(design)
        if len(r) < r.shape[1] or np.any(
            np.abs(np.diag(r)) < 1e-9 * np.linalg.norm(design, axis=0)
        ):
            raise CollinearError
        self._inverse_root = solve_triangular(r, np.eye(len(r)))
        self._coefficients = self._inverse_root @ (q.T @ responses)
        self._residual_root = responses - design @ self._coefficients
        if self.saturated:  # Each cell is fitted exactly; what stands there is rounding error.
            self._residual_root[: len(coding)] = 0

    @property
    def saturated(self) -> bool:
        """Whether the fitted values are simply the cells' own means."""
        return not self.cells.covariates and self._cell_rows.shape[1] == len(self.cells.n)

    @cached_property
    def residual_sd(self) -> float:
        """The root of the conditions' mean variance within cells."""
        conditions = self._residual_root.shape[1]
        squares = np.sum(self.error_root(np.eye(conditions)) ** 2)
        return math.sqrt(squares / conditions / self.error_df)

    def term_hypothesis(self, term: Term) -> Floats:
        return np.eye(len(self._coefficients))[self._columns[term]]

    def covariate_hypothesis(self, covariate: int) -> Floats:
        return np.eye(len(self._coefficients))[[covariate - self.cells.covariates]]

    def cell_hypothesis(self, cell_weights: Floats) -> Floats:
        return cell_weights @ self._cell_rows

    def sum_of_squares(self, hypothesis: Floats, conditions: Floats) -> float:
        """For hypothesis · coefficients · conditions = 0, with orthonormal `conditions`."""
        root = _triangular_root((hypothesis @ self._inverse_root).T)
        effects = solve_triangular(root, hypothesis @ self._coefficients @ conditions, trans="T")
        return self._beyond_noise(effects, conditions)

    def error_root(self, conditions: Floats) -> Floats:
        """rootᵀ · root is the error scatter of the given combinations of the conditions."""
        root = self._residual_root @ conditions
        return root if self._beyond_noise(root, conditions) else np.zeros_like(root)

    def residuals(self, responses: Floats, cell: Integers, covariates: Floats) -> Floats:
        centred = covariates - covariates.mean(axis=0)
        slopes = self._coefficients[len(self._coefficients) - self.cells.covariates :]
        fitted = self.cells.origin + self._cell_rows @ self._coefficients
        return responses - fitted[cell] - (centred / centred.std(axis=0)) @ slopes

    def contrast(self, cell_weights: Floats, condition_weights: Floats, pooled: bool) -> Contrast:
        """A weighted sum of cell means. Unpooled, each cell brings its own variance."""
        row, cells = cell_weights @ self._cell_rows, self.cells
        offset = cells.origin * round(cell_weights.sum() * condition_weights.sum(), 12)
        size = cells.magnitude * np.abs(cell_weights).sum() * np.abs(condition_weights).sum()
        value = denoised(row @ self._coefficients @ condition_weights + offset, size)
        if pooled:
            error = np.sum(self.error_root(condition_weights[:, None]) ** 2) / self.error_df
            variance = error * np.sum((row @ self._inverse_root) ** 2)
            return Contrast(value, math.sqrt(variance), self.error_df)
        used = cell_weights != 0
        n = cells.n[used]
        parts = cell_weights[used] ** 2 * self.cell_variances(condition_weights)[used] / n
        return Contrast(value, math.sqrt(parts.sum()), satterthwaite_df(parts, n - 1.0))

    def cell_variances(self, condition_weights: Floats) -> Floats:
        cells = self.cells
        variances = condition_weights @ cells.scatter @ condition_weights / (cells.n - 1)
        return np.where(variances > (RELATIVE_NOISE * cells.magnitude) ** 2, variances, 0.0)

    def unpooled_test(self, term: Term, conditions: Floats) -> FTest:
        """Of a saturated model's term, crossed with the within term that `conditions` span."""
        if term and conditions.shape[1] == 1:
            return unpooled.welch_james(*self._cell_statistics(term, conditions[:, 0]))
        cells, contrasts = self.cells, term_basis(term, self.cells.shape).T
        covariances = conditions.T @ cells.scatter @ conditions / (cells.n - 1)[:, None, None]
        covariances *= self.error_root(conditions).any()
        return unpooled.box_test(
            contrasts, cells.means @ conditions, covariances, cells.n.astype(float)
        )

    def unpooled_omega_squared(self, term: Term, confidence: float) -> Estimate:
        """Of a saturated model with one response."""
        return unpooled.omega_squared(*self._cell_statistics(term, np.ones(1)), confidence)

    def _cell_statistics(
        self, term: Term, weights: Floats
    ) -> tuple[Floats, Floats, Floats, Floats]:
        cells = self.cells
        return (
            term_basis(term, cells.shape).T,
            cells.means @ weights,
            self.cell_variances(weights),
            cells.n.astype(float),
        )

    def _beyond_noise(self, root: Floats, conditions: Floats) -> float:
        squares = float(np.sum(root**2))
        per_value = math.sqrt(squares / self.cells.n.sum() / np.sum(conditions**2))
        return squares if denoised(per_value, self.cells.magnitude) else 0.0
