import numpy as np

from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Family
from effectlab.analyses.anova.sentences import shown
from effectlab.phrases import listing
from effectlab.report import plots
from effectlab.report.figure import (
    Axis,
    Band,
    Caption,
    Dots,
    Figure,
    Intervals,
    Line,
    Mark,
    Panel,
    categories,
)
from effectlab.report.formats import P_VALUE, level, percent
from effectlab.report.methods import method
from effectlab.report.text import SMALL_N, P

_MOST_CELLS = 60
_MOST_BRACKETS = 6
_MOST_FOREST_ROWS = 45
_MOST_RESIDUALS = 2_000
_STYLES = {"points": plots.spread, "box": plots.box, "violin": plots.violin}


def figures(request: Request, result: Anova) -> list[Figure]:
    found = []
    if len(result.groups) <= _MOST_CELLS:
        found.append(_groups(request, result))
        if len(result.design.factors) > 1:
            found.append(_interaction(request, result))
    if pairs := [*result.pairs, *(result.contrasts or [])][:_MOST_FOREST_ROWS]:
        panel = plots.forest(
            {shown(pair.name): pair.difference for pair in pairs},
            f"Difference in {result.measure or 'means'}",
            request.smallest_effect,
        )
        legend = (
            f"Differences with simultaneous {percent(request.confidence)} confidence intervals "
            f"({_methods(result)})."
        )
        found.append(Figure("Differences", [panel], legend, plots.forest_height(len(pairs))))
    if result.residuals is not None and result.design.observations:
        found.append(_residuals(result.design.observations.values, result.residuals))
    return found


def _methods(result: Anova) -> str:
    return listing(
        dict.fromkeys(method(family.method).name for family in result.families if family.pairs)
    )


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
    tests, explained = _test_marks(
        request, result, float(np.nanmin(reach)), float(np.nanmax(reach))
    )
    names = [
        group.name.replace(", ", "\n") if len(design.factors) > 1 else group.name
        for group in groups
    ]
    factor_label = " and ".join(design.factors) if request.value else ""
    panel = Panel(
        [*marks, *tests], categories(names, factor_label), Axis(result.measure or "Value")
    )

    sizes = [group.n for group in groups]
    n = f"{sizes[0]:,} each" if len(set(sizes)) == 1 else listing(f"{size:,}" for size in sizes)
    what = {
        "points": "Violins show the distribution of the values"
        if max(sizes) > plots.MOST_DOTS
        else "Dots are individual values",
        "box": (
            "Boxes show the median and quartiles, whiskers the values within 1.5 interquartile "
            "ranges"
        ),
        "violin": "Violins show the distribution of the values",
    }[request.plot] + ", and lines join each subject's values" * joined
    averaged = (
        f", each the mean of its technical replicates ({result.replicates:,} in all)"
        if result.replicates
        else ""
    )
    bars = (
        f"oints and bars are means with {percent(request.confidence)} confidence intervals "
        f"({SMALL_N} = {n}{averaged})."
    )
    legend = f"{what}. Solid p{bars}" if design.ordered else f"P{bars}"
    return Figure("Groups", [panel], f"{legend} {explained}".strip(), 1.1)


def _positions(result: Anova, family: Family) -> list[int] | None:
    """Where a family's levels stand among the cells; None if its means average over several."""
    factors = result.design.factors
    if len(factors) != 1 + (family.at is not None) or result.design.covariates:
        return None
    cells = np.arange(len(result.groups)).reshape([len(levels) for levels in factors.values()])
    if family.at is None:
        return cells.tolist()
    other = next(name for name in factors if name != family.factor)
    return (
        cells.take([factors[other].index(family.at)], list(factors).index(other)).ravel().tolist()
    )


def _test_marks(request: Request, result: Anova, low: float, high: float) -> tuple[list[Mark], str]:
    """Brackets from the very comparisons in the table; letters where there would be too many."""
    placed = [
        (family, at)
        for family in result.families
        if family.pairs and (at := _positions(result, family))
    ]
    brackets = [
        (*sorted((at[i], at[j])), pair.test.p)
        for family, at in placed
        for (i, j), pair in zip(family.positions, family.pairs, strict=True)
        if pair.test.defined
    ]
    step, name, alpha = 0.11 * ((high - low) or 1), _methods(result), level(request.alpha)
    explained = f"Brackets give adjusted {P} values ({name})."
    if len(brackets) > _MOST_BRACKETS:
        brackets = [bracket for bracket in brackets if bracket[2] < request.alpha]
        explained = (
            f"Brackets give the adjusted {P} values below {alpha} ({name})."
            if brackets
            else f"No adjusted {P} value is below {alpha} ({name})."
        )
    if len(brackets) > _MOST_BRACKETS + 2 and all(
        mean.letters for family, _ in placed for mean in family.means
    ):
        letters: list[Mark] = [
            Caption(x, high + step / 2, mean.letters or "")
            for family, at in placed
            for x, mean in zip(at, family.means, strict=True)
        ]
        within = " within a family" * (len(placed) > 1)
        return [
            *letters,
            Dots([0], [high + step], opacity=0),
        ], f"Groups{within} that share no letter differ at α = {alpha} ({name})."
    marks: list[Mark] = []
    tiers: list[list[tuple[float, float]]] = []
    for left, right, p in sorted(brackets, key=lambda bracket: bracket[1] - bracket[0]):
        tier = next(
            (i for i, spans in enumerate(tiers) if all(right <= a or left >= b for a, b in spans)),
            len(tiers),
        )
        tiers += [[]] * (tier == len(tiers))
        tiers[tier].append((left, right))
        y, written = high + step * (tier + 0.7), P_VALUE(p)
        marks.append(
            Line(
                [left + 0.04] * 2 + [right - 0.04] * 2,
                [y - step / 5, y, y, y - step / 5],
                width=0.8,
            )
        )
        marks.append(
            Caption(
                (left + right) / 2, y, f"p {written}" if written[0] in "<>" else f"p = {written}"
            )
        )
    headroom: list[Mark] = [Dots([0], [high + step * len(tiers)], opacity=0)]
    return marks + headroom, explained if placed and (
        brackets or explained.startswith("No")
    ) else ""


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
        [Panel(marks, categories(levels, across), Axis(result.measure or "Value"))],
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
