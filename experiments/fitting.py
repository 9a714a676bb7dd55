"""One model on one split: the unit of work that runs in another process."""

import warnings
from time import perf_counter
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from experiments import metrics
from experiments.datasets import Dataset
from experiments.models import KINDS, preparation
from experiments.tasks import Failure, Fit, Outcome, Task
from stats.results import UNDEFINED, Floats, Integers


def fit_and_score(dataset: Dataset, task: Task) -> Outcome:
    try:
        with (
            warnings.catch_warnings(record=True) as caught,
            config_context(assume_finite=True, skip_parameter_validation=True),
        ):
            warnings.simplefilter("always", ConvergenceWarning)
            return _fit_and_score(dataset, task, caught)
    except Exception as error:  # Whatever one model raises must spare the others.
        return Failure(str(error).strip().partition("\n")[0] or type(error).__name__)


def _fit_and_score(dataset: Dataset, task: Task, caught: list[warnings.WarningMessage]) -> Fit:
    started = perf_counter()
    train, test = dataset.features[task.train], dataset.features[task.test]
    if prepare := preparation(dataset, task.settings.scale):
        train = prepare.fit_transform(train)
    model = KINDS[task.settings.kind].build(task.settings, task.seed)
    model.fit(train, dataset.target[task.train])
    fitted = perf_counter()
    classes = len(dataset.classes)
    truth = dataset.target[task.test]
    predicted, support, calibrated = _predict(
        model, prepare.transform(test) if prepare else test, classes
    )
    finished = perf_counter()

    confusion = metrics.confusion_matrix(truth, predicted, classes)
    scores: dict[str, float] = {
        name: float(score(confusion)) for name, score in metrics.FROM_COUNTS.items()
    }
    scores["roc_auc"] = UNDEFINED if support is None else metrics.roc_auc(truth, support)
    scores["log_loss"] = (
        metrics.log_loss(truth, support) if calibrated and support is not None else UNDEFINED
    )
    converged = not any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
    return Fit(
        scores, confusion, len(test) / len(train), fitted - started, finished - fitted, converged
    )


def _predict(model: Any, features: Floats, classes: int) -> tuple[Integers, Floats | None, bool]:
    """The classes, each class's support, and whether that is a probability. One pass gives all."""
    if hasattr(model, "predict_proba"):
        probabilities = np.zeros((len(features), classes))
        probabilities[:, model.classes_] = model.predict_proba(features)
        return probabilities.argmax(axis=1), probabilities, True
    if classes > 2:
        return model.predict(features), None, False
    margin = model.decision_function(features)
    return (margin >= 0).astype(int), np.column_stack([-margin, margin]), False
