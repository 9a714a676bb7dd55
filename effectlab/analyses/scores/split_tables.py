"""The tables of a comparison over splits."""

from collections.abc import Sequence

from effectlab.analyses.scores.by_split import Comparison
from effectlab.report import parts
from effectlab.report.formats import (
    P_VALUE,
    PERCENT,
    TWO_PLACES,
    Format,
    fitting_interval,
    level,
)
from effectlab.report.model import (
    Column,
    Row,
    Table,
)
from effectlab.report.text import SD, D, P, T, marked

_CLASSIC_TESTS = {"welch": f"Welch's {T}", "mann_whitney": marked("Mann-Whitney *U*")}


def units(found: Comparison) -> Format:
    return fitting_interval(
        *(pair.difference for pair in found.pairs), *(model.mean for model in found.models)
    )


def pairs_table(stages: Sequence[Comparison], title: str) -> Table:
    last = stages[-1]
    several = len(last.pairs) > 1
    columns = [
        Column("Pair and splits" if several else "Splits"),
        Column("Difference"),
        *parts.limit_columns(last.standards.confidence),
        Column(f"Corrected {P}", P_VALUE),
        Column(f"Classic {P}", P_VALUE),
        Column(D, TWO_PLACES),
        Column("Size"),
        Column("Classic test"),
    ]
    rows = []
    for across_stages in zip(*(stage.pairs for stage in stages), strict=True):
        for stage, pair in zip(stages, across_stages, strict=True):
            name = f"{pair.first} − {pair.second}, " if several else ""
            classic = pair.classic
            size = pair.classic_label.size if pair.classic_label else None
            numbers = *parts.cells_of(pair.difference), pair.p_holm, classic.p, classic.cohens_d
            leads = stage is last and len(stages) > 1
            rows.append(
                Row(
                    [f"{name}{stage.splits:,}", *numbers, size, _CLASSIC_TESTS[classic.test]],
                    units(last),
                    "classic",
                    leads,
                )
            )
    footnote = (
        "The classic test is Welch's where Shapiro-Wilk passes both models at α = "
        f"{level(last.standards.alpha)}. Sizes are on Sawilowsky's scale."
    )
    if several:
        footnote += f" The corrected {P} is Holm-adjusted."
    return Table(title, columns, rows, footnote)


def models_table(found: Comparison, title: str) -> Table:
    columns = [
        Column("Model"),
        Column("Mean"),
        *parts.limit_columns(found.standards.confidence),
        Column("Uncorrected low"),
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
        "The first interval is corrected for the overlap between splits; the second is not. "
        "Neither stops at the bounds of the metric.",
    )


def verdicts_table(found: Comparison) -> Table:
    columns = [
        Column("First, second"),
        Column("Verdict"),
        Column("Second better", PERCENT),
        Column("Equivalent", PERCENT),
        Column("First better", PERCENT),
        Column(f"Shapiro-Wilk {P}, first", P_VALUE),
        Column(f"{P}, second", P_VALUE),
    ]
    rows = [
        Row(
            [
                f"{p.first}, {p.second}",
                {"better": f"{p.first} is better", "worse": f"{p.second} is better"}.get(
                    p.verdict, p.verdict
                ),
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
