"""One simulated study of each design. Each says which intervals covered and which tests erred."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import gammaincinv, ndtri

from effectlab.analyses.effect import measures
from effectlab.analyses.effect.result import Values
from stats import max_t, means, multiple_comparisons, rank_tests
from stats.anova import anova_table
from stats.linear_model import Cells, Model, all_terms, term_basis
from stats.moments import Moments
from stats.results import Contrast, Estimate, Floats, Integers

LEVEL, ALPHA = 0.95, 0.05
# A name with "test" in it counts false positives; any other, coverage. A star marks a default.
Events = dict[str, bool]

# The other groups' size as a multiple of n, and the SD of the first group and of the others.
SPREADS = {
    "equal": (1, 1, 1),
    "unequal SDs": (1, 4, 1),
    "small is noisy": (3, 4, 1),
    "small is quiet": (3, 1, 4),
}
_SHAPE = 2.0  # A gamma distribution with a skewness of 1.4.
_EFFECT = 0.8
_ONE = np.ones((1, 1))


@dataclass(frozen=True)
class Setting:
    n: int
    spread: str
    skewed: bool

    def sizes(self, groups: int) -> Integers:
        return np.array([self.n, *[self.n * SPREADS[self.spread][0]] * (groups - 1)])

    def sds(self, groups: int) -> Floats:
        _, first, others = SPREADS[self.spread]
        return np.array([first, *[others] * (groups - 1)], float)

    def noise(self, random: np.random.Generator, *shape: int) -> Floats:
        return (
            (random.gamma(_SHAPE, size=shape) - _SHAPE) / _SHAPE**0.5
            if self.skewed
            else random.normal(size=shape)
        )

    def groups(self, random: np.random.Generator, count: int) -> list[Floats]:
        return [
            np.sort(sd * self.noise(random, n))
            for n, sd in zip(self.sizes(count), self.sds(count), strict=True)
        ]


def _covers(estimate: Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


@cache
def _rank_truths(
    skewed: bool, first_sd: float, second_sd: float, shift: float
) -> tuple[float, float]:
    """The populations' Cliff's δ and median difference, from a fine grid of their quantiles."""
    levels = (np.arange(2000) + 0.5) / 2000
    z = (gammaincinv(_SHAPE, levels) - _SHAPE) / _SHAPE**0.5 if skewed else ndtri(levels)
    differences = np.subtract.outer(shift + first_sd * z, second_sd * z)
    return float(np.sign(differences).mean()), float(np.median(differences))


def two_groups(random: np.random.Generator, setting: Setting) -> Events:
    (first, second), sds, sizes = setting.groups(random, 2), setting.sds(2), setting.sizes(2)
    null, shift, base = (
        (Moments.of(first), Moments.of(second)),
        _EFFECT * math.sqrt(np.mean(sds**2)),
        40,
    )
    ordered = [first + base + shift, second + base]
    effects = measures.independent(
        Moments.of(ordered[0]), Moments.of(ordered[1]), Values(ordered), LEVEL
    ).effects
    delta, median = _rank_truths(setting.skewed, *sds, shift)
    return {
        "Mean difference*": _covers(effects["mean_difference"], shift),
        "Unpooled d*": _covers(effects["unpooled_d"], _EFFECT),
        "Cohen's d, and r and overlap from it": _covers(
            effects["cohens_d"], shift / math.sqrt(np.average(sds**2, weights=sizes - 1))
        ),
        "Hedges' g": _covers(
            effects["hedges_g"], shift / math.sqrt(np.average(sds**2, weights=sizes - 1))
        ),
        "Glass's Δ": _covers(effects["glass_delta"], shift / sds[1]),
        "Ratio of means": _covers(effects["ratio_of_means"], 1 + shift / base),
        "Cliff's δ": _covers(effects["cliffs_delta"], delta),
        "Hodges-Lehmann shift": _covers(effects["hodges_lehmann"], median),
        "Welch's t test*": means.welch(*null).test().p < ALPHA,
        "Student's t test": means.student(*null).test().p < ALPHA,
    }


def paired(random: np.random.Generator, setting: Setting) -> Events:
    sds, (shared, own, other) = setting.sds(2), setting.noise(random, 3, setting.n)
    first, second = sds[0] * (shared + own) / 2**0.5, sds[1] * (shared + other) / 2**0.5  # ρ = .5
    shift = _EFFECT * math.sqrt(np.mean(sds**2))
    effects = measures.paired(means.Pairs.of(first + shift, second), None, LEVEL).effects
    return {
        "Paired difference*": _covers(effects["mean_difference"], shift),
        "d_av*": _covers(effects["cohens_dav"], _EFFECT),
        "dz, and the one-sample d*": _covers(
            effects["cohens_dz"], shift / math.sqrt(sds @ sds - sds.prod())
        ),
        "Paired t test*": Moments.of(first - second).minus().test().p < ALPHA,
        "Wilcoxon test": rank_tests.wilcoxon(first - second, np.abs(first), LEVEL).test.p < ALPHA,
    }


def _any_rejected(contrasts: list[Contrast], family: max_t.MaxT) -> bool:
    t, df = np.array([(contrast.t, contrast.df) for contrast in contrasts]).T
    return bool(family.p(t, df).min() < ALPHA)


def three_groups(random: np.random.Generator, setting: Setting) -> Events:
    groups, sds, shares = (
        setting.groups(random, 3),
        setting.sds(3),
        setting.sizes(3) / setting.sizes(3).sum(),
    )
    null, within = [Moments.of(group) for group in groups], shares @ sds**2
    offsets = np.array([1.0, 0, -0.5]) * math.sqrt(within)
    between = shares @ (offsets - shares @ offsets) ** 2
    shifted = [Moments(m.mean + offset, m.sd, m.n) for m, offset in zip(null, offsets, strict=True)]
    model = Model(Cells.of_groups(shifted), all_terms(1))
    (source,) = anova_table(model, [], 3, LEVEL)
    pairs = [means.welch(null[i], null[j]) for i, j in ((1, 0), (2, 0), (1, 2))]
    to_control = max_t.against_control(multiple_comparisons.loadings(pairs[:2], pairs[2:]))
    return {
        "Unpooled ω²*": _covers(
            model.unpooled_omega_squared((0,), LEVEL), between / (between + within)
        ),
        "η², ω², ε² and f": _covers(source.sizes.eta_squared, between / (between + within)),
        "Games-Howell, all pairs at once*": not _any_rejected(pairs, max_t.all_pairs(3)),
        "Dunnett for unequal SDs, all at once*": not _any_rejected(pairs[:2], to_control),
        "Welch's ANOVA test*": Model(Cells.of_groups(null), all_terms(1))
        .unpooled_test((0,), _ONE)
        .p
        < ALPHA,
    }


def _fitted(values: Floats, sizes: Integers, shape: tuple[int, ...]) -> Model:
    cell = np.repeat(np.arange(len(sizes)), sizes)
    return Model(Cells.of(values, cell, shape, np.empty((len(values), 0))), all_terms(len(shape)))


def factorial(random: np.random.Generator, setting: Setting) -> Events:
    """2 × 3, with an effect of the first factor and no interaction."""
    sizes, sds = setting.sizes(6), setting.sds(6)
    within = np.average(sds**2, weights=sizes)
    offsets, weights = np.repeat([0.4, -0.4], 3) * math.sqrt(within), np.repeat([1, -1], 3)
    values = np.concatenate(setting.groups(random, 6)) + np.repeat(offsets, sizes)
    model = _fitted(values[:, None], sizes, (2, 3))
    first, _, interaction = anova_table(model, [], 3, LEVEL)
    ratio = (weights @ offsets) ** 2 / np.sum(1 / sizes) / sizes.sum() / within
    return {
        "Unpooled partial ω² of a factorial term*": _covers(
            model.unpooled_omega_squared((0,), LEVEL), ratio / (1 + ratio)
        ),
        "Partial η² and ω² of a factorial term": _covers(
            first.sizes.partial_omega_squared, ratio / (1 + ratio)
        ),
        "Welch-James interaction test*": model.unpooled_test((0, 1), _ONE).p < ALPHA,
        "Classical interaction F test": interaction.ratio.p < ALPHA,
    }


def repeated(random: np.random.Generator, setting: Setting) -> Events:
    """Four conditions; unequal SDs break sphericity. The mixed design has two groups of them."""
    sds, n, sizes = setting.sds(4), setting.n, setting.sizes(2)
    values = setting.noise(random, n, 1) + sds * setting.noise(random, n, 4)
    offsets = np.array([-0.6, 0, 0, 0.6]) * math.sqrt(np.mean(sds**2))
    (null,), (found,) = (
        anova_table(_fitted(x, np.array([n]), ()), [4], 3, LEVEL)
        for x in (values, values + offsets)
    )
    mixed = np.repeat(setting.sds(2), sizes)[:, None] * setting.noise(
        random, sizes.sum(), 4
    ).cumsum(axis=1)
    return {
        "ω² of a within term*": _covers(
            found.sizes.omega_squared, offsets.var() / (offsets.var() + 1 + np.mean(sds**2))
        ),
        "Greenhouse-Geisser test*": null.ratio.corrected_p < ALPHA,
        "Mixed interaction, unpooled test*": _fitted(mixed, sizes, (2,))
        .unpooled_test((0,), term_basis((0,), [4]))
        .p
        < ALPHA,
        "Mixed interaction, pooled Greenhouse-Geisser test": anova_table(
            _fitted(mixed, sizes, (2,)), [4], 3, LEVEL
        )[-1].ratio.corrected_p
        < ALPHA,
    }


STUDIES = (two_groups, paired, three_groups, factorial, repeated)
