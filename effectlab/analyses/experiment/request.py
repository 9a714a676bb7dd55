from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from effectlab.analyses.request import BaseRequest, Data, Name, Positive, Seed
from effectlab.data.options import StrictModel
from effectlab.errors import InputError
from effectlab.phrases import quoted
from experiments.datasets import Bundled
from experiments.metrics import Metric
from experiments.models import KINDS, Kind, Settings

MOST_SPLITS = 10_000


class Model(StrictModel):
    name: Name = ""
    kind: Kind
    scale: bool = False
    neighbors: Annotated[int, Field(ge=1, le=10_000)] | None = None
    trees: Annotated[int, Field(ge=1, le=10_000)] | None = None
    max_depth: Annotated[int, Field(ge=1, le=1_000)] | None = None
    c: Annotated[float, Field(ge=1e-9, le=1e9)] | None = None
    kernel: Literal["rbf", "linear"] | None = None
    learning_rate: Annotated[float, Field(gt=0, le=10)] | None = None

    @property
    def settings(self) -> Settings:
        return Settings(**self.model_dump(exclude={"name"}, exclude_none=True))


class Request(BaseRequest):
    dataset: Bundled | None = None
    data: Data | None = None
    target: str | None = None
    features: Annotated[list[str], Field(min_length=1)] | None = None
    group: str | None = None

    models: Annotated[list[Model], Field(min_length=2, max_length=12)] = [
        Model(name="kNN", kind="knn"),
        Model(name="Forest", kind="random_forest"),
    ]
    metric: Metric = "mcc"
    splits: Annotated[
        list[Annotated[int, Field(ge=2, le=MOST_SPLITS)]], Field(min_length=1, max_length=20)
    ] = [5, 10, 50, 100]
    train_fraction: Annotated[float, Field(gt=0, lt=1)] = 0.5
    folds: Annotated[int, Field(ge=2, le=1_000)] | None = None
    seed: Seed = 0
    smallest_effect: Positive | None = None

    @model_validator(mode="after")
    def _is_one_problem(self) -> Self:
        if self.data is None:
            self.forbid(("target", "features", "group"), "to a bundled data set")
        else:
            self.forbid(("dataset",), "together with “data”")
            self.require("target", why=": the column of classes to predict")
        if self.folds:
            self.forbid(("train_fraction",), "to k-fold splits")
        for index, model in enumerate(self.models):
            for key in model.model_dump(exclude={"name", "kind", "scale"}, exclude_none=True):
                if key not in KINDS[model.kind].settings:
                    raise InputError(
                        f"models.{index}.{key}",
                        f"{quoted(key)} is no setting of {quoted(model.kind)}.",
                    )
            if model.name and model.name in (other.name for other in self.models[:index]):
                raise InputError(
                    f"models.{index}.name", f"Two models are called {quoted(model.name)}."
                )
        return self
