"""Welch's test for any term of a between-subject design (Johansen 1980)."""

import numpy as np

from stats.results import Floats, FTest, f_test


def welch_james(contrasts: Floats, means: Floats, variances: Floats, n: Floats) -> FTest:
    """Tests contrasts · means = 0, with each cell's own variance. It needs spread in every cell."""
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
