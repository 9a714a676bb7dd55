"""The sample-size justification, and the plan in a sentence."""

import math

from effectlab import __version__
from effectlab.analyses.power.result import Plan
from effectlab.phrases import as_typed, listing
from effectlab.report.formats import PERCENT, level, percent
from effectlab.report.text import marked

CONVENTIONS = {
    "gpower": "G*Power's default (f against the SD of single measurements)",
    "spss": "SPSS's (f from partial η², which already holds the correlation)",
    "cohen": "Cohen's (λ = f² · N, with no credit for repeated measurement)",
}
_RANK_TESTS = {
    "two_means": "Mann-Whitney test",
    "paired_means": "Wilcoxon signed-rank test",
    "one_mean": "Wilcoxon signed-rank test",
}


def short(number: float) -> str:
    return (
        f"{number:.3g}".replace("-", "−")
        if abs(number) < 1000
        else f"{number:,.0f}".replace("-", "−")
    )


def power_text(power: float) -> str:
    return "> 99.9%" if power > 0.9995 else PERCENT(power)


def test_name(plan: Plan) -> str:
    request, design = plan.problem.request, plan.problem.design
    name = (
        _RANK_TESTS[request.design]
        if request.rank_test
        else marked("Welch *t* test")
        if request.sd_ratio
        else plan.problem.entry.test
    )
    if "alternative" not in plan.problem.entry.keys:
        return name
    return f"{'two' if design.alternative == 'two_sided' else 'one'}-sided {name}"


def sample(plan: Plan, sizes: list[int] | None = None) -> str:
    sizes, unit = sizes or plan.group_sizes, plan.problem.entry.unit
    if len(sizes) == 1:
        return f"{sizes[0]:,} {unit}"
    part = "cell" if plan.problem.request.design == "factorial" else "group"
    each = (
        f"{sizes[0]:,} {unit} per {part}"
        if len(set(sizes)) == 1
        else f"{sizes[0]:,} and {sizes[1]:,} {unit}"
    )
    return f"{each} ({sum(sizes):,} in all)"


def effect_text(plan: Plan) -> str:
    request = plan.problem.request
    standardized = f"{plan.problem.entry.symbol} = {short(plan.effect)}"
    if request.baseline is not None:
        return (
            f"a proportion of {short(100 * (request.baseline + plan.effect))}% against "
            f"{percent(request.baseline)}"
        )
    if request.discordant is not None:
        return f"a difference of {short(100 * plan.effect)} percentage points"
    sds = listing(map(as_typed, filter(None, (request.sd, request.second_sd))))
    if plan.difference is not None:
        return f"a difference of {short(plan.difference)} (SD {sds}; {standardized})"
    if request.means:
        return f"means of {listing(map(as_typed, request.means))} (SD {sds}; {standardized})"
    return f"an effect of {standardized}"


def achievement(plan: Plan) -> str:
    request = plan.problem.request
    if request.margin is None:
        return f"to detect {effect_text(plan)}"
    margin = (
        f"{short(request.margin * plan.problem.unit_sd)}"
        if plan.problem.unit_sd
        else f"{short(request.margin)} SD"
    )
    claim = (
        f"equivalence within ±{margin}"
        if request.design == "equivalence"
        else f"non-inferiority at a margin of {margin}"
    )
    return f"to show {claim}, given {effect_text(plan)}"


def meaning(plan: Plan) -> str:
    request = plan.problem.request
    if plan.width is not None:
        unit = "" if plan.problem.unit_sd else " SD"
        return (
            f"With {sample(plan)}, the {percent(request.confidence)} confidence interval will be "
            f"no wider than {short(plan.width)}{unit} with {percent(request.assurance)} assurance."
        )
    return (
        f"With {sample(plan)}, a {test_name(plan)} at α = {level(plan.alpha)} has "
        f"{power_text(plan.power)} power {achievement(plan)}."
    )


def justification(plan: Plan) -> str:
    request = plan.problem.request
    opening = {
        "n": f"We planned the sample size a priori, for a power of at least {percent(plan.goal)}.",
        "power": "We worked out the power of the planned sample.",
        "effect": "We ran a sensitivity analysis for the available sample.",
        "alpha": f"We chose α so that the available sample has a power of {percent(plan.goal)}.",
        "compromise": (
            "We chose α by a compromise analysis, with β/α = "
            f"{as_typed(request.beta_alpha_ratio or 1)}."
        ),
        "width": "We planned the sample size for precision.",
    }[plan.solved]
    sentences = [opening, meaning(plan)]
    if request.effect is not None:
        sentences.append(
            "The effect is based on "
            f"{request.effect_source.rstrip('.') or '[state the source of this effect]'}."
        )
    if assumed := _assumptions(plan):
        sentences.append(f"This assumes {listing(assumed)}.")
    if request.comparisons > 1:
        sentences.append(
            f"An overall α of {level(min(1, plan.alpha * request.comparisons))} is shared among "
            f"{request.comparisons} planned comparisons (Bonferroni)."
        )
    if plan.enrol is not None and plan.enrol_total is not None:
        enrolled = (
            [plan.enrol, plan.enrol_total - plan.enrol]
            if len(plan.group_sizes) == 2
            else [plan.enrol] * len(plan.group_sizes)
        )
        sentences.append(
            f"To allow for {percent(request.dropout)} drop-out, we will enrol "
            f"{sample(plan, enrolled)}."
        )
    return " ".join(
        [*sentences, f"The calculation used {_method(plan)} in EffectLab {__version__}."]
    )


def _assumptions(plan: Plan) -> list[str]:
    request = plan.problem.request
    assumed = []
    if request.design == "repeated":
        assumed += [
            f"a test of the {request.term} term",
            f"{request.measurements} measurements",
            f"nonsphericity ε = {as_typed(request.epsilon)}",
        ]
    phrases = {
        "correlation": "a correlation of {} between measurements",
        "df": "{} degrees of freedom",
        "predictors": "{} predictors in all",
        "tested": "{} of them tested",
        "other_r_squared": "an R² of {} from the others",
        "sd_ratio": "that the second SD is {} times the first",
        "discordant": "a share of {} discordant pairs",
        "test_to_train": "a test set {} times the size of the training set",
    }
    assumed += [
        text.format(short(value))
        for key, text in phrases.items()
        if (value := getattr(request, key))
    ]
    assumed += ["normally distributed data"] * request.rank_test
    return assumed + [f"the convention for f that is {CONVENTIONS[request.convention]}"] * (
        request.design == "repeated"
    )


def _method(plan: Plan) -> str:
    request, design = plan.problem.request, plan.problem.design
    if plan.solved == "width":
        return "the sampling distribution of the SD"
    if request.rank_test:
        return marked("the noncentral *t* distribution at an asymptotic relative efficiency of 3/π")
    if design.sawtooth or request.design in ("correlation", "equivalence"):
        return "the test's exact distribution"
    return (
        "the normal approximation"
        if design.statistic == "z"
        else f"the noncentral {design.statistic} distribution"
    )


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
