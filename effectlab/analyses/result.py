"""What all results share, and their JSON."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import numpy as np

from effectlab.report.text import plain
from stats.moments import Moments
from stats.results import UNDEFINED, Estimate, Floats
from stats.shape import quantile

# For the metadata of a field: raw values that only a figure needs, and a part whose own fields
# are printed in its place.
NOT_PRINTED = {"json": "omit"}
INLINE = {"json": "inline"}


@dataclass(frozen=True, kw_only=True)
class Result:
    summary: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Group:
    name: str
    n: int
    mean: Estimate
    sd: float
    median: float | None = None

    @classmethod
    def of(
        cls, name: str, moments: Moments, confidence: float, ordered: Floats | None = None
    ) -> "Group":
        mean = moments.minus().estimate(confidence) if moments.n > 1 else Estimate(moments.mean)
        median = None if ordered is None else quantile(ordered, 0.5)
        return cls(name, moments.n, mean, moments.sd if moments.n > 1 else UNDEFINED, median)


def as_json(value: object) -> Any:
    """Undefined numbers become null. A part that does not apply (None) is left out."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(value)
    if isinstance(value, str):
        return plain(value)
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if not is_dataclass(value):
        return value
    printed: dict[str, Any] = {}
    for part in fields(value):
        item = getattr(value, part.name)
        if item is not None and part.metadata != NOT_PRINTED:
            printed |= as_json(item) if part.metadata == INLINE else {part.name: as_json(item)}
    return printed
