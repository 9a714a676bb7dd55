"""Models compared over several data sets, by their ranks (Demšar 2006)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from effectlab.analyses.result import NOT_PRINTED, Result
from effectlab.analyses.scores.by_split import Standards
from effectlab.phrases import listing
from effectlab.report import parts
from effectlab.report.figure import Axis, Caption, Dots, Figure, Line, Mark, Panel, categories
from effectlab.report.formats import BOUNDED, P_VALUE, TWO_PLACES, fitting, level, statistic_clause
from effectlab.report.model import Column, Highlight, Report, Row, Section, Table
from effectlab.report.text import P
from stats import model_comparison, multiple_comparisons, one_way, rank_tests
from stats.ranks import rank_within_rows
from stats.results import Estimate, Floats, Test


@dataclass(frozen=True)
class RankedModel:
    name: str
    mean_rank: float
    median: float


@dataclass(frozen=True)
class RankedPair:
    name: str
    rank_difference: float
    nemenyi_p: float
    differs: bool  # By Friedman's test and then Nemenyi's. The text and the diagram both follow it.
    wilcoxon: Test  # Holm-adjusted.
    rank_biserial: Estimate


@dataclass(frozen=True, kw_only=True)
class Ranked(Result):
    n: int
    dropped: int
    models: list[RankedModel]
    pairs: list[RankedPair]
    tests: dict[str, Test]
    effects: dict[str, Estimate]
    critical_difference: float
    standards: Standards = field(metadata=NOT_PRINTED)

    @property
    def differing(self) -> list[tuple[int, int]]:
        positions = combinations(range(len(self.models)), 2)
        return [at for at, pair in zip(positions, self.pairs, strict=True) if pair.differs]


def rank_models(names: Sequence[str], table: Floats, dropped: int, standards: Standards) -> Ranked:
    n, k = table.shape
    mean_ranks = rank_within_rows(-standards.sign * table).mean(axis=0)
    friedman = one_way.friedman(table, standards.confidence)
    critical = model_comparison.critical_difference(k, n, standards.alpha)
    positions = list(combinations(range(k), 2))
    gaps = np.array([mean_ranks[i] - mean_ranks[j] for i, j in positions])
    signed = [
        rank_tests.wilcoxon(
            table[:, i] - table[:, j], np.abs(table[:, [i, j]]).max(axis=1), standards.confidence
        )
        for i, j in positions
    ]
    adjusted = multiple_comparisons.holm([found.test for found in signed])
    pairs = [
        RankedPair(
            f"{names[i]} - {names[j]}",
            gap,
            p,
            friedman.test.p < standards.alpha and abs(gap) > critical,
            test,
            found.dominance,
        )
        for (i, j), gap, p, test, found in zip(
            positions,
            gaps.tolist(),
            model_comparison.nemenyi_p(gaps, k, n).tolist(),
            adjusted,
            signed,
            strict=True,
        )
    ]
    tied = [pair.name for pair in pairs if not pair.wilcoxon.defined]
    result = Ranked(
        n=n,
        dropped=dropped,
        models=list(
            map(RankedModel, names, mean_ranks.tolist(), np.median(table, axis=0).tolist())
        ),
        pairs=pairs,
        tests={"friedman": friedman.test},
        effects={"kendalls_w": friedman.effect},
        critical_difference=critical,
        standards=standards,
        notes=[
            f"{listing(tied)}: the scores are tied on every data set, so the tests are undefined."
        ]
        if tied
        else [],
    )
    ranks = ", ".join(
        f"{m.name} {TWO_PLACES(m.mean_rank)}"
        for m in sorted(result.models, key=lambda m: m.mean_rank)
    )
    test = f"; Friedman {statistic_clause('χ²', friedman.test)}" if friedman.test.defined else ""
    return replace(
        result,
        summary=f"Over {n:,} data sets the mean ranks were {ranks}{test}. {_finding(result)}",
    )


def _finding(result: Ranked) -> str:
    by_rank = [
        sorted((result.models[i], result.models[j]), key=lambda m: m.mean_rank)
        for i, j in result.differing
    ]
    basis = (
        f"(α = {level(result.standards.alpha)}, Nemenyi's critical difference "
        f"{TWO_PLACES(result.critical_difference)})"
    )
    if not by_rank:
        return (
            f"These data sets do not tell the models apart {basis}; that does not show them to be "
            "equally good."
        )
    return f"{listing(f'{a.name} ranked better than {b.name}' for a, b in by_rank)} {basis}."


def report(result: Ranked) -> Report:
    best = min(result.models, key=lambda model: model.mean_rank)
    write = fitting(max(abs(model.median) for model in result.models) / 10)
    models = Table(
        "Models",
        [Column("Model"), Column("Mean rank", TWO_PLACES), Column("Median score", write)],
        [Row([m.name, m.mean_rank, m.median]) for m in result.models],
    )
    columns = [
        Column("Pair"),
        Column("Rank difference", TWO_PLACES),
        Column(f"Nemenyi {P}", P_VALUE),
        Column(f"Wilcoxon {P}, Holm", P_VALUE),
        Column("Rank-biserial", BOUNDED),
        *parts.limit_columns(result.standards.confidence, BOUNDED),
    ]
    rows = [
        Row(
            [
                p.name.replace(" - ", " − "),
                p.rank_difference,
                p.nemenyi_p,
                p.wilcoxon.p,
                *parts.cells_of(p.rank_biserial),
            ],
            method="nemenyi",
            leads=p.differs,
        )
        for p in result.pairs
    ]
    footnote = (
        "The text and the diagram follow Nemenyi's test. Wilcoxon's looks at each pair alone, "
        "and has more power."
    )
    return Report(
        title="Models over data sets",
        headline=Highlight(
            "Best mean rank",
            best.name,
            f"{TWO_PLACES(best.mean_rank)} among {len(result.models)} models",
        ),
        meaning=_finding(result),
        highlights=[
            Highlight(
                "Critical difference",
                TWO_PLACES(result.critical_difference),
                "in mean rank",
                "nemenyi",
            ),
            parts.highlight("kendalls_w", result.effects["kendalls_w"], BOUNDED),
            parts.p_highlight("friedman", result.tests["friedman"].p),
        ],
        figures=[_diagram(result)],
        summary=result.summary,
        notes=result.notes,
        sections=[
            Section(
                "Tables",
                [
                    models,
                    Table("Pairs", columns, rows, footnote),
                    parts.significance_table(result.tests),
                ],
            )
        ],
    )


def _diagram(result: Ranked) -> Figure:
    k, critical = len(result.models), result.critical_difference
    order = sorted(range(k), key=lambda index: result.models[index].mean_rank)
    ranks = [result.models[index].mean_rank for index in order]
    groups = [
        [result.models[i].mean_rank for i in members]
        for members in multiple_comparisons.undivided_sets(order, result.differing)
        if len(members) > 1
    ]
    bottom = k - 0.2 + 0.45 * len(groups)
    marks: list[Mark] = [
        Line([rank, rank], [row, bottom], "muted", 0.8) for row, rank in enumerate(ranks)
    ]
    marks += [
        Line([min(group), max(group)], [k - 0.4 + 0.45 * tier] * 2, width=4)
        for tier, group in enumerate(groups)
    ]
    marks += [
        Caption(rank + 0.01 * k, row, TWO_PLACES(rank), "right") for row, rank in enumerate(ranks)
    ]
    marks += [
        Dots(ranks, range(k), "accent", 9, 1),
        Line([1, 1 + critical], [-0.9, -0.9], "accent", 2),
        Caption(1 + critical / 2, -0.9, f"Critical difference, {TWO_PLACES(critical)}"),
    ]
    names = replace(
        categories([result.models[index].name for index in order]), limits=(bottom, -1.7)
    )
    panel = Panel(marks, Axis("Mean rank (1 is best)", (0.9, max(k, 1 + critical) + 0.3)), names)
    legend = (
        f"Critical-difference diagram over {result.n:,} data sets. A thick bar joins models that "
        f"Friedman's and Nemenyi's tests do not tell apart at α = {level(result.standards.alpha)}."
    )
    return Figure("Critical difference", [panel], legend, max(0.9, 0.4 + k / 12))
