"""Effect sizes from a statistic that a paper printed."""

import math

from effectlab.analyses.effect import measures
from effectlab.analyses.effect.request import Published, Request
from effectlab.analyses.effect.result import Effect
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from stats import anova, association, conversions
from stats.means import student
from stats.moments import Moments
from stats.results import chi_square_test, f_test, t_quantile
from stats.scales import label

_ALLOWED = {
    "t": (-math.inf, math.inf, ""),
    "f": (0, math.inf, "An F cannot be negative"),
    "chi_square": (0, math.inf, "A χ² cannot be negative"),
    "r": (-1 + 1e-12, 1 - 1e-12, "An r lies between −1 and 1"),
    "p": (1e-15, 1, "A p lies between 1e-15 and 1"),
}


def from_published(request: Request, given: Published) -> Effect:
    least, most, rule = _ALLOWED[given.statistic]
    if not least <= given.value <= most:
        raise InputError("published.value", f"{rule}, so {as_typed(given.value)} cannot be right.")
    if given.statistic == "chi_square":
        return _from_chi_square(request, given)
    t_df = given.n - (2 if request.design == "independent" else 1)
    if given.statistic == "f" and (given.df > 1 or given.df2 not in (None, t_df)):
        return _from_f(request, given)
    notes = []
    if given.statistic in ("f", "p"):
        notes.append("An F or a two-sided p has no direction, so the effect is shown as positive.")
    if request.design == "independent":
        return _two_groups(request, given, notes)
    d = _t_of(given, given.n - 1) / math.sqrt(given.n)
    found = measures.one_sample(Moments(d, 1, given.n), 0, None, request.confidence)
    if given.n == 2:
        notes.append("Hedges' correction is undefined with one degree of freedom.")
    suffix = "z" if request.design == "paired" else ""
    return Effect(
        n=given.n,
        effects={key + suffix: found.effects[key] for key in ("cohens_d", "hedges_g")},
        tests=found.tests,
        leading_effect=f"cohens_d{suffix}",
        leading_test="t",
        label=label(found.effects["cohens_d"], "d", request.scale),
        notes=notes,
    )


def _two_groups(request: Request, given: Published, notes: list[str]) -> Effect:
    first_n = given.first_n or given.n // 2
    second_n = given.n - first_n
    if min(first_n, second_n) < 2:
        raise InputError("published.n", f"n = {given.n} leaves a group with fewer than 2.")
    if given.first_n is None:
        notes.append(f"The groups are taken to be of equal size: {first_n:,} and {second_n:,}.")
    d = _t_of(given, given.n - 2) * math.sqrt(1 / first_n + 1 / second_n)
    groups = Moments(d, 1, first_n), Moments(0, 1, second_n)
    effects = measures.from_pooled_d(*groups, request.confidence)
    if given.statistic == "r":
        effects["correlation"] = conversions.correlation_interval(
            given.value, given.n, request.confidence
        )
    return Effect(
        n=given.n,
        effects=effects,
        tests={"student": student(*groups).test()},
        leading_effect="cohens_d",
        leading_test="student",
        label=label(effects["cohens_d"], "d", request.scale),
        notes=[*notes, "The statistic is taken to come from Student's test, with equal variances."],
    )


def _t_of(given: Published, df: int) -> float:
    match given.statistic:
        case "f":
            return math.sqrt(given.value)
        case "r":
            return given.value * math.sqrt(df / (1 - given.value**2))
        case "p":
            return abs(t_quantile(1 - given.value, df))
    return given.value


def _from_f(request: Request, given: Published) -> Effect:
    repeated = request.design == "paired"
    df2 = given.df2 or ((given.n - 1) * given.df if repeated else given.n - given.df - 1)
    if df2 < 1:
        raise InputError("published.n", f"n = {given.n} leaves no error df for {given.df} df.")
    # More error df than subjects can only come from repeated measures, whatever the design says.
    observations = max(given.n * (given.df if repeated else 1), given.df + df2)
    sizes = anova.sizes_from_f(given.value, given.df, df2, observations, request.confidence)
    effects = {
        "partial_omega_squared": sizes.partial_omega_squared,
        "partial_eta_squared": sizes.partial_eta_squared,
        "cohens_f": sizes.cohens_f,
    }
    return Effect(
        n=given.n,
        effects=effects,
        tests={"anova": f_test(given.value, given.df, df2)},
        leading_effect="partial_omega_squared",
        leading_test="anova",
        label=label(sizes.partial_omega_squared, "eta_squared", request.scale),
    )


def _from_chi_square(request: Request, given: Published) -> Effect:
    shape = given.rows, given.columns
    if given.value > (most := given.n * (min(shape) - 1)):
        raise InputError(
            "published.value",
            f"With that n and table, χ² is at most {most:,}, not {as_typed(given.value)}.",
        )
    if given.n <= max(shape):
        raise InputError("published.n", f"n = {given.n} is too few for a table of that size.")
    found = association.strength(given.value, given.n, shape, request.confidence)
    return Effect(
        n=given.n,
        effects={
            "cramers_v": found.cramers_v,
            "corrected_v": found.corrected_v,
            "cohens_w": found.cohens_w,
        },
        tests={"chi_square": chi_square_test(given.value, (given.rows - 1) * (given.columns - 1))},
        leading_effect="cramers_v",
        leading_test="chi_square",
        label=label(found.cramers_v, "v", request.scale, min(shape)),
    )
