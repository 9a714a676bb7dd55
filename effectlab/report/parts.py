"""Tables, highlights and verdicts that several analyses present in the same way."""

import math
from collections.abc import Iterable, Mapping

from effectlab.phrases import with_unit
from effectlab.report.formats import DEGREES, P_VALUE, TWO_PLACES, Format, percent
from effectlab.report.methods import method
from effectlab.report.model import Column, Highlight, Row, Table, Verdict
from effectlab.report.text import DF, P
from stats import verdict
from stats.results import Estimate, FTest, Test
from stats.scales import Label

OUTCOMES = {"matters": "Matters", "too_small": "Too small to matter", "undecided": "Undecided"}


def limit_columns(confidence: float, write: Format | None = None) -> list[Column]:
    return [Column(f"{percent(confidence)} CI low", write), Column("high", write)]


def cells_of(estimate: Estimate) -> tuple[float, float, float]:
    return estimate.value, estimate.low, estimate.high


def estimate_row(key: str, estimate: Estimate, write: Format, leads: bool = False) -> Row:
    return Row([method(key).name, *cells_of(estimate)], write, key, leads)


def estimates_table(
    title: str, rows: Iterable[Row], confidence: float, footnote: str = ""
) -> Table:
    columns = [Column("Measure"), Column("Estimate"), *limit_columns(confidence)]
    return Table(title, columns, list(rows), footnote)


def significance_table(tests: Mapping[str, Test], leading: str = "", footnote: str = "") -> Table:
    """`tests` has method keys. What a test does not have is left blank."""
    rows = []
    for key, test in tests.items():
        numbers = [test.statistic, test.df, test.df2 if isinstance(test, FTest) else math.nan]
        shown = [None if math.isnan(number) else number for number in numbers]
        rows.append(Row([method(key).name, *shown, test.p], method=key, leads=key == leading))
    columns = [
        Column("Test"),
        Column("Statistic", TWO_PLACES),
        Column(DF, DEGREES),
        Column(f"Error {DF}", DEGREES),
        Column(P, P_VALUE),
    ]
    return Table("Tests", columns, rows, footnote).without_blank_columns()


def headline(
    name: str, estimate: Estimate, write: Format, confidence: float, key: str, unit: str = ""
) -> Highlight:
    interval = f"{percent(confidence)} CI {write(estimate.low)} to {write(estimate.high)}"
    return Highlight(
        name,
        with_unit(write(estimate.value), unit),
        "" if math.isnan(estimate.low) else interval,
        key,
    )


def highlight(key: str, estimate: Estimate, write: Format, label: Label | None = None) -> Highlight:
    limits = "" if math.isnan(estimate.low) else write.limits(estimate)
    detail = " · ".join(filter(None, [limits, _in_words(label) if label else ""]))
    return Highlight(method(key).name, write(estimate.value), detail, key)


def p_highlight(key: str, p: float) -> Highlight:
    return Highlight(f"{P} value", P_VALUE(p), method(key).name, key)


def verdict_card(found: verdict.Verdict | None, threshold: str, unit: str) -> Verdict | None:
    """`threshold` is the smallest effect in words; `unit` is what n counts."""
    if found is None:
        return None
    title = OUTCOMES[found.outcome]
    yours = f"your smallest effect that matters ({threshold})"
    if found.outcome == "matters":
        return Verdict("positive", title, f"The whole interval lies beyond {yours}.")
    if found.outcome == "too_small":
        return Verdict("neutral", title, f"The whole interval falls short of {yours}.")
    more = (
        f"If the estimate and the spread held, about {found.n_to_decide:,} {unit} in all would "
        "decide it."
        if found.n_to_decide
        else "No realistic amount of further data would decide it if the estimate held."
    )
    return Verdict("open", title, f"The interval holds effects on both sides of {yours}. {more}")


def label_footnote(label: Label | None) -> str:
    if label is None:
        return ""
    return (
        f"On {label.scale} this effect is {_in_words(label)}. Such labels are conventions: a "
        "verdict against your own smallest effect that matters outranks them."
    )


def difference_in_words(
    first: str, second: str, difference: Estimate, write: Format, unit: str = ""
) -> str:
    def amount(value: float) -> str:
        return f"{with_unit(write(abs(value)), unit)} {'higher' if value > 0 else 'lower'}"

    found = f"On average, {first} is {amount(difference.value)} than {second}"
    if difference.value == 0:
        found = f"In this sample, {first} and {second} have the same mean"
    if difference.spans_zero:
        return (
            f"{found}, but the data fit anything from {amount(difference.low)} to "
            f"{amount(difference.high)}."
        )
    size = difference.magnitude()
    if not size.low > 0:
        return f"{found}."
    most = amount(math.copysign(size.high, difference.value))
    return f"{found}; the data fit anything from {write(size.low)} to {most}."


def _in_words(label: Label) -> str:
    """A label alone would claim more than a wide interval allows."""
    if label.least == label.most:
        return label.size
    return f"{label.size} (could be {label.most if label.size != label.most else label.least})"
