"""The notes of a result: what is undefined and why, and what could mislead."""

import math
from collections.abc import Iterator

from effectlab.analyses.anova.leading import leading_test
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova
from effectlab.phrases import listing, quoted

_UNDEFINED_CHECKS = {
    "levene": "every value lies equally far from its group's median",
    "shapiro": "the residuals are too few or all equal",
}


def caveats(request: Request, result: Anova) -> list[str]:
    notes = list(_lack_of_spread(result))
    if not notes and any(not group.sd > 0 for group in result.groups):
        notes.append("A cell with one value, or with equal values, has no interval of its own.")
    return [*notes, *_undefined_checks(result), *_warnings(request, result)]


def _lack_of_spread(result: Anova) -> Iterator[str]:
    welch = [result.tests.get("welch"), *(term.welch for term in result.terms)]
    if flat := [quoted(term.name) for term in result.terms if term.ratio.error_ss == 0]:
        yield (
            f"There is no error variance for {listing(flat)}: the values have no spread beyond "
            "the effects themselves. F, p and the standardized effects are undefined. Check that "
            "the replicates are real and not copies."
        )
    elif any(test and not test.defined for test in welch):
        lacking = [quoted(group.name) for group in result.groups if group.n and not group.sd > 0]
        where = f" There is none in {listing(lacking)}." if lacking else ""
        yield f"Welch's test needs spread in every group, so another test leads.{where}"
    elif any(not pair.test.defined for pair in result.pairs):
        yield "Some pairs have no error variance, so their p and interval are undefined."
    if any(math.isinf(pair.difference.high) for pair in result.pairs):
        yield (
            "With so few values no rank-based interval reaches this confidence, so its limits "
            "are infinite."
        )


def _undefined_checks(result: Anova) -> Iterator[str]:
    ratios = [term.ratio for term in result.terms]
    if all(ratio.error_ss for ratio in ratios):
        for key, cause in _UNDEFINED_CHECKS.items():
            if key in result.tests and not result.tests[key].defined:
                yield f"{key.title()}'s test is undefined, as {cause}."
    if any(x.sphericity and x.error_ss and math.isnan(x.sphericity.mauchly_w) for x in ratios):
        yield (
            "There are more conditions than subjects, so Mauchly's test is undefined and the "
            "sphericity correction is rough. The corrected p is on the safe side; more subjects "
            "or fewer conditions would sharpen it."
        )


def _warnings(request: Request, result: Anova) -> Iterator[str]:
    design = result.design
    interactions = [
        quoted(term.title)
        for term in result.terms
        if term.is_interaction and leading_test(term)[1].p < request.alpha
    ]
    if interactions and request.at is None and len(design.factors) > 1:
        yield (
            f"The interaction {listing(interactions)} is significant, so means averaged over a "
            "factor may mislead. Look at the simple effects."
        )
    if request.posthoc != "dunn" and any(term.brown_forsythe for term in result.terms):
        yield (
            "With this many small groups Welch's test rejects too often, so Brown and Forsythe's "
            "leads."
        )
        if any(family.method == "games_howell" for family in result.families):
            yield (
                "Games-Howell intervals are then a little too narrow: with 12 groups of 3, 95% "
                "ones hold about 88% of the time. Tamhane's T2 holds its level: choose it for "
                "the comparisons."
            )
    spreads = [group.sd for group in result.groups if group.sd > 0]
    uneven = spreads and max(spreads) > 3 * min(spreads)
    if (
        design.between
        and not design.is_one_way
        and uneven
        and result.tests["levene"].p < request.alpha
    ):
        yield (
            "The cells' SDs differ more than threefold. The unpooled tests and intervals allow "
            "for that; the classical ones do not."
        )
