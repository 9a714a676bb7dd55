from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from effectlab.analyses.request import BaseRequest, Data, Levels, Name, Positive, Seed
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from stats.scales import ScaleName


def whole_count(count: float) -> float:
    if count < 0 or not count.is_integer():
        raise ValueError(
            f"A count is a whole number, 0 or more, so {as_typed(count)} cannot be one."
        )
    return count


Count = Annotated[float, AfterValidator(whole_count)]


class Request(BaseRequest):
    counts: list[list[Count]] | None = None
    strata: list[list[list[Count]]] | None = None
    row_names: list[Name] | None = None
    column_names: list[Name] | None = None

    # With `row` and `column`, one case a line. Without `column`, the data are the counts.
    data: Data | None = None
    row: str | None = None
    column: str | None = None
    count: str | None = None
    stratum: str | None = None
    levels: Levels | None = None

    event: str | None = None
    reference: str | None = None
    paired: bool = False
    case_control: bool = False
    ordered: bool = False
    expected: list[Positive] | None = None
    smallest_effect: Annotated[float, Field(gt=0, lt=1)] | None = None
    scale: ScaleName = "cohen"
    seed: Seed = 0

    @model_validator(mode="after")
    def _is_one_problem(self) -> Self:
        if sum(given is not None for given in (self.counts, self.strata, self.data)) != 1:
            raise InputError("counts", "Give exactly one of “counts”, “strata” and “data”.")
        if self.data is None:
            self.forbid(("row", "column", "count", "stratum", "levels"), "without data")
        else:
            self.forbid(("row_names", "column_names"), "to data, which have their own labels")
        if self.column is None:
            self.forbid(("count", "stratum", "levels"), "without “column”")
        if self.paired:
            self.forbid(
                ("strata", "stratum", "ordered", "expected", "reference"), "to paired counts"
            )
        return self
