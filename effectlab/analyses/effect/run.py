import math
from dataclasses import replace

from effectlab.analyses.effect import measures, sentences
from effectlab.analyses.effect.published import from_published
from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Effect, Values
from effectlab.analyses.effect.samples import Samples, samples_of
from effectlab.analyses.result import Group
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from effectlab.progress import Progress
from stats import bootstrap
from stats.results import Estimate
from stats.scales import label
from stats.shape import shape_of
from stats.verdict import judge

MOST_BOOTSTRAP_DRAWS = 5 * 10**9
# From about here on the mean's interval holds whatever the shape.
_SHAPE_MATTERS_BELOW = 1_000


def run(request: Request, progress: Progress) -> Effect:
    if request.published:
        result = from_published(request, request.published)
    else:
        result = _from_samples(request, samples_of(request, progress), progress)
    result = _with_verdict(request, result)
    return replace(result, summary=sentences.summary(request, result))


def _from_samples(request: Request, samples: Samples, progress: Progress) -> Effect:
    confidence, values = request.confidence, samples.values
    if samples.pairs:
        found = measures.paired(samples.pairs, values, confidence)
    elif request.design == "independent":
        found = measures.independent(samples.moments[0], samples.moments[1], values, confidence)
    else:
        found = measures.one_sample(samples.moments[0], request.mu, values, confidence)
    tests, margin = found.tests, request.smallest_effect
    if margin:
        margin *= found.standardizer if request.smallest_effect_in == "d" else 1
        tests = {**tests, "equivalence": found.difference.equivalence_test(margin)}
    ordered = values.ordered if values else [None] * len(samples.names)
    return Effect(
        n=samples.pairs.difference.n if samples.pairs else sum(m.n for m in samples.moments),
        dropped=samples.dropped,
        groups=[
            Group.of(name, moments, confidence, column)
            for name, moments, column in zip(samples.names, samples.moments, ordered, strict=True)
        ],
        effects=found.effects,
        tests=tests,
        leading_effect=found.leading_effect,
        leading_test=found.leading_test,
        label=label(found.effects[found.leading_effect], "d", request.scale),
        bootstrap=_bootstrap(request, values, progress) if values and request.bootstrap else None,
        notes=[*samples.notes, *_undefined_notes(samples, found), *_shape_notes(samples)],
        measure=request.measure or samples.measure,
        values=values,
        margin=margin,
    )


def _with_verdict(request: Request, result: Effect) -> Effect:
    if request.smallest_effect is None:
        return result
    in_units = request.smallest_effect_in == "units" and "mean_difference" in result.effects
    estimate = result.effects["mean_difference" if in_units else result.leading_effect]
    if math.isnan(estimate.low):
        return replace(result, notes=[*result.notes, "Without an interval there is no verdict."])
    return replace(result, verdict=judge(estimate, request.smallest_effect, result.n))


def _bootstrap(request: Request, values: Values, progress: Progress) -> dict[str, Estimate]:
    statistics = {"mean_difference": bootstrap.mean_difference, "cohens_d": bootstrap.pooled_d}
    samples = values.ordered
    if values.differences is not None:
        samples, statistics["cohens_dz"] = [values.differences], statistics.pop("cohens_d")
    elif request.design == "one_sample":
        samples = [samples[0] - request.mu]
    else:
        statistics["unpooled_d"] = bootstrap.unpooled_d
    resamples = request.bootstrap or 0
    sizes = [len(sample) for sample in samples]
    if min(sizes) < 5 or all(
        sample[-1] - sample[0] <= 1e-12 * abs(sample[0]) for sample in samples
    ):
        raise InputError(
            "bootstrap", "A bootstrap needs at least 5 values a group, with some spread."
        )
    if resamples * sum(sizes) > MOST_BOOTSTRAP_DRAWS:
        raise InputError(
            "bootstrap",
            f"{resamples} resamples of {sum(sizes):,} values is past the limit of 5 billion "
            "draws. With this much data the ordinary intervals are as good.",
        )
    return bootstrap.bca_intervals(
        samples, statistics, resamples, request.confidence, request.seed, progress
    )


def _undefined_notes(samples: Samples, found: measures.Measures) -> list[str]:
    flat = [
        quoted(name) for name, m in zip(samples.names, samples.moments, strict=True) if m.sd == 0
    ]
    notes = []
    if found.difference.standard_error == 0:
        cause = (
            f"Every pair differs by the same amount, {found.difference.value:.10g}"
            if samples.pairs
            else f"The values of {listing(flat)} do not vary"
        )
        notes.append(
            f"{cause}. With no error variance, t, p, the interval and the standardized effect are "
            "undefined."
        )
    elif flat:
        notes.append(
            f"The values of {listing(flat)} do not vary, so a measure in units of their SD is "
            "undefined. If they were normalised to a constant, use the one-sample design."
        )
    if "hodges_lehmann" in found.effects and math.isinf(found.effects["hodges_lehmann"].high):
        notes.append(
            "With so few values no rank-based interval reaches this confidence, so the "
            "Hodges-Lehmann limits are infinite."
        )
    if found.leading_test == "t" and found.difference.df == 1:
        notes.append("Hedges' correction is undefined with one degree of freedom.")
    return notes


def _shape_notes(samples: Samples) -> list[str]:
    if samples.values is None:
        return []
    judged = dict(zip(map(quoted, samples.names), samples.values.ordered, strict=True))
    if samples.values.differences is not None:
        judged = (
            {"the differences": samples.values.differences}
            if samples.pairs and samples.pairs.difference.sd
            else {}
        )
    notes = []
    for name, ordered in judged.items():
        shape = shape_of(ordered)
        outliers = shape.far_outliers
        if len(outliers) and (len(ordered) < _SHAPE_MATTERS_BELOW or shape.clearly_skewed):
            values = f" ({listing(f'{x:g}' for x in outliers)})" if len(outliers) <= 5 else ""
            notes.append(
                f"{counted(len(outliers), 'value')} of {name} "
                f"{'lies' if len(outliers) == 1 else 'lie'} far from the rest{values}. Nothing "
                "was removed; the rank-based measures are less swayed."
            )
        if shape.clearly_skewed:
            notes.append(
                f"The values of {name} are skewed (skewness {shape.skewness:.1f}). Measures that "
                "assume normal data, such as overlap, may mislead; see the Q-Q plot and the "
                "rank-based ones."
            )
    return notes
