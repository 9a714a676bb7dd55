"""Solves any design for n, the effect or α. A goal that cannot be met raises."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri

from stats.power.design import Design
from stats.power.means import MeansDesign
from stats.results import Floats

LARGEST_N = 100_000_000
_LARGEST_EFFECT = 1e6
_ALPHA_SPAN = (1e-12, 0.5 - 1e-9)
_SECANT_STEPS = 8
_SAWTOOTH_REACH = 300


class UnreachableError(ValueError):
    """`nearest` is the closest that the design comes to the goal."""

    def __init__(self, nearest: float) -> None:
        super().__init__(nearest)
        self.nearest = nearest


def sample_sizes(design: Design, effects: ArrayLike, power: float, alpha: float) -> Floats:
    """The smallest n that reaches the power for each effect; infinite where none does."""
    effects = np.atleast_1d(np.asarray(effects, float))

    def shortfall(n: Floats, which: np.ndarray) -> Floats:
        # On this scale power is close to a straight line in √n.
        reached = design.power(effects[which], n, alpha)
        gap = ndtri(power) - ndtri(np.clip(reached, 1e-15, 1 - 1e-15))
        return np.where(reached >= power, np.minimum(gap, 0), np.maximum(gap, 1e-300))

    sizes = _smallest_sufficient(shortfall, len(effects), design.smallest_n)
    if design.sawtooth:
        for index in np.flatnonzero(np.isfinite(sizes)):
            sizes[index] = _first_tooth(design, effects[index], sizes[index], power, alpha)
    return sizes


def sample_size(design: Design, effect: float, power: float, alpha: float) -> int:
    n = sample_sizes(design, effect, power, alpha)[0]
    if math.isinf(n):
        raise UnreachableError(float(design.power(effect, LARGEST_N, alpha)))
    return int(n)


def steady_sample_size(design: Design, effect: float, n: int, power: float, alpha: float) -> int:
    """For a sawtooth: the n after the last dip below the power, looking on from `n`."""
    while True:
        sizes = np.arange(n, n + _SAWTOOTH_REACH)
        dips = sizes[design.power(effect, sizes, alpha) < power]
        if not len(dips):
            return n
        n = int(dips[-1]) + 1


def sample_size_for_width(
    design: MeansDesign, width: float, confidence: float, assurance: float
) -> int:
    def shortfall(n: Floats, _: np.ndarray) -> Floats:
        return 1 - width / design.width(n, confidence, assurance)

    n = _smallest_sufficient(shortfall, 1, design.smallest_n)[0]
    if math.isinf(n):
        raise UnreachableError(float(design.width(LARGEST_N, confidence, assurance)))
    return int(n)


def detectable_effect(design: Design, n: int, power: float, alpha: float) -> float:
    weakest, strongest = design.effect_span

    def surplus(effect: float) -> float:
        return float(design.power(effect, n, alpha)) - power

    if math.isinf(strongest):
        step = math.copysign(1 / math.sqrt(n), strongest)
        while surplus(weakest + step) < 0 and abs(step) < _LARGEST_EFFECT:
            step *= 4
        strongest = weakest + step
    return _root(surplus, weakest, strongest, power)


def alpha_for_power(design: Design, effect: float, n: int, power: float) -> float:
    return _solve_alpha(lambda alpha: float(design.power(effect, n, alpha)) - power, power)


def compromise_alpha(design: Design, effect: float, n: int, beta_to_alpha: float) -> float:
    """The α at which β is that many times as large (Erdfelder 1984)."""
    return _solve_alpha(
        lambda alpha: beta_to_alpha * alpha - 1 + float(design.power(effect, n, alpha)), 0.0
    )


def _solve_alpha(surplus: Callable[[float], float], offset: float) -> float:
    least, most = logit(_ALPHA_SPAN)
    return float(expit(_root(lambda x: surplus(expit(x)), least, most, offset)))


def _root(surplus: Callable[[float], float], start: float, end: float, goal: float) -> float:
    """The first point from `start` towards `end` where the surplus is no longer negative."""
    if (at_end := surplus(end)) < 0:
        raise UnreachableError(goal + at_end)
    if (at_start := surplus(start)) > 0:
        raise UnreachableError(goal + at_start)
    root = float(brentq(surplus, start, end, xtol=1e-14, rtol=1e-13))
    # At a jump, as an exact test has, step to the side that meets the goal.
    return root if surplus(root) > -1e-9 else root + (end - start) * 1e-11


def _smallest_sufficient(
    shortfall: Callable[[Floats, np.ndarray], Floats], count: int, smallest: int
) -> Floats:
    """Narrow whole-number brackets, all at once: by secants in √n at first, then by halving."""
    fails = np.full(count, smallest - 1.0)
    suffices = np.full(count, LARGEST_N + 1.0)
    n = np.full(count, smallest + 30.0)
    last_root, last_gap = np.zeros(count), np.full(count, 2.8)  # As for power .8 at α = .05.
    step = 0
    while len(open_ := np.flatnonzero(suffices - fails > 1)):
        root = np.sqrt(n[open_])
        gap = shortfall(n[open_], open_)
        fails[open_[gap > 0]] = n[open_[gap > 0]]
        suffices[open_[gap <= 0]] = n[open_[gap <= 0]]
        low = fails[open_] + 1
        high = np.maximum(suffices[open_] - 1, fails[open_] + 1)
        guess = np.sqrt(low * high)
        if (step := step + 1) < _SECANT_STEPS:
            slope = (gap - last_gap[open_]) / (root - last_root[open_])
            falling = slope < -1e-12
            guess[falling] = np.maximum(0, root[falling] - gap[falling] / slope[falling]) ** 2
        last_root[open_], last_gap[open_] = root, gap
        n[open_] = np.clip(np.ceil(guess), low, high)
    return np.where(suffices > LARGEST_N, np.inf, suffices)


def _first_tooth(design: Design, effect: float, n: float, power: float, alpha: float) -> float:
    """Search downwards from a sufficient n for as long as smaller sufficient ones turn up."""
    while True:
        sizes = np.arange(max(design.smallest_n, n - _SAWTOOTH_REACH), n)
        sufficient = sizes[design.power(effect, sizes, alpha) >= power]
        if not len(sufficient):
            return n
        n = float(sufficient[0])
