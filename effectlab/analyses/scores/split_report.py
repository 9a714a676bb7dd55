"""The words, tables and figures of a comparison over splits."""

import math
from collections.abc import Sequence

import numpy as np

from effectlab.analyses.scores.by_split import Comparison, Pair, Standards
from effectlab.phrases import as_typed
from effectlab.report import parts, plots
from effectlab.report.figure import Axis, Figure, Intervals, Mark, Panel, categories
from effectlab.report.formats import (
    P_VALUE,
    PERCENT,
    TWO_PLACES,
    Format,
    fitting_interval,
    level,
    p_clause,
    percent,
    statistic_clause,
    with_interval,
)
from effectlab.report.model import (
    Block,
    Column,
    Highlight,
    Paragraph,
    Report,
    Row,
    Section,
    Table,
    Verdict,
)
from effectlab.report.text import SD, D, P, T, marked
from stats.model_comparison import Decision
from stats.results import Estimate

_CLASSIC_TESTS = {"welch": f"Welch's {T}", "mann_whitney": marked("Mann-Whitney *U*")}


def units(found: Comparison) -> Format:
    return fitting_interval(
        *(pair.difference for pair in found.pairs), *(model.mean for model in found.models)
    )


def summary(found: Comparison, of_what: str = "") -> str:
    pair, write, standards = found.leading_pair, units(found), found.standards
    means = ", ".join(f"{write(model.mean.value)} for {model.name}" for model in found.models)
    test = (
        f", corrected resampled {statistic_clause(T, pair.corrected)}"
        if pair.corrected.defined
        else ""
    )
    holm = f" (Holm-adjusted {p_clause(pair.p_holm)})" if len(found.pairs) > 1 and test else ""
    return (
        f"Over {found.splits:,} splits{of_what}, the mean {standards.measure} was {means}. The "
        "difference "
        f"{pair.first} − {pair.second} was "
        f"{with_interval(pair.difference, write, standards.confidence)}{test}{holm}."
    )


def report(
    title: str,
    found: Comparison,
    summary: str,
    notes: Sequence[str],
    figures: Sequence[Figure] = (),
    tables: Sequence[Block] = (),
    sections: Sequence[Section] = (),
) -> Report:
    pair, write, standards = found.leading_pair, units(found), found.standards
    explanation = why_they_differ(found)
    shown = tables or [
        pairs_table([found], "Corrected and classic analysis"),
        models_table(found, "Models"),
    ]
    return Report(
        title=title,
        headline=parts.headline(
            f"Difference in {standards.measure}, {pair.first} − {pair.second}",
            pair.difference,
            write,
            standards.confidence,
            "corrected_t",
        ),
        meaning=parts.difference_in_words(pair.first, pair.second, pair.difference, write),
        verdict=verdict_card(
            pair.verdict,
            pair.first,
            pair.second,
            pair.verdict_interval,
            found.verdict_confidence,
            write,
            standards,
            _more_splits(pair),
        ),
        highlights=[
            Highlight(
                f"Corrected {P}",
                P_VALUE(pair.p_holm),
                "Holm-adjusted" if len(found.pairs) > 1 else "allows for the overlap",
                "corrected_t",
            ),
            Highlight(f"Classic {P}", P_VALUE(pair.classic.p), "overstates certainty", "classic"),
            Highlight(
                f"Classic {D}",
                TWO_PLACES(pair.classic.cohens_d),
                pair.classic_label.size if pair.classic_label else "",
                "cohens_d",
            ),
            _chance_highlight(pair),
        ],
        figures=[_scores_figure(found), *figures],
        summary=summary,
        notes=notes,
        sections=[
            Section(
                "Tables",
                [
                    *(
                        [Paragraph("Why the two analyses differ", explanation)]
                        if explanation
                        else []
                    ),
                    *shown,
                    _verdicts_table(found),
                ],
            ),
            *sections,
        ],
    )


def _chance_highlight(pair: Pair) -> Highlight:
    chances = pair.posterior
    ahead = pair.first if chances.better >= chances.worse else pair.second
    behind, best = sorted((chances.better, chances.worse))
    same = f", equivalent {PERCENT(chances.equivalent)}" * (chances.equivalent > 1e-9)
    return Highlight(
        f"Chance {ahead} is better", PERCENT(best), f"worse {PERCENT(behind)}{same}", "bayesian_t"
    )


def verdict_card(
    decision: Decision,
    first: str,
    second: str,
    interval: Estimate,
    confidence: float,
    write: Format,
    standards: Standards,
    next_step: str,
) -> Verdict:
    if math.isnan(interval.low):
        return Verdict(
            "open",
            "Undecided",
            "With no variance in the difference there is no interval to judge by.",
        )
    gain = (
        f"the smallest worthwhile gain ({as_typed(standards.smallest_effect)})"
        if standards.smallest_effect
        else "zero"
    )
    subject = (
        f"The {100 * confidence:.4g}% interval, {write(interval.low)} to {write(interval.high)},"
    )
    winner, loser = (first, second) if decision == "better" else (second, first)
    if decision == "equivalent":
        return Verdict(
            "neutral", "Equivalent in practice", f"{subject} stays within {gain} on both sides."
        )
    if decision == "undecided":
        return Verdict("open", "Undecided", f"{subject} reaches across {gain}. {next_step}")
    advice = (
        ""
        if standards.smallest_effect
        else " Give a smallest worthwhile gain to see whether that is enough to matter."
    )
    return Verdict(
        "positive",
        f"{winner} is better than {loser}",
        f"{subject} lies wholly beyond {gain}.{advice}",
    )


def _more_splits(pair: Pair) -> str:
    if pair.splits_to_decide:
        return f"If the scores held, about {pair.splits_to_decide:,} splits would settle it."
    return "More splits would not settle it, since they reuse the same cases: that takes more data."


def why_they_differ(found: Comparison) -> str:
    pair, write = found.leading_pair, units(found)
    if not pair.corrected.defined or math.isnan(pair.classic.p) or not found.test_to_train:
        return ""
    text = (
        f"The classic test ({p_clause(pair.classic.p)}) treats the {found.splits:,} splits as "
        "independent "
        "samples. They are not: all reuse the same cases, so a model that happens to suit those "
        "cases wins again and again, and enough splits make any gap “significant”. The corrected "
        f"test ({p_clause(pair.corrected.p)}) allows for the overlap. Its standard error is "
        f"{math.sqrt(1 + found.splits * found.test_to_train):.1f} times the naive one."
    )
    if not pair.classic.cohens_d or not pair.classic_label:
        return text
    sd = abs(pair.difference.value / pair.classic.cohens_d)
    return (
        f"{text} Likewise {D} = {TWO_PLACES(pair.classic.cohens_d)} ({pair.classic_label.size}) "
        "only says that "
        f"the gap of {write(abs(pair.difference.value))} is that many times the {SD} between "
        f"splits, {write(sd)}. "
        f"Where that {SD} is tiny, a large {D} is still a small gain."
    )


def models_table(found: Comparison, title: str) -> Table:
    columns = [
        Column("Model"),
        Column("Mean"),
        *parts.limit_columns(found.standards.confidence),
        Column("Classic low"),
        Column("high"),
        Column(SD),
        Column("Median"),
        Column("Min"),
        Column("Max"),
    ]
    rows = [
        Row(
            [
                m.name,
                *parts.cells_of(m.mean),
                m.uncorrected_mean.low,
                m.uncorrected_mean.high,
                m.sd,
                m.median,
                m.min,
                m.max,
            ],
            units(found),
            "corrected_t",
        )
        for m in found.models
    ]
    return Table(
        title,
        columns,
        rows,
        "The first interval is corrected for the overlap between splits; the classic one is not. "
        "Neither stops at the bounds of the metric.",
    )


def pairs_table(stages: Sequence[Comparison], title: str) -> Table:
    last = stages[-1]
    several = len(last.pairs) > 1
    columns = [
        Column("Pair and splits" if several else "Splits"),
        Column("Difference"),
        *parts.limit_columns(last.standards.confidence),
        Column(f"Corrected {P}", P_VALUE),
        Column("Classic test"),
        Column(f"Classic {P}", P_VALUE),
        Column(D, TWO_PLACES),
        Column("Label"),
    ]
    rows = [
        Row(
            [
                f"{pair.first} − {pair.second}, " * several + f"{stage.splits:,}",
                *parts.cells_of(pair.difference),
                pair.p_holm,
                _CLASSIC_TESTS[pair.classic.test],
                pair.classic.p,
                pair.classic.cohens_d,
                pair.classic_label.size if pair.classic_label else None,
            ],
            units(last),
            "classic",
            stage is last and len(stages) > 1,
        )
        for index in range(len(last.pairs))
        for stage in stages
        for pair in [stage.pairs[index]]
    ]
    footnote = (
        "The classic test is Welch's where Shapiro-Wilk passes both models at α = "
        f"{level(last.standards.alpha)}. Labels are Sawilowsky's."
        + f" The corrected {P} is Holm-adjusted."
        * several
    )
    return Table(title, columns, rows, footnote)


def _verdicts_table(found: Comparison) -> Table:
    columns = [
        Column("First against second"),
        Column("Verdict"),
        Column("Worse", PERCENT),
        Column("Equivalent", PERCENT),
        Column("Better", PERCENT),
        Column(f"Shapiro-Wilk {P}, first", P_VALUE),
        Column("second", P_VALUE),
    ]
    rows = [
        Row(
            [
                f"{p.first}, {p.second}",
                p.verdict,
                p.posterior.worse,
                p.posterior.equivalent,
                p.posterior.better,
                *p.classic.shapiro_p,
            ],
            method="bayesian_t",
        )
        for p in found.pairs
    ]
    return Table(
        "Verdicts and probabilities",
        columns,
        rows,
        f"The probabilities are those of the Bayesian correlated {T} test.",
    )


def _scores_figure(found: Comparison) -> Figure:
    standards, pair = found.standards, found.leading_pair
    marks: list[Mark] = [
        mark
        for i, scores in enumerate(found.scores.values())
        for mark in plots.spread(i, np.sort(scores), i)
    ]
    marks.append(
        Intervals(
            [i + plots.mean_offset(list(found.scores.values())) for i in range(len(found.models))],
            [model.mean for model in found.models],
        )
    )
    measure = standards.measure[0].upper() + standards.measure[1:]
    bars: list[Mark] = [
        Intervals([0], [pair.difference], "accent"),
        Intervals([1], [pair.uncorrected_difference], "muted"),
    ]
    panels = [
        Panel(marks, categories(list(found.scores)), Axis(measure), 1.9),
        Panel(
            [*plots.reference_marks("y", standards.smallest_effect), *bars],
            categories(["Corrected", "Naive"]),
            Axis(f"{pair.first} − {pair.second}"),
        ),
    ]
    legend = (
        f"Left: the scores on {found.splits:,} splits, and the means with corrected "
        f"{percent(standards.confidence)} confidence intervals. Right: the mean difference, with "
        "and without the correction for overlapping splits."
    )
    return Figure("Scores", panels, legend)
