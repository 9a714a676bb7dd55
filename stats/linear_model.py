"""Least squares for between-subject cells, with one response column a repeated condition."""

import math
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import combinations
from typing import Any

import numpy as np
from scipy.linalg import helmert, solve_triangular

from stats.cells import Cells, standardized, triangular_root
from stats.precision import denoised
from stats.results import Contrast, Floats, Integers

Term = tuple[int, ...]  # The positions of the factors that it crosses. () is the grand mean.


class CollinearError(ValueError):
    """The data cannot tell some of the model's terms apart."""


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
        design = np.hstack([factors, reduced[:, :covariates]])
        responses = reduced[:, covariates:]
        q, r = np.linalg.qr(design)
        if len(r) < r.shape[1] or np.any(
            np.abs(np.diag(r)) < 1e-9 * np.linalg.norm(design, axis=0)
        ):
            raise CollinearError
        self._inverse_root = solve_triangular(r, np.eye(len(r)))
        self._coefficients = self._inverse_root @ (q.T @ responses)
        self._residual_root = responses - design @ self._coefficients
        if not covariates and coding.shape[1] == len(coding):
            # Each cell is fitted exactly; what stands there is rounding error.
            self._residual_root[: len(coding)] = 0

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

    def effects(self, hypothesis: Floats, conditions: Floats) -> Any:
        return hypothesis @ self._coefficients @ conditions

    def sum_of_squares(self, hypothesis: Floats, conditions: Floats) -> float:
        """For hypothesis · coefficients · conditions = 0, with orthonormal `conditions`."""
        root = triangular_root((hypothesis @ self._inverse_root).T)
        effects = solve_triangular(root, self.effects(hypothesis, conditions), trans="T")
        return self._beyond_noise(effects, conditions)

    def error_root(self, conditions: Floats) -> Floats:
        """rootᵀ · root is the error scatter of the given combinations of the conditions."""
        root = self._residual_root @ conditions
        return root if self._beyond_noise(root, conditions) else np.zeros_like(root)

    def residuals(self, responses: Floats, cell: Integers, covariates: Floats) -> Floats:
        slopes = self._coefficients[len(self._coefficients) - self.cells.covariates :]
        fitted = self.cells.origin + self._cell_rows @ self._coefficients
        residuals = fitted.take(cell, axis=0)
        np.subtract(responses, residuals, out=residuals)
        if self.cells.covariates:
            residuals -= standardized(covariates) @ slopes
        return residuals

    def contrast(self, cell_weights: Floats, condition_weights: Floats) -> Contrast:
        """A weighted sum of cell means, with the pooled variance."""
        row, cells = self.cell_hypothesis(cell_weights), self.cells
        offset = cells.origin * round(cell_weights.sum() * condition_weights.sum(), 12)
        size = cells.magnitude * np.abs(cell_weights).sum() * np.abs(condition_weights).sum()
        value = denoised(self.effects(row, condition_weights) + offset, size)
        error = np.sum(self.error_root(condition_weights[:, None]) ** 2) / self.error_df
        variance = error * np.sum((row @ self._inverse_root) ** 2)
        return Contrast(value, math.sqrt(variance), self.error_df)

    def loadings(self, hypothesis: Floats) -> Floats:
        """For each filled cell, a root of what a variance of 1 there adds to the effects'."""
        return self._influence @ hypothesis.T

    @cached_property
    def _influence(self) -> Floats:
        cells, width = self.cells, self.cells.covariates
        rows = np.zeros((len(cells.n), 1 + width, len(self._coefficients)))
        slopes = slice(len(self._coefficients) - width, None)
        rows[:, 0] = self._cell_rows
        rows[:, 0, slopes] = cells.means[:, :width]
        rows[:, 0] *= np.sqrt(cells.n)[:, None]
        rows[:, 1:, slopes] = cells.roots[:, :width, :width]
        return np.tensordot(rows[cells.n > 0], self._inverse_root @ self._inverse_root.T, 1)

    def _beyond_noise(self, root: Floats, conditions: Floats) -> float:
        squares = float(np.sum(root**2))
        per_value = math.sqrt(squares / self.cells.n.sum() / np.sum(conditions**2))
        return squares if denoised(per_value, self.cells.magnitude) else 0.0
