import math
from dataclasses import replace

from effectlab import __version__
from effectlab.analyses.anova.design import Design
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Comparison, Family, Term
from effectlab.data.spelling import is_number
from effectlab.phrases import counted, listing
from effectlab.report.formats import (
    SHARE,
    Format,
    at_least,
    fitting_interval,
    level,
    p_clause,
    percent,
    statistic_clause,
    with_interval,
)
from effectlab.report.methods import method
from effectlab.report.parts import difference_in_words
from effectlab.report.text import SD, SMALL_N, F, M, N, P, marked
from stats.results import Estimate, FTest

_MOST_PAIRS_IN_TEXT = 6
_MOST_GROUPS_IN_TEXT = 6
_STEPWISE = f"Holm-adjusted {P}, Bonferroni intervals"
_QUALIFIERS = {"dunn": f" (Hodges-Lehmann shifts, {_STEPWISE})", "paired_t": f" ({_STEPWISE})"}
_SYMBOLS = {
    "unpooled_omega_squared": "ω²",
    "unpooled_partial_omega_squared": "partial ω²",
    "omega_squared": "ω²",
    "partial_omega_squared": "partial ω²",
}


def units(result: Anova) -> Format:
    """The format for means and differences."""
    return fitting_interval(
        *(mean.mean for family in result.families for mean in family.means),
        *(pair.difference for pair in result.pairs),
    )


def shown(name: str) -> str:
    return name.replace(" - ", " − ")


def leading_size(design: Design, term: Term) -> tuple[str, Estimate]:
    if term.unpooled_omega_squared and term.unpooled_omega_squared.defined:
        return (
            "unpooled_omega_squared" if design.is_one_way else "unpooled_partial_omega_squared",
            term.unpooled_omega_squared,
        )
    key = "omega_squared" if design.within or design.is_one_way else "partial_omega_squared"
    return key, getattr(term.sizes, key)


def leading_test(term: Term) -> tuple[str, FTest]:
    """Welch's where there is one, and Greenhouse-Geisser's for a within term."""
    welch, ratio = term.welch, term.ratio
    if welch and welch.defined:
        return "box" if ratio.sphericity else "welch_anova", welch
    test = FTest(
        ratio.f, ratio.df * ratio.epsilon, ratio.corrected_p, ratio.error_df * ratio.epsilon
    )
    return "greenhouse_geisser" if ratio.sphericity else "anova", test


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


def meaning(result: Anova) -> str:
    if (largest := largest_pair(result)) is None:
        return ""
    family, pair, first, second = largest
    at = "" if family.at is None else f" at {family.at}"
    words = difference_in_words(first, second + at, pair.difference, units(result))
    return words.replace("On average", "Typically", 1) if family.method == "dunn" else words


def summary(request: Request, result: Anova) -> str:
    sentences = [_term_sentence(request, result, term) for term in result.terms]
    if request.posthoc == "dunn" and (ranked := result.tests["kruskal_wallis"]).defined:
        size = with_interval(result.effects["rank_epsilon_squared"], SHARE, request.confidence)
        sentences = [
            "The groups were compared by the Kruskal-Wallis test, "
            f"{statistic_clause(marked('*H*'), ranked)}, ε² = {size}."
        ]
    if len(result.design.factors) == 1 and len(result.groups) <= _MOST_GROUPS_IN_TEXT:
        sentences.insert(0, _groups_sentence(result))
    sentences += [
        _family_sentence(request, result, family) for family in result.families if family.pairs
    ]
    if result.contrasts:
        sentences.append(
            f"Planned contrasts (Holm-adjusted): {_listed(request, result, result.contrasts)}."
        )
    return " ".join(sentences)


def _groups_sentence(result: Anova) -> str:
    write, family = units(result), result.families[0]
    groups = [
        f"{_level(family, i)} ({M} = {write(group.mean.value)}, {SD} = {write(group.sd)}, "
        f"{SMALL_N} = {group.n:,})"
        for i, group in enumerate(result.groups)
    ]
    return f"{result.measure or 'The outcome'} was measured in {listing(groups)}."


def _term_sentence(request: Request, result: Anova, term: Term) -> str:
    (test_key, test), (size_key, size) = leading_test(term), leading_size(result.design, term)
    what = f"the effect of {term.name.replace(':', ' × ')}"
    if len(result.terms) == 1:
        levels = len(result.groups)
        what = (
            f"the {levels} "
            f"{'conditions' if result.design.within else 'groups'} ({N} = {result.n:,})"
        )
    if not test.defined:
        return f"With no error variance, {what} could not be tested."
    how = {
        "welch_anova": " (Welch)",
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
        replace(pair, name=f"{_level(family, i)} - {_level(family, j)}")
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
        f"{shown(pair.name)} = {with_interval(pair.difference, write, request.confidence)}"
        + ("" if math.isnan(pair.test.p) else f", {p_clause(pair.test.p)}")
        for pair in pairs
    )


def methods_paragraph(request: Request, result: Anova) -> str:
    design, sentences = result.design, []
    if result.replicates:
        unit = "subject" if design.within else "unit"
        sentences.append(
            f"Technical replicates ({result.replicates:,} rows) were averaged within each "
            f"{request.average_within}, giving {counted(result.n, f'independent {unit}')}."
        )
    by_welch = leading_test(result.terms[0])[0] == "welch_anova"
    if by_welch and design.is_one_way:
        sentences.append(
            "Groups were compared by Welch's one-way ANOVA, which does not assume equal variances."
        )
    else:
        roles = {"between-subject": design.between, "within-subject": design.within}
        factors = [
            f"{listing(names)} as {role} {'factor' if len(names) == 1 else 'factors'}"
            for role, names in roles.items()
            if names
        ]
        adjusted = f", adjusted for {listing(design.covariates)}" if design.covariates else ""
        details = [f"type {'I' * request.sums_of_squares} sums of squares"] * (
            len(result.terms) > 1
        ) + ["no between-subject interactions"] * (not request.interactions)
        sentences.append(
            "Data were analysed by ANOVA with "
            f"{listing(factors)}{adjusted}{f' ({listing(details)})' if details else ''}."
        )
    if by_welch and not design.is_one_way:
        sentences.append(
            "Between-subject terms were tested by the Welch-James method, which does not assume "
            "equal variances."
        )
    if any(term.ratio.sphericity for term in result.terms):
        sentences.append(
            "Degrees of freedom of within-subject terms were corrected by the Greenhouse-Geisser "
            "method."
        )
    if any(leading_test(term)[0] == "box" for term in result.terms):
        sentences.append(
            "That correction used each group's own covariance matrix (Box-type approximation)."
        )
    if request.posthoc == "dunn":
        sentences[-1] = "Groups were compared by the Kruskal-Wallis test."
    if used := dict.fromkeys(
        method(family.method).name for family in result.families if family.pairs
    ):
        sentences.append(
            f"Pairs were compared by the {listing(used)} "
            f"{'method' if len(used) == 1 else 'methods'}, with simultaneous "
            f"{percent(request.confidence)} confidence intervals."
        )
    return " ".join(
        [
            *sentences,
            f"Tests were two-sided at α = {level(request.alpha)} (EffectLab {__version__}).",
        ]
    )
