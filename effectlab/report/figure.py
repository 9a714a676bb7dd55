"""A figure as plain data: panels of simple marks. `drawing` turns one into a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from effectlab.report.palette import Colour
from stats.results import Estimate, Floats

Numbers = Sequence[float] | NDArray[Any]


@dataclass(frozen=True)
class Dots:
    x: Numbers
    y: Numbers
    colour: Colour = "ink"
    size: float = 5.0
    opacity: float = 0.8
    label: str = ""


@dataclass(frozen=True)
class Line:
    """NaN breaks the line."""

    x: Numbers
    y: Numbers
    colour: Colour = "ink"
    width: float = 1.6
    opacity: float = 1.0
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True)
class Shape:
    x: Numbers
    y: Numbers
    colour: Colour = "accent"
    opacity: float = 0.3
    label: str = ""


@dataclass(frozen=True)
class Intervals:
    """A point and a bar for each estimate. An infinite limit runs to the edge."""

    positions: Numbers
    estimates: Sequence[Estimate]
    colour: Colour = "ink"
    horizontal: bool = False
    label: str = ""


@dataclass(frozen=True)
class Band:
    """Right across the panel, on the y axis or the x axis. With `low == high`, a dashed rule."""

    axis: Literal["x", "y"]
    low: float
    high: float
    label: str = ""


@dataclass(frozen=True)
class Caption:
    x: float
    y: float
    text: str
    anchor: Literal["above", "below", "left", "right", "centre"] = "above"
    colour: Colour = "ink"


Mark = Dots | Line | Shape | Intervals | Band | Caption


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None
    ticks: Sequence[tuple[float, str]] | None = None
    log: bool = False
    percent: bool = False
    visible: bool = True


@dataclass(frozen=True)
class Panel:
    marks: Sequence[Mark]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    width: float = 1.0
    # What to show under the pointer: (x, y, text), for the nearest x.
    readout: Sequence[tuple[float, float, str]] = ()


@dataclass(frozen=True)
class Figure:
    name: str
    panels: Sequence[Panel]
    legend: str  # The text that goes under it in a paper.
    height: float = 1.0  # Relative to the usual.


def categories(names: Sequence[str], label: str = "", downwards: bool = False) -> Axis:
    limits = (-0.6, len(names) - 0.4)
    return Axis(label, (limits[1], limits[0]) if downwards else limits, list(enumerate(names)))


def rectangle(
    x: tuple[float, float], y: tuple[float, float], colour: Colour, opacity: float, label: str = ""
) -> Shape:
    return Shape([x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]], colour, opacity, label)


def area_under(x: Floats, y: Floats, colour: Colour, opacity: float, label: str = "") -> Shape:
    return Shape([*x[:1], *x, *x[-1:]], [*y[:1] * 0, *y, *y[-1:] * 0], colour, opacity, label)
