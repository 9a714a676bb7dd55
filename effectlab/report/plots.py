"""Marks and panels that several analyses draw. Each stays small however long the data are."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from effectlab.report.figure import (
    Axis,
    Band,
    Dots,
    Figure,
    Intervals,
    Line,
    Mark,
    Panel,
    Shape,
    categories,
    rectangle,
)
from effectlab.report.palette import Colour
from stats.results import Estimate, Floats
from stats.shape import normal_qq, quantile

MOST_DOTS = 200
_VIOLIN_STEPS = 80
_MOST_OUTLIERS = 60


def spread(position: float, ordered: Floats, colour: Colour, width: float = 0.22) -> list[Mark]:
    """Every value as a dot, side by side where they would collide; a violin when there are many."""
    if len(ordered) > MOST_DOTS:
        return violin(position, ordered, colour, width)
    rows = np.floor((ordered - ordered[0]) / ((ordered[-1] - ordered[0]) or 1) * 13.99)
    _, first, row, sizes = np.unique(rows, True, True, True)
    offsets = np.arange(len(ordered)) - first[row] - (sizes[row] - 1) / 2
    step = min(width / 3, 2 * width / sizes.max())
    return [Dots(position + step * offsets, ordered, colour, 6.0 if len(ordered) <= 40 else 3.5)]


def mean_offset(samples: Sequence[Floats]) -> float:
    """How far beside its values a mean is drawn."""
    if not samples:
        return 0.0
    return 0.2 if max(map(len, samples)) <= 12 else 0.33


def violin(position: float, ordered: Floats, colour: Colour, width: float = 0.22) -> list[Mark]:
    """A histogram smoothed with Silverman's bandwidth, from the least value to the greatest."""
    span = ordered[-1] - ordered[0]
    if span == 0:
        return [Line([position - width, position + width], ordered[[0, -1]], colour, 3)]
    edges = np.linspace(ordered[0], ordered[-1], _VIOLIN_STEPS + 1)
    counts = np.diff([0, *np.searchsorted(ordered, edges[1:-1]), len(ordered)])
    scale = (quantile(ordered, 0.75) - quantile(ordered, 0.25)) / 1.34 or span / 4
    bandwidth = max(0.9 * scale * len(ordered) ** -0.2, span / _VIOLIN_STEPS)
    centres = (edges[1:] + edges[:-1]) / 2
    density = np.exp(-0.5 * (np.subtract.outer(edges, centres) / bandwidth) ** 2) @ counts
    half = width * np.maximum(density / density.max(), 0.015)
    outline = np.r_[position - half, position + half[::-1]], np.r_[edges, edges[::-1]]
    return [Shape(*outline, colour, 0.55)]


def box(position: float, ordered: Floats, colour: Colour, width: float = 0.22) -> list[Mark]:
    """Tukey's box: whiskers to the last value within 1.5 interquartile ranges."""
    lower, median, upper = (quantile(ordered, level) for level in (0.25, 0.5, 0.75))
    start = np.searchsorted(ordered, lower - 1.5 * (upper - lower))
    end = np.searchsorted(ordered, upper + 1.5 * (upper - lower), side="right")
    outliers = _evenly(np.r_[ordered[:start], ordered[end:]], _MOST_OUTLIERS)
    sides = position - width, position + width
    return [
        rectangle(sides, (lower, upper), colour, 0.4),
        Line([position] * 5, [ordered[start], lower, np.nan, upper, ordered[end - 1]], colour),
        Line(sides, [median, median], colour, 2.4),
        Dots([position] * len(outliers), outliers, colour, 3.5),
    ]


def subject_lines(positions: Sequence[float], table: Floats) -> Line:
    """A line a subject; of many subjects, a selection spread evenly from lowest to highest."""
    pool = table[:: len(table) // 20_000 + 1]
    shown = _evenly(pool[np.argsort(pool.sum(axis=1))], MOST_DOTS)
    y = np.column_stack([shown, np.full(len(shown), np.nan)]).ravel()
    opacity = 0.5 if len(shown) <= 40 else 0.15
    return Line(np.tile([*positions, np.nan], len(shown)), y, "muted", 0.9, opacity)


def reference_marks(
    axis: Literal["x", "y"], smallest_effect: float | None, null: float = 0.0
) -> list[Mark]:
    """The line of no effect, and around it the band that is too small to matter."""
    marks: list[Mark] = [Band(axis, null, null)]
    if smallest_effect:
        marks.append(Band(axis, -smallest_effect, smallest_effect, "Too small to matter"))
    return marks


def forest(
    estimates: Mapping[str, Estimate],
    label: str,
    smallest_effect: float | None = None,
    ratios: bool = False,
) -> Panel:
    bars = Intervals(range(len(estimates)), list(estimates.values()), "accent", horizontal=True)
    return Panel(
        [*reference_marks("x", smallest_effect, 1.0 if ratios else 0.0), bars],
        Axis(label, log=ratios),
        categories(list(estimates), downwards=True),
    )


def forest_height(rows: int) -> float:
    return max(0.7, 0.25 + rows / 13)


def qq_panel(ordered: Floats, label: str, colour: Colour) -> Panel:
    normal, values = normal_qq(ordered)
    lower, upper = quantile(ordered, 0.25), quantile(ordered, 0.75)
    ends = normal[[0, -1]]
    through_quartiles = (lower + upper) / 2 + ends * (upper - lower) / 1.349
    marks: list[Mark] = [
        Line(ends, through_quartiles, "muted", 1, dashed=True),
        Dots(normal, values, colour, 5 if len(values) <= 60 else 3),
    ]
    return Panel(marks, Axis("Normal quantile"), Axis(label))


def qq_figure(samples: Mapping[str, Floats]) -> Figure:
    panels = [qq_panel(values, name, i) for i, (name, values) in enumerate(samples.items())]
    legend = "Normal Q-Q plot. Normal data lie near the dashed line through the quartiles."
    return Figure("Q-Q plot", panels, legend)


def _evenly(values: Floats, most: int) -> Floats:
    if len(values) <= most:
        return values
    return values[np.linspace(0, len(values) - 1, most).round().astype(int)]
