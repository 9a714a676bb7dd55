"""Marginal means, pairwise comparisons and simple effects."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from string import ascii_letters

import numpy as np

from effectlab.analyses.anova.design import Design
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Comparison, Family, Mean, Term
from effectlab.data.picker import position_of
from effectlab.errors import InputError
from effectlab.phrases import quoted
from stats import max_t, multiple_comparisons, rank_tests, standardized, unpooled
from stats.anova import f_ratio
from stats.linear_model import term_basis
from stats.means import Pairs
from stats.moments import Moments
from stats.multiple_comparisons import Adjusted
from stats.results import Contrast, Estimate, Floats
from stats.verdict import outcome_of

MOST_LEVELS_COMPARED = 50
_POOLED_FORMS = {"games_howell": "tukey", "tamhane": "tukey", "dunnett_welch": "dunnett"}

POOLED = tuple(_POOLED_FORMS.values())
Held = dict[str, Floats]  # Weights for the factors that are held at one level.


def families(request: Request, design: Design, notes: list[str]) -> list[Family]:
    compared = (
        [design.factor(request.compare, "compare")] if request.compare else list(design.factors)
    )
    controls = _controls(request, design, compared)
    if request.posthoc in ("dunnett", "dunnett_welch"):
        compared = list(controls)
    methods = {
        factor: _method(request, design, factor, factor in controls, notes) for factor in compared
    }
    if request.posthoc not in (None, "none") and all(
        (factor in design.within) != (request.posthoc == "paired_t") for factor in compared
    ):
        kind = "repeated measurements" if request.posthoc == "paired_t" else "separate groups"
        raise InputError(
            "posthoc", f"{quoted(request.posthoc)} is for {kind}, and none are compared here."
        )
    return [
        _family(request, design, factor, methods[factor], controls.get(factor), at, held)
        for factor in compared
        for at, held in _slices(request, design)
    ]


def simple_effects(request: Request, design: Design) -> list[Term]:
    factor = design.factor(request.compare or "", "compare")
    model = design.model
    basis = term_basis((0,), [len(design.factors[factor])]).T
    found = []
    for at, held in _slices(request, design):
        cells, conditions = map(
            np.array, zip(*(design.weights(held | {factor: row}) for row in basis), strict=True)
        )
        cells, conditions = (
            (cells[:1], conditions) if factor in design.within else (cells, conditions[:1])
        )
        conditions = (conditions / np.linalg.norm(conditions, axis=1, keepdims=True)).T
        hypothesis = model.cell_hypothesis(cells)
        name = f"{factor} | {at}"
        ratio = f_ratio(model, model.sum_of_squares(hypothesis, conditions), len(cells), conditions)
        term = Term(name, name, ratio)
        if design.can_unpool:
            tested = model, hypothesis, conditions
            term = replace(
                term,
                welch=unpooled.term_test(*tested),
                brown_forsythe=unpooled.brown_forsythe(*tested),
            )
        found.append(term)
    return found


def _controls(request: Request, design: Design, compared: list[str]) -> dict[str, int]:
    if request.control is None:
        return {}
    owners = [
        (factor, index) for factor in compared for index in range(len(design.factors[factor]))
    ]
    names = [design.factors[factor][index] for factor, index in owners]
    factor, index = owners[
        position_of(request.level_of(request.control), names, "control", "group")
    ]
    return {factor: index}


def _method(
    request: Request, design: Design, factor: str, has_control: bool, notes: list[str]
) -> str:
    if len(design.factors[factor]) > MOST_LEVELS_COMPARED and request.posthoc != "none":
        notes.append(
            f"{quoted(factor)} has more than {MOST_LEVELS_COMPARED} levels, so its pairs are not "
            "compared."
        )
        return "none"
    if request.posthoc == "none" or factor in design.within:
        return "none" if request.posthoc == "none" else "paired_t"
    default = "dunnett_welch" if has_control else "games_howell"
    method = default if request.posthoc in (None, "paired_t") else str(request.posthoc)
    if method == "dunn" and not (design.is_one_way and design.observations):
        raise InputError("posthoc", "Dunn's test needs the raw values of a one-way design.")
    if method in _POOLED_FORMS and not design.can_unpool:
        note = (
            "A group this small has no variance of its own, so the comparisons pool the variance "
            f"({_POOLED_FORMS[method].title()})."
        )
        if note not in notes:
            notes.append(note)
        return _POOLED_FORMS[method]
    return method


def _slices(request: Request, design: Design) -> list[tuple[str | None, Held]]:
    if request.at is None:
        return [(None, {})]
    other = design.factor(request.at, "at")
    if other == design.factor(request.compare or "", "compare"):
        raise InputError("at", "Simple effects compare one factor at each level of another.")
    return [
        (level, {other: design.pick(other, i)}) for i, level in enumerate(design.factors[other])
    ]


def _family(
    request: Request,
    design: Design,
    factor: str,
    method: str,
    control: int | None,
    at: str | None,
    held: Held,
) -> Family:
    levels, confidence = design.factors[factor], request.confidence
    pooled = request.posthoc in POOLED

    def contrast(first: int, second: int | None = None) -> Contrast:
        weights = design.pick(factor, first) - (
            0 if second is None else design.pick(factor, second)
        )
        return design.contrast(*design.weights(held | {factor: weights}), pooled)

    means = [Mean(name, contrast(index).estimate(confidence)) for index, name in enumerate(levels)]
    if method == "none":
        return Family(factor, at, method, "", means, [], [])
    others = [index for index in range(len(levels)) if index != control]
    to_control = control is not None and method not in ("games_howell", "tamhane", "tukey")
    positions = (
        [(i, control) for i in others if control is not None]
        if to_control
        else list(combinations(range(len(levels)), 2))
    )
    contrasts = [contrast(*pair) for pair in positions]
    if method == "dunn":
        adjusted = _dunn(design, positions, confidence)
    else:
        neighbours = [contrast(*pair) for pair in pairwise(others)] if to_control else None
        adjusted = _adjusted(method, contrasts, neighbours, len(levels), confidence)
    sizes = [
        _standardized(design, method, pair, found, confidence)
        for pair, found in zip(positions, contrasts, strict=True)
    ]
    suffix = "" if at is None else f" | {at}"
    pairs = [
        comparison(
            request,
            f"{levels[i]} - {levels[j]}{suffix}",
            f"{levels[i]} − {levels[j]}{suffix}",
            found,
            size,
        )
        for (i, j), found, (_, size) in zip(positions, adjusted, sizes, strict=True)
    ]
    if not to_control and all(pair.test.defined for pair in pairs):
        means = _lettered(
            means,
            [at for at, pair in zip(positions, pairs, strict=True) if pair.test.p < request.alpha],
        )
    return Family(factor, at, method, sizes[0][0], means, pairs, positions)


def _adjusted(
    method: str,
    contrasts: list[Contrast],
    neighbours: list[Contrast] | None,
    levels: int,
    confidence: float,
) -> list[Adjusted]:
    """With a control, `neighbours` compare each of the other levels with the next."""
    if method == "paired_t":
        return multiple_comparisons.by_holm(contrasts, confidence)
    if method == "tamhane":
        return multiple_comparisons.by_sidak(contrasts, confidence)
    if neighbours is None:
        return multiple_comparisons.by_max_t(contrasts, max_t.all_pairs(levels), confidence)
    family = max_t.against_control(multiple_comparisons.loadings(contrasts, neighbours))
    return multiple_comparisons.by_max_t(contrasts, family, confidence)


def comparison(
    request: Request, name: str, title: str, found: Adjusted, size: Estimate
) -> Comparison:
    smallest = request.smallest_effect
    verdict = outcome_of(found.difference, smallest) if smallest else None
    return Comparison(name, title, found.difference, found.test, size, verdict)


def _dunn(
    design: Design, positions: Sequence[tuple[int, int]], confidence: float
) -> list[Adjusted]:
    each = multiple_comparisons.bonferroni_confidence(confidence, len(positions))
    shifts = [rank_tests.shift(design.ordered[i], design.ordered[j], each) for i, j in positions]
    return list(map(Adjusted, shifts, multiple_comparisons.dunn(*design.ranks, positions)))


def _standardized(
    design: Design, method: str, pair: tuple[int, int], contrast: Contrast, confidence: float
) -> tuple[str, Estimate]:
    i, j = pair
    if method == "dunn":
        usable = min(len(design.ordered[i]), len(design.ordered[j])) > 1
        return "cliffs_delta", rank_tests.mann_whitney(
            design.ordered[i], design.ordered[j], confidence
        ).dominance if usable else Estimate()
    if design.is_one_way and design.can_unpool:
        return "unpooled_d", standardized.unpooled_d(
            design.moments[i], design.moments[j], confidence
        )
    if design.is_one_way_repeated:
        n = design.moments[i].n
        difference = Moments(contrast.value, contrast.standard_error * math.sqrt(n), n)
        return "cohens_dav", standardized.cohens_dav(
            Pairs(design.moments[i], design.moments[j], difference), confidence
        )
    return "model_d", model_d(design, contrast, confidence)


def model_d(design: Design, contrast: Contrast, confidence: float) -> Estimate:
    return standardized.model_d(
        contrast, design.model.residual_sd, design.model.error_df, confidence
    )


def _lettered(means: list[Mean], different: list[tuple[int, int]]) -> list[Mean]:
    order = sorted(range(len(means)), key=lambda index: -means[index].mean.value)
    sets = multiple_comparisons.undivided_sets(order, different)
    if len(sets) > len(ascii_letters):
        return means
    return [
        replace(
            mean,
            letters="".join(
                letter
                for letter, members in zip(ascii_letters, sets, strict=False)
                if index in members
            ),
        )
        for index, mean in enumerate(means)
    ]
