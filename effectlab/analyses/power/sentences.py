"""The sample-size justification, and the plan in a sentence."""

import re

from effectlab import __version__
from effectlab.analyses.power.result import Plan
from effectlab.phrases import as_typed, listing, with_unit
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
    return format(number, ".3g" if abs(number) < 1000 else ",.0f").replace("-", "−")


def power_text(power: float) -> str:
    return "> 99.9%" if power > 0.9995 else PERCENT(power)


def test_name(plan: Plan) -> str:
    request, entry = plan.problem.request, plan.problem.entry
    name = marked("Welch *t* test") if request.sd_ratio else entry.test
    if request.rank_test:
        name = _RANK_TESTS[request.design]
    if "alternative" not in entry.keys:
        return name
    return f"{'two' if plan.problem.design.alternative == 'two_sided' else 'one'}-sided {name}"


def sample(plan: Plan, sizes: list[int] | None = None) -> str:
    sizes = sizes or plan.group_sizes
    unit = plan.problem.entry.unit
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
    of = f" in {request.measure}" if request.measure else ""
    if request.baseline is not None:
        return (
            f"a proportion of {short(100 * (request.baseline + plan.effect))}% against "
            f"{percent(request.baseline)}{of}"
        )
    if request.discordant is not None:
        return f"a difference of {short(100 * plan.effect)} percentage points{of}"
    sds = listing(map(as_typed, filter(None, (request.sd, request.second_sd))))
    basis = f"(SD {with_unit(sds, request.unit_of_differences)}; {standardized})"
    if plan.difference is not None:
        return (
            "a difference of "
            f"{with_unit(short(plan.difference), request.unit_of_differences)}{of} {basis}"
        )
    if request.means:
        means = listing(map(as_typed, request.means))
        return f"means of {with_unit(means, request.unit)}{of} {basis}"
    return f"an effect of {standardized}{of}"


def achievement(plan: Plan) -> str:
    request = plan.problem.request
    if request.margin is None:
        return f"to detect {effect_text(plan)}"
    margin = (
        with_unit(short(request.margin * plan.problem.unit_sd), request.unit_of_differences)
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
        width = with_unit(
            short(plan.width), request.unit_of_differences if plan.problem.unit_sd else "SD"
        )
        return (
            f"With {sample(plan)}, the {percent(request.confidence)} confidence interval will be "
            f"no wider than {width} with {percent(request.assurance)} assurance."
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
        source = request.effect_source.rstrip(".") or "[state the source of this effect]"
        source = re.sub(r"^(An?|The|Our)(?= )", lambda article: article[0].lower(), source)
        sentences.append(f"The effect is based on {source}.")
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
    if request.rank_test:
        assumed.append("normally distributed data")
    if request.design == "repeated":
        assumed.append(f"the convention for f that is {CONVENTIONS[request.convention]}")
    return assumed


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
