"""One simulated study of each ANOVA design."""

import math
from itertools import combinations

import numpy as np

from benchmarks.calibration.setting import (
    ALPHA,
    LEVEL,
    Events,
    Setting,
    covers,
    rejects,
)
from stats import max_t, means, multiple_comparisons, one_way, unpooled
from stats.anova import anova_table
from stats.cells import Cells
from stats.linear_model import Model, all_terms
from stats.moments import Moments
from stats.ranks import rank_together
from stats.results import Contrast, Floats, Integers


def three_groups(random: np.random.Generator, setting: Setting) -> Events:
    groups = setting.groups(random, 3)
    sds = setting.sds(3)
    shares = setting.sizes(3) / setting.sizes(3).sum()
    null = [Moments.of(group) for group in groups]
    within = shares @ sds**2
    offsets = np.array([1.0, 0, -0.5]) * math.sqrt(within)
    between = shares @ (offsets - shares @ offsets) ** 2
    shifted = [Moments(m.mean + offset, m.sd, m.n) for m, offset in zip(null, offsets, strict=True)]
    model = Model(Cells.of_groups(shifted), all_terms(1))
    (source,) = anova_table(model, [], 3, LEVEL)
    (null_source,) = anova_table(Model(Cells.of_groups(null), all_terms(1)), [], 3, LEVEL)
    pairs = [means.welch(null[i], null[j]) for i, j in ((1, 0), (2, 0), (1, 2))]
    to_control = max_t.against_control(multiple_comparisons.loadings(pairs[:2], pairs[2:]))
    return {
        "Unpooled ω²*": covers(source.unpooled_omega_squared, between / (between + within)),
        "η², ω², ε² and f": covers(source.sizes.eta_squared, between / (between + within)),
        "Games-Howell, all pairs at once*": not _any_rejected(pairs, max_t.all_pairs(3)),
        "Dunnett for unequal SDs, all at once*": not _any_rejected(pairs[:2], to_control),
        "Welch's ANOVA test*": rejects(null_source.unpooled_test),
        "Kruskal-Wallis test": rejects(one_way.kruskal_wallis(*rank_together(groups), LEVEL).test),
    }


def factorial(random: np.random.Generator, setting: Setting) -> Events:
    """2 × 3, with an effect of the first factor and no interaction."""
    sizes, sds = setting.sizes(6), setting.sds(6)
    within = np.average(sds**2, weights=sizes)
    offsets = np.repeat([0.4, -0.4], 3) * math.sqrt(within)
    weights = np.repeat([1, -1], 3)
    values = np.concatenate(setting.groups(random, 6)) + np.repeat(offsets, sizes)
    model = _fitted(values[:, None], sizes, (2, 3))
    first, _, interaction = anova_table(model, [], 3, LEVEL)
    additive = anova_table(
        _fitted(values[:, None], sizes, (2, 3), interactions=False), [], 3, LEVEL
    )[1]
    ratio = (weights @ offsets) ** 2 / np.sum(1 / sizes) / sizes.sum() / within
    return {
        "Unpooled partial ω² of a factorial term*": covers(
            first.unpooled_omega_squared, ratio / (1 + ratio)
        ),
        "Partial η² and ω² of a factorial term": covers(
            first.sizes.partial_omega_squared, ratio / (1 + ratio)
        ),
        "Welch-James interaction test*": rejects(interaction.unpooled_test),
        "Classical interaction F test": interaction.ratio.p < ALPHA,
        "Welch-James test, type II or main effects only*": rejects(additive.unpooled_test),
        "Classical F test, type II or main effects only": additive.ratio.p < ALPHA,
    }


def ancova(random: np.random.Generator, setting: Setting) -> Events:
    """Three groups whose covariates differ on average. Its slope is 1."""
    sizes, sds = setting.sizes(3), setting.sds(3)
    group = np.repeat(np.arange(3), sizes)
    covariate = random.normal(group / 2)
    null = covariate + sds[group] * setting.noise(random, sizes.sum())
    within = np.average(sds**2, weights=sizes)
    signal = np.array([1.0, 0, -0.5])[group] * math.sqrt(within)
    null_model, model = (_fitted(y[:, None], sizes, (3,), covariate) for y in (null, null + signal))
    null_term, term = (anova_table(fit, [], 3, LEVEL)[0] for fit in (null_model, model))
    no_slope = anova_table(
        _fitted((null - covariate)[:, None], sizes, (3,), covariate), [], 3, LEVEL
    )[1]
    unexplained = signal - np.polyval(np.polyfit(covariate, signal, 1), covariate)
    ratio = unexplained.var() / within
    pairs = [unpooled.contrast(null_model, weights, np.ones(1)) for weights in _differences(3)]
    return {
        "Unpooled partial ω² with a covariate*": covers(
            term.unpooled_omega_squared, ratio / (1 + ratio)
        ),
        "Games-Howell on adjusted means*": not _any_rejected(pairs, max_t.all_pairs(3)),
        "Welch-James test with a covariate*": rejects(null_term.unpooled_test),
        "Unpooled test of the covariate*": rejects(no_slope.unpooled_test),
        "Classical ANCOVA F test": null_term.ratio.p < ALPHA,
    }


def repeated(random: np.random.Generator, setting: Setting) -> Events:
    """Four conditions; unequal SDs break sphericity."""
    sds, n = setting.sds(4), setting.n
    values = setting.noise(random, n, 1) + sds * setting.noise(random, n, 4)
    offsets = np.array([-0.6, 0, 0, 0.6]) * math.sqrt(np.mean(sds**2))
    null_model, model = (_fitted(y, np.array([n]), ()) for y in (values, values + offsets))
    null, found = (anova_table(fit, [4], 3, LEVEL)[0] for fit in (null_model, model))
    truth = offsets.var() / (offsets.var() + 1 + np.mean(sds**2))
    pairs = [null_model.contrast(np.ones(1), weights) for weights in _differences(4)]
    return {
        "ω² of a within term*": covers(found.sizes.omega_squared, truth),
        "Paired differences, all at once*": _all_span_zero(pairs),
        "Greenhouse-Geisser test*": null.ratio.corrected_p < ALPHA,
    }


def mixed(random: np.random.Generator, setting: Setting) -> Events:
    """Two groups of random walks over four conditions."""
    sizes, sds = setting.sizes(2), setting.sds(2)
    group = np.repeat([0, 1], sizes)
    walks = sds[group, None] * setting.noise(random, sizes.sum(), 4).cumsum(axis=1)
    within = 2.5 * np.average(sds**2, weights=sizes)  # A walk's variance is 1, 2, 3 and 4.
    # Only the first group moves, so that every term has an effect.
    course = np.array([0, 0.5, 1, 2]) * math.sqrt(within)
    null_model, model = (
        _fitted(y, sizes, (2,)) for y in (walks, walks + np.outer(group == 0, course))
    )
    null, found = (anova_table(fit, [4], 3, LEVEL) for fit in (null_model, model))
    ratios = np.array([course.mean() ** 2, course.var()]) / np.sum(1 / sizes) / sizes.sum() / within
    of_groups, of_interaction = ratios / (1 + ratios)
    conditions = [(np.full(2, 0.5), weights) for weights in _differences(4)]
    return {
        "Unpooled generalized ω², between*": covers(found[0].unpooled_omega_squared, of_groups),
        "Unpooled generalized ω², interaction*": covers(
            found[2].unpooled_omega_squared, of_interaction
        ),
        "Pooled generalized η², between": covers(found[0].sizes.generalized_eta_squared, of_groups),
        "Mixed design's paired differences*": _all_span_zero(
            [unpooled.contrast(null_model, *x) for x in conditions]
        ),
        "The same, pooled": _all_span_zero([null_model.contrast(*x) for x in conditions]),
        "Mixed design, unpooled between test*": rejects(null[0].unpooled_test),
        "Mixed design, unpooled within test*": rejects(null[1].unpooled_test),
        "Mixed interaction, unpooled test*": rejects(null[2].unpooled_test),
        "Mixed interaction, pooled Greenhouse-Geisser test": null[2].ratio.corrected_p < ALPHA,
    }


def twelve_groups(random: np.random.Generator, setting: Setting) -> Events:
    groups = [Moments.of(group) for group in setting.groups(random, 12)]
    (source,) = anova_table(Model(Cells.of_groups(groups), all_terms(1)), [], 3, LEVEL)
    pairs = [means.welch(*pair) for pair in combinations(groups, 2)]
    return {
        "Games-Howell, 12 groups*": not _any_rejected(pairs, max_t.all_pairs(12)),
        "Tamhane's T2, 12 groups": all(
            x.difference.spans_zero for x in multiple_comparisons.by_sidak(pairs, LEVEL)
        ),
        "Welch's or Brown-Forsythe test, 12 groups*": rejects(
            source.brown_forsythe or source.unpooled_test
        ),
        "Welch's test alone, 12 groups": rejects(source.unpooled_test),
    }


def _fitted(
    values: Floats,
    sizes: Integers,
    shape: tuple[int, ...],
    covariate: Floats | None = None,
    interactions: bool = True,
) -> Model:
    cell = np.repeat(np.arange(len(sizes)), sizes)
    covariates = np.empty((len(values), 0)) if covariate is None else covariate[:, None]
    return Model(Cells.of(values, cell, shape, covariates), all_terms(len(shape), interactions))


def _differences(levels: int) -> list[Floats]:
    return [first - second for first, second in combinations(np.eye(levels), 2)]


def _any_rejected(contrasts: list[Contrast], family: max_t.MaxT) -> bool:
    t, df = np.array([(contrast.t, contrast.df) for contrast in contrasts]).T
    return bool(family.p(t, df).min() < ALPHA)


def _all_span_zero(contrasts: list[Contrast]) -> bool:
    return all(x.difference.spans_zero for x in multiple_comparisons.by_holm(contrasts, LEVEL))
