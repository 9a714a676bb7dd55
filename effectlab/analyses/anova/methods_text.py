"""The paragraph for a paper's methods section."""

from collections.abc import Iterator

from effectlab import __version__
from effectlab.analyses.anova.leading import leading_test
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova
from effectlab.phrases import counted, listing
from effectlab.report.formats import (
    level,
    percent,
)
from effectlab.report.methods import method


def methods_paragraph(request: Request, result: Anova) -> str:
    sentences = []
    if result.replicates:
        unit = "subject" if result.design.within else "unit"
        sentences.append(
            f"Technical replicates ({result.replicates:,} rows) were averaged within each "
            f"{request.average_within}, giving {counted(result.n, f'independent {unit}')}."
        )
    sentences += _tests_used(request, result)
    if used := pair_methods(result):
        sentences.append(
            f"Pairs were compared by the {listing(used)} "
            f"{'method' if len(used) == 1 else 'methods'}, with simultaneous "
            f"{percent(request.confidence)} confidence intervals."
        )
    sentences.append(
        f"Tests were two-sided at α = {level(request.alpha)} (EffectLab {__version__})."
    )
    return " ".join(sentences)


def pair_methods(result: Anova) -> list[str]:
    return list(dict.fromkeys(method(x.method).name for x in result.families if x.pairs))


def _tests_used(request: Request, result: Anova) -> Iterator[str]:
    leading = {leading_test(term)[0] for term in result.terms}
    if request.posthoc == "dunn":
        yield "Groups were compared by the Kruskal-Wallis test."
        return
    if result.design.is_one_way and "welch_anova" in leading:
        yield (
            "Groups were compared by Welch's one-way ANOVA, which does not assume equal variances."
        )
        return
    yield _model_sentence(request, result)
    if "welch_anova" in leading:
        yield (
            "Between-subject terms were tested by the Welch-James method, which does not assume "
            "equal variances."
        )
    if many := [term.title for term in result.terms if leading_test(term)[0] == "brown_forsythe"]:
        yield (
            f"As the groups were many and small, {listing(many)} took the Brown-Forsythe test, "
            "which does not assume equal variances."
        )
    if any(term.ratio.sphericity for term in result.terms):
        yield (
            "Degrees of freedom of within-subject terms were corrected by the Greenhouse-Geisser "
            "method."
        )
    if "box" in leading:
        yield "That correction used each group's own covariance matrix (Box-type approximation)."


def _model_sentence(request: Request, result: Anova) -> str:
    design = result.design
    roles = {"between-subject": design.between, "within-subject": design.within}
    factors = [
        f"{listing(names)} as {role} {'factor' if len(names) == 1 else 'factors'}"
        for role, names in roles.items()
        if names
    ]
    adjusted = f", adjusted for {listing(design.covariates)}" if design.covariates else ""
    details = []
    if len(result.terms) > 1:
        details.append(f"type {'I' * request.sums_of_squares} sums of squares")
    if not request.interactions:
        details.append("no between-subject interactions")
    aside = f" ({listing(details)})" if details else ""
    return f"Data were analysed by ANOVA with {listing(factors)}{adjusted}{aside}."
