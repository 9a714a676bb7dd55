import math
from dataclasses import replace

from effectlab.analyses.contingency import sentences
from effectlab.analyses.contingency.counts import counts_of
from effectlab.analyses.contingency.fit import compare_with_shares
from effectlab.analyses.contingency.independence import compare_groups
from effectlab.analyses.contingency.paired import compare_pairs
from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency
from effectlab.analyses.contingency.strata import compare_within_strata
from effectlab.progress import Progress
from stats.results import Estimate
from stats.verdict import judge

_RISK_MEASURES = ("risk_difference", "risk_ratio", "number_needed", "cohens_h")


def run(request: Request, progress: Progress) -> Contingency:
    counts = counts_of(request, progress)
    if request.paired:
        result = compare_pairs(request, counts)
    elif min(counts.table.shape) == 1:
        result = compare_with_shares(request, counts)
    else:
        request.forbid(("expected",), "unless the table is one row or one column")
        result = (compare_within_strata if counts.strata else compare_groups)(request, counts)
    if request.case_control and "odds_ratio" in result.effects:
        result = _without_risks(result)
    if request.smallest_effect:
        result = _with_verdict(result, request.smallest_effect)
    return replace(result, summary=sentences.summary(request, result))


def _with_verdict(result: Contingency, smallest_effect: float) -> Contingency:
    estimate = result.effects.get(result.leading_effect, Estimate())
    if result.leading_effect == "odds_ratio" or math.isnan(estimate.low):
        note = (
            "There is no verdict, as there is no risk difference or strength of association to "
            "judge."
        )
        return replace(result, notes=[*result.notes, note])
    return replace(result, verdict=judge(estimate, smallest_effect, result.n))


def _without_risks(result: Contingency) -> Contingency:
    note = (
        "In a case-control study the share of cases was set by design, so risks cannot be "
        "estimated. The risk difference, risk ratio and number needed to treat are withheld; the "
        "odds ratio is unaffected."
    )
    effects = {key: value for key, value in result.effects.items() if key not in _RISK_MEASURES}
    return replace(
        result,
        effects=effects,
        proportions=None,
        leading_effect="odds_ratio",
        notes=[*result.notes, note],
    )
