import numpy as np

from effectlab.analyses.power.problem import effects_around
from effectlab.analyses.power.result import Plan
from effectlab.analyses.power.sentences import effect_text, power_text, sample, short
from effectlab.report.figure import Axis, Band, Dots, Figure, Line, Mark, Panel, area_under
from effectlab.report.formats import level, percent
from effectlab.report.text import plain
from stats.power.curves import distributions
from stats.power.means import MeansDesign
from stats.results import Floats

_POINTS = 70
_POWER_AXIS = Axis("Power", (0, 1.03), percent=True)


def figures(plan: Plan) -> list[Figure]:
    found = [_against_n(plan), _against_effect(plan), _distributions(plan)]
    design = plan.problem.design
    return (
        [_width_against_n(plan, design), *found]
        if plan.width and isinstance(design, MeansDesign)
        else found
    )


def n_label(plan: Plan) -> str:
    sizes, unit = plan.group_sizes, plan.problem.entry.unit.capitalize()
    part = "cell" if plan.problem.request.design == "factorial" else "group"
    if len(sizes) == 1:
        return unit
    return f"{unit} per {part}" if len(set(sizes)) == 1 else f"{unit} in the first group"


def _sizes(plan: Plan) -> Floats:
    """Up to a round number past twice the plan, so the axis holds still as a slider moves."""
    wanted = 2 * max(plan.n, 5)
    decade = 10 ** int(np.log10(wanted))
    end = next(step * decade for step in (1, 2, 3, 5, 10) if step * decade >= wanted)
    return np.union1d(np.linspace(plan.problem.design.smallest_n, end, _POINTS).round(), [plan.n])


def _curve(
    x: Floats,
    y: Floats,
    at: tuple[float, float],
    rule: float,
    texts: list[str],
    axes: tuple[Axis, Axis],
) -> Panel:
    marks: list[Mark] = [
        Band("y", rule, rule),
        Line(x, y, "accent", 2.2),
        Line([at[0], at[0]], [0, at[1]], "accent", 1, 0.6, dashed=True),
        Dots([at[0]], [at[1]], "accent", 10, 1),
    ]
    return Panel(marks, *axes, readout=list(zip(x.tolist(), y.tolist(), texts, strict=True)))


def _against_n(plan: Plan) -> Figure:
    sizes = _sizes(plan)
    power = plan.problem.design.power(plan.effect, sizes, plan.alpha)
    texts = [f"n = {n:,.0f}: power {power_text(p)}" for n, p in zip(sizes, power, strict=True)]
    panel = _curve(
        sizes,
        power,
        (plan.n, plan.power),
        plan.goal,
        texts,
        (Axis(n_label(plan), (0, sizes[-1])), _POWER_AXIS),
    )
    legend = (
        f"Power against sample size for {effect_text(plan)} at α = {level(plan.alpha)}. The dot "
        f"is the plan; the dashed line is {percent(plan.goal)} power."
    )
    return Figure("Power by n", [panel], legend)


def _against_effect(plan: Plan) -> Figure:
    problem = plan.problem
    weakest, strongest = problem.design.effect_span
    anchor = (
        plan.effect
        if abs(plan.effect) != abs(weakest)
        else weakest + float(np.clip(strongest - weakest, -0.3, 0.3))
    )
    effects = np.union1d(effects_around(problem, anchor, np.linspace(0, 2, _POINTS)), [plan.effect])
    power = problem.design.power(effects, plan.n, plan.alpha)
    raw = plan.difference is not None and problem.unit_sd is not None
    scale, name = (
        (problem.unit_sd or 1.0, "difference") if raw else (1.0, plain(problem.entry.symbol))
    )
    texts = [
        f"{name} = {short(x * scale)}: power {power_text(p)}"
        for x, p in zip(effects, power, strict=True)
    ]
    panel = _curve(
        effects * scale,
        power,
        (plan.effect * scale, plan.power),
        plan.goal,
        texts,
        (Axis(f"True {name}"), _POWER_AXIS),
    )
    legend = (
        f"Power against the true effect with {sample(plan)} at α = {level(plan.alpha)}. The dot "
        f"is the plan; the dashed line is {percent(plan.goal)} power."
    )
    return Figure("Power by effect", [panel], legend)


def _width_against_n(plan: Plan, design: MeansDesign) -> Figure:
    request = plan.problem.request
    sizes = _sizes(plan)
    width = plan.width or 0.0
    widths = design.width(
        sizes, 1 - (1 - request.confidence) / request.comparisons, request.assurance
    ) * (plan.problem.unit_sd or 1)
    texts = [f"n = {n:,.0f}: width {short(w)}" for n, w in zip(sizes, widths, strict=True)]
    axes = Axis(n_label(plan), (0, sizes[-1])), Axis("Width of the interval", (0, 3 * width))
    legend = (
        f"The width that the interval stays within with {percent(request.assurance)} assurance. "
        "The dot is the plan."
    )
    return Figure(
        "Width by n",
        [_curve(sizes, widths, (plan.n, width), request.width or width, texts, axes)],
        legend,
    )


def _distributions(plan: Plan) -> Figure:
    found = distributions(plan.problem.design, plan.effect, plan.n, plan.alpha)
    limits = [limit for limit in (found.lower, found.upper) if np.isfinite(limit)]
    x = np.union1d(found.x, limits)
    null, alternative = np.interp(x, found.x, found.null), np.interp(x, found.x, found.alternative)
    kept = (x >= found.lower) & (x <= found.upper)
    marks: list[Mark] = [
        Line(x, null, 1, 2, label="If the null is true"),
        Line(x, alternative, 0, 2, label="If the effect is true"),
        *(
            area_under(x[tail], null[tail], 1, 0.5, f"α = {level(plan.alpha)}")
            for tail in (x <= found.lower, x >= found.upper)
            if tail.any()
        ),
        area_under(x[kept], alternative[kept], 0, 0.3, f"β = {level(round(1 - plan.power, 3))}"),
        *(Band("x", limit, limit) for limit in limits),
    ]
    top = 1.08 * min(max(null.max(), alternative.max()), 4 * alternative.max()) or 1
    panel = Panel(
        marks, Axis(f"Test statistic, {found.statistic}"), Axis(limits=(0, top), visible=False)
    )
    legend = (
        "The test statistic's distribution under the null and under the planned effect. Dashed "
        "lines are the critical values; α is the chance of a false alarm, β of a miss."
    )
    return Figure(
        "α and β",
        [panel],
        legend
        + (" This test is drawn as the z test with the same α and β." if found.schematic else ""),
    )
