"""A request checked against its design, with raw units turned into a standardized effect."""

import math
from dataclasses import dataclass
from statistics import pstdev
from typing import Any

import numpy as np

from effectlab.analyses.power.catalogue import DESIGN_KEYS, DESIGNS, WIDTH_DESIGNS, Entry
from effectlab.analyses.power.request import Request, Unknown
from effectlab.errors import InputError
from effectlab.phrases import as_typed, listing, quoted
from stats.power.design import ContinuousDesign, Design
from stats.power.means import MeansDesign

_GIVEN: dict[Unknown, tuple[str, ...]] = {
    "n": ("effect", "power"),
    "power": ("effect", "n"),
    "effect": ("n", "power"),
    "alpha": ("effect", "n", "power"),
    "compromise": ("effect", "n", "beta_alpha_ratio"),
    "width": ("width",),
}
_GOALS = ("effect", "n", "power", "beta_alpha_ratio", "width")


@dataclass(frozen=True)
class Problem:
    request: Request  # With `effect`, `margin`, `groups` and `sd_ratio` filled in from raw units.
    entry: Entry
    design: Design
    unknown: Unknown
    unit_sd: float | None  # What one unit of the effect is in the user's own.
    effect_key: str  # The key that the user gave the effect in.


def given_keys(unknown: Unknown) -> tuple[str, ...]:
    return _GIVEN[unknown]


def problem_of(given: Request) -> Problem:
    entry = DESIGNS[given.design]
    given.forbid(
        sorted(DESIGN_KEYS.difference(entry.keys)), f"to the design {quoted(given.design)}"
    )
    effect_keys = [
        key
        for key in ("effect", "difference", "means", "proportion")
        if getattr(given, key) is not None
    ]
    if len(effect_keys) > 1:
        raise InputError(effect_keys[1], f"Give only one of {listing(map(quoted, effect_keys))}.")
    unit_sd, filled = _standardized(given)
    request = given.model_copy(update=filled)
    request.require(*entry.required, why=" for this design")
    unknown = _unknown(request)
    design = entry.build(request)
    effect_key = next(iter(effect_keys), "effect")
    if request.n is not None:
        _check_n(request, design, request.n, unknown)
    if unknown in ("n", "effect") and (request.power or 0) <= request.alpha / request.comparisons:
        raise InputError(
            "power",
            f"A power of {as_typed(request.power or 0)} is no more than α, which any test "
            "reaches. The usual goal is 0.8 or 0.9.",
        )
    if request.effect is not None:
        _check_effect(
            request,
            design,
            request.effect,
            effect_key,
            as_typed(getattr(given, effect_key)) if effect_key != "means" else "these means",
        )
    return Problem(request, entry, design, unknown, unit_sd, effect_key)


def effects_around(problem: Problem, effect: float, scalings: np.ndarray) -> np.ndarray:
    """Effects at those multiples of the distance from the null, as far as they are possible."""
    request, (weakest, strongest) = problem.request, problem.design.effect_span
    if request.design == "equivalence":
        weakest = math.copysign(weakest, effect)
    effects = weakest + (effect - weakest) * scalings
    if request.design == "equivalence":
        return effects[(effects * weakest >= 0)]
    if request.baseline is not None:
        return effects[
            (effects >= -request.baseline - 1e-12) & (effects <= 1 + 1e-12 - request.baseline)
        ]
    return effects[np.abs(effects) <= max(abs(strongest), abs(effect))]


def _standardized(given: Request) -> tuple[float | None, dict[str, Any]]:
    filled: dict[str, Any] = {}
    if given.proportion is not None:
        given.require("baseline")
        filled["effect"] = given.proportion - (given.baseline or 0)
    if given.sd is None:
        keys = ["difference", "means", "second_sd", "margin_difference"]
        for key in [*keys, "correlation"] if given.design == "paired_means" else keys:
            if getattr(given, key) is not None:
                given.require("sd", why=f" to go with {quoted(key)}")
        return None, filled
    sd = given.sd
    if given.second_sd is not None:
        given.forbid(("sd_ratio",), "together with “second_sd”")
        if not 0.01 <= given.second_sd / sd <= 100:
            raise InputError(
                "second_sd", "The two SDs must be within a factor of 100 of each other."
            )
        filled["sd_ratio"] = given.second_sd / sd
    if ratio := filled.get("sd_ratio", given.sd_ratio):
        sd *= math.sqrt((1 + ratio**2) / 2)
    if given.design == "paired_means" and given.correlation is not None:
        sd *= math.sqrt(2 * (1 - given.correlation))
    if given.difference is not None:
        filled["effect"] = given.difference / sd
    if given.margin_difference is not None:
        given.forbid(("margin",), "together with “margin_difference”")
        filled["margin"] = given.margin_difference / sd
    if given.means is not None:
        filled["effect"] = pstdev(given.means) / sd
        key = "measurements" if given.design == "repeated" and given.term == "within" else "groups"
        if given.term == "interaction" or given.convention != "gpower":
            raise InputError(
                "means",
                "Means give f for a main effect in G*Power's convention only. Give f itself.",
            )
        if getattr(given, key) not in (None, len(given.means)):
            raise InputError(
                "means", f"There are {len(given.means)} means for {getattr(given, key)} {key}."
            )
        filled[key] = len(given.means)
    if any(abs(filled.get(key, 0)) > 1e6 for key in ("effect", "margin")):
        raise InputError(
            "sd", f"An SD of {as_typed(given.sd)} makes the effect more than a million SDs."
        )
    return sd, filled


def _unknown(request: Request) -> Unknown:
    given = {key for key in _GOALS if getattr(request, key) is not None}
    unknown = request.solve or next(
        (name for name in _GIVEN if name != "alpha" and set(_GIVEN[name]) == given), None
    )
    if unknown is None:
        key = next((key for key in _GOALS[:3] if key not in given), "power")
        raise InputError(key, "Give two of “effect”, “n” and “power”; the third is solved.")
    request.require(*_GIVEN[unknown])
    request.forbid(given.difference(_GIVEN[unknown]), f"when solving for {quoted(unknown)}")
    if unknown == "width" and (request.design not in WIDTH_DESIGNS or request.rank_test):
        raise InputError(
            "solve", "Planning for an interval's width is offered for t intervals of means."
        )
    return unknown


def _check_n(request: Request, design: Design, n: int, unknown: Unknown) -> None:
    if n < design.smallest_n:
        raise InputError("n", f"This design needs an n of at least {design.smallest_n}, not {n}.")
    if isinstance(design, MeansDesign) and unknown in ("power", "effect"):
        least = float(design.least_p(n))
        if least > request.alpha / request.comparisons:
            raise InputError(
                "n",
                f"With n = {n}, the rank test's p is at least {least:.3g} whatever the data, so "
                "it has no power. Use a larger n.",
            )


def _check_effect(request: Request, design: Design, effect: float, key: str, typed: str) -> None:
    rule = None
    if isinstance(design, ContinuousDesign) and not design.signed and effect < 0:
        rule = "This effect size has no sign"
    elif request.design == "correlation" and abs(effect) >= 1:
        rule = "A correlation lies between −1 and 1"
    elif request.design == "regression" and effect + request.other_r_squared >= 1:
        rule = "The whole R² must stay under 1"
    elif request.baseline is not None and not 0 <= round(request.baseline + effect, 12) <= 1:
        rule = (
            f"With a baseline of {as_typed(request.baseline)}, the other proportion must stay "
            "between 0 and 1"
        )
    elif request.discordant is not None and abs(effect) > request.discordant:
        rule = "The difference cannot exceed the share of discordant pairs"
    if rule:
        raise InputError(key, f"{rule}, so {typed} cannot be right.")
