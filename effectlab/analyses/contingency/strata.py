"""A 2×2 table in each of several strata."""

from collections.abc import Iterator
from dataclasses import replace

from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency, Named
from effectlab.analyses.contingency.table import Counts, oriented
from effectlab.errors import InputError
from effectlab.phrases import counted
from stats import proportions, stratified
from stats.results import Estimate, Test

_MOST_STRATA_LISTED = 40


def compare_within_strata(request: Request, counts: Counts) -> Contingency:
    if counts.table.shape != (2, 2):
        raise InputError("strata", "Each stratum must be a 2×2 table.")
    counts = oriented(request, counts)
    usable = counts.layers.sum(axis=2).all(axis=1)
    layers, confidence = counts.layers[usable], request.confidence
    if not len(layers):
        raise InputError(
            "stratum", "No stratum holds both groups, so they cannot be compared within one."
        )
    odds = stratified.odds_ratio(layers, confidence)
    tests = {
        "mantel_haenszel": stratified.mantel_haenszel(layers),
        "homogeneity": stratified.homogeneity(layers, odds.value),
    }
    notes = _stratum_notes(request, int((~usable).sum()), odds, tests["homogeneity"])
    listed = [
        (name, layer)
        for name, layer in zip(counts.strata or [], counts.layers, strict=True)
        if layer.sum(axis=0).all() and layer.sum(axis=1).all()
    ]
    return Contingency(
        kind="stratified",
        **replace(counts, layers=layers).in_result(*notes),
        strata=[Named(name, proportions.odds_ratio(layer, confidence)) for name, layer in listed]
        if len(listed) <= _MOST_STRATA_LISTED
        else [],
        effects={
            "risk_difference": stratified.risk_difference(layers, confidence),
            "risk_ratio": stratified.risk_ratio(layers, confidence),
            "odds_ratio": odds,
        },
        tests=tests,
        leading_effect="risk_difference",
        leading_test="mantel_haenszel",
    )


def _stratum_notes(
    request: Request, left_out: int, odds: Estimate, homogeneity: Test
) -> Iterator[str]:
    if left_out:
        yield f"{counted(left_out, 'stratum', 'strata')} with only one of the groups left out."
    if not odds.low < odds.high:
        yield (
            "A diagonal is empty in every stratum, so the ratios and their tests are at a bound "
            "or undefined."
        )
    if not homogeneity.defined:
        yield (
            "Homogeneity cannot be tested: that takes two strata with both outcomes, and a "
            "finite odds ratio."
        )
    if homogeneity.p < request.alpha:
        yield "The odds ratio differs between strata, so one common value may mislead."
