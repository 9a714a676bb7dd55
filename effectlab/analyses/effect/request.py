from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from effectlab.analyses.request import (
    Data,
    GroupSummary,
    Levels,
    MeasuredRequest,
    Number,
    Positive,
    Seed,
    Size,
)
from effectlab.data.options import StrictModel
from effectlab.errors import InputError
from stats.scales import ScaleName

Design = Literal["independent", "paired", "one_sample"]


class Published(StrictModel):
    """A statistic from a paper. `n` counts everyone: both groups, or the pairs."""

    statistic: Literal["t", "f", "chi_square", "r", "p"]
    value: Annotated[Number, Field(ge=-1e9, le=1e9)]
    n: Annotated[Size, Field(ge=2)]
    first_n: Annotated[Size, Field(ge=2)] | None = None
    df: Annotated[int, Field(ge=1, le=10_000)] = 1
    df2: Annotated[float, Field(ge=1, le=1e9)] | None = None
    rows: Annotated[int, Field(ge=2, le=100)] = 2
    columns: Annotated[int, Field(ge=2, le=100)] = 2


class Request(MeasuredRequest):
    design: Design = "independent"

    data: Data | None = None
    columns: list[str] | None = None
    value: str | None = None
    group: str | None = None
    subject: str | None = None
    levels: Levels | None = None
    summary: list[GroupSummary] | None = None
    correlation: Annotated[float, Field(ge=-1, le=1)] | None = None
    published: Published | None = None

    mu: Number = 0.0
    smallest_effect: Positive | None = None
    smallest_effect_in: Literal["units", "d"] = "units"
    scale: ScaleName = "cohen"
    bootstrap: Annotated[int, Field(ge=1_000, le=1_000_000)] | None = None
    seed: Seed = 0

    @model_validator(mode="after")
    def _is_one_problem(self) -> Self:
        if sum(given is not None for given in (self.data, self.summary, self.published)) != 1:
            raise InputError("data", "Give exactly one of “data”, “summary” and “published”.")
        if self.data is None:
            self.forbid(
                ("columns", "value", "group", "subject", "levels", "bootstrap"), "without data"
            )
        if self.value is None:
            self.forbid(("group",), "without “value”")
        else:
            self.forbid(("columns",), "together with “value”")
        if self.design != "one_sample":
            self.forbid(("mu",), "to two groups")
        if self.design != "paired":
            self.forbid(("subject",), "unless the design is paired")
        if self.design == "paired" and self.summary is not None:
            self.require(
                "correlation", why=": a paired summary lacks how the two measurements go together"
            )
        else:
            self.forbid(("correlation",), "except to a paired summary")
        return self
