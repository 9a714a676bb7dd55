"""The one shape that wide and long data come to: a row a subject, a column a repeated condition."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from effectlab.data.picker import Factor
from effectlab.errors import InputError
from stats.results import Floats, Integers

MOST_CELLS = 1_000
MOST_CONDITIONS = 200


@dataclass(frozen=True)
class Observations:
    measure: str  # What was measured, where a column names it.
    values: Floats  # Subjects by conditions; one condition where nothing is repeated.
    between: list[Factor] = field(default_factory=list)
    within: dict[str, list[str]] = field(default_factory=dict)
    covariates: dict[str, Floats] = field(default_factory=dict)
    dropped: int = 0
    replicates: int | None = None  # The rows behind the values, where they were averaged.

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(factor.levels) for factor in self.between)

    @cached_property
    def cell(self) -> Integers:
        return crossed_codes(self.between, self.n)

    @property
    def cell_names(self) -> list[str]:
        return crossed_names([factor.levels for factor in self.between])

    @property
    def condition_names(self) -> list[str]:
        return crossed_names(list(self.within.values()))

    @property
    def covariate_table(self) -> Floats:
        return np.array(list(self.covariates.values())).reshape(-1, self.n).T

    @cached_property
    def rows_by_cell(self) -> list[Floats]:
        """The rows of `values` in each between cell."""
        if not self.between:
            return [self.values]
        sizes = np.bincount(self.cell, minlength=math.prod(self.shape))
        order = np.argsort(self.cell.astype(np.int16), kind="stable")  # A radix sort.
        return np.split(self.values.take(order, axis=0), np.cumsum(sizes)[:-1])


def crossed_codes(factors: Sequence[Factor], rows: int) -> Integers:
    cell = factors[0].codes if factors else np.zeros(rows, int)
    for factor in factors[1:]:
        cell = cell * len(factor.levels) + factor.codes
    return cell


def crossed_names(levels: Sequence[Sequence[str]]) -> list[str]:
    return [", ".join(names) for names in product(*levels)]


def check_cells(levels: Sequence[int], most: int, key: str) -> int:
    if (cells := math.prod(levels)) > most:
        raise InputError(
            key,
            f"That makes {cells:,} groups or conditions, and the limit is {most:,}. Is a "
            "measurement or an id chosen as a factor?",
        )
    return cells
