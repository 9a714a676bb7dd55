import numpy as np

from effectlab.analyses.contingency import sentences
from effectlab.analyses.contingency.figures import figures
from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency
from effectlab.analyses.contingency.sentences import format_of, method_of
from effectlab.report import parts
from effectlab.report.formats import COUNT, PERCENT, TWO_PLACES, Format, percent
from effectlab.report.methods import method
from effectlab.report.model import (
    Block,
    Column,
    Highlight,
    Paragraph,
    Report,
    Row,
    Section,
    Table,
    Views,
)
from stats.results import Floats

_MAIN = ("risk_difference", "risk_ratio", "odds_ratio", "number_needed", "corrected_v", "cramers_v")


def present(request: Request, result: Contingency) -> Report:
    key = result.leading_effect
    main = [name for name in result.effects if name in _MAIN or name == key]
    others = [name for name in result.effects if name not in main]
    footnote = f"{_number_needed_footnote(result)} {parts.label_footnote(result.label)}".strip()
    blocks: list[Block] = [
        _views(result),
        _effects_table("Effect sizes", main, request, result, footnote),
    ]
    if why := sentences.why_ratios_part(result):
        blocks.append(Paragraph("Odds ratio and risk ratio", why))
    blocks.append(parts.significance_table(result.tests, result.leading_test))
    more: list[Block] = (
        [_effects_table("Other measures", others, request, result)] if others else []
    )
    for title, rows, write in (
        ("Proportions", result.proportions, PERCENT),
        ("Odds ratio in each stratum", result.strata, TWO_PLACES),
    ):
        if rows:
            more.append(
                parts.estimates_table(
                    title,
                    (Row([row.name, *parts.cells_of(row.estimate)], write) for row in rows),
                    request.confidence,
                )
            )

    smallest = request.smallest_effect or 0
    threshold = f"±{percent(smallest)}" if key == "risk_difference" else f"{smallest:g}"
    beside = [name for name in main if name not in (key, "number_needed")]
    return Report(
        title="Contingency table",
        headline=_headline(request, result),
        meaning=sentences.meaning(request, result),
        verdict=parts.verdict_card(
            result.verdict, threshold, "pairs" if request.paired else "cases"
        ),
        highlights=[
            *(
                parts.highlight(
                    method_of(name, result),
                    result.effects[name],
                    format_of(name, result),
                    result.label if name == "corrected_v" else None,
                )
                for name in beside[:3]
            ),
            parts.p_highlight(result.leading_test, result.tests[result.leading_test].p),
        ],
        figures=figures(request, result),
        summary=result.summary,
        notes=result.notes,
        sections=[
            Section("Tables", blocks),
            *([Section("More measures", more, folded=True)] if more else []),
        ],
    )


def _headline(request: Request, result: Contingency) -> Highlight:
    key = result.leading_effect
    name = method(method_of(key, result)).name
    if key == "risk_difference":
        first, second = [share.name for share in result.proportions or []] or result.row_names
        name += f" in percentage points, {first} − {second}"
    write = format_of(key, result)
    return parts.headline(
        name, result.effects[key], write, request.confidence, method_of(key, result)
    )


def _effects_table(
    title: str, keys: list[str], request: Request, result: Contingency, footnote: str = ""
) -> Table:
    rows = (
        parts.estimate_row(
            method_of(key, result),
            result.effects[key],
            format_of(key, result),
            key == result.leading_effect,
        )
        for key in keys
    )
    return parts.estimates_table(title, rows, request.confidence, footnote)


def _number_needed_footnote(result: Contingency) -> str:
    if "number_needed" not in result.effects:
        return ""
    difference = result.effects["risk_difference"]
    more = "more" if difference.value >= 0 else "fewer"
    text = (
        f"The number needed is how many must have {result.row_names[0]} for one {more} "
        f"{result.column_names[0]}."
    )
    return text + (
        " Its interval is unbounded, as the effect may be nil or reversed."
        if difference.spans_zero
        else ""
    )


def _views(result: Contingency) -> Views:
    def table(title: str, cells: Floats, write: Format, footnote: str = "") -> Table:
        columns = [
            Column(""),
            *(Column(name, write) for name in [*result.column_names, "Total"][: cells.shape[1]]),
        ]
        names = [*result.row_names, "Total"][: len(cells)]
        return Table(
            title,
            columns,
            [Row([name, *row]) for name, row in zip(names, cells.tolist(), strict=True)],
            footnote,
        )

    def with_totals(cells: Floats) -> Floats:
        wide = np.column_stack([cells, cells.sum(axis=1)])
        return np.vstack([wide, wide.sum(axis=0)]) if len(cells) > 1 else wide

    counts = with_totals(result.counts)
    with np.errstate(invalid="ignore"):  # An empty line has no shares.
        views = [table("Counts", counts, COUNT), table("Row %", counts / counts[:, -1:], PERCENT)]
        if len(counts) > 1:
            views.append(table("Column %", counts / counts[-1], PERCENT))
    if result.expected is not None and result.residuals is not None:
        views.append(table("Expected", with_totals(result.expected), Format(1)))
        footnote = "Adjusted standardized residuals. Cells beyond ±2 drive the result."
        views.append(table("Residuals", result.residuals, TWO_PLACES, footnote))
    return Views(views)
