"""The distributions of a design's statistic, for drawing α and β."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from stats.noncentral import falling_root, nonnegative_root
from stats.power.design import ContinuousDesign, Design, ZDesign
from stats.results import Floats

_POINTS = 160


@dataclass(frozen=True)
class Distributions:
    statistic: str
    x: Floats
    null: Floats
    alternative: Floats
    # The test does not reject between these.
    lower: float
    upper: float
    schematic: bool


@dataclass(frozen=True, kw_only=True)
class _Shifted(ZDesign):
    def mean_and_sd(self, effect: Floats, n: Floats) -> tuple[Floats, Floats]:
        return effect, np.ones_like(effect)


def distributions(design: Design, effect: float, n: int, alpha: float) -> Distributions:
    """A design with no single continuous statistic is drawn as the z test of the same power."""
    if isinstance(design, ContinuousDesign):
        return _of(design, effect, n, alpha, schematic=False)
    power = np.clip(design.power(effect, n, alpha), 1e-6, 1 - 1e-6)
    return _of(_Shifted(alternative="greater"), ndtri(power) - ndtri(alpha), n, alpha, True)


def _of(
    design: ContinuousDesign, effect: float, n: int, alpha: float, schematic: bool
) -> Distributions:
    size = np.array(float(n))
    effects = (np.array(design.effect_span[0]), np.array(effect))
    critical = float(design.critical(size, alpha))

    def quantile(area: float, true_effect: Floats) -> float:
        def falling(x: float) -> float:
            return area - float(design.cdf(np.array(x), true_effect, size))

        return falling_root(falling, 0, 2) if design.signed else nonnegative_root(falling, critical)

    tails = [quantile(area, true_effect) for area in (0.02, 0.98) for true_effect in effects]
    low = min(*tails, -critical) if design.signed else 0.0
    high = max(*tails, critical)
    margin = 0.15 * (high - low)
    edges = np.linspace(low - margin * design.signed, high + margin, _POINTS + 1)
    null, alternative = (
        np.maximum(0, np.diff(design.cdf(edges, true_effect, size)) / np.diff(edges))
        for true_effect in effects
    )
    return Distributions(
        design.statistic,
        (edges[1:] + edges[:-1]) / 2,
        null,
        alternative,
        -critical if design.signed and design.alternative != "greater" else -np.inf,
        critical if design.alternative != "less" else np.inf,
        schematic,
    )
