"""Tests, effect sizes and contrasts of a linear model, with each cell's own variance.

Every estimate is linear in the data, so its covariance is a sum over the cells: each one's
variance times a matrix that only the design decides. `Model.loadings` gives those matrices' roots.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.linalg import solve_triangular

from stats.linear_model import Model
from stats.moments import satterthwaite_df
from stats.noncentral import f_cdf, nonnegative_root
from stats.precision import RELATIVE_NOISE
from stats.results import Contrast, Estimate, Floats, FTest, f_test

# Of Σ leverage⁶ / df² over the cells. By simulation, Welch's test rejects about 7.5% at this value.
_MOST_STRAIN = 0.2


def contrast(model: Model, cell_weights: Floats, condition_weights: Floats) -> Contrast:
    """Welch's t of a weighted sum of cell means."""
    loadings = model.loadings(model.cell_hypothesis(cell_weights[None]))
    shares = _squares(loadings)
    shares[shares < RELATIVE_NOISE * shares.max()] = 0  # A cell that takes no part.
    parts = shares * _squares(_own_roots(model, condition_weights[:, None]))
    return replace(
        model.contrast(cell_weights, condition_weights),
        standard_error=math.sqrt(parts.sum()),
        df=satterthwaite_df(parts, _own_df(model)),
    )


def term_test(model: Model, hypothesis: Floats, conditions: Floats) -> FTest:
    """Of hypothesis · coefficients · conditions = 0, with orthonormal `conditions`."""
    test = _welch_james if conditions.shape[1] == 1 else _box_test
    return test(
        _effects(model, hypothesis, conditions),
        model.loadings(hypothesis),
        _own_roots(model, conditions),
        _own_df(model),
    )


def brown_forsythe(model: Model, hypothesis: Floats, conditions: Floats) -> FTest | None:
    """Brown and Forsythe's (1974) test with Mehrotra's (1997) df, where Welch's cannot be trusted.

    Welch's weights are too noisy there: with 20 groups of 3 it rejects 30% of true nulls. The
    design alone decides, never the data.
    """
    if len(hypothesis) < 3 or conditions.shape[1] > 1:
        return None
    effects, loadings = _whitened(
        _effects(model, hypothesis, conditions), model.loadings(hypothesis)
    )
    if np.sum(_squares(loadings) ** 6 / _own_df(model) ** 2) <= _MOST_STRAIN:
        return None
    return _box_test(effects, loadings, _own_roots(model, conditions), _own_df(model))


def omega_squared(
    model: Model, hypothesis: Floats, conditions: Floats, confidence: float
) -> Estimate:
    """The term's generalized ω². Between subjects that is partial ω², and with one factor ω².

    With θ the ratio of the term's variance to that within cells, its sum of squares is matched in
    mean and variance to a scaled noncentral χ², and set against the estimate of its expectation on
    Satterthwaite's df. At θ = 0 that is the Brown-Forsythe test with Mehrotra's (1997) df. With
    equal sizes and variances it is the usual noncentral F interval.
    """
    roots = _own_roots(model, conditions)
    if not roots.any():
        return Estimate()
    unit = np.abs(roots).max()
    roots = roots / unit
    all_roots = _own_roots(model, np.eye(len(conditions))) / unit
    effects, loadings = _whitened(
        _effects(model, hypothesis, conditions) / unit, model.loadings(hypothesis)
    )
    n = model.cells.n[model.cells.n > 0]
    df = _own_df(model)
    leverage = _squares(loadings)

    term_ss = float(np.sum(effects**2))
    noise = float(leverage @ _squares(roots))
    noise_squared = _squared_covariance(loadings, roots)
    within = float(n @ _squares(all_roots))
    along_effect = np.sum((loadings @ effects @ roots.mT) ** 2) / (term_ss or 1)
    along_effect = max(along_effect, noise / effects.size)
    # Half the variance of the estimate of noise + θ · within, as a polynomial in θ.
    uncertainty = [
        np.sum(weights * _squares(first.mT @ second) / df)
        for weights, first, second in (
            (leverage**2, roots, roots),
            (2 * leverage * n, roots, all_roots),
            (n**2.0, all_roots, all_roots),
        )
    ]

    def chance_of_less(theta: float, observed: float) -> float:
        signal = theta * within
        scale = (noise_squared + 2 * signal * along_effect) / (noise + 2 * signal)
        df2 = (noise + signal) ** 2 / polyval(theta, uncertainty)
        return float(f_cdf(observed / noise, noise / scale, df2, signal / scale))

    def limit(observed: float, area: float) -> float:
        return nonnegative_root(lambda x: chance_of_less(x, observed) - area, observed / within)

    tail = (1 - confidence) / 2
    value = max(0.0, term_ss - noise) / within
    theta = Estimate(value, limit(term_ss, 1 - tail), limit(max(term_ss, noise), tail))
    return theta.map(lambda ratio: ratio / (1 + ratio))


def _welch_james(effects: Floats, loadings: Floats, sds: Floats, own_df: Floats) -> FTest:
    """Johansen (1980); with one factor, Welch (1951). It needs spread in every cell."""
    df, variances = len(effects), _squares(sds)
    if not variances.all():
        return FTest(df=df)
    effects, loadings = _whitened(effects, loadings * np.sqrt(variances)[:, None, None])
    imbalance = np.sum((_squares(loadings) ** 2 + _squares(loadings @ loadings.mT)) / own_df) / 2
    divisor = df + 2 * imbalance - 6 * imbalance / (df + 2)
    return f_test(np.sum(effects**2) / divisor, df, float(df * (df + 2) / (3 * imbalance)))


def _box_test(effects: Floats, loadings: Floats, roots: Floats, own_df: Floats) -> FTest:
    """Box's (1954) approximation gives both df. With one cell it is Greenhouse and Geisser's."""
    leverage = _squares(loadings)
    if (expected := float(leverage @ _squares(roots))) == 0:
        return FTest()
    roots = roots / math.sqrt(expected)
    df = 1 / _squared_covariance(loadings, roots)
    df2 = 1 / np.sum(leverage**2 * _squares(roots @ roots.mT) / own_df)
    return f_test(np.sum(effects**2) / expected, df, float(df2))


def _effects(model: Model, hypothesis: Floats, conditions: Floats) -> Floats:
    effects = model.effects(hypothesis, conditions)
    return effects if model.sum_of_squares(hypothesis, conditions) else np.zeros_like(effects)


def _own_roots(model: Model, conditions: Floats) -> Floats:
    """Of each filled cell's covariance of those combinations of the conditions."""
    cells = model.cells
    roots = cells.own_roots[cells.n > 0] @ conditions
    roots[_squares(roots) <= (RELATIVE_NOISE * cells.magnitude) ** 2] = 0
    return roots if model.error_root(conditions).any() else np.zeros_like(roots)


def _own_df(model: Model) -> Floats:
    return model.cells.own_df[model.cells.n > 0]


def _squares(stack: Floats) -> Floats:
    """Each matrix's sum of squares: the trace of the matrix that it is a root of."""
    return np.sum(stack**2, axis=(1, 2))


def _whitened(effects: Floats, loadings: Floats) -> tuple[Floats, Floats]:
    """The same hypothesis in the basis where the loadings' covariance is the identity."""
    basis, root = np.linalg.qr(np.concatenate(loadings))
    return solve_triangular(root, effects, trans="T"), basis.reshape(loadings.shape)


def _squared_covariance(loadings: Floats, roots: Floats) -> float:
    """The trace of the square of the effects' covariance."""
    covariances = (roots.mT @ roots).reshape(len(roots), -1)
    stacked = np.concatenate(loadings).T
    return float(
        sum(
            np.sum((own @ stacked).reshape(len(own), len(roots), -1) ** 2, axis=(0, 2))
            @ (covariances @ covariance)
            for own, covariance in zip(loadings, covariances, strict=True)
        )
    )
