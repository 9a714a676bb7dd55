import numpy as np

from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency, Named
from effectlab.analyses.contingency.sentences import event_of, method_of
from effectlab.report import plots
from effectlab.report.figure import (
    Axis,
    Caption,
    Dots,
    Figure,
    Intervals,
    Mark,
    Panel,
    categories,
    rectangle,
)
from effectlab.report.formats import percent
from effectlab.report.methods import method
from effectlab.report.palette import Colour

_GAP = 0.012
_MOST_TILES = 400


def figures(request: Request, result: Contingency) -> list[Figure]:
    found = [
        _proportions(request, result, result.proportions) if result.proportions else None,
        _mosaic(result) if len(result.counts) > 1 and result.counts.size <= _MOST_TILES else None,
        _ratios(request, result) if "odds_ratio" in result.effects else None,
    ]
    return [figure for figure in (found[::-1] if result.strata else found) if figure]


def _proportions(request: Request, result: Contingency, shares: list[Named]) -> Figure:
    positions = range(len(shares))
    fit = result.kind == "goodness_of_fit"
    marks: list[Mark] = [
        rectangle((i - 0.28, i + 0.28), (0, share.estimate.value), 0 if fit else i, 0.55)
        for i, share in enumerate(shares)
    ]
    marks.append(Intervals(positions, [share.estimate for share in shares]))
    if fit and result.expected is not None:
        marks.append(
            Dots(
                [i + 0.14 for i in positions],
                result.expected[0] / result.n,
                "below",
                8,
                1,
                "Expected",
            )
        )
    top = 1.08 * max(
        [share.estimate.high for share in shares]
        + ([result.expected.max() / result.n] if fit and result.expected is not None else [])
    )
    what = "Share of cases" if fit else f"{event_of(request, result)}, share of cases"
    panels = [
        Panel(
            marks,
            categories([share.name for share in shares]),
            Axis(what, (0, min(top, 1.02)), percent=True),
            2.4,
        )
    ]
    level = percent(request.confidence)
    legend = f"{what}, with {level} Wilson confidence intervals."
    if "risk_difference" in result.effects:
        bar = Intervals([0], [result.effects["risk_difference"]], "accent")
        axes = (
            categories([f"{shares[0].name} − {shares[1].name}"]),
            Axis("Risk difference", percent=True),
        )
        panels.append(Panel([*plots.reference_marks("y", request.smallest_effect), bar], *axes))
        legend += f" Right: the difference with its {level} confidence interval."
    return Figure("Proportions", panels, legend)


def _mosaic(result: Contingency) -> Figure:
    counts = result.counts
    residuals = np.zeros(counts.shape) if result.residuals is None else result.residuals
    widths = counts.sum(axis=1) / result.n
    lefts = np.cumsum(widths + _GAP) - widths
    marks: list[Mark] = []
    ticks: dict[int, float] = {}
    for row, (left, width) in enumerate(zip(lefts, widths, strict=True)):
        heights = counts[row] / max(1, counts[row].sum())
        for column, (top, height) in enumerate(
            zip(np.cumsum(heights + _GAP) - heights, heights, strict=True)
        ):
            marks.append(
                rectangle(
                    (left, left + width), (top, top + height), *_shading(residuals[row, column])
                )
            )
            ticks.setdefault(column, top + height / 2)
            if height > 0.07 and width > 0.06:
                marks.append(
                    Caption(
                        left + width / 2, top + height / 2, f"{counts[row, column]:,.0f}", "centre"
                    )
                )
    x = Axis(
        limits=(0, 1 + _GAP * len(widths)),
        ticks=list(zip(lefts + widths / 2, result.row_names, strict=True)),
    )
    y = Axis(
        limits=(1 + _GAP * (len(ticks) + 1), 0),
        ticks=list(zip(ticks.values(), result.column_names, strict=True)),
    )
    shading = (
        " Colour marks adjusted residuals beyond ±2, and deeper colour beyond ±4."
        if result.residuals is not None
        else ""
    )
    return Figure(
        "Mosaic",
        [Panel(marks, x, y)],
        f"Mosaic plot. Each tile's area is its share of all cases.{shading}",
    )


def _shading(residual: float) -> tuple[Colour, float, str]:
    if abs(residual) < 2:
        return "muted", 0.2, ""
    opacity = 0.42 if abs(residual) < 4 else 0.7
    return (
        ("above", opacity, "More than expected")
        if residual > 0
        else ("below", opacity, "Fewer than expected")
    )


def _ratios(request: Request, result: Contingency) -> Figure | None:
    keys = [
        key
        for key in ("risk_ratio", "odds_ratio", "conditional_odds_ratio")
        if key in result.effects
    ]
    estimates = {f"Odds ratio, {stratum.name}": stratum.estimate for stratum in result.strata or []}
    estimates |= {method(method_of(key, result)).name: result.effects[key] for key in keys}
    if not any(0 < x < np.inf for e in estimates.values() for x in (e.value, e.low, e.high)):
        return None
    panel = plots.forest(estimates, "Ratio (log scale)", ratios=True)
    legend = (
        f"Ratios with {percent(request.confidence)} confidence intervals. The dashed line at 1 "
        "marks no effect; a bar that reaches the edge is unbounded."
    )
    return Figure("Forest plot", [panel], legend, plots.forest_height(len(estimates)))
