"""Which of a term's tests and effect sizes a report leads with."""

from effectlab.analyses.anova.design import Design
from effectlab.analyses.anova.result import Term
from stats.results import Estimate, FTest


def leading_size(design: Design, term: Term) -> tuple[str, Estimate]:
    if term.unpooled_omega_squared and term.unpooled_omega_squared.defined:
        kind = "generalized" if design.within else "partial"
        key = "unpooled_omega_squared" if design.is_one_way else f"unpooled_{kind}_omega_squared"
        return key, term.unpooled_omega_squared
    key = "omega_squared" if design.within or design.is_one_way else "partial_omega_squared"
    return key, getattr(term.sizes, key)


def leading_test(term: Term) -> tuple[str, FTest]:
    """An unpooled one where there is one. A within term's is corrected for sphericity."""
    welch, ratio = term.welch, term.ratio
    if term.brown_forsythe and term.brown_forsythe.defined:
        return "brown_forsythe", term.brown_forsythe
    if welch and welch.defined:
        return "box" if ratio.sphericity else "welch_anova", welch
    test = FTest(
        ratio.f, ratio.df * ratio.epsilon, ratio.corrected_p, ratio.error_df * ratio.epsilon
    )
    return "greenhouse_geisser" if ratio.sphericity else "anova", test
