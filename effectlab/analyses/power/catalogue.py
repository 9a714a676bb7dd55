"""Each design: its words, its keys, how it is built, and where G*Power keeps it."""

from collections.abc import Callable
from dataclasses import dataclass

from effectlab.analyses.power.request import DesignName, Request
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from effectlab.report.text import marked
from stats.power import counts, means, variance
from stats.power.design import Design

_RAW_MEANS = ("difference", "sd")


@dataclass(frozen=True)
class Entry:
    title: str
    test: str
    symbol: str  # Of the effect.
    unit: str  # What n counts.
    build: Callable[[Request], Design]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    raw: tuple[str, ...] = ()  # The keys that give the effect in the user's own units.
    gpower: str = ""

    @property
    def keys(self) -> tuple[str, ...]:
        return *self.required, *self.optional, *self.raw


def _efficiency(request: Request) -> float:
    return means.RANK_EFFICIENCY if request.rank_test else 1.0


def _one_mean(request: Request) -> Design:
    return means.OneMean(alternative=request.alternative, efficiency=_efficiency(request))


def _two_means(request: Request) -> Design:
    if request.rank_test and request.sd_ratio:
        raise InputError("rank_test", "The rank test's power is worked out for equal SDs only.")
    return means.TwoMeans(
        alternative=request.alternative,
        efficiency=_efficiency(request),
        ratio=request.ratio,
        sd_ratio=request.sd_ratio,
    )


def _anova(request: Request) -> Design:
    if (groups := request.groups or 0) < 2:
        raise InputError("groups", f"An ANOVA has at least 2 groups, not {groups}.")
    return variance.Factorial(cells=groups, df=groups - 1)


def _factorial(request: Request) -> Design:
    cells, df = request.cells or 0, request.df or 0
    if df >= cells:
        raise InputError("df", f"A term among {cells} cells has at most {cells - 1} df, not {df}.")
    return variance.Factorial(cells=cells, df=df)


def _repeated(request: Request) -> Design:
    measurements = request.measurements or 0
    correlation = request.correlation or 0.0
    groups = request.groups or 1
    if request.term != "within" and groups < 2:
        raise InputError(
            "groups", "A between-subject term or an interaction needs at least 2 groups."
        )
    if request.epsilon < (least := 1 / (measurements - 1)) - 1e-9:
        raise InputError(
            "epsilon",
            f"With {measurements} measurements, ε is at least {least:.3g}, not "
            f"{as_typed(request.epsilon)}.",
        )
    if correlation <= -least:
        raise InputError(
            "correlation",
            f"{measurements} measurements cannot all correlate at {as_typed(correlation)}.",
        )
    return variance.Repeated(
        measurements=measurements,
        correlation=correlation,
        between_groups=groups,
        term=request.term,
        epsilon=request.epsilon,
        convention=request.convention,
    )


def _regression(request: Request) -> Design:
    predictors = request.predictors or 0
    if (tested := request.tested or predictors) > predictors:
        raise InputError("tested", f"{tested} predictors cannot be tested out of {predictors}.")
    if tested == predictors:
        request.forbid(("other_r_squared",), "when all predictors are tested")
    return variance.Regression(
        predictors=predictors, tested=tested, other_r_squared=request.other_r_squared
    )


def _non_inferiority(request: Request) -> Design:
    """Higher is better, unless the alternative is `less`."""
    margin = request.margin or 0.0
    if request.alternative == "less":
        return means.TwoMeans(alternative="less", null=margin, ratio=request.ratio)
    return means.TwoMeans(alternative="greater", null=-margin, ratio=request.ratio)


DESIGNS: dict[DesignName, Entry] = {
    "two_means": Entry(
        "Two independent means",
        marked("independent-samples *t* test"),
        marked("*d*"),
        "participants",
        _two_means,
        optional=("alternative", "ratio", "sd_ratio", "rank_test"),
        raw=(*_RAW_MEANS, "second_sd"),
        gpower="t tests: Means: Difference between two independent means (two groups)",
    ),
    "paired_means": Entry(
        "Paired means",
        marked("paired *t* test"),
        marked("*d*_{z}"),
        "pairs",
        _one_mean,
        optional=("alternative", "rank_test"),
        raw=(*_RAW_MEANS, "correlation"),
        gpower="t tests: Means: Difference between two dependent means (matched pairs)",
    ),
    "one_mean": Entry(
        "One mean",
        marked("one-sample *t* test"),
        marked("*d*"),
        "participants",
        _one_mean,
        optional=("alternative", "rank_test"),
        raw=_RAW_MEANS,
        gpower="t tests: Means: Difference from constant (one sample case)",
    ),
    "anova": Entry(
        "One-way ANOVA",
        "one-way ANOVA",
        marked("*f*"),
        "participants",
        _anova,
        required=("groups",),
        raw=("means", "sd"),
        gpower="F tests: ANOVA: Fixed effects, omnibus, one-way",
    ),
    "factorial": Entry(
        "A term of a factorial ANOVA",
        marked("*F* test of one term in a factorial ANOVA"),
        marked("*f*"),
        "participants",
        _factorial,
        required=("cells", "df"),
        gpower="F tests: ANOVA: Fixed effects, special, main effects and interactions",
    ),
    "repeated": Entry(
        "Repeated measures",
        "repeated-measures ANOVA",
        marked("*f*"),
        "subjects",
        _repeated,
        required=("measurements", "correlation"),
        optional=("term", "groups", "epsilon", "convention"),
        raw=("means", "sd"),
        gpower="F tests: ANOVA: Repeated measures",
    ),
    "chi_square": Entry(
        "χ² test",
        "χ² test",
        marked("*w*"),
        "cases",
        lambda r: counts.ChiSquare(df=r.df or 0),
        required=("df",),
        gpower="χ² tests: Goodness-of-fit tests: Contingency tables",
    ),
    "one_proportion": Entry(
        "One proportion",
        "exact binomial test",
        "difference",
        "cases",
        lambda r: counts.OneProportion(alternative=r.alternative, baseline=r.baseline or 0),
        required=("baseline",),
        optional=("alternative",),
        raw=("proportion",),
        gpower="Exact: Proportion: Difference from constant (binomial test, one sample case)",
    ),
    "two_proportions": Entry(
        "Two independent proportions",
        marked("pooled *z* test of two proportions"),
        "difference",
        "participants",
        lambda r: counts.TwoProportions(
            alternative=r.alternative, baseline=r.baseline or 0, ratio=r.ratio
        ),
        required=("baseline",),
        optional=("alternative", "ratio"),
        raw=("proportion",),
        gpower="z tests: Proportions: Difference between two independent proportions",
    ),
    "paired_proportions": Entry(
        "Paired proportions",
        "exact McNemar test",
        "difference",
        "pairs",
        lambda r: counts.PairedProportions(alternative=r.alternative, discordant=r.discordant or 0),
        required=("discordant",),
        optional=("alternative",),
        gpower=(
            "Exact: Proportions: Inequality, two dependent groups (McNemar), with the exact option"
        ),
    ),
    "correlation": Entry(
        "Correlation",
        "test of a Pearson correlation against zero",
        "ρ",
        "cases",
        lambda r: means.Correlation(alternative=r.alternative),
        optional=("alternative",),
        gpower="Exact: Correlation: Bivariate normal model",
    ),
    "regression": Entry(
        "Regression R², or its increase",
        marked("*F* test in a linear regression with fixed predictors"),
        marked("*R*²"),
        "cases",
        _regression,
        required=("predictors",),
        optional=("tested", "other_r_squared"),
        gpower="F tests: Linear multiple regression: Fixed model, R² increase",
    ),
    "equivalence": Entry(
        "Equivalence of two means",
        marked("test of equivalence by two one-sided *t* tests"),
        marked("*d*"),
        "participants",
        lambda r: means.Equivalence(means=means.TwoMeans(ratio=r.ratio), margin=r.margin or 0),
        required=("margin",),
        optional=("ratio",),
        raw=(*_RAW_MEANS, "margin_difference"),
    ),
    "non_inferiority": Entry(
        "Non-inferiority of a mean",
        marked("*t* test of non-inferiority"),
        marked("*d*"),
        "participants",
        _non_inferiority,
        required=("margin",),
        optional=("alternative", "ratio"),
        raw=(*_RAW_MEANS, "margin_difference"),
    ),
    "model_comparison": Entry(
        "Two models over resampled splits",
        marked("corrected resampled *t* test"),
        marked("*d*_{z}"),
        "splits",
        lambda r: means.ResampledModels(
            alternative=r.alternative, test_to_train=r.test_to_train or 0
        ),
        required=("test_to_train",),
        optional=("alternative",),
        raw=_RAW_MEANS,
    ),
}

DESIGN_KEYS = frozenset(key for entry in DESIGNS.values() for key in entry.keys)
WIDTH_DESIGNS = ("two_means", "paired_means", "one_mean", "model_comparison")
