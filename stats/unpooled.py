"""Tests and effect sizes of any term, with each cell's own variance.

`contrasts` has orthonormal rows, one column a between-subject cell.
"""

import numpy as np

from stats.moments import satterthwaite_df
from stats.noncentral import f_cdf, nonnegative_root
from stats.results import Estimate, Floats, FTest, f_test


def welch_james(contrasts: Floats, means: Floats, variances: Floats, n: Floats) -> FTest:
    """Johansen (1980); with one factor, Welch (1951). It needs spread in every cell."""
    df = len(contrasts)
    if not np.all(variances > 0):
        return FTest(df=df)
    errors = np.sqrt(variances / n)
    # In units of each mean's own error, the statistic is a projection's squared length.
    basis = np.linalg.qr((contrasts * errors).T).Q
    statistic = np.sum(((means - means[np.argmin(errors)]) / errors @ basis) ** 2)
    imbalance = np.sum(np.sum(basis**2, axis=1) ** 2 / (n - 1))
    divisor = df + 2 * imbalance - 6 * imbalance / (df + 2)
    return f_test(statistic / divisor, df, float(df * (df + 2) / (3 * imbalance)))


def box_test(contrasts: Floats, means: Floats, covariances: Floats, n: Floats) -> FTest:
    """For a within term, given each cell's means and covariances of its orthonormal contrasts.

    Box's (1954) approximation gives both df. With one cell it is Greenhouse and Geisser's test.
    """
    projection, errors = contrasts.T @ contrasts, covariances / n[:, None, None]
    expected = np.diag(projection) @ np.trace(errors, axis1=1, axis2=2)
    if expected == 0:
        return FTest()
    flat = errors.reshape(len(n), -1) / expected
    products = projection**2 * (flat @ flat.T)
    statistic = np.sum((contrasts @ means) ** 2) / expected
    return f_test(
        statistic, float(1 / products.sum()), float(1 / np.sum(np.diag(products) / (n - 1)))
    )


def omega_squared(
    contrasts: Floats, means: Floats, variances: Floats, n: Floats, confidence: float
) -> Estimate:
    """The term's partial ω², which with one factor is ω².

    With θ the ratio of the term's variance to that within cells, its sum of squares is matched in
    mean and variance to a scaled noncentral χ², and set against the estimate of its expectation on
    Satterthwaite's df. At θ = 0 that is the Brown-Forsythe test with Mehrotra's (1997) df. With
    equal sizes and variances it is the usual noncentral F interval.
    """
    if not variances.any():
        return Estimate()
    means, variances = (means - means[0]) / np.sqrt(variances.max()), variances / variances.max()
    basis = np.linalg.qr((contrasts / np.sqrt(n)).T).Q
    leverage, squares = np.sum(basis**2, axis=1), (basis @ (np.sqrt(n) * means @ basis)) ** 2
    term_ss, noise, within = squares.sum(), leverage @ variances, n @ variances
    noise_squared = np.sum((basis.T * variances @ basis) ** 2)
    along_effect = squares @ variances / term_ss if term_ss > 0 else 0.0
    along_effect = max(along_effect, noise / len(contrasts))

    def chance_of_less(theta: float, observed: float) -> float:
        signal = theta * within
        scale = (noise_squared + 2 * signal * along_effect) / (noise + 2 * signal)
        df2 = satterthwaite_df((leverage + theta * n) * variances, n - 1)
        return float(f_cdf(observed / noise, noise / scale, df2, signal / scale))

    def limit(observed: float, area: float) -> float:
        return nonnegative_root(lambda x: chance_of_less(x, observed) - area, observed / within)

    tail = (1 - confidence) / 2
    value = max(0.0, term_ss - noise) / within
    theta = Estimate(value, limit(term_ss, 1 - tail), limit(max(term_ss, noise), tail))
    return theta.map(lambda ratio: ratio / (1 + ratio))
