"""Exact tests for counts, two-sided by probability, with seeded Monte Carlo past a set size."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, logsumexp
from scipy.stats import binomtest, fisher_exact, random_table

from stats.results import UNDEFINED, ExactOrApproximateTest, Floats, Integers

MOST_PARTIAL_TABLES = 3_000_000
_SIMULATED_CELLS = 1_000_000
_FEWEST_DRAWS = 2_000
_DRAWS_A_BATCH = 5_000  # Other threads wait while scipy draws.
# Tables whose log probabilities differ by less are equally likely (the tolerance that R uses).
_SAME_PROBABILITY = 1e-7


class _TooManyTablesError(Exception):
    pass


@dataclass(frozen=True)
class _Partial:
    """All ways to fill some of the columns. A table's probability falls as its cost rises."""

    left: np.ndarray  # What remains of each row's total.
    cost: Floats  # The sum of the logs of the cells' factorials.
    ways: Floats


def monte_carlo_draws(cells: int) -> int:
    return max(_FEWEST_DRAWS, _SIMULATED_CELLS // cells // 1000 * 1000)


def fisher(counts: Floats, seed: int) -> ExactOrApproximateTest:
    """Fisher's test, and Freeman and Halton's (1951) for larger tables."""
    if counts.shape == (2, 2):
        return ExactOrApproximateTest(p=float(fisher_exact(counts.astype(np.int64)).pvalue))
    # Sorted margins make the answer, even a simulated one, independent of the order of levels.
    margins = (sorted(counts.sum(axis=axis).astype(int).tolist()) for axis in (0, 1))
    rows, columns = sorted(margins, key=lambda margin: (len(margin), margin))
    threshold = float(gammaln(counts + 1).sum()) - _SAME_PROBABILITY
    try:
        return ExactOrApproximateTest(p=_enumerated_p(rows, columns, threshold))
    except _TooManyTablesError:
        tables = random_table(rows, columns, seed=seed)
        return _simulated(
            lambda draws: gammaln(tables.rvs(draws) + 1).sum(axis=(1, 2)), threshold, counts.size
        )


def goodness_of_fit(counts: Floats, shares: Floats, seed: int) -> ExactOrApproximateTest:
    """The exact binomial or multinomial test."""
    total = int(counts.sum())
    if len(counts) == 2:
        return ExactOrApproximateTest(p=float(binomtest(int(counts[0]), total, shares[0]).pvalue))

    def cost(outcomes: np.ndarray) -> Floats:
        return gammaln(outcomes + 1).sum(axis=-1) - outcomes @ np.log(shares)

    threshold = float(cost(counts)) - _SAME_PROBABILITY
    if math.comb(total + len(counts) - 1, total) * len(counts) > MOST_PARTIAL_TABLES:
        generator = np.random.default_rng(seed)
        return _simulated(
            lambda draws: cost(generator.multinomial(total, shares, draws)), threshold, len(counts)
        )
    costs = cost(total - _fill([total] * len(counts), [total]).left.astype(int))
    p = np.exp(gammaln(total + 1) - costs[costs >= threshold]).sum()
    return ExactOrApproximateTest(p=min(1.0, float(p)))


def _simulated(
    costs_of: Callable[[int], Floats], threshold: float, cells: int
) -> ExactOrApproximateTest:
    draws = monte_carlo_draws(cells)
    batches = (costs_of(min(left, _DRAWS_A_BATCH)) for left in range(draws, 0, -_DRAWS_A_BATCH))
    p = (1 + sum(np.count_nonzero(costs >= threshold) for costs in batches)) / (1 + draws)
    return ExactOrApproximateTest(UNDEFINED, UNDEFINED, float(p), exact=False)


def _enumerated_p(rows: list[int], columns: list[int], threshold: float) -> float:
    """Fill each half of the columns in every way, then join the halves that add up to the rows."""
    if math.prod(total + 1 for total in rows) >= 2**63:
        raise _TooManyTablesError
    place_values = np.cumprod([1, *(total + 1 for total in rows[:-1])])
    first, second = (_fill(rows, half) for half in _balanced_halves(columns))
    first_groups = _by_key(first, np.einsum("ij,j", first.left, place_values))
    second_groups = _by_key(
        second, rows @ place_values - np.einsum("ij,j", second.left, place_values)
    )
    log_sums = []
    for (costs, ways), (other_costs, other_ways) in zip(first_groups, second_groups, strict=True):
        others = other_ways * np.exp(other_costs[0] - other_costs)
        tails = np.append(np.cumsum(others[::-1])[::-1], 0)
        partners = tails[np.searchsorted(other_costs, threshold - costs)]
        if (mass := (ways * np.exp(costs[0] - costs)) @ partners) > 0:
            log_sums.append(math.log(mass) - costs[0] - other_costs[0])
    constant = gammaln(np.array([*rows, *columns]) + 1).sum() - gammaln(sum(rows) + 1)
    return min(1.0, math.exp(constant + logsumexp(log_sums))) if log_sums else 0.0


def _balanced_halves(columns: list[int]) -> tuple[list[int], list[int]]:
    halves: tuple[list[int], list[int]] = ([], [])
    for total in reversed(columns):
        min(halves, key=lambda half: math.prod(other + 1 for other in half)).append(total)
    return halves


def _fill(rows: list[int], columns: list[int]) -> _Partial:
    # Millions of entries are held at once, so each takes the smallest type that fits.
    small = np.min_scalar_type(-2 - sum(rows))
    partial = _Partial(np.array([rows], small), np.zeros(1), np.ones(1))
    for filled, total in enumerate(columns):
        if filled >= 2:
            partial = _merged(partial)
        left, cost = partial.left, partial.cost
        source = np.arange(len(cost), dtype=np.int32)
        need = np.full(len(cost), total, small)
        for row in range(len(rows)):
            least = np.maximum(0, need - left[:, row + 1 :].sum(axis=1, dtype=small))
            choices = np.minimum(left[:, row], need) - least + 1
            if (size := int(choices.sum())) > MOST_PARTIAL_TABLES:
                raise _TooManyTablesError
            first_child = np.cumsum(choices, dtype=np.int32) - choices
            cell = np.arange(size, dtype=np.int32) - np.repeat(first_child, choices)
            cell = cell.astype(small) + np.repeat(least, choices)
            left, source, need, cost = (
                np.repeat(x, choices, 0) for x in (left, source, need, cost)
            )
            left[:, row] -= cell
            need -= cell
            cost += gammaln(cell + 1.0)
        partial = _Partial(left, cost, partial.ways[source])
    return partial


def _merged(partial: _Partial) -> _Partial:
    """One entry for all the fillings that leave the same totals at the same cost."""
    order = np.lexsort((partial.cost, *partial.left.T))
    left, cost = partial.left[order], partial.cost[order]
    new = np.append(True, np.diff(left, axis=0).any(axis=1) | (np.diff(cost) > 1e-10))
    starts = np.flatnonzero(new)
    return _Partial(left[starts], cost[starts], np.add.reduceat(partial.ways[order], starts))


def _by_key(partial: _Partial, keys: Integers) -> list[tuple[Floats, Floats]]:
    """Costs (rising) and ways for each key, in the order of the keys."""
    order = np.lexsort((partial.cost, keys))
    ends = np.flatnonzero(np.diff(keys[order])) + 1
    parts = np.split(partial.cost[order], ends), np.split(partial.ways[order], ends)
    return list(zip(*parts, strict=True))
