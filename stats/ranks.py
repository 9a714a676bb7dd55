"""Ranking with ties, where rounding noise breaks no tie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stats.precision import starts_new_value
from stats.results import Floats, Integers


@dataclass(frozen=True)
class Ranking:
    ranks: Floats
    tie_sizes: Integers

    @property
    def has_ties(self) -> bool:
        return len(self.tie_sizes) < len(self.ranks)

    @property
    def variance(self) -> float:
        """The sample variance of the ranks, which holds the usual correction for ties."""
        n = len(self.ranks)
        tied = self.tie_sizes[self.tie_sizes > 1].astype(float)
        return float((float(n) ** 3 - n - np.sum(tied**3 - tied)) / (12 * (n - 1)))


def rank(values: Floats, magnitudes: Floats | None = None, in_runs: bool = False) -> Ranking:
    """Midranks from 1. `magnitudes` are those of the numbers that differences came from."""
    order = np.argsort(values, kind="stable" if in_runs else None)  # Timsort merges sorted runs.
    ordered = values[order]
    new = starts_new_value(ordered, np.abs(ordered) if magnitudes is None else magnitudes[order])
    starts = np.flatnonzero(new)
    sizes = np.diff(starts, append=len(values))
    ranks = np.empty(len(values))
    ranks[order] = np.repeat(starts + (sizes + 1) / 2, sizes)
    return Ranking(ranks, sizes)


def rank_together(ordered_groups: Sequence[Floats]) -> tuple[Ranking, list[Floats]]:
    """The joint ranking of groups that are each sorted, and each group's ranks in it."""
    ranking = rank(np.concatenate(ordered_groups), in_runs=True)
    ends = np.cumsum([len(group) for group in ordered_groups])
    return ranking, np.split(ranking.ranks, ends[:-1])


def rank_within_rows(table: Floats) -> Floats:
    """Midranks from 1 along each row."""
    order = np.argsort(table, axis=1)
    ordered = np.take_along_axis(table, order, axis=1).ravel()
    width = table.shape[1]
    new = starts_new_value(ordered, np.abs(ordered))
    new[::width] = True
    starts = np.flatnonzero(new)
    sizes = np.diff(starts, append=table.size)
    midranks = np.repeat(starts % width + (sizes + 1) / 2, sizes).reshape(table.shape)
    ranks = np.empty(table.shape)
    np.put_along_axis(ranks, order, midranks, axis=1)
    return ranks
