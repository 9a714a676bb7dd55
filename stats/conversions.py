"""Between d, r, the odds ratio, η² and f, for two groups of equal size."""

import math
from collections.abc import Callable
from typing import Literal

from stats.results import Estimate, exp_or_infinity, z_quantile

Measure = Literal["d", "r", "odds_ratio", "eta_squared", "f"]

# The SD of the logistic distribution (Hasselblad and Hedges 1995).
_LOGISTIC_SD = math.pi / math.sqrt(3)

_TO_D: dict[Measure, Callable[[float], float]] = {
    "d": lambda d: d,
    "r": lambda r: 2 * r / math.sqrt(1 - r**2),
    "odds_ratio": lambda odds: math.log(odds) / _LOGISTIC_SD,
    "eta_squared": lambda share: 2 * math.sqrt(share / (1 - share)),
    "f": lambda f: 2 * f,
}


def convert(measure: Measure, given: Estimate) -> dict[Measure, Estimate]:
    d = given.map(_TO_D[measure])
    return {
        "d": d,
        "r": d.map(lambda value: value / math.hypot(value, 2)),
        "odds_ratio": d.map(lambda value: exp_or_infinity(value * _LOGISTIC_SD)),
        "eta_squared": d.magnitude().map(lambda value: value**2 / (value**2 + 4)),
        "f": d.magnitude().map(lambda value: value / 2),
    }


def correlation_interval(r: float, n: int, confidence: float) -> Estimate:
    """Fisher's z interval."""
    return Estimate.around(math.atanh(r), z_quantile(confidence) / math.sqrt(n - 3)).map(math.tanh)
