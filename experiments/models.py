"""The kinds of model, and the preparation of features for them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from experiments.datasets import Dataset
from experiments.forest import Forest

Kind = Literal[
    "knn",
    "random_forest",
    "logistic_regression",
    "svm",
    "decision_tree",
    "naive_bayes",
    "gradient_boosting",
    "majority",
]

MOST_CATEGORIES = 50


@dataclass(frozen=True)
class Settings:
    """All that decides what a model learns. Each kind reads the settings that it lists."""

    kind: Kind
    scale: bool = False
    neighbors: int = 5
    trees: int = 100
    max_depth: int | None = None
    c: float = 1.0
    kernel: Literal["rbf", "linear"] = "rbf"
    learning_rate: float = 0.1


@dataclass(frozen=True)
class ModelKind:
    title: str
    settings: tuple[str, ...]
    build: Callable[[Settings, int], Any]


KINDS: dict[Kind, ModelKind] = {
    "knn": ModelKind(
        "Nearest neighbours", ("neighbors",), lambda s, _: KNeighborsClassifier(s.neighbors)
    ),
    "random_forest": ModelKind(
        "Random forest", ("trees", "max_depth"), lambda s, seed: Forest(s.trees, s.max_depth, seed)
    ),
    "logistic_regression": ModelKind(
        "Logistic regression",
        ("c",),
        lambda s, seed: LogisticRegression(C=s.c, max_iter=1000, random_state=seed),
    ),
    "svm": ModelKind(
        "SVM",
        ("c", "kernel"),
        lambda s, seed: SVC(C=s.c, kernel=s.kernel, random_state=seed),
    ),
    "decision_tree": ModelKind(
        "Decision tree",
        ("max_depth",),
        lambda s, seed: DecisionTreeClassifier(max_depth=s.max_depth, random_state=seed),
    ),
    "naive_bayes": ModelKind("Naive Bayes", (), lambda _, __: GaussianNB()),
    "gradient_boosting": ModelKind(
        "Gradient boosting",
        ("trees", "learning_rate", "max_depth"),
        lambda s, seed: HistGradientBoostingClassifier(
            max_iter=s.trees,
            learning_rate=s.learning_rate,
            max_depth=s.max_depth,
            random_state=seed,
        ),
    ),
    "majority": ModelKind("Majority baseline", (), lambda _, __: DummyClassifier()),
}


def preparation(dataset: Dataset, scale: bool) -> Any:
    """To be fitted on the training part only. None where the features can go in as they are."""
    steps = [StandardScaler()] if scale else []
    if np.isnan(dataset.features).any():
        steps.insert(0, SimpleImputer(strategy="median", keep_empty_features=True))
    numbers = make_pipeline(*steps) if steps else None
    if not dataset.categorical:
        return numbers
    categories = OneHotEncoder(
        handle_unknown="ignore", sparse_output=False, max_categories=MOST_CATEGORIES
    )
    numeric = [i for i in range(dataset.features.shape[1]) if i not in dataset.categorical]
    return ColumnTransformer(
        [
            ("numbers", numbers or "passthrough", numeric),
            ("categories", categories, list(dataset.categorical)),
        ]
    )
