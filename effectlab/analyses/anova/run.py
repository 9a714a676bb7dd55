import math
from dataclasses import replace
from itertools import product, zip_longest

import numpy as np

from effectlab.analyses.anova import contrasts, posthoc, sentences
from effectlab.analyses.anova.caveats import caveats
from effectlab.analyses.anova.design import Design, design_of
from effectlab.analyses.anova.leading import leading_size
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Comparison, Term
from effectlab.analyses.result import Group
from effectlab.data.units import without_unit
from effectlab.progress import Progress
from stats import one_way
from stats.anova import anova_table
from stats.results import Estimate, FTest, Test
from stats.scales import label
from stats.verdict import Verdict, judge


def run(request: Request, progress: Progress) -> Anova:
    design = design_of(request, progress)
    found = design.observations
    notes = list(design.notes)
    terms = _terms(request, design)
    progress(0.5)
    tests, effects = _further_tests(request, design)
    if design.is_one_way:
        tests = {"welch": terms[0].welch or FTest(df=terms[0].ratio.df), **tests}
        if terms[0].brown_forsythe:
            tests = {"brown_forsythe": terms[0].brown_forsythe, **tests}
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
        contrasts=contrasts.custom_contrasts(request, design) if request.contrasts else None,
        verdict=_verdict(pairs, request.smallest_effect, n) if request.smallest_effect else None,
        measure=request.measure or without_unit(found.measure if found else "", request.unit),
        design=design,
    )
    result = replace(result, notes=[*notes, *caveats(request, result)])
    return replace(result, summary=sentences.summary(request, result))


def _terms(request: Request, design: Design) -> list[Term]:
    between, within = list(design.between), list(design.within)
    shape = [len(levels) for levels in design.within.values()]
    terms = []
    for source in anova_table(design.model, shape, request.sums_of_squares, request.confidence):
        covariate = [] if source.covariate is None else [design.covariates[source.covariate]]
        names = [
            *(between[i] for i in source.between),
            *covariate,
            *(within[i] for i in source.within),
        ]
        term = Term(
            ":".join(names),
            " × ".join(names),
            source.ratio,
            source.sizes,
            welch=source.unpooled_test,
            brown_forsythe=source.brown_forsythe,
            unpooled_omega_squared=source.unpooled_omega_squared,
        )
        size = leading_size(design, term)[1]
        terms.append(replace(term, label=label(size, "eta_squared", request.scale)))
    return terms


def _groups(request: Request, design: Design) -> list[Group]:
    names = [", ".join(levels) for levels in product(*design.factors.values())]
    return [
        Group.of(name, moments, request.confidence, values if moments.n else None)
        for name, moments, values in zip_longest(names, design.moments, design.ordered)
    ]


def _further_tests(request: Request, design: Design) -> tuple[dict[str, Test], dict[str, Estimate]]:
    tests: dict[str, Test] = {}
    effects: dict[str, Estimate] = {}
    if design.observations is None:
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
    if design.observations.values.size <= one_way.MOST_FOR_SHAPIRO and design.residuals is not None:
        tests["shapiro"] = one_way.shapiro_wilk(
            design.residuals.ravel(), design.model.cells.magnitude
        )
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
