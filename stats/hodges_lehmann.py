"""Order statistics of all pairwise differences, without listing them when they are many."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.optimize import brentq

from stats.precision import denoised, magnitude_of
from stats.results import Estimate, Floats

_MOST_LISTED = 250_000
_SKETCH_SIZE = 256
# Of the sketch's interquartile range. Beyond that, neighbouring differences count as one.
_TOLERANCE = 1e-9


def median_difference(first: Floats, second: Floats, depth: int) -> Estimate:
    """The median of first − second, between the `depth`-th smallest and largest. Sorted input."""
    if len(first) * len(second) <= _MOST_LISTED:
        listed = np.sort(np.subtract.outer(first, second), axis=None)
        found = _median_and_limits(lambda k: listed[k - 1], len(listed), depth)
    else:
        # The work grows with the first sample, and (−second) − (−first) has the same differences.
        samples = (first, second) if len(first) <= len(second) else (-second[::-1], -first[::-1])
        differences = _Differences(*samples, each_pair_once=False)
        found = _median_and_limits(differences.smallest, len(first) * len(second), depth)
    magnitude = magnitude_of(first, second)
    return found.map(lambda value: denoised(value, magnitude))


def median_walsh_average(ordered: Floats, depth: int) -> Estimate:
    """The same for the averages of each pair of values, each with itself included."""
    n, halves = len(ordered), ordered / 2
    if n * n <= _MOST_LISTED:
        listed = np.sort(np.add.outer(halves, halves)[np.triu_indices(n)])
        return _median_and_limits(lambda k: listed[k - 1], len(listed), depth)
    sums = _Differences(halves, -halves[::-1], each_pair_once=True)
    return _median_and_limits(sums.smallest, n * (n + 1) // 2, depth)


def _median_and_limits(smallest: Callable[[int], float], count: int, depth: int) -> Estimate:
    median = float(np.mean([smallest(k) for k in {(count + 1) // 2, count // 2 + 1}]))
    if depth == 0:  # Even the full range falls short of the confidence asked for.
        return Estimate(median, -math.inf, math.inf)
    return Estimate(median, float(smallest(depth)), float(smallest(count + 1 - depth)))


class _Differences:
    """Finds the k-th smallest difference as the point where their running count passes k."""

    def __init__(self, first: Floats, second: Floats, each_pair_once: bool) -> None:
        self._first, self._weights = _distinct(first)
        self._second, second_weights = _distinct(second)
        self._positions = np.arange(len(self._second), dtype=float)
        self._at_or_above = np.append(np.cumsum(second_weights[::-1])[::-1], 0)
        self._partners = lru_cache(3)(self._find_partners)  # A search ends near its last tries.
        self._halves = first if each_pair_once else None
        self._total = len(first) * len(second) // (2 if each_pair_once else 1)
        self._sketch = np.sort(np.subtract.outer(_thinned(first), _thinned(second)), axis=None)
        lowest = first[0] - second[-1]
        highest = first[-1] - second[0]
        spread = np.ptp(np.quantile(self._sketch, [0.25, 0.75])) or highest - lowest or 1.0
        self._tolerance = _TOLERANCE * spread
        beyond = max(spread, magnitude_of(first, second))
        self._counts = {lowest - beyond: 0, highest + beyond: len(first) * len(second)}

    def smallest(self, k: int) -> float:
        low, high = self._bracket(k)
        if high - low > 2 * self._tolerance:
            guess = k / self._total * len(self._sketch)
            step = len(self._sketch) / 1000
            for position in (guess - step, guess + step):
                hint = self._sketch[int(np.clip(position, 0, len(self._sketch) - 1))]
                if low < hint < high:
                    self._count_up_to(hint)
            low, high = self._bracket(k)
            brentq(lambda x: self._count_up_to(x) - k + 0.5, low, high, xtol=self._tolerance)
        return self._largest_up_to(self._bracket(k)[1])

    def _bracket(self, k: int) -> tuple[float, float]:
        low = max(x for x, count in self._counts.items() if count < k)
        return low, min(x for x, count in self._counts.items() if count >= k)

    def _count_up_to(self, limit: float) -> int:
        if limit not in self._counts:
            count = int(self._weights @ self._at_or_above[self._partners(limit)])
            if self._halves is not None:
                count = (count + int(np.searchsorted(self._halves, limit / 2, side="right"))) // 2
            self._counts[limit] = count
        return self._counts[limit]

    def _largest_up_to(self, limit: float) -> float:
        partners = self._partners(limit)
        rows = int(np.searchsorted(partners, len(self._second)))
        return float(np.max(self._first[:rows] - self._second[partners[:rows]]))

    def _find_partners(self, limit: float) -> np.ndarray:
        """`searchsorted`, but `interp` looks on from its last find, and so is quicker."""
        wanted = self._first - limit
        near = np.interp(wanted, self._second, self._positions).astype(int)
        near += self._second[near] < wanted
        return near


def _distinct(ordered: Floats) -> tuple[Floats, np.ndarray]:
    edges = np.flatnonzero(np.r_[True, ordered[1:] > ordered[:-1], True])
    return ordered[edges[:-1]], np.diff(edges)


def _thinned(ordered: Floats) -> Floats:
    return ordered[((np.arange(_SKETCH_SIZE) + 0.5) * len(ordered) / _SKETCH_SIZE).astype(int)]
