"""The inputs that give the same plan in G*Power 3.1."""

from effectlab.analyses.power.result import Plan
from effectlab.report.model import Column, Row, Table
from effectlab.report.text import plain

_ANALYSES = {
    "n": "A priori",
    "power": "Post hoc",
    "effect": "Sensitivity",
    "alpha": "Criterion",
    "compromise": "Compromise",
}
_RANK_TESTS = {
    "two_means": (
        "t tests: Means: Wilcoxon-Mann-Whitney test (two groups), parent distribution Normal"
    ),
    "paired_means": (
        "t tests: Means: Wilcoxon signed-rank test (matched pairs), parent distribution Normal"
    ),
    "one_mean": (
        "t tests: Means: Wilcoxon signed-rank test (one sample case), parent distribution Normal"
    ),
}
_REPEATED_TERMS = {
    "within": "within factors",
    "between": "between factors",
    "interaction": "within-between interaction",
}
_CONVENTIONS = {"gpower": "as in GPower 3.0", "spss": "as in SPSS", "cohen": "as in Cohen (1988)"}
_SAME_INPUTS = {
    "groups": "Number of groups",
    "cells": "Number of groups",
    "df": "Df",
    "measurements": "Number of measurements",
    "predictors": "Total number of predictors",
    "discordant": "Prop discordant pairs",
}


def gpower_table(plan: Plan) -> Table | None:
    """None where G*Power has no such calculation."""
    request, entry = plan.problem.request, plan.problem.entry
    if not entry.gpower or plan.solved not in _ANALYSES or request.sd_ratio:
        return None
    test = _RANK_TESTS[request.design] if request.rank_test else entry.gpower
    inputs: dict[str, str | float | None] = {
        "Test": test,
        "Type of power analysis": _ANALYSES[plan.solved],
    }
    if "alternative" in entry.keys:
        inputs["Tail(s)"] = "Two" if request.alternative == "two_sided" else "One"
    if plan.solved != "effect":
        inputs |= _effect_inputs(plan)
    inputs |= {
        "α err prob": None if plan.solved in ("alpha", "compromise") else plan.alpha,
        "Power (1-β err prob)": request.power,
        "β/α ratio": request.beta_alpha_ratio,
        "Total sample size": None if plan.solved == "n" else plan.total,
        "Allocation ratio N2/N1": request.ratio if "ratio" in entry.keys else None,
    }
    inputs |= {
        name: getattr(request, key) for key, name in _SAME_INPUTS.items() if getattr(request, key)
    }
    if request.design == "regression":
        inputs["Number of tested predictors"] = request.tested or request.predictors
    if request.design == "repeated":
        inputs |= {
            "Test": f"{test}, {_REPEATED_TERMS[request.term]}",
            "Options: effect size specification": _CONVENTIONS[request.convention],
            "Number of groups": request.groups or 1,
            "Corr among rep measures": request.correlation
            if request.convention == "gpower"
            else None,
            "Nonsphericity correction ε": None if request.term == "between" else request.epsilon,
        }
    rows = [
        Row([name, value if isinstance(value, str) else f"{value:.9g}"])
        for name, value in inputs.items()
        if value is not None
    ]
    footnote = (
        "G*Power may give a total that does not divide into equal groups."
        if len(plan.group_sizes) > 2
        else ""
    )
    return Table("To reproduce this in G*Power", [Column("Input"), Column("Value")], rows, footnote)


def _effect_inputs(plan: Plan) -> dict[str, str | float | None]:
    request, effect = plan.problem.request, plan.effect
    if request.design == "two_proportions" and request.baseline:
        return {"Proportion p1": request.baseline + effect, "Proportion p2": request.baseline}
    if request.baseline:
        return {"Effect size g": effect, "Constant proportion": request.baseline}
    if request.discordant:
        fewer = request.discordant - effect
        return {"Odds ratio": (request.discordant + effect) / fewer if fewer else "∞"}
    if request.design == "regression":
        return {"Effect size f²": effect / (1 - request.other_r_squared - effect)}
    return {f"Effect size {plain(plan.problem.entry.symbol)}": abs(effect)}
