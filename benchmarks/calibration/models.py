"""Comparisons of models: over splits, over data sets and on one test set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.calibration.setting import ALPHA, Events, covers, rejects
from effectlab import analyses
from experiments import metrics
from stats import model_comparison
from stats.moments import Moments


def equal_models(random: np.random.Generator, splits: int) -> Events:
    """A fresh data set of 150 cases. Each model sees its own, equally telling, features."""
    y = np.arange(150) % 2
    x = random.normal(y[:, None] * 0.9, 1, (150, 4))
    first, second = np.array(
        [
            [
                np.mean(
                    KNeighborsClassifier().fit(own[train], y[train]).predict(own[test]) == y[test]
                )
                for own in (x[:, :2], x[:, 2:])
            ]
            for train, test in StratifiedShuffleSplit(
                splits, train_size=0.5, random_state=int(random.integers(2**31))
            ).split(x, y)
        ]
    ).T
    corrected = model_comparison.corrected_mean(Moments.of(first - second), 1.0)
    return {
        "Corrected t test*": corrected.test().p < ALPHA,
        "Classic test": model_comparison.classic(first, second, ALPHA).p < ALPHA,
    }


def data_sets(random: np.random.Generator, n: int) -> Events:
    """Equally good models, on n data sets."""
    events = {}
    for models, name in ((2, "Sign test of 2 models*"), (4, "Friedman's test of 4*")):
        result = _answer(dict(enumerate(random.random((models, n)))), across="datasets")
        events[name] = rejects(result.tests[result.leading_test])
    return events | {"Nemenyi's test, any pair of 4*": any(x.differs for x in result.pairs)}


def one_test_set(random: np.random.Generator, cases: int) -> Events:
    """Two good models that mostly agree, on three classes of unequal size."""
    classes = np.array([0.6, 0.3, 0.1])
    # The first model errs or not, by the second errs or not. A mistake names the next class.
    errors = np.array([[0.88, 0.06], [0.02, 0.04]])
    chances = np.multiply.outer(classes, errors)
    truth, *mistakes = np.unravel_index(
        random.choice(chances.size, cases, p=chances.ravel()), chances.shape
    )
    columns = dict(enumerate([truth, *((truth + wrong) % 3 for wrong in mistakes)]))
    first, second = (
        classes[:, None] * (right * np.eye(3) + wrong * np.roll(np.eye(3), 1, axis=1))
        for right, wrong in (errors.sum(axis=1), errors.sum(axis=0))
    )
    events = {}
    for metric, score in metrics.FROM_COUNTS.items():
        (pair,) = _answer(columns, across="cases", truth="0", metric=metric).pairs
        name = f"Difference in {metrics.TITLES[metric]}{'*' if metric == 'accuracy' else ''}"
        events[name] = covers(pair.difference, float(score(1e6 * first) - score(1e6 * second)))
    return events


def _answer(columns: Mapping[int, np.ndarray], **keys: str) -> Any:
    data = {"columns": {str(name): values.tolist() for name, values in columns.items()}}
    return analyses.run(analyses.parse({"analysis": "scores", "data": data, **keys}))
