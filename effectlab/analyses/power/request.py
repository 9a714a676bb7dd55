from typing import Annotated, Literal

from pydantic import Field

from effectlab.analyses.request import MeasuredRequest, Name, Number, Positive
from stats.power.design import Alternative
from stats.power.solve import LARGEST_N
from stats.power.variance import Convention, RepeatedTerm

DesignName = Literal[
    "two_means",
    "paired_means",
    "one_mean",
    "anova",
    "factorial",
    "repeated",
    "chi_square",
    "one_proportion",
    "two_proportions",
    "paired_proportions",
    "correlation",
    "regression",
    "equivalence",
    "non_inferiority",
    "model_comparison",
]
Unknown = Literal["n", "power", "effect", "alpha", "compromise", "width"]

Chance = Annotated[float, Field(ge=1e-6, le=0.999999)]
Few = Annotated[int, Field(ge=1, le=10_000)]
Ratio = Annotated[float, Field(ge=0.01, le=100)]


class Request(MeasuredRequest):
    design: DesignName
    solve: Unknown | None = None  # By default, whichever of n, power and effect is not given.
    effect: Annotated[float, Field(ge=-1e6, le=1e6)] | None = None
    n: Annotated[int, Field(le=LARGEST_N)] | None = None
    power: Chance | None = None
    alternative: Alternative = "two_sided"

    # The effect in the user's own units.
    difference: Number | None = None
    sd: Positive | None = None
    second_sd: Positive | None = None
    means: Annotated[list[Number], Field(min_length=2)] | None = None
    proportion: Annotated[float, Field(ge=0, le=1)] | None = None
    margin_difference: Positive | None = None

    ratio: Ratio = 1.0
    sd_ratio: Ratio | None = None
    rank_test: bool = False
    groups: Few | None = None
    cells: Annotated[Few, Field(ge=2)] | None = None
    df: Few | None = None
    measurements: Annotated[Few, Field(ge=2)] | None = None
    correlation: Annotated[float, Field(gt=-1, le=0.999999)] | None = None
    term: RepeatedTerm = "within"
    epsilon: Annotated[float, Field(gt=0, le=1)] = 1.0
    convention: Convention = "gpower"
    baseline: Chance | None = None
    discordant: Annotated[float, Field(ge=1e-6, le=1)] | None = None
    predictors: Few | None = None
    tested: Few | None = None
    other_r_squared: Annotated[float, Field(ge=0, le=0.999999)] = 0.0
    margin: Annotated[Positive, Field(le=1e6)] | None = None
    test_to_train: Annotated[float, Field(ge=0, le=1000)] | None = None

    beta_alpha_ratio: Annotated[float, Field(ge=0.001, le=1000)] | None = None
    width: Positive | None = None
    assurance: Annotated[float, Field(ge=0.5, le=0.9999)] = 0.8
    dropout: Annotated[float, Field(ge=0, le=0.95)] = 0.0
    comparisons: Few = 1
    effect_source: Name = ""
