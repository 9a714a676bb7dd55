import numpy as np

from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Effect
from effectlab.analyses.effect.sentences import compared, method_of
from effectlab.phrases import quantity
from effectlab.report import plots
from effectlab.report.figure import (
    Axis,
    Band,
    Figure,
    Intervals,
    Line,
    Mark,
    Panel,
    area_under,
    categories,
)
from effectlab.report.formats import PERCENT, TWO_PLACES, percent
from effectlab.report.methods import method
from effectlab.report.text import SMALL_N, D
from stats.results import Estimate


def figures(request: Request, result: Effect) -> list[Figure]:
    found = [_estimation(request, result) if result.groups else _interval_only(request, result)]
    if "overlap" in result.effects and result.effects["overlap"].defined:
        found.append(_overlap(request, result))
    if values := result.values:
        samples = {group.name: x for group, x in zip(result.groups, values.ordered, strict=True)}
        found.append(
            plots.qq_figure(
                samples if values.differences is None else {"Difference": values.differences}
            )
        )
    return found


def _estimation(request: Request, result: Effect) -> Figure:
    marks, shown = _data_marks(result)
    paired = result.values is not None and result.values.pairs is not None
    positions = (
        [-0.3, 1.3]
        if paired
        else [
            i + plots.mean_offset(result.values.ordered if result.values else [])
            for i in range(len(result.groups))
        ]
    )
    marks.append(Intervals(positions, [group.mean for group in result.groups]))
    if request.design == "one_sample":
        marks.append(Band("y", request.mu, request.mu))
    names = [f"{group.name}\nn = {group.n:,}" for group in result.groups]
    data = Panel(
        marks, categories(names), Axis(quantity(result.measure or "Value", request.unit)), width=2.4
    )

    first, second = compared(request, result)
    bar = Intervals([0], [result.effects["mean_difference"]], "accent")
    difference = Panel(
        [*plots.reference_marks("y", result.margin), bar],
        categories([f"{first} − {second}"]),
        Axis(quantity("Mean difference", request.unit_of_differences)),
    )
    level = percent(request.confidence)
    sizes = " and ".join(
        f"{group.n:,}" for group in result.groups[: 1 if request.design == "paired" else 2]
    )
    band = " The shaded band is too small to matter." if result.margin else ""
    legend = (
        f"Left: {shown}, and the means with {level} confidence intervals ({SMALL_N} = {sizes}). "
        f"Right: the mean difference with its {level} confidence interval.{band}"
    )
    return Figure("Data and difference", [data, difference], legend)


def _data_marks(result: Effect) -> tuple[list[Mark], str]:
    values = result.values
    if values is None:
        spreads = [
            Line([i, i], [g.mean.value - g.sd, g.mean.value + g.sd], i, 14, 0.3)
            for i, g in enumerate(result.groups)
        ]
        return [*spreads], "one SD either side of the mean (wide bars)"
    many = max(map(len, values.ordered)) > plots.MOST_DOTS
    shown = "the distribution of the values" if many else "the individual values"
    if values.pairs is None:
        return [mark for i, x in enumerate(values.ordered) for mark in plots.spread(i, x, i)], shown
    marks: list[Mark] = [plots.subject_lines([0, 1], values.pairs)]
    for index, ordered in enumerate(values.ordered):
        marks += plots.spread(index, ordered, index, 0.18 if many else 0.0)
    return (
        marks,
        f"{shown}, with lines joining {f'{plots.MOST_DOTS} of the' if many else 'the'} pairs",
    )


def _interval_only(request: Request, result: Effect) -> Figure:
    name = method(method_of(result.leading_effect, request)).name
    estimates: dict[str, Estimate] = {name: result.effects[result.leading_effect]}
    legend = f"{name} with its {percent(request.confidence)} confidence interval."
    return Figure(
        "Interval", [plots.forest(estimates, "Effect size", request.smallest_effect)], legend, 0.55
    )


def _overlap(request: Request, result: Effect) -> Figure:
    d = result.effects["cohens_dav" if request.design == "paired" else "cohens_d"].value
    names = [group.name for group in result.groups] or ["First group", "Second group"]
    x = np.union1d(np.linspace(-3.6, 3.6, 120), d + np.linspace(-3.6, 3.6, 120))
    first = np.exp(-((x - d) ** 2) / 2)
    second = np.exp(-(x**2) / 2)
    shared = PERCENT(result.effects["overlap"].value)
    marks: list[Mark] = [
        Line(x, first, 0, 2, label=names[0]),
        Line(x, second, 1, 2, label=names[1]),
        area_under(x, np.minimum(first, second), "muted", 0.28, f"Shared area, {shared}"),
    ]
    panel = Panel(
        marks, Axis(f"SDs from the mean of {names[1]}"), Axis(limits=(0, 1.06), visible=False)
    )
    legend = (
        f"Two normal distributions of equal SD, {D} = {TWO_PLACES(d)} apart. They share {shared} "
        "of their area. This is a model, not the data."
    )
    return Figure("Overlap", [panel], legend)
