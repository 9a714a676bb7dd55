from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from effectlab.analyses.request import (
    Data,
    GroupSummary,
    Levels,
    MeasuredRequest,
    Name,
    Number,
    Positive,
)
from effectlab.data.options import StrictModel
from effectlab.data.units import without_unit
from effectlab.errors import InputError
from stats.scales import ScaleName

PostHoc = Literal[
    "games_howell", "tamhane", "tukey", "dunnett", "dunnett_welch", "dunn", "paired_t", "none"
]
_LONG_KEYS = ("value", "between", "within", "subject", "covariates", "average_within", "levels")


class CustomContrast(StrictModel):
    """Weights by level of one factor, or by cell, with its levels joined as in `a1, b2`."""

    name: Name = ""
    weights: Annotated[dict[str, Number], Field(min_length=2)]


class Request(MeasuredRequest):
    data: Data | None = None
    summary: Annotated[list[GroupSummary], Field(max_length=1000)] | None = None
    columns: list[str] | None = None
    repeated: bool = False
    value: str | None = None
    between: Annotated[list[str], Field(max_length=6)] = []
    within: Annotated[list[str], Field(max_length=4)] = []
    subject: str | None = None
    covariates: Annotated[list[str], Field(max_length=30)] = []
    average_within: str | None = None
    levels: Levels | None = None

    sums_of_squares: Literal[2, 3] = 3
    interactions: bool = True
    posthoc: PostHoc | None = None
    control: str | None = None
    compare: str | None = None
    at: str | None = None
    contrasts: Annotated[list[CustomContrast], Field(max_length=100)] = []

    plot: Literal["points", "box", "violin"] = "points"
    smallest_effect: Positive | None = None
    scale: ScaleName = "cohen"

    @model_validator(mode="after")
    def _is_one_problem(self) -> Self:
        if (self.data is None) == (self.summary is None):
            raise InputError("data", "Give exactly one of “data” and “summary”.")
        if self.data is None:
            self.forbid(("columns", "repeated", *_LONG_KEYS), "to summaries")
        elif self.value is None:
            self.forbid(_LONG_KEYS, "without “value”, the column of measurements")
        else:
            self.forbid(
                ("columns", "repeated"), "together with “value”; name repeated factors in “within”"
            )
            if not (self.between or self.within):
                raise InputError(
                    "between",
                    "Choose at least one factor: a column that says which group or condition a "
                    "row is in.",
                )
        if self.within:
            self.require("subject", why=": repeated measurements are matched by subject")
        if self.posthoc in ("dunnett", "dunnett_welch"):
            self.require("control", why=": Dunnett's test compares each group with it")
        if self.at is not None:
            self.require("compare", why=": the factor whose simple effects are wanted")
        return self

    def level_of(self, name: str) -> str:
        """A group that is a column goes by its name less the unit."""
        return without_unit(name, self.unit) if self.value is None else name
