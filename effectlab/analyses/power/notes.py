"""What a reader of a plan must know."""

import math

from effectlab.analyses.power.result import Plan
from effectlab.phrases import listing
from effectlab.report.formats import percent

_RANK_POWER_HOLDS_FROM = 10


def notes(plan: Plan) -> list[str]:
    request, found = plan.problem.request, []
    if plan.solved == "power":
        found.append(
            "This is power for an effect that you assume. Power worked out from a finished "
            "study's own effect only restates its p value."
        )
    if plan.steady_n and plan.steady_n > plan.n:
        found.append(
            f"An exact test's power rises in a sawtooth. It first reaches the goal at {plan.n:,}, "
            f"dips again, and stays above it from {plan.steady_n:,}."
        )
    if plan.conventions:
        sizes = listing(
            "no n" if math.isinf(row.n) else f"{row.n:,.0f}" for row in plan.conventions
        )
        found.append(
            f"Tools define f differently for repeated measures. For {percent(plan.goal)} power "
            f"the same f needs n = {sizes} in the conventions of G*Power, SPSS and Cohen. Check "
            "which one your f came from."
        )
    if 0 < request.dropout < 0.01:
        found.append(
            f"The drop-out is {percent(request.dropout)}, under one in a hundred. Did you mean "
            f"{percent(100 * request.dropout)}?"
        )
    if request.rank_test and min(plan.group_sizes) < _RANK_POWER_HOLDS_FROM:
        found.append(
            "With so few cases a rank test has few possible p values, and its real power can be "
            "well below this approximation. Plan for a few more."
        )
    if request.design == "model_comparison":
        found.append(
            "More splits reuse the same cases, so the corrected variance has a floor. Past a few "
            "dozen splits, only more data help."
        )
    if request.design == "two_proportions" and request.baseline is not None:
        risks = (request.baseline + plan.effect, request.baseline)
        if (
            min(
                size * min(risk, 1 - risk)
                for size, risk in zip(plan.group_sizes, risks, strict=True)
            )
            < 5
        ):
            found.append(
                "Fewer than 5 events or non-events are expected in a group, where the z test's "
                "power is only rough."
            )
    return found
