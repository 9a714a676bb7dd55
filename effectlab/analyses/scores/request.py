from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from effectlab.analyses.request import BaseRequest, Data, Name, Positive, Seed
from experiments.metrics import CountMetric


class Request(BaseRequest):
    data: Data
    columns: list[str] | None = None
    across: Literal["splits", "datasets", "cases"]
    higher_is_better: bool = True
    test_to_train: Annotated[float, Field(ge=0, le=1000)] | None = None
    smallest_effect: Positive | None = None
    measure: Name = ""

    # Across cases, the columns hold two models' predictions for one test set.
    truth: str | None = None
    metric: CountMetric = "accuracy"
    seed: Seed = 0

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.across == "splits":
            self.require(
                "test_to_train", why=": the test size over the training size, 1/9 for 10 folds"
            )
        else:
            self.forbid(("test_to_train",), "unless the scores are across splits")
        if self.across == "cases":
            self.require("truth", why=": the column of true classes")
            self.forbid(("higher_is_better", "measure"), "to predictions")
        else:
            self.forbid(("truth", "metric", "seed"), "to scores")
        if self.across == "datasets":
            self.forbid(("smallest_effect",), "across data sets, whose scores are only ranked")
        return self
