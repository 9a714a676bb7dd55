"""Two models' predictions on one test set."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from effectlab.analyses.result import NOT_PRINTED, Result
from effectlab.analyses.scores.by_split import Standards
from effectlab.analyses.scores.gain import Gain
from effectlab.analyses.scores.request import Request
from effectlab.data.picker import Factor, Picker
from effectlab.errors import InputError
from effectlab.phrases import counted, quoted
from effectlab.report.formats import fitting_interval, p_clause, with_interval
from experiments import metrics
from stats import model_comparison, paired_proportions
from stats.paired_bootstrap import percentile_interval, resampled_scores
from stats.results import Estimate, Floats, Integers, Test

RESAMPLES = 10_000
MOST_CLASSES = 100


@dataclass(frozen=True)
class Scored:
    name: str
    score: Estimate


@dataclass(frozen=True)
class CasePair:
    name: str
    difference: Estimate
    verdict: model_comparison.Decision
    verdict_interval: Estimate


@dataclass(frozen=True, kw_only=True)
class Predictions(Result):
    n: int
    dropped: int
    models: list[Scored]
    pairs: list[CasePair]
    tests: dict[str, Test]
    agreement: Floats  # Rows: the first model right, wrong. Columns: the second.
    standards: Standards = field(metadata=NOT_PRINTED)


def compare_predictions(request: Request, picker: Picker, standards: Standards) -> Predictions:
    (truth, *predictions), cases = _complete_cases(request, picker)
    if dropped := int(picker.included.sum()) - len(cases):
        picker.notes.append(f"{counted(dropped, 'case')} with a missing value left out.")
    wrong = (cases[:, 1:] != cases[:, :1]).astype(int)
    agreement = metrics.confusion_matrix(wrong[:, 0], wrong[:, 1], 2)
    score = metrics.FROM_COUNTS[request.metric]
    scores = resampled_scores(cases, len(truth.levels), score, RESAMPLES, request.seed)
    models = [
        Scored(model.name, percentile_interval(values, request.confidence))
        for model, values in zip(predictions, scores, strict=True)
    ]
    difference, decisive = (
        percentile_interval(scores[0] - scores[1], level)
        for level in (request.confidence, 1 - request.alpha)
    )
    if any(math.isnan(x.low) for x in (difference, decisive, models[0].score, models[1].score)):
        picker.notes.append(
            "A score or the difference hardly varies between resamples, so it has no interval."
        )
    verdict = model_comparison.decide(decisive, request.smallest_effect or 0)
    result = Predictions(
        n=len(cases),
        dropped=dropped,
        models=models,
        pairs=[CasePair(f"{models[0].name} - {models[1].name}", difference, verdict, decisive)],
        tests={"mcnemar": paired_proportions.mcnemar(agreement)},
        agreement=agreement,
        standards=standards,
        notes=picker.notes,
    )
    return replace(result, summary=_summary(result))


def _complete_cases(request: Request, picker: Picker) -> tuple[list[Factor], Integers]:
    """The truth and both predictions: as factors, and as a table of their codes."""
    truth = picker.factor(request.truth or "", "truth")
    names = request.columns or [name for name in picker.table.names if name != truth.name]
    if len(names) != 2:
        raise InputError("columns", f"Choose 2 columns of predictions, not {len(names)}.")
    factors = picker.on_shared_levels([truth, *(picker.factor(name, "columns") for name in names)])
    if not 2 <= (classes := len(factors[0].levels)) <= MOST_CLASSES:
        raise InputError(
            "columns",
            f"The columns hold {counted(classes, 'label')}, and 2 to {MOST_CLASSES} can be "
            "compared. Give predicted classes, not probabilities.",
        )
    cases = np.column_stack([factor.codes for factor in factors])
    cases = cases[(cases >= 0).all(axis=1)]
    if len(cases) < 2:
        raise InputError("data", "At least 2 cases need a true class and both predictions.")
    for name, predicted in zip(names, cases.T[1:], strict=True):
        if not np.isin(predicted, cases[:, 0]).any():
            raise InputError(
                "columns",
                f"No prediction in {quoted(name)} is one of the true classes. Use the same labels "
                "in all three columns.",
            )
    return factors, cases


def gain_of(result: Predictions) -> Gain:
    (first, second), (pair,), standards = result.models, result.pairs, result.standards
    write = fitting_interval(pair.difference)
    return Gain(
        first.name,
        second.name,
        pair.difference,
        pair.verdict,
        pair.verdict_interval,
        1 - standards.alpha,
        standards,
        write,
    )


def _summary(result: Predictions) -> str:
    gain, standards = gain_of(result), result.standards
    scores = " and ".join(f"{gain.write(x.score.value)} for {x.name}" for x in result.models)
    return (
        f"On {result.n:,} test cases, the {standards.measure} was {scores}: a difference of "
        f"{with_interval(gain.difference, gain.write, standards.confidence)} (paired bootstrap); "
        "exact McNemar test of the errors, "
        f"{p_clause(result.tests['mcnemar'].p)}.{gain.conclusion}"
    )
