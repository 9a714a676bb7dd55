"""Named benchmark scales for effect sizes. They are conventions, not facts about a field."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

from stats.results import Estimate

ScaleName = Literal["cohen", "sawilowsky", "four_band"]
Family = Literal["d", "r", "v", "eta_squared"]


@dataclass(frozen=True)
class Bands:
    """A size takes the label of the first bound that it is under, or else the last label."""

    source: str
    bounds: tuple[float, ...]
    labels: tuple[str, ...]
    adjusts_for_table_size: bool = False


@dataclass(frozen=True)
class Label:
    size: str
    scale: str
    # The labels of the least and the greatest size in the interval.
    least: str
    most: str


_COHEN = "Cohen's scale"
_COHEN_LABELS = ("negligible", "small", "medium", "large")
_FOUR_BAND = "the four-band scale"
_FOUR_BAND_CORRELATION = Bands(_FOUR_BAND, (0.1, 0.3), ("small", "medium", "large"))

# A scale that has no bands for a family falls back on Cohen's (1988), and the label says so.
SCALES: dict[ScaleName, dict[Family, Bands]] = {
    "cohen": {
        "d": Bands(_COHEN, (0.2, 0.5, 0.8), _COHEN_LABELS),
        "r": Bands(_COHEN, (0.1, 0.3, 0.5), _COHEN_LABELS),
        "v": Bands(_COHEN, (0.1, 0.3, 0.5), _COHEN_LABELS, adjusts_for_table_size=True),
        "eta_squared": Bands(_COHEN, (0.01, 0.06, 0.14), _COHEN_LABELS),
    },
    "sawilowsky": {
        "d": Bands(
            "Sawilowsky's scale",
            (0.01, 0.2, 0.5, 0.8, 1.2, 2.0),
            ("negligible", "very small", "small", "medium", "large", "very large", "huge"),
        ),
    },
    "four_band": {
        "d": Bands(_FOUR_BAND, (0.2, 0.5, 0.8), ("small", "small-medium", "medium", "large")),
        "r": _FOUR_BAND_CORRELATION,
        "v": _FOUR_BAND_CORRELATION,
    },
}


def label(
    estimate: Estimate, family: Family, scale: ScaleName, shorter_side: int = 2
) -> Label | None:
    """`shorter_side` is the smaller of a table's rows and columns, for Cramér's V."""
    if not estimate.defined:
        return None
    bands = SCALES[scale].get(family, SCALES["cohen"][family])
    factor = math.sqrt(shorter_side - 1) if bands.adjusts_for_table_size else 1
    size = estimate.magnitude()
    own, least, most = (
        bands.labels[
            bisect_right(bands.bounds, round(factor * (size.value if math.isnan(x) else x), 12))
        ]
        for x in (size.value, size.low, size.high)
    )
    return Label(own, bands.source, least, most)
