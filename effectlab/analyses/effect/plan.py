"""Carries an effect to the power planner."""

from typing import Any

from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Effect
from effectlab.report.formats import percent

_DESIGNS = {"independent": "two_means", "paired": "paired_means", "one_sample": "one_mean"}


def plan_from(request: Request, result: Effect, cautious: bool) -> dict[str, Any] | None:
    """A power request, or None where there is no effect to plan on.

    A first study that gets followed up tends to have overestimated its effect. The cautious plan
    takes the interval's limit nearest zero.
    """
    plan: dict[str, Any] = {"design": _DESIGNS[request.design]}
    key = "cohens_dz" if request.design == "paired" else result.leading_effect
    if given := request.published:
        if "cohens_w" in result.effects:
            key = "cohens_w"
            plan = {"design": "chi_square", "df": result.tests["chi_square"].df}
        elif "cohens_f" in result.effects:
            key, plan = "cohens_f", {"design": "anova", "groups": given.df + 1}
            if request.design != "independent" or given.df2 not in (None, given.n - given.df - 1):
                return None
    size = result.effects[key].magnitude()
    effect = size.low if cautious else size.value
    if not effect > 0:
        return None
    part = (
        f"the lower limit of the {percent(request.confidence)} confidence interval"
        if cautious
        else "the estimate"
    )
    source = f"{part} from an earlier study with n = {result.n:,}"
    return {
        "analysis": "power",
        **plan,
        "effect": float(f"{effect:.4g}"),
        "power": 0.8,
        "effect_source": source,
    }
