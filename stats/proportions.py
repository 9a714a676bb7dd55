"""Two independent proportions: a 2×2 table with groups in its rows and the event first."""

import math
from decimal import Decimal

import numpy as np
from scipy.special import gammaln, softmax

from stats.noncentral import falling_root
from stats.results import Estimate, Floats, z_quantile


def wilson(events: float, n: float, confidence: float) -> Estimate:
    z_squared, share = z_quantile(confidence) ** 2, events / n
    centre = (events + z_squared / 2) / (n + z_squared)
    half = math.sqrt(z_squared * (events * (1 - share) + z_squared / 4)) / (n + z_squared)
    return Estimate(share, centre - half if events else 0.0, centre + half if share < 1 else 1.0)


def risks(counts: Floats, confidence: float) -> list[Estimate]:
    return [wilson(float(row[0]), float(row.sum()), confidence) for row in counts]


def risk_difference(counts: Floats, confidence: float) -> Estimate:
    """Newcombe's (1998) hybrid score interval, method 10."""
    return _difference(*risks(counts, confidence))


def _difference(first: Estimate, second: Estimate) -> Estimate:
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def number_needed(difference: Estimate) -> Estimate:
    """1 / |risk difference|. An interval that spans zero runs to infinity (Altman 1998)."""
    towards = difference.map(lambda value: math.copysign(1, difference.value) * value)
    return towards.map(lambda value: 1 / value if value > 0 else math.inf)


def risk_ratio(counts: Floats, confidence: float) -> Estimate:
    """Koopman's (1984) score interval."""
    (a, b), (c, d) = counts.astype(int).tolist()
    m, n = a + b, c + d

    def score(log_ratio: float) -> float:
        ratio = Decimal(math.exp(log_ratio))  # With risks near 1, a float's digits all cancel.
        linear = ratio * (m + c) + a + n
        root = abs(linear**2 - 4 * ratio * (m + n) * (a + c)).sqrt()
        second = 2 * (a + c) / (linear + root)  # The likeliest risk under this ratio.
        first = ratio * second
        variance = first * (1 - first) / m + ratio**2 * second * (1 - second) / n
        return float((Decimal(a) / m - ratio * c / n) / variance.sqrt())

    z = z_quantile(confidence)
    start = math.log((a + 0.5) / m * n / (c + 0.5))
    low = math.exp(falling_root(lambda x: score(x) - z, start, 0.5)) if a else 0.0
    high = math.exp(falling_root(lambda x: score(x) + z, start, 0.5)) if c else math.inf
    return Estimate(a / m * n / c if c else math.inf, low, high)


def odds_ratio(counts: Floats, confidence: float) -> Estimate:
    """ad/bc with Woolf's (1955) interval. A zero cell has none, and takes the exact limits."""
    if not counts.all():
        return conditional_odds_ratio(counts, confidence)
    (a, b), (c, d) = counts.tolist()
    half_width = z_quantile(confidence) * math.sqrt(np.sum(1 / counts))
    value = a * d / (b * c)
    return Estimate(value, value / math.exp(half_width), value * math.exp(half_width))


def conditional_odds_ratio(counts: Floats, confidence: float) -> Estimate:
    """The conditional maximum-likelihood estimate with Cornfield's (1956) exact interval."""
    (a, b), (c, d) = counts.tolist()
    # Near the solutions all the probability lies close to the observed table, so a window of the
    # support is enough, and a million cases cost no more than a few thousand.
    reach = round(100 + 20 / math.sqrt(np.sum(1 / (counts + 1))))
    steps = np.arange(-min(a, d, reach), min(b, c, reach) + 1)
    log_weights = -gammaln(1 + np.array([a + steps, b - steps, c - steps, d + steps])).sum(axis=0)
    log_weights -= log_weights.max()
    start = math.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)))

    def solve(weights: np.ndarray, target: float) -> float:
        def falling(log_odds: float) -> float:
            return float(softmax(log_weights + steps * log_odds) @ weights) - target

        return math.exp(falling_root(falling, start, math.sqrt(np.sum(1 / (counts + 1)))))

    tail = (1 - confidence) / 2
    low = solve(steps < 0, 1 - tail) if a * d else 0.0
    high = solve(steps <= 0, tail) if b * c else math.inf
    value = solve(-steps, 0.0) if counts.all() else (0.0 if b * c else math.inf)
    return Estimate(value, low, high)


def cohens_h(counts: Floats, confidence: float) -> Estimate:
    """Newcombe's method on the arcsine scale. The usual h ± z · SE covers too seldom at n = 20."""
    first, second = (
        risk.map(lambda p: 2 * math.asin(math.sqrt(p))) for risk in risks(counts, confidence)
    )
    return _difference(first, second)
