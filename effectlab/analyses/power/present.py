from effectlab.analyses.power import sentences
from effectlab.analyses.power.figures import figures, n_label
from effectlab.analyses.power.gpower import gpower_table
from effectlab.analyses.power.request import Request
from effectlab.analyses.power.result import Plan
from effectlab.analyses.power.sentences import power_text, short
from effectlab.phrases import with_unit
from effectlab.report.formats import COUNT, PERCENT, fitting, level, percent
from effectlab.report.model import Column, Highlight, Report, Row, Section, Table
from effectlab.report.text import SMALL_N


def present(request: Request, plan: Plan) -> Report:
    numbers = _numbers(request, plan)
    headline = numbers.pop({"width": "n", "compromise": "alpha"}.get(plan.solved, plan.solved))
    numbers.pop("alpha", None)
    tables = [_sensitivity(plan), *([_conventions(request, plan)] if plan.conventions else [])]
    sections = [Section("Tables", tables)]
    if gpower := gpower_table(plan):
        sections.append(Section("In G*Power", [gpower], folded=True))
    return Report(
        title=f"Power: {plan.problem.entry.title}",
        headline=headline,
        meaning=sentences.meaning(plan),
        highlights=list(numbers.values()),
        figures=figures(plan),
        summary=plan.summary,
        summary_title="Sample-size justification",
        notes=plan.notes,
        sections=sections,
    )


def _numbers(request: Request, plan: Plan) -> dict[str, Highlight]:
    key, numbers = f"power_{request.design}", {}
    sizes = [f"{plan.total:,} in all"] if plan.total != plan.n else []
    if plan.enrol is not None:
        sizes.append(f"enrol {plan.enrol:,} to keep {plan.n:,}")
        detail = f"{plan.enrol_total:,} in all, for {percent(request.dropout)} drop-out"
        numbers["enrol"] = Highlight("To enrol", COUNT(plan.enrol), detail, "dropout")
    beta = f"β = {level(round(1 - plan.power, 4))}" if plan.solved == "compromise" else ""
    numbers["n"] = Highlight(n_label(plan), COUNT(plan.n), "; ".join(sizes), key)
    numbers["power"] = Highlight("Power", power_text(plan.power), "", key)
    numbers["effect"] = _effect(request, plan, key)
    numbers["alpha"] = Highlight("α", level(plan.alpha), beta, key)
    if plan.normal_approximation is not None:
        numbers["textbook"] = Highlight(
            "Textbook approximation",
            f"{plan.normal_approximation:,.1f}",
            "normal, unrounded",
            "normal_approximation",
        )
    return numbers


def _effect(request: Request, plan: Plan, key: str) -> Highlight:
    name, symbol = "Effect", plan.problem.entry.symbol
    if plan.solved in ("effect", "width"):
        equivalence = request.design == "equivalence"
        name = "Largest true effect allowed" if equivalence else "Smallest detectable effect"
    if symbol == "difference":
        return Highlight(
            name, f"{short(100 * plan.effect)} points", "difference in percentages", key
        )
    if plan.difference is None:
        return Highlight(name, short(plan.effect), symbol, key)
    value = with_unit(short(plan.difference), request.unit_of_differences)
    return Highlight(name, value, f"{symbol} = {short(plan.effect)}", key)


def _conventions(request: Request, plan: Plan) -> Table:
    rows = [
        Row(
            [sentences.CONVENTIONS[row.name], row.n, row.power],
            leads=row.name == request.convention,
        )
        for row in plan.conventions or []
    ]
    return Table(
        "The same f in each convention", [Column("Convention"), *_scenario_columns(plan)], rows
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
        "If the true effect is smaller or larger",
        columns,
        rows,
        (
            f"∞: no {SMALL_N} up to 100 million would do."
            if any(row.n == float("inf") for row in plan.sensitivity)
            else ""
        ),
    )
