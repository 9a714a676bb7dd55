import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, log_loss
from sklearn.model_selection import (
    GroupShuffleSplit,
    RepeatedStratifiedKFold,
    StratifiedShuffleSplit,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from effectlab import analyses
from effectlab.errors import InputError
from experiments.datasets import Dataset
from experiments.forest import Forest
from experiments.splits import Scheme

SCORERS = {
    "mcc": "matthews_corrcoef",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced_accuracy",
    "macro_f1": "f1_macro",
    "roc_auc": "roc_auc_ovr",
    "log_loss": lambda model, x, y: log_loss(y, model.predict_proba(x)),
}
MODELS = {
    "knn": ({"neighbors": 4}, lambda seed: KNeighborsClassifier(4)),
    "random_forest": (
        {"trees": 12, "max_depth": 3},
        lambda seed: RandomForestClassifier(12, max_depth=3, random_state=seed),
    ),
    "logistic_regression": (
        {"c": 0.5, "scale": True},
        lambda seed: make_pipeline(StandardScaler(), LogisticRegression(C=0.5)),
    ),
    "decision_tree": ({}, lambda seed: DecisionTreeClassifier(random_state=seed)),
    "naive_bayes": ({}, lambda seed: GaussianNB()),
    "gradient_boosting": (
        {"trees": 5},
        lambda seed: HistGradientBoostingClassifier(max_iter=5, random_state=seed),
    ),
    "majority": ({}, lambda seed: DummyClassifier()),
}


def run(bench, **keys):
    return analyses.run(analyses.parse({"analysis": "experiment", **keys}), bench=bench)


def plain_scores(make, x, y, splits, scorer="matthews_corrcoef", seed=0):
    rows = x.iloc if isinstance(x, pd.DataFrame) else x
    return [
        get_scorer(scorer)(make(seed + i).fit(rows[train], y[train]), rows[test], y[test])
        for i, (train, test) in enumerate(splits)
    ]


def test_the_iris_experiment(bench):
    x, y = load_iris(return_X_y=True)
    splits = list(StratifiedShuffleSplit(100, train_size=0.5, random_state=0).split(x, y))
    result = run(bench, alpha=0.005)
    assert result.scores["kNN"].tolist() == plain_scores(
        lambda _: KNeighborsClassifier(), x, y, splits
    )
    assert result.scores["Forest"].tolist() == plain_scores(
        lambda seed: RandomForestClassifier(random_state=seed), x, y, splits
    )
    assert [stage.name for stage in result.stages] == ["5", "10", "50", "100"]
    (pair,) = result.stages[-1].comparison.pairs
    assert (pair.classic.p < 0.001, pair.corrected.p > 0.3, pair.verdict) == (
        True,
        True,
        "undecided",
    )


@pytest.mark.parametrize("load", [load_iris, load_breast_cancer])
def test_the_quick_forest_is_scikit_learns(load):
    x, y = load(return_X_y=True)
    for seed in range(3):
        expected = (
            RandomForestClassifier(30, random_state=seed).fit(x[::2], y[::2]).predict_proba(x)
        )
        assert np.array_equal(Forest(30, None, seed).fit(x[::2], y[::2]).predict_proba(x), expected)


@pytest.mark.parametrize(
    ("dataset", "load"), [("wine", load_wine), ("breast_cancer", load_breast_cancer)]
)
def test_every_model_and_metric(bench, dataset, load):
    x, y = load(return_X_y=True)
    splits = list(RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=7).split(x, y))[:3]
    models = [{"name": kind, "kind": kind, **settings} for kind, (settings, _) in MODELS.items()]
    for metric, scorer in SCORERS.items():
        scores = run(
            bench, dataset=dataset, models=models, metric=metric, folds=2, splits=[3], seed=7
        ).scores
        for kind, (_, make) in MODELS.items():
            expected = plain_scores(make, x, y, splits, scorer, 7)
            assert scores[kind] == pytest.approx(expected, rel=1e-9), (metric, kind)


@pytest.mark.parametrize(("metric", "scorer"), [("accuracy", "accuracy"), ("roc_auc", "roc_auc")])
def test_the_svm(bench, metric, scorer):
    x, y = load_breast_cancer(return_X_y=True)
    splits = StratifiedShuffleSplit(2, train_size=0.5, random_state=0).split(x, y)
    scores = run(
        bench,
        dataset="breast_cancer",
        models=[{"kind": "svm"}, {"kind": "majority"}],
        metric=metric,
        splits=[2],
    ).scores
    assert scores["SVM"] == pytest.approx(plain_scores(lambda _: SVC(), x, y, splits, scorer))


@pytest.fixture
def patients():
    random = np.random.default_rng(0)
    sick = random.random(90) < 0.4
    return pd.DataFrame(
        {
            "id": range(1, 91),
            "marker": np.where(random.random(90) < 0.1, np.nan, random.normal(sick * 2)),
            "site": random.choice(["west", "east", "north"], 90),
            "coded": sick.astype(int),
            "patient": [f"p{i // 3:02}" for i in range(90)],
            "status": np.where(sick, "sick", "healthy"),
        }
    )


def own_data(frame, **keys):
    models = [{"name": "kNN", "kind": "knn", "scale": True}, {"kind": "majority"}]
    return {
        "data": {"text": frame.to_csv(index=False)},
        "target": "status",
        "models": models,
        "splits": [4],
        **keys,
    }


def test_own_data_are_prepared_on_the_training_part_and_groups_stay_together(bench, patients):
    def make(_):
        numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        return make_pipeline(
            make_column_transformer((numbers, ["marker"]), (OneHotEncoder(), ["site"])),
            KNeighborsClassifier(),
        )

    splits = GroupShuffleSplit(4, train_size=0.5, random_state=0).split(
        patients, groups=patients["patient"]
    )
    result = run(bench, **own_data(patients, group="patient"))
    assert result.scores["kNN"] == pytest.approx(
        plain_scores(make, patients, patients["status"].to_numpy(), splits)
    )
    assert "“id” looks like an id" in result.notes[0]
    assert "“coded” copies the target" in result.notes[1]


def test_grouped_folds_never_part_a_group():
    groups = np.arange(60) // 3
    for train, test in Scheme(0, folds=4).splits(
        Dataset(np.zeros((60, 1)), groups % 2, ("a", "b"), groups=groups), 10
    ):
        assert not set(groups[train]) & set(groups[test])


def test_a_class_too_rare_to_split_is_named(bench, patients):
    patients.loc[0, "status"] = "unclear"
    with pytest.raises(InputError, match="too rare: “unclear”"):
        run(bench, **own_data(patients))
