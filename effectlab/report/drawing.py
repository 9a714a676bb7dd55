"""Draws a figure spec with matplotlib, which is not thread-safe: keep all calls on one thread."""

import math
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas

import resources
from effectlab.report.figure import Axis, Band, Caption, Dots, Figure, Intervals, Line, Mark, Shape
from effectlab.report.palette import Palette
from effectlab.report.text import plain

# Tried in turn for characters that the bundled font lacks.
_FALLBACK_FONTS = (
    "DejaVu Sans",
    resources.CJK_FONT_FAMILY,
    "Malgun Gothic",
    "Noto Sans CJK KR",
    "Arial Unicode MS",
)
_ANCHORS = {
    "above": ("center", "bottom", (0, 2)),
    "below": ("center", "top", (0, -3)),
    "left": ("right", "center", (-5, 0)),
    "right": ("left", "center", (5, 0)),
    "centre": ("center", "center", (0, 0)),
}
_MOST_TICK_LABELS = 60


@dataclass(frozen=True)
class Picture:
    rgba: np.ndarray
    # The readouts of all panels: pixels from the top left, and the text.
    readout: list[tuple[float, float, str]]


def render(figure: Figure, palette: Palette, pixels: tuple[int, int], dpi: float) -> Picture:
    with drawn(figure, palette, (pixels[0] / dpi, pixels[1] / dpi), dpi) as canvas:
        agg = FigureCanvasAgg(canvas)
        agg.draw()
        readout = []
        for panel, axes in zip(figure.panels, canvas.axes, strict=True):
            for x, y, text in panel.readout:
                left, bottom = axes.transData.transform((x, y))
                readout.append((float(left), pixels[1] - float(bottom), text))
        return Picture(np.asarray(agg.buffer_rgba()), readout)


@contextmanager
def drawn(
    figure: Figure, palette: Palette, inches: tuple[float, float], dpi: float, points: float = 10.5
) -> Iterator[Canvas]:
    """The matplotlib figure, with its style in force for as long as it is being saved."""
    with mpl.rc_context(_style(palette, points)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        canvas = Canvas(inches, dpi, layout="constrained")
        widths = [panel.width for panel in figure.panels]
        row = canvas.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
        for axes, panel in zip(row, figure.panels, strict=True):
            axes.set(xscale="log" if panel.x.log else "linear")
            axes.set(yscale="log" if panel.y.log else "linear")
            for mark in panel.marks:
                _draw(axes, mark, palette)
            characters = 0.8 * inches[0] * panel.width / sum(widths) * 72 / (0.5 * points)
            _set_axis(axes, "x", panel.x, characters)
            _set_axis(axes, "y", panel.y, characters)
            for mark in panel.marks:  # Only now are the edges known that an open bar runs to.
                if isinstance(mark, Intervals):
                    _draw_bars(axes, mark, palette)
        _add_key(canvas, int(inches[0] * 72 / (0.5 * points)))
        yield canvas


@cache
def _font_families() -> list[str]:
    for path in resources.font_files():
        font_manager.fontManager.addfont(path)
    installed = set(font_manager.fontManager.get_font_names())
    return [resources.FONT_FAMILY, *(name for name in _FALLBACK_FONTS if name in installed)]


def _style(palette: Palette, points: float) -> dict[Any, Any]:
    return {
        "font.family": _font_families(),
        "font.size": points,
        "text.parse_math": False,
        "text.color": palette.ink,
        "figure.facecolor": palette.paper,
        "figure.constrained_layout.wspace": 0.06,
        "axes.facecolor": palette.paper,
        "axes.edgecolor": palette.muted,
        "axes.labelcolor": palette.ink,
        "axes.linewidth": 0.7,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-6, 9),
        "axes.xmargin": 0.06,
        "axes.ymargin": 0.07,
        "grid.color": palette.grid,
        "legend.frameon": False,
        **{f"{axis}tick.color": palette.muted for axis in "xy"},
        **{f"{axis}tick.labelcolor": palette.ink for axis in "xy"},
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
    }


def _draw(axes: Axes, mark: Mark, palette: Palette) -> None:
    if isinstance(mark, Band):
        _draw_band(axes, mark, palette)
        return
    colour = palette[mark.colour]
    if isinstance(mark, Caption):
        across, along, offset = _ANCHORS[mark.anchor]
        place = {"ha": across, "va": along, "xytext": offset, "textcoords": "offset points"}
        axes.annotate(plain(mark.text), (mark.x, mark.y), color=colour, size="small", **place)  # type: ignore[arg-type]
        return
    # matplotlib leaves a label that starts with an underscore out of the key.
    common: dict[str, Any] = {"color": colour, "label": mark.label and "\u200b" + plain(mark.label)}
    match mark:
        case Dots():
            axes.plot(mark.x, mark.y, "o", ms=mark.size, mew=0, alpha=mark.opacity, **common)
        case Line():
            style = "--" if mark.dashed else "-"
            axes.plot(mark.x, mark.y, style, lw=mark.width, alpha=mark.opacity, **common)
        case Shape():
            axes.fill(mark.x, mark.y, lw=0, alpha=mark.opacity, **common)
        case Intervals():
            log = (axes.get_xscale() if mark.horizontal else axes.get_yscale()) == "log"
            table = np.array([(e.value, e.low, e.high) for e in mark.estimates]).T
            table[~np.isfinite(table) | (log & (table <= 0))] = np.nan
            for values, style in zip(table, ("o", " ", " "), strict=True):
                points = (values, mark.positions) if mark.horizontal else (mark.positions, values)
                axes.plot(*points, style, ms=7, mec=palette.paper, mew=1, zorder=4, **common)
                common["label"] = ""


def _draw_band(axes: Axes, band: Band, palette: Palette) -> None:
    if band.low == band.high:
        rule = axes.axvline if band.axis == "x" else axes.axhline
        rule(band.low, color=palette.muted, lw=0.9, ls="--", label=band.label, zorder=1)
    else:
        span = axes.axvspan if band.axis == "x" else axes.axhspan
        span(band.low, band.high, color=palette.muted, alpha=0.16, lw=0, label=band.label)


def _draw_bars(axes: Axes, mark: Intervals, palette: Palette) -> None:
    low, high = sorted(axes.get_xlim() if mark.horizontal else axes.get_ylim())
    ends = np.clip([(e.low, e.high, np.nan) for e in mark.estimates], low, high).ravel()
    positions = np.repeat(mark.positions, 3)
    points = (ends, positions) if mark.horizontal else (positions, ends)
    axes.plot(*points, color=palette[mark.colour], lw=2, zorder=3, scalex=False, scaley=False)


def _set_axis(axes: Axes, name: str, spec: Axis, characters: float) -> None:
    axis = axes.xaxis if name == "x" else axes.yaxis
    axis.set_label_text(
        textwrap.fill(plain(spec.label), max(12, int(characters)) if name == "x" else 38)
    )
    if spec.limits:
        (axes.set_xlim if name == "x" else axes.set_ylim)(spec.limits)
    if not spec.visible:
        axis.set_ticks([])
        axes.spines["bottom" if name == "x" else "left"].set_visible(False)
    elif spec.ticks is not None:
        ticks = spec.ticks[:: math.ceil(len(spec.ticks) / _MOST_TICK_LABELS) or 1]
        room = int(characters / max(1, len(ticks))) if name == "x" else 34
        longest = max((len(word) for _, text in ticks for word in text.split()), default=0)
        slanted = name == "x" and longest > room
        labels = [_wrapped(text, 22 if slanted else max(room, 4)) for _, text in ticks]
        axis.set_ticks([position for position, _ in ticks], labels)
        axis.set_ticks([], minor=True)
        axis.set_tick_params(
            length=0,
            pad=6,
            labelrotation=40 * slanted,
            labelrotation_mode="xtick" if slanted else "default",
        )
    else:
        axis.set_major_locator(
            _log_locator(axes, name) if spec.log else ticker.MaxNLocator(6, steps=[1, 2, 5, 10])
        )
        axis.set_minor_locator(ticker.NullLocator())
        if spec.percent or spec.log:
            axis.set_major_formatter(lambda x, _: f"{100 * x:g}%" if spec.percent else f"{x:g}")
        axis.grid(name == "y")


def _log_locator(axes: Axes, name: str) -> ticker.Locator:
    low, high = axes.get_xlim() if name == "x" else axes.get_ylim()
    if high / low < 8:
        return ticker.MaxNLocator(5, steps=[1, 2, 5, 10])
    return ticker.LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,), numticks=7)


def _wrapped(text: str, width: int) -> str:
    lines = (textwrap.fill(line, width, max_lines=2, placeholder="…") for line in text.split("\n"))
    return plain("\n".join(lines))


def _add_key(canvas: Canvas, characters: int) -> None:
    entries = {
        label: handle
        for axes in canvas.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        columns = max(1, characters // (max(map(len, entries)) + 7))
        canvas.legend(
            entries.values(), entries, loc="outside upper right", ncols=columns, fontsize="small"
        )
