"""Separate groups: is the outcome independent of the group?"""

import re

import numpy as np

from effectlab.analyses.contingency.notes import (
    expected_counts_note,
    monte_carlo_note,
    zero_cells_note,
)
from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency, Named
from effectlab.analyses.contingency.table import Counts, oriented, without_empty_lines
from effectlab.data.spelling import is_number, parse_typed
from effectlab.phrases import listing, quoted
from stats import association, exact_tables, proportions
from stats.results import Estimate, Floats, Test
from stats.scales import label


def compare_groups(request: Request, given: Counts) -> Contingency:
    counts = without_empty_lines(given)
    if min(counts.table.shape) == 1:
        return _without_variation(request, oriented(request, given))
    counts = oriented(request, counts)
    table, confidence = counts.table, request.confidence
    expected, df = association.expected_counts(table), association.independence_df(table)
    fisher = exact_tables.fisher(table, request.seed)
    tests = {"chi_square": association.pearson(table, expected, df)}
    if table.shape == (2, 2):
        tests["yates"] = association.yates(table, expected)
    tests |= {"g": association.likelihood_ratio(table, expected, df), "fisher": fisher}
    if request.ordered:
        tests["trend"], counts = _trend(request, given, counts)
    found = association.strength(
        tests["chi_square"].statistic, int(table.sum()), table.shape, confidence
    )
    effects = {
        "corrected_v": found.corrected_v,
        "cramers_v": found.cramers_v,
        "cohens_w": found.cohens_w,
    }
    leading = "corrected_v" if found.corrected_v.defined else "cramers_v"
    size = label(effects[leading], "v", request.scale, min(table.shape))
    if table.shape == (2, 2):
        effects = _two_by_two(table, confidence) | effects | {"phi": found.cramers_v}
        leading = "risk_difference"
    small = association.expected_counts_are_small(expected)
    notes = [
        expected_counts_note(expected, small),
        monte_carlo_note(fisher, table.size, request.seed),
        zero_cells_note(table),
        ""
        if found.corrected_v.defined
        else "With one case a row or column, the bias-corrected V is undefined.",
    ]
    return Contingency(
        kind="independence",
        **counts.in_result(*notes),
        expected=expected,
        residuals=association.adjusted_residuals(table, expected),
        proportions=_risks(counts, confidence) if table.shape[1] == 2 else None,
        effects=effects,
        tests=tests,
        leading_effect=leading,
        leading_test="fisher" if small else "chi_square",
        label=size,
    )


def _trend(request: Request, given: Counts, counts: Counts) -> tuple[Test, Counts]:
    """A level that is empty keeps its place in the order."""
    scores = []
    for variable, all_levels, levels in (
        (request.row, given.rows, counts.rows),
        (request.column, given.columns, counts.columns),
    ):
        # Cases come in any order, but a table of counts was laid out on purpose.
        by_chance = request.column is not None and variable not in (request.levels or {})
        order = _by_amount(all_levels) if by_chance else all_levels
        scores.append(np.array([order.index(level) for level in levels], float))
        if len(levels) > 2:
            counts = counts.noting(
                f"The trend test takes {listing(map(quoted, order))} as equal steps, in that order."
            )
    return association.trend(counts.table, *scores), counts


def _by_amount(levels: list[str]) -> list[str]:
    """Doses such as 10, 0, 100 or 5 mg, 1 mg in rising order. Any other levels as they come."""
    parts = [re.fullmatch(r"(\D*?)((?:(?<!\w)[-−])?[\d.,]+)(\D*)", level) for level in levels]
    found = [part for part in parts if part and is_number(part[2])]
    if len(found) < len(levels) or len({(part[1], part[3]) for part in found}) > 1:
        return levels
    return [part[0] for part in sorted(found, key=lambda part: parse_typed(part[2], "."))]


def _two_by_two(table: Floats, confidence: float) -> dict[str, Estimate]:
    difference = proportions.risk_difference(table, confidence)
    return {
        "risk_difference": difference,
        "risk_ratio": proportions.risk_ratio(table, confidence),
        "odds_ratio": proportions.odds_ratio(table, confidence),
        "conditional_odds_ratio": proportions.conditional_odds_ratio(table, confidence),
        "number_needed": proportions.number_needed(difference),
        "cohens_h": proportions.cohens_h(table, confidence),
    }


def _risks(counts: Counts, confidence: float) -> list[Named]:
    return list(map(Named, counts.rows, proportions.risks(counts.table, confidence)))


def _without_variation(request: Request, counts: Counts) -> Contingency:
    """All cases share a row or a column. Two groups with no event still bound the difference."""
    table = counts.table
    empty = [
        name
        for names, axis in ((counts.rows, 1), (counts.columns, 0))
        for name, total in zip(names, table.sum(axis=axis), strict=True)
        if total == 0
    ]
    comparable = table.shape == (2, 2) and table.sum(axis=1).all() and not request.case_control
    effects = (
        {"risk_difference": proportions.risk_difference(table, request.confidence)}
        if comparable
        else {}
    )
    note = (
        f"{quoted(empty[0])} is empty, which leaves all cases in one row or column. The tests and "
        "the strength of association are undefined."
    )
    return Contingency(
        kind="independence",
        **counts.in_result(note),
        proportions=_risks(counts, request.confidence) if comparable else None,
        effects=effects | {"cramers_v": Estimate()},
        tests={"chi_square": Test(), "fisher": Test()},
        leading_effect="risk_difference" if comparable else "cramers_v",
        leading_test="chi_square",
    )
