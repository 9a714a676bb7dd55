import math
from contextlib import closing
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from effectlab.analyses.experiment.bench import Bench
from effectlab.analyses.experiment.request import Request
from effectlab.analyses.experiment.study import Prepared, prepare
from effectlab.analyses.result import INLINE, Result
from effectlab.analyses.scores import split_report
from effectlab.analyses.scores.by_split import Comparison, Standards, compare
from effectlab.errors import InputError
from effectlab.phrases import quoted
from effectlab.progress import Progress
from effectlab.report.formats import percent
from experiments.metrics import TITLES
from experiments.runner import Ledger
from experiments.tasks import Fit
from stats.results import Floats


@dataclass(frozen=True)
class Stage:
    name: str
    comparison: Comparison = field(metadata=INLINE)


@dataclass(frozen=True)
class ModelFits:
    name: str
    fit_seconds: float
    predict_seconds: float
    confusion: Floats  # Summed over the splits: true class by predicted.


@dataclass(frozen=True, kw_only=True)
class Experiment(Result):
    n: int
    dropped: int
    features: int
    classes: list[str]
    class_sizes: list[int]
    finished_splits: int
    scores: dict[str, Floats]
    stages: list[Stage]
    fits: list[ModelFits]


def run(request: Request, progress: Progress, bench: Bench | None = None) -> Experiment:
    if bench is None:
        with closing(Bench()) as own:
            return run(request, progress, own)
    prepared = prepare(request, progress)
    bench.fit(prepared.study, progress)
    result = review(request, prepared, bench.ledger)
    if not result.scores:
        raise InputError("models", " ".join(result.notes[len(prepared.notes) :]))
    return result


def review(request: Request, prepared: Prepared, ledger: Ledger) -> Experiment:
    """The result of the splits that have finished so far. It fits nothing."""
    study, notes = prepared.study, list(prepared.notes)
    fits = _usable_fits(request, prepared, ledger, notes)
    finished = min(map(len, fits.values()), default=0)
    scores = {
        name: np.array([fit.scores[request.metric] for fit in found[:finished]])
        for name, found in fits.items()
    }
    standards = Standards(
        TITLES[request.metric],
        request.metric != "log_loss",
        request.confidence,
        request.alpha,
        request.smallest_effect,
    )
    sizes = (
        sorted({min(size, finished) for size in request.splits})
        if finished > 1 and len(fits) > 1
        else []
    )
    ratios = [fit.test_to_train for fit in next(iter(fits.values()), [])]
    stages = [
        Stage(
            str(size),
            compare(
                {name: x[:size] for name, x in scores.items()}, fmean(ratios[:size]), standards
            ),
        )
        for size in sizes
    ]
    if stages and finished < study.splits:
        notes.insert(
            0,
            f"{finished:,} of {study.splits:,} splits have finished, so this answer is "
            "provisional.",
        )
    lone = (
        "Fewer than two models finished, so there is nothing to compare."
        if len(fits) < 2
        else "No splits have been fitted yet."
    )
    return Experiment(
        summary=split_report.summary(
            stages[-1].comparison, setting(request, len(study.dataset.target))
        )
        if stages
        else lone,
        notes=notes + (stages[-1].comparison.notes if stages else []),
        n=len(study.dataset.target),
        dropped=prepared.dropped,
        features=study.dataset.features.shape[1],
        classes=list(study.dataset.classes),
        class_sizes=np.bincount(study.dataset.target).tolist(),
        finished_splits=finished,
        scores=scores,
        stages=stages,
        fits=[_totals(name, found[:finished]) for name, found in fits.items() if finished],
    )


def setting(request: Request, cases: int) -> str:
    """What follows the word “splits” in a sentence."""
    how = (
        f"repeated {request.folds}-fold"
        if request.folds
        else f"{percent(request.train_fraction)} for training"
    )
    kept = f", each {request.group} kept on one side" if request.group else ", stratified"
    task = (
        f"predicting {request.target}"
        if request.target
        else f"the {(request.dataset or 'iris').replace('_', ' ')} data"
    )
    return f" of {cases:,} cases ({task}; {how}{kept}; seed {request.seed})"


def _usable_fits(
    request: Request, prepared: Prepared, ledger: Ledger, notes: list[str]
) -> dict[str, list[Fit]]:
    usable = {}
    for name, settings in prepared.models.items():
        fits = ledger.fits(prepared.study, settings)
        if failure := ledger.failure(prepared.study, settings):
            notes.append(f"{quoted(name)} failed and is left out: {failure.reason.rstrip('.')}.")
        elif any(math.isnan(fit.scores[request.metric]) for fit in fits):
            notes.append(
                f"{quoted(name)} is left out: a test part lacks a class, so its "
                f"{TITLES[request.metric]} is undefined. Choose another metric."
            )
        else:
            usable[name] = fits
            if stuck := sum(not fit.converged for fit in fits):
                notes.append(
                    f"{quoted(name)} did not converge on {stuck:,} splits. Scaling the features "
                    "usually helps."
                )
    return usable


def _totals(name: str, fits: list[Fit]) -> ModelFits:
    return ModelFits(
        name,
        fmean(fit.fit_seconds for fit in fits),
        fmean(fit.predict_seconds for fit in fits),
        np.sum([fit.confusion for fit in fits], axis=0),
    )
