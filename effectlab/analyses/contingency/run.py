import math
from dataclasses import replace
from typing import Any

import numpy as np

from effectlab.analyses.contingency import sentences
from effectlab.analyses.contingency.counts import Counts, counts_of, oriented, without_empty_lines
from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency, Named
from effectlab.errors import InputError
from effectlab.phrases import counted, quoted
from effectlab.progress import Progress
from effectlab.report.formats import PERCENT
from stats import association, exact_tables, paired_proportions, proportions, stratified
from stats.results import Estimate, ExactOrApproximateTest, Floats, Test
from stats.scales import label
from stats.verdict import judge

_RISK_MEASURES = ("risk_difference", "risk_ratio", "number_needed", "cohens_h")
_MOST_STRATA_LISTED = 40


def run(request: Request, progress: Progress) -> Contingency:
    counts = counts_of(request, progress)
    if request.paired:
        result = _paired(request, counts)
    elif min(counts.table.shape) == 1:
        result = _goodness_of_fit(request, counts)
    else:
        request.forbid(("expected",), "unless the table is one row or one column")
        result = (_stratified if counts.strata else _independence)(request, counts)
    if request.case_control and "odds_ratio" in result.effects:
        result = _without_risks(result)
    if request.smallest_effect:
        estimate = result.effects.get(result.leading_effect, Estimate())
        if result.leading_effect == "odds_ratio" or math.isnan(estimate.low):
            result = replace(
                result,
                notes=[
                    *result.notes,
                    "There is no verdict, as there is no risk difference or strength of "
                    "association to judge.",
                ],
            )
        else:
            result = replace(result, verdict=judge(estimate, request.smallest_effect, result.n))
    return replace(result, summary=sentences.summary(request, result))


def _shared(counts: Counts, *notes: str) -> dict[str, Any]:
    return {
        "n": int(counts.table.sum()),
        "dropped": counts.dropped,
        "row_names": counts.rows,
        "column_names": counts.columns,
        "counts": counts.table,
        "notes": [*counts.notes, *filter(None, notes)],
    }


def _independence(request: Request, given: Counts) -> Contingency:
    counts, row_positions, column_positions = without_empty_lines(given)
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
        tests["trend"] = association.trend(
            table, np.array(row_positions), np.array(column_positions)
        )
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
        effects, leading = (
            _two_by_two(table, confidence) | effects | {"phi": found.cramers_v},
            "risk_difference",
        )
    small = association.expected_counts_are_small(expected)
    notes = [
        _expected_counts_note(expected, small),
        _monte_carlo_note(fisher, table.size, request.seed),
        _zero_cells_note(table),
        ""
        if found.corrected_v.defined
        else "With one case a row or column, the bias-corrected V is undefined.",
    ]
    return Contingency(
        kind="independence",
        **_shared(counts, *notes),
        expected=expected,
        residuals=association.adjusted_residuals(table, expected),
        proportions=_risks(counts, confidence) if table.shape[1] == 2 else None,
        effects=effects,
        tests=tests,
        leading_effect=leading,
        leading_test="fisher" if small else "chi_square",
        label=size,
    )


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
        **_shared(counts, note),
        proportions=_risks(counts, request.confidence) if comparable else None,
        effects=effects | {"cramers_v": Estimate()},
        tests={"chi_square": Test(), "fisher": Test()},
        leading_effect="risk_difference" if comparable else "cramers_v",
        leading_test="chi_square",
    )


def _paired(request: Request, counts: Counts) -> Contingency:
    if len(counts.rows) != len(counts.columns):
        raise InputError(
            "paired",
            "Paired counts need the same outcomes in rows and columns, but there are "
            f"{len(counts.rows)} and {len(counts.columns)}.",
        )
    order = [name.casefold() for name in counts.rows]
    if sorted(order) == sorted(name.casefold() for name in counts.columns) and len(
        set(order)
    ) == len(order):
        counts = counts.select(
            [order.index(name.casefold()) for name in counts.columns], list(range(len(order)))
        )
    counts = oriented(request, counts)
    table, confidence = counts.table, request.confidence
    n, changed = int(table.sum()), int(table.sum() - np.trace(table))
    note = "" if changed else "No pair is discordant, so nothing shows which way a change would go."
    if len(table) > 2:
        test = paired_proportions.bowker(table)
        effects = {"discordant_share": proportions.wilson(changed, n, confidence)}
        return Contingency(
            kind="paired",
            **_shared(counts, note),
            effects=effects,
            tests={"bowker": test},
            leading_effect="discordant_share",
            leading_test="bowker",
        )
    if changed and not (table[0, 1] and table[1, 0]):
        note = "All discordant pairs go one way, so the odds ratio is 0 or infinite."
    times = {
        request.row or "First (rows)": table[0].sum(),
        request.column or "Second (columns)": table[:, 0].sum(),
    }
    return Contingency(
        kind="paired",
        **_shared(counts, note),
        proportions=[
            Named(name, proportions.wilson(events, n, confidence)) for name, events in times.items()
        ],
        effects={
            "risk_difference": paired_proportions.difference(table, confidence),
            "odds_ratio": paired_proportions.odds_ratio(table, confidence),
        },
        tests={"mcnemar": paired_proportions.mcnemar(table)},
        leading_effect="risk_difference",
        leading_test="mcnemar",
    )


def _stratified(request: Request, counts: Counts) -> Contingency:
    if counts.table.shape != (2, 2):
        raise InputError("strata", "Each stratum must be a 2×2 table.")
    counts = oriented(request, counts)
    usable = counts.layers.sum(axis=2).all(axis=1)
    layers, confidence = counts.layers[usable], request.confidence
    if not len(layers):
        raise InputError(
            "stratum", "No stratum holds both groups, so they cannot be compared within one."
        )
    odds = stratified.odds_ratio(layers, confidence)
    tests = {
        "mantel_haenszel": stratified.mantel_haenszel(layers),
        "homogeneity": stratified.homogeneity(layers, odds.value),
    }
    notes = [
        ""
        if usable.all()
        else (
            f"{counted(int((~usable).sum()), 'stratum', 'strata')} with only one of the groups "
            "left out."
        ),
        ""
        if odds.low < odds.high
        else (
            "A diagonal is empty in every stratum, so the ratios and their tests are at a bound "
            "or undefined."
        ),
        ""
        if tests["homogeneity"].defined
        else (
            "Homogeneity cannot be tested: that takes two strata with both outcomes, and a "
            "finite odds ratio."
        ),
        "The odds ratio differs between strata, so one common value may mislead."
        if tests["homogeneity"].p < request.alpha
        else "",
    ]
    listed = [
        (name, layer)
        for name, layer in zip(counts.strata or [], counts.layers, strict=True)
        if layer.sum(axis=0).all() and layer.sum(axis=1).all()
    ]
    return Contingency(
        kind="stratified",
        **_shared(replace(counts, layers=layers), *notes),
        strata=[Named(name, proportions.odds_ratio(layer, confidence)) for name, layer in listed]
        if len(listed) <= _MOST_STRATA_LISTED
        else [],
        effects={
            "risk_difference": stratified.risk_difference(layers, confidence),
            "risk_ratio": stratified.risk_ratio(layers, confidence),
            "odds_ratio": odds,
        },
        tests=tests,
        leading_effect="risk_difference",
        leading_test="mantel_haenszel",
    )


def _goodness_of_fit(request: Request, counts: Counts) -> Contingency:
    if len(counts.columns) == 1:
        counts = replace(
            counts, layers=counts.layers.swapaxes(1, 2), rows=counts.columns, columns=counts.rows
        )
    table = counts.table
    n, df = int(table.sum()), table.size - 1
    shares = np.array(request.expected or [1.0] * table.size)
    if len(shares) != table.size or shares.min() < 1e-9 * shares.sum():
        raise InputError(
            "expected",
            f"Give one expected share, not next to zero, for each of the {table.size} categories.",
        )
    shares /= shares.sum()
    expected = n * shares[None]
    exact = exact_tables.goodness_of_fit(table[0], shares, request.seed)
    pearson = association.pearson(table, expected, df)
    w = association.cohens_w(
        pearson.statistic, df, n, math.sqrt(1 / shares.min() - 1), request.confidence
    )
    small = association.expected_counts_are_small(expected)
    notes = [
        ""
        if request.expected
        else (
            "A single row or column is tested against equal shares. Give expected shares to "
            "change that."
        ),
        _expected_counts_note(expected, small),
        _monte_carlo_note(exact, table.size, request.seed),
    ]
    return Contingency(
        kind="goodness_of_fit",
        **_shared(counts, *notes),
        expected=expected,
        residuals=association.adjusted_residuals(table, expected),
        proportions=[
            Named(name, proportions.wilson(count, n, request.confidence))
            for name, count in zip(counts.columns, table[0].tolist(), strict=True)
        ],
        effects={"cohens_w": w},
        tests={
            "chi_square": pearson,
            "g": association.likelihood_ratio(table, expected, df),
            "multinomial": exact,
        },
        leading_effect="cohens_w",
        leading_test="multinomial" if small else "chi_square",
        label=label(w, "r", request.scale),
    )


def _without_risks(result: Contingency) -> Contingency:
    note = (
        "In a case-control study the share of cases was set by design, so risks cannot be "
        "estimated. The risk difference, risk ratio and number needed to treat are withheld; the "
        "odds ratio is unaffected."
    )
    effects = {key: value for key, value in result.effects.items() if key not in _RISK_MEASURES}
    return replace(
        result,
        effects=effects,
        proportions=None,
        leading_effect="odds_ratio",
        notes=[*result.notes, note],
    )


def _expected_counts_note(expected: Floats, small: bool) -> str:
    if not (under_five := int(np.count_nonzero(expected < 5))):
        return ""
    found = (
        f"{PERCENT(under_five / expected.size)} of the expected counts are under 5 (the least is "
        f"{expected.min():.2g})"
    )
    return f"{found}, so the exact test leads." if small else f"{found}, few enough for χ² to hold."


def _monte_carlo_note(test: ExactOrApproximateTest, cells: int, seed: int) -> str:
    if test.exact:
        return ""
    return (
        "There are too many possible tables to list, so the exact test's p is a Monte Carlo "
        f"estimate from {exact_tables.monte_carlo_draws(cells):,} random tables (seed {seed})."
    )


def _zero_cells_note(table: Floats) -> str:
    if table.all():
        return ""
    found = f"{counted(int(np.count_nonzero(table == 0)), 'cell')} with a count of zero"
    if table.shape != (2, 2):
        return f"The table has {found}. Nothing was added."
    return (
        f"The table has {found}, so a ratio or one of its limits is 0 or infinite. Nothing was "
        "added to the counts, and the odds ratio takes the exact limits."
    )
