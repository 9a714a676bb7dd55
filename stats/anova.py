"""The ANOVA table of a factorial, repeated or mixed design, with effect sizes for each term."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc

from stats import unpooled
from stats.linear_model import Model, Term, all_terms, term_basis
from stats.noncentral import f_noncentrality
from stats.results import UNDEFINED, Estimate, Floats, FTest
from stats.sphericity import Sphericity, sphericity


@dataclass(frozen=True)
class FRatio:
    """F and p are uncorrected for sphericity."""

    ss: float
    df: int
    error_ss: float
    error_df: float
    f: float
    p: float
    sphericity: Sphericity | None

    @property
    def epsilon(self) -> float:
        return self.sphericity.gg if self.sphericity and self.error_ss > 0 else 1.0

    @property
    def corrected_p(self) -> float:
        return self.sphericity.p_gg if self.sphericity else self.p


@dataclass(frozen=True)
class EffectSizes:
    eta_squared: Estimate
    partial_eta_squared: Estimate
    generalized_eta_squared: Estimate
    omega_squared: Estimate
    partial_omega_squared: Estimate
    epsilon_squared: Estimate
    cohens_f: Estimate


@dataclass(frozen=True)
class Source:
    """A row of the table: between factors or a covariate, crossed with within factors."""

    between: Term
    covariate: int | None
    within: Term
    ratio: FRatio
    sizes: EffectSizes
    # With each cell's own variance, where there are several cells and each has one.
    unpooled_test: FTest | None
    unpooled_omega_squared: Estimate | None
    brown_forsythe: FTest | None


def f_ratio(model: Model, ss: float, between_df: int, conditions: Floats) -> FRatio:
    root = model.error_root(conditions)
    within_df = conditions.shape[1]
    df, error_df = between_df * within_df, model.error_df * within_df
    error_ss = float(np.sum(root**2))
    f = ss / df / (error_ss / error_df) if error_ss > 0 else UNDEFINED
    corrections = sphericity(root, model.error_df, f, df) if within_df > 1 else None
    return FRatio(ss, df, error_ss, error_df, f, float(fdtrc(df, error_df, f)), corrections)


def anova_table(
    model: Model, within_shape: Sequence[int], sums_of_squares: int, confidence: float
) -> list[Source]:
    hypotheses: list[tuple[Term, int | None, Model, Floats]] = []
    for term in model.terms:
        fit = model if sums_of_squares == 3 else _without_terms_containing(model, term)
        hypotheses.append((term, None, fit, fit.term_hypothesis(term)))
    for index in range(model.cells.covariates):
        hypotheses.append(((), index, model, model.covariate_hypothesis(index)))

    rows, errors = [], []
    for within in all_terms(len(within_shape)):
        conditions = term_basis(within, within_shape)
        errors.append(float(np.sum(model.error_root(conditions) ** 2)))
        for between, covariate, fit, hypothesis in hypotheses:
            if between or within or covariate is not None:
                ss = fit.sum_of_squares(hypothesis, conditions)
                ratio = f_ratio(model, ss, len(hypothesis), conditions)
                own = _unpooled(fit, hypothesis, conditions, ratio, confidence)
                rows.append(((between, covariate, within), ratio, own))
    totals = _Totals(
        effects=sum(ratio.ss for _, ratio, _ in rows),
        errors=sum(errors),
        subject_mean_square=errors[0] / model.error_df,
        subjects_per_df=model.cells.n.sum() / model.error_df,
    )
    return [
        Source(*term, ratio, _effect_sizes(ratio, totals, confidence), *own)
        for term, ratio, own in rows
    ]


def _unpooled(
    fit: Model, hypothesis: Floats, conditions: Floats, ratio: FRatio, confidence: float
) -> tuple[FTest | None, Estimate | None, FTest | None]:
    if not fit.cells.have_own_variances:
        return None, None, None
    if ratio.error_ss == 0:
        return FTest(df=ratio.df), Estimate(), None
    return (
        unpooled.term_test(fit, hypothesis, conditions),
        unpooled.omega_squared(fit, hypothesis, conditions, confidence),
        unpooled.brown_forsythe(fit, hypothesis, conditions),
    )


def sizes_from_f(
    f: float, df: int, df2: float, observations: float, confidence: float
) -> EffectSizes:
    """With nothing but one F to go on, only the partial measures and Cohen's f mean anything."""
    ratio = FRatio(f * df, df, df2, df2, f, UNDEFINED, None)
    return _effect_sizes(ratio, _Totals(f * df, df2, 1.0, observations / df2), confidence)


def _without_terms_containing(model: Model, term: Term) -> Model:
    kept = [other for other in model.terms if not set(term) < set(other)]
    return model if kept == model.terms else Model(model.cells, kept)


@dataclass(frozen=True)
class _Totals:
    effects: float
    errors: float
    subject_mean_square: float
    subjects_per_df: float


def _effect_sizes(ratio: FRatio, totals: _Totals, confidence: float) -> EffectSizes:
    """The limits of λ give those of the term's variance, with all other variance held as observed.

    For one factor that is exactly η² = λ/(λ + N). ω² and ε² estimate the same share of the
    variance as η² does, with less bias, so they have its limits. Generalized η² is Olejnik and
    Algina's (2003) with every factor taken as manipulated.
    """
    if math.isnan(ratio.f):
        return EffectSizes(*[Estimate()] * 7)
    epsilon = ratio.epsilon
    observations = totals.subjects_per_df * ratio.error_df
    noncentrality = f_noncentrality(
        ratio.f, epsilon * ratio.df, epsilon * ratio.error_df, confidence
    )
    term_ss = noncentrality.map(lambda value: value / epsilon / observations * ratio.error_ss)
    term_ss = replace(term_ss, value=ratio.ss)

    def share(rest: float) -> Estimate:
        return term_ss.map(lambda ss: ss / (ss + rest))

    rest = totals.effects - ratio.ss + totals.errors
    mean_square = ratio.error_ss / ratio.error_df
    excess = max(0.0, ratio.ss - ratio.df * mean_square)
    eta, partial = share(rest), share(ratio.error_ss)
    return EffectSizes(
        eta_squared=eta,
        partial_eta_squared=partial,
        generalized_eta_squared=share(totals.errors),
        omega_squared=replace(eta, value=excess / (ratio.ss + rest + totals.subject_mean_square)),
        partial_omega_squared=replace(
            partial, value=excess / (excess + observations * mean_square)
        ),
        epsilon_squared=replace(eta, value=excess / (ratio.ss + rest)),
        cohens_f=term_ss.map(lambda ss: math.sqrt(ss / ratio.error_ss)),
    )
