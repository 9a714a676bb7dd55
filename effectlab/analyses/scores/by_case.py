"""Two models' predictions on one test set."""

from dataclasses import dataclass, field, replace

import numpy as np

from effectlab.analyses.result import NOT_PRINTED, Result
from effectlab.analyses.scores.by_split import Standards
from effectlab.analyses.scores.request import Request
from effectlab.analyses.scores.split_report import verdict_card
from effectlab.data.picker import Picker
from effectlab.errors import InputError
from effectlab.phrases import counted
from effectlab.report import parts, plots
from effectlab.report.figure import Figure
from effectlab.report.formats import COUNT, fitting_interval, p_clause, percent, with_interval
from effectlab.report.model import Column, Report, Row, Section, Table
from experiments import metrics
from stats import model_comparison, paired_proportions
from stats.results import Estimate, Floats, Test

RESAMPLES = 10_000
MOST_CLASSES = 100
_CELLS_A_BATCH = 2_000_000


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
    truth = picker.factor(request.truth or "", "truth")
    names = request.columns or [name for name in picker.table.names if name != truth.name]
    if len(names) != 2:
        raise InputError("columns", f"Choose 2 columns of predictions, not {len(names)}.")
    factors = picker.on_shared_levels([truth, *(picker.factor(name, "columns") for name in names)])
    if (classes := len(factors[0].levels)) > MOST_CLASSES:
        raise InputError(
            "columns",
            f"There are {classes:,} different labels; the limit is {MOST_CLASSES}. Give predicted "
            "classes, not probabilities.",
        )
    cases = np.column_stack([factor.codes for factor in factors])
    cases = cases[(cases >= 0).all(axis=1)]
    if len(cases) < 2:
        raise InputError("data", "At least 2 cases need a true class and both predictions.")
    for name, predicted in zip(names, cases.T[1:], strict=True):
        if not np.isin(predicted, cases[:, 0]).any():
            raise InputError(
                "columns",
                f"No prediction in “{name}” is one of the true classes. Use the same labels in "
                "all three columns.",
            )
    dropped = int(picker.included.sum()) - len(cases)
    notes = [
        *picker.notes,
        *[f"{counted(dropped, 'case')} with a missing value left out."] * bool(dropped),
    ]
    wrong = (cases[:, 1:] != cases[:, :1]).astype(int)
    agreement = metrics.confusion_matrix(wrong[:, 0], wrong[:, 1], 2)
    scores = _resampled_scores(cases, classes, request)

    def estimate(values: Floats, confidence: float) -> Estimate:
        low, high = np.quantile(values[1:], [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
        return Estimate(float(values[0]), low, high) if low < high else Estimate(float(values[0]))

    gaps = scores[0] - scores[1]
    if not np.ptp(gaps) or not np.ptp(scores, axis=1).all():
        notes.append(
            "A score or the difference is the same in every resample, so it has no interval."
        )
    decisive = estimate(gaps, 1 - request.alpha)
    pair = CasePair(
        " - ".join(factor.name for factor in factors[1:]),
        estimate(gaps, request.confidence),
        model_comparison.decide(decisive, request.smallest_effect or 0),
        decisive,
    )
    models = [
        Scored(factor.name, estimate(values, request.confidence))
        for factor, values in zip(factors[1:], scores, strict=True)
    ]
    result = Predictions(
        n=len(cases),
        dropped=dropped,
        models=models,
        pairs=[pair],
        tests={"mcnemar": paired_proportions.mcnemar(agreement)},
        agreement=agreement,
        standards=standards,
        notes=notes,
    )
    return replace(result, summary=_summary(result))


def _summary(result: Predictions) -> str:
    difference, standards = result.pairs[0].difference, result.standards
    write = fitting_interval(difference)
    scores = " and ".join(f"{write(model.score.value)} for {model.name}" for model in result.models)
    return (
        f"On {result.n:,} test cases, the {standards.measure} was {scores}: a difference of "
        f"{with_interval(difference, write, standards.confidence)} (paired bootstrap); exact "
        f"McNemar test of the errors, {p_clause(result.tests['mcnemar'].p)}."
    )


def _resampled_scores(cases: np.ndarray, classes: int, request: Request) -> Floats:
    """Each model's score, then its score in every resample.

    Cases with the same truth and predictions are interchangeable, so a resample is one multinomial
    draw over those kinds of case, whatever the size of the test set.
    """
    keys, counts = np.unique(
        np.ravel_multi_index(tuple(cases.T), [classes] * 3), return_counts=True
    )
    truth, *predictions = np.unravel_index(keys, [classes] * 3)
    generator, batch = (
        np.random.default_rng(request.seed),
        max(1, _CELLS_A_BATCH // max(classes**2, len(keys))),
    )

    def scores_of(weights: np.ndarray) -> list[Floats]:
        offsets = classes**2 * np.arange(len(weights))[:, None]
        cells = ((offsets + truth * classes + predicted).ravel() for predicted in predictions)
        stacks = (np.bincount(cell, weights.ravel(), len(weights) * classes**2) for cell in cells)
        return [
            metrics.FROM_COUNTS[request.metric](
                np.asarray(stack, float).reshape(-1, classes, classes)
            )
            for stack in stacks
        ]

    sizes = (min(batch, RESAMPLES - done) for done in range(0, RESAMPLES, batch))
    resampled = (
        scores_of(generator.multinomial(len(cases), counts / len(cases), size)) for size in sizes
    )
    return np.hstack([scores_of(counts[None]), *resampled])


def report(request: Request, result: Predictions) -> Report:
    (first, second), (pair,), standards = result.models, result.pairs, result.standards
    write, name = fitting_interval(pair.difference), f"{first.name} − {second.name}"
    rows = [
        Row([label, *parts.cells_of(value)], write, "paired_bootstrap")
        for label, value in (
            (first.name, first.score),
            (second.name, second.score),
            (name, pair.difference),
        )
    ]
    columns = [
        Column(""),
        Column(f"{second.name} right", COUNT),
        Column(f"{second.name} wrong", COUNT),
    ]
    agreement = [
        Row([f"{first.name} {side}", *counts])
        for side, counts in zip(("right", "wrong"), result.agreement.tolist(), strict=True)
    ]
    legend = (
        f"The difference in {standards.measure} with its {percent(request.confidence)} paired "
        "bootstrap interval."
    )
    footnote = (
        f"Percentile intervals from {RESAMPLES:,} resamples of the cases, seed {request.seed}. "
        "They are about these two fitted models, and leave out how retraining would vary."
    )
    return Report(
        title="Two models on one test set",
        headline=parts.headline(
            f"Difference in {standards.measure}, {name}",
            pair.difference,
            write,
            request.confidence,
            "paired_bootstrap",
        ),
        meaning=parts.difference_in_words(first.name, second.name, pair.difference, write),
        verdict=verdict_card(
            pair.verdict,
            first.name,
            second.name,
            pair.verdict_interval,
            1 - request.alpha,
            write,
            standards,
            "A larger test set would narrow it.",
        ),
        highlights=[parts.p_highlight("mcnemar", result.tests["mcnemar"].p)],
        figures=[
            Figure(
                "Difference",
                [
                    plots.forest(
                        {name: pair.difference},
                        f"Difference in {standards.measure}",
                        request.smallest_effect,
                    )
                ],
                legend,
                0.55,
            )
        ],
        summary=result.summary,
        notes=result.notes,
        sections=[
            Section(
                "Tables",
                [
                    parts.estimates_table("Scores", rows, request.confidence, footnote),
                    Table("Agreement", columns, agreement),
                ],
            )
        ],
    )
