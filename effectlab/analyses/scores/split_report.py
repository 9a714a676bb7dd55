"""The report of a comparison over splits."""

import math
from collections.abc import Sequence

import numpy as np

from effectlab.analyses.scores.by_split import Comparison, Pair
from effectlab.analyses.scores.gain import Gain
from effectlab.analyses.scores.split_tables import models_table, pairs_table, units, verdicts_table
from effectlab.report import plots
from effectlab.report.figure import Axis, Figure, Intervals, Mark, Panel, categories
from effectlab.report.formats import (
    P_VALUE,
    PERCENT,
    TWO_PLACES,
    p_clause,
    percent,
    statistic_clause,
    with_interval,
)
from effectlab.report.model import (
    Block,
    Highlight,
    Paragraph,
    Report,
    Section,
)
from effectlab.report.text import SD, D, P, T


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
            categories(["Corrected", "Uncorrected"]),
            Axis(f"{pair.first} − {pair.second}"),
        ),
    ]
    legend = (
        f"Left: the scores on {found.splits:,} splits, and the means with corrected "
        f"{percent(standards.confidence)} confidence intervals. Right: the mean difference, with "
        "and without the correction for overlapping splits."
    )
    return Figure("Scores", panels, legend)


def leading_gain(found: Comparison) -> Gain:
    pair = found.leading_pair
    return Gain(
        pair.first,
        pair.second,
        pair.difference,
        pair.verdict,
        pair.verdict_interval,
        found.verdict_confidence,
        found.standards,
        units(found),
    )


def summary(found: Comparison, of_what: str = "") -> str:
    pair, gain, standards = found.leading_pair, leading_gain(found), found.standards
    means = ", ".join(f"{gain.write(model.mean.value)} for {model.name}" for model in found.models)
    difference = with_interval(pair.difference, gain.write, standards.confidence)
    if pair.corrected.defined:
        difference += f", corrected resampled {statistic_clause(T, pair.corrected)}"
        if len(found.pairs) > 1:
            difference += f" (Holm-adjusted {p_clause(pair.p_holm)})"
    return (
        f"Over {found.splits:,} splits{of_what}, the mean {standards.measure} was {means}. The "
        f"difference {gain.name} was {difference}.{gain.conclusion}"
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
    gain = leading_gain(found)
    blocks = list(
        tables
        or [pairs_table([found], "Corrected and classic analysis"), models_table(found, "Models")]
    )
    if explanation := _why_two_analyses(found):
        blocks.insert(0, Paragraph("Why there are two analyses", explanation))
    return Report(
        title=title,
        headline=gain.headline("corrected_t"),
        meaning=gain.meaning,
        verdict=gain.verdict(_more_splits(found.leading_pair)),
        highlights=_highlights(found),
        figures=[_scores_figure(found), *figures],
        summary=summary,
        notes=notes,
        sections=[Section("Tables", [*blocks, verdicts_table(found)]), *sections],
    )


def _highlights(found: Comparison) -> list[Highlight]:
    pair = found.leading_pair
    corrected = "Holm-adjusted" if len(found.pairs) > 1 else "allows for the overlap"
    classic = "overstates certainty" if pair.classic.p < pair.corrected.p else "ignores the pairing"
    size = pair.classic_label.size if pair.classic_label else ""
    return [
        Highlight(f"Corrected {P}", P_VALUE(pair.p_holm), corrected, "corrected_t"),
        Highlight(f"Classic {P}", P_VALUE(pair.classic.p), classic, "classic"),
        Highlight(f"Classic {D}", TWO_PLACES(pair.classic.cohens_d), size, "cohens_d"),
        _chance_highlight(pair),
    ]


def _chance_highlight(pair: Pair) -> Highlight:
    chances = pair.posterior
    ahead = pair.first if chances.better >= chances.worse else pair.second
    behind, best = sorted((chances.better, chances.worse))
    others = f"worse {PERCENT(behind)}"
    if chances.equivalent > 1e-9:
        others += f", equivalent {PERCENT(chances.equivalent)}"
    return Highlight(f"Chance {ahead} is better", PERCENT(best), others, "bayesian_t")


def _more_splits(pair: Pair) -> str:
    if pair.splits_to_decide:
        return f"If the scores held, about {pair.splits_to_decide:,} splits would settle it."
    return "More splits would not settle it, since they reuse the same cases: that takes more data."


def _why_two_analyses(found: Comparison) -> str:
    pair, write = found.leading_pair, units(found)
    if not pair.corrected.defined or math.isnan(pair.classic.p) or not found.test_to_train:
        return ""
    if pair.classic.p < pair.corrected.p:
        fault = (
            "all reuse the same cases, so a model that happens to suit those cases wins again "
            "and again, and enough splits make any gap “significant”"
        )
    else:
        fault = (
            "both models meet the same splits, and here an easy or hard split moves both scores, "
            "which hides the gap from that test"
        )
    text = (
        f"The classic test ({p_clause(pair.classic.p)}) treats the {found.splits:,} splits as "
        f"independent samples. They are not: {fault}. The corrected test "
        f"({p_clause(pair.corrected.p)}) compares the models split by split, and widens the "
        f"standard error {math.sqrt(1 + found.splits * found.test_to_train):.1f} times for the "
        "overlap between splits."
    )
    if not pair.classic.cohens_d or not pair.classic_label:
        return text
    sd = abs(pair.difference.value / pair.classic.cohens_d)
    return (
        f"{text} The classic {D} = {TWO_PLACES(pair.classic.cohens_d)} "
        f"({pair.classic_label.size}) only says that the gap of "
        f"{write(abs(pair.difference.value))} is that many times the {SD} between splits, "
        f"{write(sd)}. Where that {SD} is tiny, a large {D} is still a small gain."
    )
