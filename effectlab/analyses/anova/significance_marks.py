"""Brackets from the very comparisons in the table; letters where there would be too many."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from effectlab.analyses.anova.methods_text import pair_methods
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Family
from effectlab.phrases import listing
from effectlab.report.figure import (
    Caption,
    Dots,
    Line,
    Mark,
)
from effectlab.report.formats import level, p_clause
from effectlab.report.text import P

_MOST_BRACKETS = 6
_TIER = 0.11  # Of the data's span.
_TIERS_THAT_FIT, _MOST_TIERS_ON_A_PAGE = 3, 14


class _Bracket(NamedTuple):
    left: int
    right: int
    p: float


def significance_marks(
    request: Request, result: Anova, low: float, high: float
) -> tuple[list[Mark], str]:
    """Marks above data that span `low` to `high`, and the sentence that explains them."""
    placed = [
        (family, at)
        for family in result.families
        if family.pairs and (at := _positions(result, family))
    ]
    brackets = [
        _Bracket(min(at[i], at[j]), max(at[i], at[j]), pair.test.p)
        for family, at in placed
        for (i, j), pair in zip(family.positions, family.pairs, strict=True)
        if pair.test.defined
    ]
    if not brackets:
        return [], ""
    step = _TIER * ((high - low) or 1)
    name = listing(pair_methods(result))
    alpha = level(request.alpha)
    if len(brackets) <= _MOST_BRACKETS:
        return _stacked(brackets, high, step), f"Brackets give adjusted {P} values ({name})."
    brackets = [bracket for bracket in brackets if bracket.p < request.alpha]
    if not brackets:
        return [], f"No adjusted {P} value is below {alpha} ({name})."
    letters = [
        Caption(x, high + step / 2, mean.letters or "")
        for family, at in placed
        for x, mean in zip(at, family.means, strict=True)
    ]
    if len(brackets) > _MOST_BRACKETS + 2 and all(letter.text for letter in letters):
        groups = "Groups within a family" if len(placed) > 1 else "Groups"
        explained = f"{groups} that share no letter differ at α = {alpha} ({name})."
        return [*letters, _headroom(high + step)], explained
    explained = f"Brackets give the adjusted {P} values below {alpha} ({name})."
    return _stacked(brackets, high, step), explained


def stretch_for(marks: list[Mark]) -> float:
    """How much taller the figure must be, so that each tier has room for its text."""
    heights = {mark.y for mark in marks if isinstance(mark, Caption)}
    tiers = min(len(heights), _MOST_TIERS_ON_A_PAGE)
    return max(1, (1 + _TIER * tiers) / (1 + _TIER * _TIERS_THAT_FIT))


def _positions(result: Anova, family: Family) -> list[int] | None:
    """Where a family's levels stand among the cells; None if its means average over several."""
    factors = result.design.factors
    if len(factors) != 1 + (family.at is not None) or result.design.covariates:
        return None
    cells = np.arange(len(result.groups)).reshape([len(levels) for levels in factors.values()])
    if family.at is None:
        return cells.tolist()
    other = next(name for name in factors if name != family.factor)
    return (
        cells.take([factors[other].index(family.at)], list(factors).index(other)).ravel().tolist()
    )


def _stacked(brackets: list[_Bracket], floor: float, step: float) -> list[Mark]:
    """The shortest first, each on the lowest tier that has room for it."""
    marks: list[Mark] = []
    tiers: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for left, right, p in sorted(brackets, key=lambda bracket: bracket.right - bracket.left):
        tier = next(i for i in count() if all(right <= a or left >= b for a, b in tiers[i]))
        tiers[tier].append((left, right))
        y = floor + step * (tier + 0.7)
        x = [left + 0.04, left + 0.04, right - 0.04, right - 0.04]
        marks.append(Line(x, [y - step / 5, y, y, y - step / 5], width=0.8))
        marks.append(Caption((left + right) / 2, y, p_clause(p)))
    return [*marks, _headroom(floor + step * len(tiers))]


def _headroom(y: float) -> Mark:
    """Text does not stretch an axis, but an unseen dot does."""
    return Dots([0], [y], opacity=0)
