import math
from dataclasses import replace
from itertools import product, zip_longest

import numpy as np

from effectlab.analyses.anova import posthoc, sentences
from effectlab.analyses.anova.design import Design, design_of
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Comparison, Term
from effectlab.analyses.result import Group
from effectlab.phrases import listing, quoted
from effectlab.progress import Progress
from stats import one_way
from stats.anova import anova_table
from stats.linear_model import term_basis
from stats.results import Estimate, Floats, FTest, Test
from stats.scales import label
from stats.verdict import Verdict, judge


def run(request: Request, progress: Progress) -> Anova:
    design = design_of(request, progress)
    found, notes, terms = design.observations, list(design.notes), _terms(request, design)
    progress(0.5)
    residuals = (
        design.model.residuals(found.values, found.cell, found.covariate_table) if found else None
    )
    if residuals is not None and design.within:
        residuals = residuals - residuals.mean(axis=1, keepdims=True)
    tests, effects = _further_tests(request, design, residuals)
    if design.is_one_way:
        tests = {"welch": terms[0].welch or FTest(df=terms[0].ratio.df), **tests}
    families = posthoc.families(request, design, notes)
    pairs = [pair for family in families for pair in family.pairs]
    n = int(design.model.cells.n.sum())
    result = Anova(
        n=n,
        dropped=found.dropped if found else 0,
        replicates=found.replicates if found else None,
        groups=_groups(request, design),
        terms=terms,
        effects=effects,
        tests=tests,
        families=families,
        pairs=pairs,
        simple_effects=posthoc.simple_effects(request, design) if request.at else None,
        contrasts=posthoc.custom_contrasts(request, design) if request.contrasts else None,
        verdict=_verdict(pairs, request.smallest_effect, n) if request.smallest_effect else None,
        measure=request.measure or (found.measure if found else ""),
        design=design,
        residuals=residuals,
    )
    result = replace(result, notes=[*notes, *_caveats(request, result)])
    return replace(result, summary=sentences.summary(request, result))


def _terms(request: Request, design: Design) -> list[Term]:
    between, within = list(design.between), list(design.within)
    shape = [len(levels) for levels in design.within.values()]
    terms = []
    for source in anova_table(design.model, shape, request.sums_of_squares, request.confidence):
        covariate = [] if source.covariate is None else [design.covariates[source.covariate]]
        name = ":".join(
            [*(between[i] for i in source.between), *covariate, *(within[i] for i in source.within)]
        )
        # The unpooled methods weigh all cells alike, as type 3 does. With one between factor the
        # types agree on the terms that hold it.
        agree = request.sums_of_squares == 3 or (len(between) == 1 and bool(source.between))
        welch = omega = None
        if between and design.can_unpool and agree:
            welch = design.model.unpooled_test(source.between, term_basis(source.within, shape))
            omega = (
                None
                if within
                else design.model.unpooled_omega_squared(source.between, request.confidence)
            )
        term = Term(name, source.ratio, source.sizes, None, welch, omega)
        size = sentences.leading_size(design, term)[1]
        terms.append(replace(term, label=label(size, "eta_squared", request.scale)))
    return terms


def _groups(request: Request, design: Design) -> list[Group]:
    names = [", ".join(levels) for levels in product(*design.factors.values())]
    return [
        Group.of(name, moments, request.confidence, values if moments.n else None)
        for name, moments, values in zip_longest(names, design.moments, design.ordered)
    ]


def _further_tests(
    request: Request, design: Design, residuals: Floats | None
) -> tuple[dict[str, Test], dict[str, Estimate]]:
    tests: dict[str, Test] = {}
    effects: dict[str, Estimate] = {}
    if design.observations is None or residuals is None:
        return tests, effects
    if design.is_one_way:
        ranked = one_way.kruskal_wallis(*design.ranks, request.confidence)
        tests["kruskal_wallis"], effects["rank_epsilon_squared"] = ranked.test, ranked.effect
    if design.is_one_way_repeated:
        ranked = one_way.friedman(design.observations.values, request.confidence)
        tests["friedman"], effects["kendalls_w"] = ranked.test, ranked.effect
    if design.between:
        averages = (np.sort(rows.mean(axis=1)) for rows in design.observations.rows_by_cell)
        tests["levene"] = one_way.levene(
            [x for x in (averages if design.within else design.ordered) if len(x)]
        )
    if residuals.size <= one_way.MOST_FOR_SHAPIRO:
        tests["shapiro"] = one_way.shapiro_wilk(residuals.ravel(), design.model.cells.magnitude)
    return tests, effects


def _verdict(pairs: list[Comparison], smallest_effect: float, n: int) -> Verdict | None:
    """One pair that matters is enough; too small takes all of them."""
    verdicts = [
        judge(pair.difference, smallest_effect, n)
        for pair in pairs
        if not math.isnan(pair.difference.low)
    ]
    for outcome in ("matters", "undecided", "too_small"):
        if found := [verdict for verdict in verdicts if verdict.outcome == outcome]:
            return max(found, key=lambda verdict: verdict.n_to_decide or math.inf)
    return None


def _caveats(request: Request, result: Anova) -> list[str]:
    design, notes = result.design, []
    if flat := [quoted(term.name) for term in result.terms if term.ratio.error_ss == 0]:
        notes.append(
            f"There is no error variance for {listing(flat)}: the values have no spread beyond "
            "the effects themselves. F, p and the standardized effects are undefined. Check that "
            "the replicates are real and not copies."
        )
    elif any(
        test and not test.defined for test in (result.tests.get("welch"), result.terms[0].welch)
    ):
        lacking = [quoted(group.name) for group in result.groups if not group.sd > 0]
        notes.append(
            f"Welch's test needs spread in every group, and {listing(lacking)} has none, so the "
            "classical F leads."
        )
    elif any(not pair.test.defined for pair in result.pairs):
        notes.append("Some pairs have no error variance, so their p and interval are undefined.")
    if any(math.isinf(pair.difference.high) for pair in result.pairs):
        notes.append(
            "With so few values no rank-based interval reaches this confidence, so its limits "
            "are infinite."
        )
    if any(not group.sd > 0 for group in result.groups) and not notes:
        notes.append("A cell with one value, or with equal values, has no interval of its own.")
    for key, cause in (
        ("levene", "every value lies equally far from its group's median"),
        ("shapiro", "the residuals are too few or all equal"),
    ):
        if not flat and key in result.tests and not result.tests[key].defined:
            notes.append(f"{key.title()}'s test is undefined, as {cause}.")
    if any(
        term.ratio.sphericity
        and term.ratio.error_ss
        and math.isnan(term.ratio.sphericity.mauchly_w)
        for term in result.terms
    ):
        notes.append(
            "There are more conditions than subjects, so Mauchly's test is undefined and the "
            "sphericity correction is rough. The corrected p is on the safe side; more subjects "
            "or fewer conditions would sharpen it."
        )
    interactions = [
        quoted(term.name)
        for term in result.terms
        if ":" in term.name
        and term.name not in design.factors
        and sentences.leading_test(term)[1].p < request.alpha
    ]
    if interactions and request.at is None and len(design.factors) > 1:
        notes.append(
            f"The interaction {listing(interactions)} is significant, so means averaged over a "
            "factor may mislead. Look at the simple effects."
        )
    spreads = [group.sd for group in result.groups if group.sd > 0]
    if (
        design.between
        and not design.is_one_way
        and spreads
        and max(spreads) > 3 * min(spreads)
        and result.tests["levene"].p < request.alpha
    ):
        notes.append(
            "The cells' SDs differ more than threefold. Welch's tests and Games-Howell allow for "
            "that; the classical F tests and the effect sizes' intervals do not."
        )
    return notes
