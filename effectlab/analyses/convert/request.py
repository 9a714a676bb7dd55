import math
from typing import Self

from pydantic import model_validator

from effectlab.analyses.request import BaseRequest, Number
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from stats.conversions import Measure
from stats.scales import ScaleName

_RANGES = {
    "d": (-math.inf, math.inf, ""),
    "r": (-1 + 1e-12, 1 - 1e-12, "r lies between −1 and 1"),
    "odds_ratio": (1e-100, math.inf, "An odds ratio is more than 0"),
    "eta_squared": (0, 1 - 1e-12, "η² is at least 0 and less than 1"),
    "f": (0, math.inf, "f cannot be negative"),
}


class Request(BaseRequest):
    measure: Measure
    value: Number
    low: Number | None = None
    high: Number | None = None
    scale: ScaleName = "cohen"

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        least, most, rule = _RANGES[self.measure]
        for key in ("value", "low", "high"):
            if (given := getattr(self, key)) is not None and not least <= given <= most:
                raise InputError(key, f"{rule}, so {as_typed(given)} cannot be right.")
        if self.low is not None or self.high is not None:
            self.require("low", "high", why=" too: an interval has two limits")
        if (
            self.low is not None
            and self.high is not None
            and not self.low <= self.value <= self.high
        ):
            raise InputError("low", f"The limits must lie either side of {as_typed(self.value)}.")
        return self
