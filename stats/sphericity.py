"""Mauchly's test, and the Greenhouse-Geisser and Huynh-Feldt corrections."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from stats.results import UNDEFINED, Floats


@dataclass(frozen=True)
class Sphericity:
    mauchly_w: float = UNDEFINED
    mauchly_p: float = UNDEFINED
    gg: float = UNDEFINED
    p_gg: float = UNDEFINED
    hf: float = UNDEFINED
    p_hf: float = UNDEFINED


def sphericity(error_root: Floats, subject_df: int, f: float, df: int) -> Sphericity:
    """`error_root` is a root of the error scatter of orthonormal contrasts among the conditions."""
    if not error_root.any():
        return Sphericity()
    contrasts = error_root.shape[1]
    singular = np.linalg.svd(error_root, compute_uv=False)
    shares = (singular / np.linalg.norm(singular)) ** 2
    gg = min(1.0, float(1 / (contrasts * np.sum(shares**2))))
    # Lecoutre's (1991) form, which is right with more than one group too.
    slack = subject_df - contrasts * gg
    hf = ((subject_df + 1) * contrasts * gg - 2) / (contrasts * slack) if slack > 1e-9 else 1.0
    hf = min(1.0, hf) if subject_df > 1 else gg

    def corrected_p(epsilon: float) -> float:
        return float(fdtrc(epsilon * df, epsilon * subject_df * contrasts, f))

    w, p = _mauchly(shares, subject_df) if subject_df >= contrasts else (UNDEFINED, UNDEFINED)
    return Sphericity(w, p, gg, corrected_p(gg), hf, corrected_p(hf))


def _mauchly(shares: Floats, df: int) -> tuple[float, float]:
    """W, and its p to second order (Anderson 2003, section 10.7.4)."""
    q = len(shares)
    w = min(1.0, float(np.prod(shares * q)))
    if w == 0:
        return 0.0, 0.0
    size = df - (2 * q**2 + q + 2) / (6 * q)
    weight = (q + 2) * (q - 1) * (q - 2) * (2 * q**3 + 6 * q**2 + 3 * q + 2) / 288 / (size * q) ** 2
    first, second = chdtrc(q * (q + 1) / 2 + np.array([-1, 3]), -size * math.log(w))
    return w, min(1.0, float(first + weight * (second - first)))
