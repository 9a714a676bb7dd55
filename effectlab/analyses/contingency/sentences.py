import math

import numpy as np

from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency
from effectlab.report import formats
from effectlab.report.formats import PERCENT, TWO_PLACES, Format, at_least, p_clause, with_interval
from effectlab.report.methods import method
from effectlab.report.text import N, V, marked
from stats.results import ExactOrApproximateTest

_VARIANTS = {
    "paired": {"risk_difference": "paired_risk_difference", "odds_ratio": "paired_odds_ratio"},
    "stratified": {key: f"common_{key}" for key in ("risk_difference", "risk_ratio", "odds_ratio")},
}
_IN_A_SENTENCE = {
    "risk_difference": "risk difference",
    "risk_ratio": "risk ratio",
    "odds_ratio": "odds ratio",
    "corrected_v": f"bias-corrected Cramér's {V}",
    "cramers_v": f"Cramér's {V}",
    "cohens_w": marked("Cohen's *w*"),
    "discordant_share": "share of discordant pairs",
}
_COMMON_OUTCOME = 0.1


def method_of(key: str, result: Contingency) -> str:
    return _VARIANTS.get(result.kind, {}).get(key, key)


def format_of(key: str, result: Contingency) -> Format:
    estimate = result.effects[key]
    if key in ("risk_difference", "discordant_share"):
        return at_least(PERCENT, estimate)
    if key in ("corrected_v", "cramers_v", "phi"):
        return at_least(formats.BOUNDED, estimate)
    if key.endswith("ratio") and 0 < estimate.low < 0.1:
        return formats.fitting(estimate.low)
    return Format(1) if key == "number_needed" else at_least(TWO_PLACES, estimate)


def in_so_many(*shares: float) -> list[str]:
    """`50 in 100`, on a base large enough to tell the shares apart and from zero."""
    sizes = [x for x in (*shares, max(shares) - min(shares)) if x > 1e-12]
    base = 10 ** min(6, max(2, math.ceil(-math.log10(min(sizes, default=1)) - 1e-9)))
    return [f"{round(share * base):,} in {base:,}" for share in shares]


def event_of(request: Request, result: Contingency) -> str:
    """With the column's name where there is one: `Smoker = 1` says more than `1`."""
    event = result.column_names[0]
    return f"{request.column} = {event}" if request.column and not request.paired else event


def meaning(request: Request, result: Contingency) -> str:
    event = event_of(request, result)
    estimate = result.effects[result.leading_effect]
    write = format_of(result.leading_effect, result)
    if not estimate.defined:
        return "These counts do not allow a comparison."
    plausible = (
        f"The data fit a true {_IN_A_SENTENCE[result.leading_effect]} from {write(estimate.low)} "
        f"to {write(estimate.high)}."
    )
    plausible = "" if math.isnan(estimate.low + estimate.high) else plausible
    if result.leading_effect == "risk_difference" and result.proportions:
        first, second = result.proportions
        shares = in_so_many(first.estimate.value, second.estimate.value)
        return (
            f"{event}: {shares[0]} with {first.name}, against {shares[1]} with {second.name}. "
            f"{plausible}"
        )
    if (
        result.residuals is not None
        and result.expected is not None
        and result.leading_effect != "odds_ratio"
    ):
        row, column = np.unravel_index(np.argmax(np.abs(result.residuals)), result.counts.shape)
        where = result.column_names[column] + (
            f" in {result.row_names[row]}" if len(result.counts) > 1 else ""
        )
        return (
            f"The count furthest from expectation is {where}: {result.counts[row, column]:,.0f} "
            f"against {result.expected[row, column]:,.1f}. {plausible}"
        )
    within = " within strata" if result.kind == "stratified" else ""
    if result.kind == "paired":
        return plausible
    return (
        f"{event}: {result.row_names[0]} is compared with {result.row_names[1]}{within}. "
        f"{plausible}"
    )


def why_ratios_part(result: Contingency) -> str:
    risk, odds = result.effects.get("risk_ratio"), result.effects.get("odds_ratio")
    if not (risk and odds and 0 < odds.value < math.inf and odds.value != 1):
        return ""
    share = np.max(result.counts[:, 0] / np.maximum(1, result.counts.sum(axis=1)))
    values = (
        f"the odds ratio ({TWO_PLACES(odds.value)}) {{}} the risk ratio ({TWO_PLACES(risk.value)})"
    )
    if share < _COMMON_OUTCOME:
        return (
            f"The outcome is rare (at most {PERCENT(share)} of a group), so "
            f"{values.format('is close to')}."
        )
    return (
        f"The outcome is common (up to {PERCENT(share)} of a group), so "
        f"{values.format('lies further from 1 than')}. Odds divide by those without the event, "
        "and that number shrinks as the risk grows. Only the risk ratio means “times as likely”."
    )


def summary(request: Request, result: Contingency) -> str:
    keys = [result.leading_effect]
    if result.leading_effect == "risk_difference":
        keys += [key for key in ("risk_ratio", "odds_ratio") if key in result.effects][:1]
    sizes = [
        f"{_IN_A_SENTENCE[key]} = "
        f"{with_interval(result.effects[key], format_of(key, result), request.confidence)}"
        for key in keys
        if result.effects[key].defined
    ]
    tests = [
        _test_clause(key, result)
        for key in (result.leading_test, "trend")
        if key in result.tests and result.tests[key].defined
    ]
    return (
        f"{_opening(request, result)}{': ' if sizes or tests else ''}{'; '.join([*tests, *sizes])}."
    )


def _opening(request: Request, result: Contingency) -> str:
    rows, columns = result.row_names, result.column_names
    if result.leading_effect == "risk_difference" and result.proportions:
        totals = [result.n] * 2 if result.kind == "paired" else result.counts.sum(axis=1)
        sides = [
            f"{round(share.estimate.value * total):,} of {total:,.0f} "
            f"({PERCENT(share.estimate.value)}) with {share.name}"
            for share, total in zip(result.proportions, totals, strict=True)
        ]
        return (
            f"{request.column if request.column and not request.paired else 'The outcome'} was "
            f"{columns[0]} in {sides[0]} and in {sides[1]}"
        )
    if result.kind == "stratified":
        return (
            f"{rows[0]} was compared with {rows[1]} on {columns[0]} within strata ({N} = "
            f"{result.n:,})"
        )
    if result.kind == "goodness_of_fit":
        return f"The counts in {len(columns)} categories were compared with the expected shares"
    return (
        f"{result.n:,} {'pairs' if result.kind == 'paired' else 'cases'} were classified in a "
        f"{len(rows)} × {len(columns)} table"
    )


def _test_clause(key: str, result: Contingency) -> str:
    test = result.tests[key]
    if math.isnan(test.df):
        simulated = isinstance(test, ExactOrApproximateTest) and not test.exact
        return f"{method(key).name}{(' (Monte Carlo)' if simulated else '')}, {p_clause(test.p)}"
    name = "" if key == "chi_square" else f"{method(key).name}, "
    return (
        f"{name}χ²({test.df:g}, {N} = {result.n:,}) = {TWO_PLACES(test.statistic)}, "
        f"{p_clause(test.p)}"
    )
