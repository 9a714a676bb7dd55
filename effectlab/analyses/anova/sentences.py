import math
from dataclasses import replace

from effectlab.analyses.anova.leading import leading_size, leading_test
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Comparison, Family, Term
from effectlab.analyses.groups import described
from effectlab.data.spelling import is_number
from effectlab.phrases import listing
from effectlab.report.formats import (
    SHARE,
    Format,
    at_least,
    fitting_interval,
    level,
    p_clause,
    statistic_clause,
    with_interval,
)
from effectlab.report.methods import method
from effectlab.report.parts import difference_in_words
from effectlab.report.text import F, N, P, marked

_MOST_PAIRS_IN_TEXT = 6
_MOST_GROUPS_IN_TEXT = 6
_STEPWISE = f"Holm-adjusted {P}, Bonferroni intervals"
_QUALIFIERS = {"dunn": f" (Hodges-Lehmann shifts, {_STEPWISE})", "paired_t": f" ({_STEPWISE})"}
_SYMBOLS = {
    "unpooled_omega_squared": "ω²",
    "unpooled_partial_omega_squared": "partial ω²",
    "unpooled_generalized_omega_squared": "generalized ω²",
    "omega_squared": "ω²",
    "partial_omega_squared": "partial ω²",
}


def units(result: Anova) -> Format:
    """The format for means and differences."""
    return fitting_interval(
        *(mean.mean for family in result.families for mean in family.means),
        *(pair.difference for pair in result.pairs),
    )


def _level(family: Family, index: int) -> str:
    """A level that is a bare number takes its factor's name, or the sentence reads as a sum."""
    name = family.means[index].name
    return f"{family.factor} {name}" if is_number(name) else name


def averaged_over(result: Anova, family: Family) -> str:
    others = [name for name in result.design.factors if name != family.factor]
    return f", averaged over {listing(others)}" if others and family.at is None else ""


def largest_pair(result: Anova) -> tuple[Family, Comparison, str, str] | None:
    """The largest difference and its two levels."""
    found = [
        (family, pair, _level(family, i), _level(family, j))
        for family in result.families
        for pair, (i, j) in zip(family.pairs, family.positions, strict=True)
    ]
    return max(found, key=lambda item: abs(item[1].difference.value), default=None)


def meaning(request: Request, result: Anova) -> str:
    if (largest := largest_pair(result)) is None:
        return ""
    family, pair, first, second = largest
    at = "" if family.at is None else f" at {family.at}"
    words = difference_in_words(
        first, second + at, pair.difference, units(result), request.unit_of_differences
    )
    return words.replace("On average", "Typically", 1) if family.method == "dunn" else words


def summary(request: Request, result: Anova) -> str:
    sentences = [_term_sentence(request, result, term) for term in result.terms]
    if request.posthoc == "dunn" and (ranked := result.tests["kruskal_wallis"]).defined:
        size = with_interval(result.effects["rank_epsilon_squared"], SHARE, request.confidence)
        sentences = [
            f"The Kruskal-Wallis test of {_what_was_compared(request, result)} gave "
            f"{statistic_clause(marked('*H*'), ranked)}, ε² = {size}."
        ]
    sentences += [
        _family_sentence(request, result, family) for family in result.families if family.pairs
    ]
    if result.contrasts:
        sentences.append(
            f"Planned contrasts (Holm-adjusted): {_listed(request, result, result.contrasts)}."
        )
    return " ".join(sentences)


def _what_was_compared(request: Request, result: Anova) -> str:
    """The levels of the one factor."""
    measure = f"{result.measure} in " if result.measure else ""
    if len(result.groups) > _MOST_GROUPS_IN_TEXT:
        kind = "conditions" if result.design.within else "groups"
        return f"{measure}the {len(result.groups)} {kind} ({N} = {result.n:,})"
    return measure + listing(
        described(_level(result.families[0], i), group, units(result), request.unit)
        for i, group in enumerate(result.groups)
    )


def _term_sentence(request: Request, result: Anova, term: Term) -> str:
    (test_key, test) = leading_test(term)
    (size_key, size) = leading_size(result.design, term)
    what = f"the effect of {term.title}"
    if len(result.terms) == 1:
        what = _what_was_compared(request, result)
    if not test.defined:
        tested = f"the difference between {what}" if len(result.terms) == 1 else what
        return f"With no error variance, {tested} could not be tested."
    how = {
        "welch_anova": " (Welch)",
        "brown_forsythe": " (Brown-Forsythe)",
        "greenhouse_geisser": " (Greenhouse-Geisser corrected)",
        "box": " (Greenhouse-Geisser corrected, unpooled)",
    }.get(test_key, "")
    name = "Welch's ANOVA" if test_key == "welch_anova" else f"ANOVA{how}"
    numbers = (
        f"{statistic_clause(F, test)}, {_SYMBOLS[size_key]} = "
        f"{with_interval(size, at_least(SHARE, size), request.confidence)}"
    )
    if len(result.terms) == 1:
        return f"{name} of {what} gave {numbers}."
    return f"For {what}, {numbers}{how}."


def _family_sentence(request: Request, result: Anova, family: Family) -> str:
    of = f" of {family.title}" if len(result.design.factors) > 1 else ""
    pairs = [
        replace(pair, title=f"{_level(family, i)} − {_level(family, j)}")
        for pair, (i, j) in zip(family.pairs, family.positions, strict=True)
    ]
    lead = f"{method(family.method).name} comparisons{of}"
    lead += _QUALIFIERS.get(family.method, "")
    if len(pairs) > _MOST_PAIRS_IN_TEXT:
        significant = sum(pair.test.p < request.alpha for pair in pairs)
        lead += (
            f" ({significant} of {len(pairs)} significant at α = {level(request.alpha)}; the "
            "three largest follow)"
        )
        pairs = sorted(pairs, key=lambda pair: -abs(pair.difference.value))[:3]
    return f"{lead}: {_listed(request, result, pairs)}."


def _listed(request: Request, result: Anova, pairs: list[Comparison]) -> str:
    write = units(result)
    return "; ".join(
        f"{pair.title} = "
        f"{with_interval(pair.difference, write, request.confidence, request.unit_of_differences)}"
        + ("" if math.isnan(pair.test.p) else f", {p_clause(pair.test.p)}")
        for pair in pairs
    )
