"""The report of models over several data sets."""

from dataclasses import replace
from itertools import combinations

from effectlab.analyses.scores.by_dataset import Ranked, finding
from effectlab.report import parts
from effectlab.report.figure import Axis, Caption, Dots, Figure, Line, Mark, Panel, categories
from effectlab.report.formats import BOUNDED, P_VALUE, TWO_PLACES, fitting, level
from effectlab.report.model import Column, Highlight, Report, Row, Section, Table
from effectlab.report.text import P
from stats import multiple_comparisons


def report(result: Ranked) -> Report:
    best = min(result.models, key=lambda model: model.mean_rank)
    test = result.leading_test
    among = f"{TWO_PLACES(best.mean_rank)} among {len(result.models)} models"
    critical = TWO_PLACES(result.critical_difference)
    by_nemenyi = [Highlight("Critical difference", critical, "in mean rank", "nemenyi")]
    tables = [
        _models_table(result),
        _pairs_table(result),
        parts.significance_table(result.tests, test),
    ]
    return Report(
        title="Models over data sets",
        headline=Highlight("Best mean rank", best.name, among),
        meaning=finding(result),
        highlights=[
            *(by_nemenyi if test == "friedman" else []),
            parts.highlight("kendalls_w", result.effects["kendalls_w"], BOUNDED),
            parts.p_highlight(test, result.tests[test].p),
        ],
        figures=[_diagram(result)],
        summary=result.summary,
        notes=result.notes,
        sections=[Section("Tables", tables)],
    )


def _models_table(result: Ranked) -> Table:
    write = fitting(max(abs(model.median) for model in result.models) / 10)
    columns = [Column("Model"), Column("Mean rank", TWO_PLACES), Column("Median score", write)]
    return Table("Models", columns, [Row([m.name, m.mean_rank, m.median]) for m in result.models])


def _pairs_table(result: Ranked) -> Table:
    columns = [
        Column("Pair"),
        Column("Rank difference", TWO_PLACES),
        Column(f"Nemenyi {P}", P_VALUE),
        Column(f"Wilcoxon {P}, Holm", P_VALUE),
        Column("Rank-biserial", BOUNDED),
        *parts.limit_columns(result.standards.confidence, BOUNDED),
    ]
    rows = []
    for (first, second), pair in zip(combinations(result.models, 2), result.pairs, strict=True):
        numbers = (
            pair.rank_difference,
            pair.nemenyi_p,
            pair.wilcoxon.p,
            *parts.cells_of(pair.rank_biserial),
        )
        rows.append(
            Row([f"{first.name} − {second.name}", *numbers], method="nemenyi", leads=pair.differs)
        )
    followed = "the sign" if result.leading_test == "sign" else "Nemenyi's"
    footnote = (
        f"The text and the diagram follow {followed} test. Wilcoxon's looks at each pair alone, "
        "and has more power."
    )
    return Table("Pairs", columns, rows, footnote)


def _diagram(result: Ranked) -> Figure:
    k = len(result.models)
    critical = result.critical_difference if result.leading_test == "friedman" else 0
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
    marks.append(Dots(ranks, range(k), "accent", 9, 1))
    if critical:
        marks += [
            Line([1, 1 + critical], [-0.9, -0.9], "accent", 2),
            Caption(1 + critical / 2, -0.9, f"Critical difference, {TWO_PLACES(critical)}"),
        ]
    names = replace(
        categories([result.models[index].name for index in order]),
        limits=(bottom, -1.7 if critical else -0.6),
    )
    panel = Panel(marks, Axis("Mean rank (1 is best)", (0.9, max(k, 1 + critical) + 0.3)), names)
    title = "Critical difference" if critical else "Mean ranks"
    kind = "Critical-difference diagram" if critical else title
    legend = (
        f"{kind} over {result.n:,} data sets. A thick bar joins models that "
        f"the tests do not tell apart at α = {level(result.standards.alpha)}."
    )
    return Figure(title, [panel], legend, max(0.9, 0.4 + k / 12))
