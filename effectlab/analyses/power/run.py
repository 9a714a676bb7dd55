import math
from dataclasses import replace
from typing import get_args

import numpy as np

from effectlab.analyses.power import sentences
from effectlab.analyses.power.problem import Problem, effects_around, problem_of
from effectlab.analyses.power.request import Request
from effectlab.analyses.power.result import Plan, Scenario
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from effectlab.progress import Progress
from effectlab.report.formats import PERCENT
from stats.power import solve
from stats.power.means import MeansDesign, ResampledModels
from stats.power.variance import Convention, Repeated

_USUAL_GOAL = 0.8
_SCALINGS = (0.5, 0.75, 0.9, 1.0, 1.1, 1.25, 1.5)


def run(given: Request, _: Progress) -> Plan:
    problem = problem_of(given)
    request, design = problem.request, problem.design
    try:
        effect, n, alpha = _solved(problem)
    except solve.UnreachableError as error:
        raise _why_unreachable(given, problem, error.nearest) from error
    goal = request.power or _USUAL_GOAL
    sizes, enrolled = (
        design.groups(n),
        [math.ceil(round(size / (1 - request.dropout), 9)) for size in design.groups(n)],
    )
    by_n, by_means = (
        problem.unknown == "n",
        isinstance(design, MeansDesign) and not isinstance(design, ResampledModels),
    )
    plan = Plan(
        solved=problem.unknown,
        n=n,
        total=sum(sizes),
        group_sizes=sizes,
        effect=effect,
        power=float(design.power(effect, n, alpha)),
        alpha=alpha,
        goal=goal,
        difference=effect * problem.unit_sd
        if problem.unit_sd and "difference" in problem.entry.raw
        else None,
        width=_width(problem, n),
        normal_approximation=design.normal_approximation(effect, goal, alpha)
        if by_n and by_means and isinstance(design, MeansDesign) and effect != design.null
        else None,
        steady_n=solve.steady_sample_size(design, effect, n, goal, alpha)
        if by_n and design.sawtooth
        else None,
        enrol=enrolled[0] if request.dropout else None,
        enrol_total=sum(enrolled) if request.dropout else None,
        sensitivity=_sensitivity(problem, effect, n, goal, alpha),
        conventions=_conventions(design, effect, n, goal, alpha)
        if isinstance(design, Repeated)
        else None,
        problem=problem,
    )
    return replace(plan, summary=sentences.justification(plan), notes=sentences.notes(plan))


def _solved(problem: Problem) -> tuple[float, int, float]:
    request, design = problem.request, problem.design
    effect, n, power = request.effect or 0.0, request.n or 0, request.power or _USUAL_GOAL
    alpha = request.alpha / request.comparisons
    if problem.unknown == "n":
        n = solve.sample_size(design, effect, power, alpha)
    elif problem.unknown == "alpha":
        alpha = solve.alpha_for_power(design, effect, n, power)
    elif problem.unknown == "compromise":
        alpha = solve.compromise_alpha(design, effect, n, request.beta_alpha_ratio or 1)
    elif problem.unknown == "width" and isinstance(design, MeansDesign):
        width = (request.width or 0) / (problem.unit_sd or 1)
        n = solve.sample_size_for_width(design, width, _confidence(request), request.assurance)
    if problem.unknown in ("effect", "width"):
        effect = solve.detectable_effect(design, n, power, alpha)
    return effect, n, alpha


def _confidence(request: Request) -> float:
    return 1 - (1 - request.confidence) / request.comparisons


def _width(problem: Problem, n: int) -> float | None:
    if problem.unknown != "width" or not isinstance(problem.design, MeansDesign):
        return None
    width = problem.design.width(n, _confidence(problem.request), problem.request.assurance)
    return float(width) * (problem.unit_sd or 1)


def _why_unreachable(given: Request, problem: Problem, nearest: float) -> InputError:
    request, design = problem.request, problem.design
    floor = (
        " More splits reuse the same cases, so the corrected variance has a floor: more data are "
        "needed." * isinstance(design, ResampledModels)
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
    effect, (weakest, strongest) = request.effect or 0.0, design.effect_span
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


def _sensitivity(
    problem: Problem, effect: float, n: int, goal: float, alpha: float
) -> list[Scenario]:
    effects = np.array(
        list(dict.fromkeys(effects_around(problem, effect, np.array(_SCALINGS)).tolist()))
    )
    sizes = solve.sample_sizes(problem.design, effects, goal, alpha)
    powers = problem.design.power(effects, n, alpha)
    return [
        Scenario(f"{x:.4g}", x, size, power)
        for x, size, power in zip(effects.tolist(), sizes.tolist(), powers.tolist(), strict=True)
    ]


def _conventions(
    design: Repeated, effect: float, n: int, goal: float, alpha: float
) -> list[Scenario]:
    return [
        Scenario(
            name,
            effect,
            float(solve.sample_sizes(other, effect, goal, alpha)[0]),
            float(other.power(effect, n, alpha)),
        )
        for name in get_args(Convention)
        for other in [replace(design, convention=name)]
    ]
