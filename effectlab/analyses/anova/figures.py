import numpy as np

from effectlab.analyses.anova.methods_text import pair_methods
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova
from effectlab.analyses.anova.significance_marks import significance_marks, stretch_for
from effectlab.phrases import listing, quantity
from effectlab.report import plots
from effectlab.report.figure import (
    Axis,
    Band,
    Dots,
    Figure,
    Intervals,
    Line,
    Mark,
    Panel,
    categories,
)
from effectlab.report.formats import percent
from effectlab.report.text import SMALL_N

_MOST_CELLS = 60
_MOST_FOREST_ROWS = 45
_MOST_RESIDUALS = 2_000
_STYLES = {"points": plots.spread, "box": plots.box, "violin": plots.violin}
_STYLES_IN_WORDS = {
    "points": "Dots are individual values",
    "box": (
        "Boxes show the median and quartiles, whiskers the values within 1.5 interquartile ranges"
    ),
    "violin": "Violins show the distribution of the values",
}


def figures(request: Request, result: Anova) -> list[Figure]:
    found = []
    if len(result.groups) <= _MOST_CELLS:
        found.append(_groups(request, result))
        if len(result.design.factors) > 1:
            found.append(_interaction(request, result))
    if pairs := [*result.pairs, *(result.contrasts or [])][:_MOST_FOREST_ROWS]:
        panel = plots.forest(
            {pair.title: pair.difference for pair in pairs},
            quantity(f"Difference in {result.measure or 'means'}", request.unit_of_differences),
            request.smallest_effect,
        )
        legend = (
            f"Differences with simultaneous {percent(request.confidence)} confidence intervals "
            f"({listing(pair_methods(result))})."
        )
        found.append(Figure("Differences", [panel], legend, plots.forest_height(len(pairs))))
    if result.design.residuals is not None and result.design.observations:
        found.append(_residuals(result.design.observations.values, result.design.residuals))
    return found


def _groups(request: Request, result: Anova) -> Figure:
    design, groups = result.design, result.groups
    last = list(design.factors.values())[-1]
    marks: list[Mark] = []
    joined = (
        design.is_one_way_repeated and request.plot == "points" and design.observations is not None
    )
    if joined and design.observations:
        marks.append(plots.subject_lines(range(len(groups)), design.observations.values))
    for index, values in enumerate(design.ordered):
        if len(values):
            marks += _STYLES[request.plot](
                index,
                values,
                index % len(last),
                0.0 if joined and len(values) <= plots.MOST_DOTS else 0.22,
            )
    offset = plots.mean_offset(design.ordered) + 0.08 * (request.plot != "points")
    marks.append(
        Intervals([i + offset for i in range(len(groups))], [group.mean for group in groups])
    )

    reach = [x for group in groups for x in (group.mean.value, group.mean.low, group.mean.high)]
    reach += [x for values in design.ordered if len(values) for x in values[[0, -1]]]
    tests, explained = significance_marks(
        request, result, float(np.nanmin(reach)), float(np.nanmax(reach))
    )
    names = [
        group.name.replace(", ", "\n") if len(design.factors) > 1 else group.name
        for group in groups
    ]
    factor_label = " and ".join(design.factors) if request.value else ""
    panel = Panel(
        [*marks, *tests],
        categories(names, factor_label),
        Axis(quantity(result.measure or "Value", request.unit)),
    )

    subject = (
        f"{result.measure} by {factor_label or ('condition' if design.within else 'group')}."
        if result.measure
        else ""
    )
    legend = f"{subject} {_groups_legend(request, result, joined)} {explained}".strip()
    return Figure("Groups", [panel], legend, 1.1 * stretch_for(tests))


def _groups_legend(request: Request, result: Anova, joined: bool) -> str:
    sizes = [group.n for group in result.groups]
    n = f"{sizes[0]:,} each" if len(set(sizes)) == 1 else listing(f"{size:,}" for size in sizes)
    if result.replicates:
        n += f", each the mean of its technical replicates ({result.replicates:,} in all)"
    means = f"are means with {percent(request.confidence)} confidence intervals ({SMALL_N} = {n})."
    if not result.design.ordered:
        return f"Points and bars {means}"
    crowded = request.plot == "points" and max(sizes) > plots.MOST_DOTS
    shown = _STYLES_IN_WORDS["violin" if crowded else request.plot]
    lines = ", and lines join each subject's values" if joined else ""
    return f"{shown}{lines}. The points with bars {means}"


def _interaction(request: Request, result: Anova) -> Figure:
    *others, (across, levels) = result.design.factors.items()
    lines = [
        result.groups[start : start + len(levels)]
        for start in range(0, len(result.groups), len(levels))
    ]
    marks: list[Mark] = []
    for index, cells in enumerate(lines):
        x = np.arange(len(levels)) + min(0.06, 0.4 / len(lines)) * (index - (len(lines) - 1) / 2)
        name = cells[0].name.removesuffix(f", {levels[0]}")
        marks.append(
            Line(x, [cell.mean.value for cell in cells], index, dashed=index % 2 == 1, label=name)
        )
        marks.append(Intervals(x, [cell.mean for cell in cells], index))
    legend = (
        f"Observed means with {percent(request.confidence)} confidence intervals, one line for "
        f"each level of {listing(name for name, _ in others)}. Lines that are not parallel show "
        "an interaction."
    )
    return Figure(
        "Interaction",
        [
            Panel(
                marks,
                categories(levels, across),
                Axis(quantity(result.measure or "Value", request.unit)),
            )
        ],
        legend,
    )


def _residuals(values: np.ndarray, residuals: np.ndarray) -> Figure:
    step = residuals.size // _MOST_RESIDUALS + 1
    some = residuals.ravel()[::step]
    dots = Dots(values.ravel()[::step] - some, some, "accent", 5 if len(some) < 100 else 2.5, 0.6)
    panels = [
        Panel([Band("y", 0, 0), dots], Axis("Fitted value"), Axis("Residual")),
        plots.qq_panel(np.sort(residuals, axis=None), "Residual", "accent"),
    ]
    legend = (
        "Residuals against fitted values, and their normal Q-Q plot. They are for information: "
        "no test was chosen by them."
    )
    return Figure("Residuals", panels, legend)
