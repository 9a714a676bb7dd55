"""Why a goal cannot be met, and the way on."""

from effectlab.analyses.power.problem import Problem
from effectlab.analyses.power.request import Request
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from effectlab.report.formats import PERCENT
from stats.power.means import ResampledModels


def why_unreachable(given: Request, problem: Problem, nearest: float) -> InputError:
    request, design = problem.request, problem.design
    floor = (
        " More splits reuse the same cases, so the corrected variance has a floor: more data are "
        "needed."
        if isinstance(design, ResampledModels)
        else ""
    )
    if problem.unknown == "width":
        best = nearest * (problem.unit_sd or 1)
        return InputError(
            "width",
            f"No n up to 100 million gives a width of {as_typed(request.width or 0)}; the "
            f"narrowest is {best:.3g}.{floor}",
        )
    if problem.unknown == "effect":
        return InputError(
            "n",
            f"With n = {request.n}, no possible effect gives a power of "
            f"{as_typed(request.power or 0)}; the nearest is {PERCENT(nearest)}. Use a larger n "
            "or another direction.",
        )
    if problem.unknown != "n":
        return InputError("n", "No α between 1e-12 and .5 meets that goal. Change n or the effect.")
    typed = (
        "these means"
        if given.means
        else f"an effect of {as_typed(getattr(given, problem.effect_key))}"
    )
    effect = request.effect or 0.0
    (weakest, strongest) = design.effect_span
    if request.margin is not None and (
        abs(effect) >= request.margin
        if request.design == "equivalence"
        else (effect - weakest) * strongest <= 0
    ):
        cause = f"With {typed}, the truth is not inside the margin, so no n can show that it is."
    elif effect == 0:
        cause = f"With {typed} there is nothing to detect: the power stays at α for any n."
    elif design.alternative != "two_sided" and (effect - weakest) * strongest < 0:
        cause = (
            f"The one-sided test looks the other way from {typed}, so no n gives it power. Change "
            "the alternative or the sign."
        )
    else:
        what = "No number of splits will do" if floor else "No n up to 100 million will do"
        cause = f"{what} for {typed}: the power stops at {PERCENT(nearest)}.{floor}"
    return InputError(problem.effect_key, cause)
