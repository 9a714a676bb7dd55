"""Classification metrics, equal to scikit-learn's.

Its functions validate their input for about a millisecond a call, longer than some models take to
fit. These work on a confusion matrix (true class by predicted), or on a stack of them at once.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy.stats import rankdata

from stats.results import UNDEFINED, Floats, Integers

CountMetric = Literal["mcc", "accuracy", "balanced_accuracy", "macro_f1"]
Metric = Literal[CountMetric, "roc_auc", "log_loss"]

TITLES: dict[Metric, str] = {
    "mcc": "Matthews correlation",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "roc_auc": "ROC AUC",
    "log_loss": "log loss",
}


def confusion_matrix(truth: Integers, predicted: Integers, classes: int) -> Floats:
    return (
        np.bincount(truth * classes + predicted, minlength=classes**2)
        .reshape(classes, -1)
        .astype(float)
    )


def accuracy(confusion: Floats) -> Floats:
    return _correct(confusion).sum(axis=-1) / confusion.sum(axis=(-2, -1))


def balanced_accuracy(confusion: Floats) -> Floats:
    return _mean_ratio(_correct(confusion), confusion.sum(axis=-1))


def macro_f1(confusion: Floats) -> Floats:
    return _mean_ratio(2 * _correct(confusion), confusion.sum(axis=-1) + confusion.sum(axis=-2))


def mcc(confusion: Floats) -> Floats:
    """Gorodkin's (2004) form for any number of classes; 0 where one side has a single class."""
    true, predicted = confusion.sum(axis=-1), confusion.sum(axis=-2)
    n = true.sum(axis=-1)
    covariance = _correct(confusion).sum(axis=-1) * n - np.sum(true * predicted, axis=-1)
    variances = (n**2 - np.sum(predicted**2, axis=-1)) * (n**2 - np.sum(true**2, axis=-1))
    return covariance / np.sqrt(np.where(variances > 0, variances, np.inf))


FROM_COUNTS: dict[CountMetric, Callable[[Floats], Floats]] = {
    "mcc": mcc,
    "accuracy": accuracy,
    "balanced_accuracy": balanced_accuracy,
    "macro_f1": macro_f1,
}


def roc_auc(truth: Integers, support: Floats) -> float:
    """Each class against the rest, averaged. `support` has a column a class."""
    members = truth[:, None] == np.arange(support.shape[1])
    if support.shape[1] == 2:
        members, support = members[:, 1:], support[:, 1:]
    sizes = members.sum(axis=0)
    if not np.all((sizes > 0) & (sizes < len(truth))):
        return UNDEFINED
    wins = np.sum(rankdata(support, axis=0) * members, axis=0) - sizes * (sizes + 1) / 2
    return float(np.mean(wins / sizes / (len(truth) - sizes)))


def log_loss(truth: Integers, probabilities: Floats) -> float:
    tiny = np.finfo(float).eps
    return float(
        -np.mean(np.log(np.clip(probabilities[np.arange(len(truth)), truth], tiny, 1 - tiny)))
    )


def _correct(confusion: Floats) -> Floats:
    return np.diagonal(confusion, axis1=-2, axis2=-1)


def _mean_ratio(numerators: Floats, denominators: Floats) -> Floats:
    """Over the classes that occur."""
    return np.sum(numerators / np.maximum(denominators, 1), axis=-1) / np.sum(
        denominators > 0, axis=-1
    )
