"""Ranking with ties, where rounding noise breaks no tie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stats.precision import starts_new_value
from stats.results import Floats, Integers


@dataclass(frozen=True)
class Ranking:
    ranks: Floats
    tie_sizes: Integers  # Of each set of two or more equal values.

    @property
    def has_ties(self) -> bool:
        return len(self.tie_sizes) > 0

    @property
    def tied_pairs(self) -> int:
        return int(self.tie_sizes @ (self.tie_sizes - 1)) // 2

    @property
    def variance(self) -> float:
        """The sample variance of the ranks, which holds the usual correction for ties."""
        n = len(self.ranks)
        tied = self.tie_sizes.astype(float)
        return float((float(n) ** 3 - n - np.sum(tied**3 - tied)) / (12 * (n - 1)))


def midranks(starts_value: np.ndarray) -> Ranking:
    """Of sorted values, from the flags of those that start a new one."""
    if starts_value.all():
        return Ranking(np.arange(1.0, len(starts_value) + 1), np.zeros(0, int))
    starts = np.flatnonzero(starts_value)
    sizes = np.diff(starts, append=len(starts_value))
    return Ranking(np.repeat(starts + (sizes + 1) / 2, sizes), sizes[sizes > 1])


def rank(values: Floats, magnitudes: Floats | None = None, in_runs: bool = False) -> Ranking:
    """Midranks from 1. `magnitudes` are those of the numbers that differences came from."""
    order = np.argsort(values, kind="stable" if in_runs else None)  # Timsort merges sorted runs.
    ordered = values[order]
    in_order = midranks(
        starts_new_value(ordered, None if magnitudes is None else magnitudes[order])
    )
    ordered[order] = in_order.ranks
    return Ranking(ordered, in_order.tie_sizes)


def rank_together(ordered_groups: Sequence[Floats]) -> tuple[Ranking, list[Floats]]:
    """The joint ranking of groups that are each sorted, and each group's ranks in it."""
    ranking = rank(np.concatenate(ordered_groups), in_runs=True)
    ends = np.cumsum([len(group) for group in ordered_groups])
    return ranking, np.split(ranking.ranks, ends[:-1])


def rank_within_rows(table: Floats) -> Floats:
    """Midranks from 1 along each row."""
    rows, width = table.shape
    offsets = width * np.arange(rows)[:, None]
    order = (np.argsort(table, axis=1) + offsets).ravel()
    ranks = table.ravel()[order]
    starts_value = starts_new_value(ranks)
    starts_value[::width] = True
    ranks[order] = midranks(starts_value).ranks
    return ranks.reshape(table.shape) - offsets
