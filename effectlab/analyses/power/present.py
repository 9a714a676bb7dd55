from dataclasses import replace

from effectlab.analyses.power import sentences
from effectlab.analyses.power.figures import figures, n_label
from effectlab.analyses.power.gpower import gpower_table
from effectlab.analyses.power.request import Request
from effectlab.analyses.power.result import Plan
from effectlab.analyses.power.sentences import power_text, short
from effectlab.report.formats import COUNT, PERCENT, fitting, level, percent
from effectlab.report.model import Block, Column, Highlight, Report, Row, Section, Table
from effectlab.report.text import SMALL_N


def present(request: Request, plan: Plan) -> Report:
    key, symbol = f"power_{request.design}", plan.problem.entry.symbol
    standardized = f"{symbol} = {short(plan.effect)}"
    effect_name = (
        "Largest true effect allowed"
        if request.design == "equivalence"
        else "Smallest detectable effect"
    )
    numbers = {
        "n": Highlight(
            n_label(plan), COUNT(plan.n), f"{plan.total:,} in all" * (plan.total != plan.n), key
        ),
        "power": Highlight("Power", power_text(plan.power), "", key),
        "effect": Highlight(
            effect_name if plan.solved in ("effect", "width") else "Effect",
            short(plan.effect if plan.difference is None else plan.difference),
            symbol if plan.difference is None else standardized,
            key,
        ),
        "alpha": Highlight(
            "α",
            level(plan.alpha),
            f"β = {level(round(1 - plan.power, 4))}" * (plan.solved == "compromise"),
            key,
        ),
    }
    if symbol == "difference":
        numbers["effect"] = replace(
            numbers["effect"],
            value=f"{short(100 * plan.effect)} points",
            detail="difference in percentages",
        )
    headline = numbers.pop({"width": "n", "compromise": "alpha"}.get(plan.solved, plan.solved))
    numbers.pop("alpha", None)
    highlights = list(numbers.values())
    if plan.normal_approximation is not None:
        highlights.append(
            Highlight(
                "Textbook approximation",
                f"{plan.normal_approximation:,.1f}",
                "normal, unrounded",
                "normal_approximation",
            )
        )
    if plan.enrol is not None:
        highlights.append(
            Highlight(
                "To enrol",
                COUNT(plan.enrol),
                f"{plan.enrol_total:,} in all, for {percent(request.dropout)} drop-out",
                "dropout",
            )
        )
    tables: list[Block] = [_sensitivity(plan)]
    if plan.conventions:
        rows = [
            Row(
                [sentences.CONVENTIONS[row.name], row.n, row.power],
                leads=row.name == request.convention,
            )
            for row in plan.conventions
        ]
        tables.append(
            Table(
                "The same f in each convention",
                [Column("Convention"), *_scenario_columns(plan)],
                rows,
            )
        )
    gpower = gpower_table(plan)
    return Report(
        title=f"Power: {plan.problem.entry.title}",
        headline=headline,
        meaning=sentences.meaning(plan),
        highlights=highlights,
        figures=figures(plan),
        summary=plan.summary,
        summary_title="Sample-size justification",
        notes=plan.notes,
        sections=[
            Section("Tables", tables),
            *([Section("In G*Power", [gpower], folded=True)] if gpower else []),
        ],
    )


def _scenario_columns(plan: Plan) -> list[Column]:
    return [
        Column(f"{SMALL_N} for {percent(plan.goal)} power", COUNT),
        Column(f"Power at {SMALL_N} = {plan.n:,}", PERCENT),
    ]


def _sensitivity(plan: Plan) -> Table:
    sd = plan.problem.unit_sd if plan.difference is not None else None
    size = max(abs(row.effect) for row in plan.sensitivity) / 10
    columns = [Column(f"True {plan.problem.entry.symbol}", fitting(size)), *_scenario_columns(plan)]
    if sd:
        columns.insert(0, Column("True difference", fitting(size * sd)))
    rows = [
        Row(
            [*([row.effect * sd] if sd else []), row.effect, row.n, row.power],
            leads=abs(row.effect - plan.effect) < 1e-12,
        )
        for row in plan.sensitivity
    ]
    return Table(
        "If the true effect is another",
        columns,
        rows,
        f"∞: no {SMALL_N} up to 100 million would do."
        * any(row.n == float("inf") for row in plan.sensitivity),
    )
