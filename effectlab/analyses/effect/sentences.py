"""The words: what the result means, and how to report it."""

from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Effect
from effectlab.analyses.groups import described
from effectlab.phrases import as_typed
from effectlab.report import formats
from effectlab.report.formats import Format, at_least, fitting_interval, with_interval
from effectlab.report.methods import method
from effectlab.report.parts import difference_in_words
from effectlab.report.text import F, N, T

PERCENTAGES = ("overlap", "cohens_overlap", "u1", "u3", "superiority")
_BOUNDED = (
    "point_biserial",
    "correlation",
    "cliffs_delta",
    "rank_biserial",
    "cramers_v",
    "corrected_v",
)
_SYMBOLS = {"welch": f"Welch's {T}", "student": T, "t": T, "anova": F, "chi_square": "χ²"}


def format_of(key: str, result: Effect) -> Format:
    estimate = result.effects[key]
    if key in ("mean_difference", "hodges_lehmann"):
        return fitting_interval(result.effects["mean_difference"])
    if key in PERCENTAGES:
        return at_least(formats.PERCENT, estimate)
    if key.endswith("_squared") or key in _BOUNDED:
        return at_least(formats.SHARE, estimate)
    return at_least(formats.TWO_PLACES, estimate)


def method_of(key: str, request: Request) -> str:
    """The same key can stand for another formula in another design."""
    variants = {
        "paired": {
            "mean_difference": "paired_difference",
            "t": "paired_t",
            "point_biserial": "r_from_t",
            "hodges_lehmann": "pseudomedian",
        },
        "one_sample": {
            "mean_difference": "one_sample_difference",
            "t": "one_sample_t",
            "cohens_d": "one_sample_d",
            "hodges_lehmann": "pseudomedian",
            "u3": "share_above",
        },
    }
    return variants.get(request.design, {}).get(key, key)


def compared(request: Request, result: Effect) -> tuple[str, str]:
    second = as_typed(request.mu) if len(result.groups) == 1 else result.groups[1].name
    return result.groups[0].name, second.replace("-", "−") if len(result.groups) == 1 else second


def meaning(request: Request, result: Effect) -> str:
    if not result.groups:
        estimate = result.effects[result.leading_effect]
        write = format_of(result.leading_effect, result)
        return (
            f"The published figures fit a true effect anywhere from {write(estimate.low)} to "
            f"{write(estimate.high)}."
        )
    first, second = compared(request, result)
    return difference_in_words(
        first,
        second,
        result.effects["mean_difference"],
        format_of("mean_difference", result),
        request.unit_of_differences,
    )


def summary(request: Request, result: Effect) -> str:
    key = result.leading_effect
    test = result.tests[result.leading_test]
    confidence = request.confidence
    clauses = (
        [formats.statistic_clause(_SYMBOLS[result.leading_test], test)] if test.defined else []
    )
    if test.defined:
        name = method(method_of(key, request)).name
        size = with_interval(result.effects[key], format_of(key, result), confidence)
        clauses.append(
            f"{name[0].lower() + name[1:] if name.startswith(('Unpooled', 'Partial')) else name} "
            f"= {size}"
        )
    if not result.groups:
        return f"From the published statistic ({N} = {result.n:,}): {', '.join(clauses)}."
    write = format_of("mean_difference", result)
    difference = with_interval(
        result.effects["mean_difference"], write, confidence, request.unit_of_differences
    )
    sides = [
        described(group.name, group, write, request.unit, request.design != "paired")
        for group in result.groups
    ]
    other = sides[1] if len(sides) == 2 else compared(request, result)[1]
    pairs = f"In {result.n:,} pairs, the" if request.design == "paired" else "The"
    measure = (
        f" in {result.measure}"
        if result.measure and result.measure != result.groups[0].name
        else ""
    )
    text = (
        f"{pairs} mean difference{measure} between {sides[0]} and {other} was "
        f"{', '.join([difference, *clauses])}."
    )
    equivalence = result.tests.get("equivalence")
    if equivalence and equivalence.defined and result.margin:
        verb = "showed" if equivalence.p < request.alpha else "could not show"
        text += (
            f" Two one-sided tests {verb} that it lies within ±{result.margin:.6g}, "
            f"{formats.statistic_clause(T, equivalence)}."
        )
    return text
