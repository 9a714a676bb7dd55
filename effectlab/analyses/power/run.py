import math
from dataclasses import replace
from typing import get_args

import numpy as np

from effectlab.analyses.power import sentences
from effectlab.analyses.power.notes import notes
from effectlab.analyses.power.problem import Problem, effects_around, problem_of
from effectlab.analyses.power.request import Request
from effectlab.analyses.power.result import Plan, Scenario
from effectlab.analyses.power.unreachable import why_unreachable
from effectlab.progress import Progress
from stats.power import solve
from stats.power.design import Design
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
        raise why_unreachable(given, problem, error.nearest) from error
    goal = request.power or _USUAL_GOAL
    sizes = design.groups(n)
    enrolled = [math.ceil(round(size / (1 - request.dropout), 9)) for size in sizes]
    is_sawtooth = problem.unknown == "n" and design.sawtooth
    sd = problem.unit_sd if "difference" in problem.entry.raw else None
    plan = Plan(
        solved=problem.unknown,
        n=n,
        total=sum(sizes),
        group_sizes=sizes,
        effect=effect,
        power=float(design.power(effect, n, alpha)),
        alpha=alpha,
        goal=goal,
        difference=effect * sd if sd else None,
        width=_width(problem, n),
        normal_approximation=_normal_approximation(problem, effect, goal, alpha),
        steady_n=solve.steady_sample_size(design, effect, n, goal, alpha) if is_sawtooth else None,
        enrol=enrolled[0] if request.dropout else None,
        enrol_total=sum(enrolled) if request.dropout else None,
        sensitivity=_sensitivity(problem, effect, n, goal, alpha),
        conventions=_conventions(design, effect, n, goal, alpha),
        problem=problem,
    )
    return replace(plan, summary=sentences.justification(plan), notes=notes(plan))


def _solved(problem: Problem) -> tuple[float, int, float]:
    request, design = problem.request, problem.design
    effect = request.effect or 0.0
    n = request.n or 0
    power = request.power or _USUAL_GOAL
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


def _normal_approximation(
    problem: Problem, effect: float, goal: float, alpha: float
) -> float | None:
    design = problem.design
    if not isinstance(design, MeansDesign) or isinstance(design, ResampledModels):
        return None
    if problem.unknown != "n" or effect == design.null:
        return None
    return design.normal_approximation(effect, goal, alpha)


def _confidence(request: Request) -> float:
    return 1 - (1 - request.confidence) / request.comparisons


def _width(problem: Problem, n: int) -> float | None:
    if problem.unknown != "width" or not isinstance(problem.design, MeansDesign):
        return None
    width = problem.design.width(n, _confidence(problem.request), problem.request.assurance)
    return float(width) * (problem.unit_sd or 1)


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
    design: Design, effect: float, n: int, goal: float, alpha: float
) -> list[Scenario] | None:
    if not isinstance(design, Repeated):
        return None
    designs = {name: replace(design, convention=name) for name in get_args(Convention)}
    return [
        Scenario(
            name,
            effect,
            float(solve.sample_sizes(other, effect, goal, alpha)[0]),
            float(other.power(effect, n, alpha)),
        )
        for name, other in designs.items()
    ]
