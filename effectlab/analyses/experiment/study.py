"""A request as a study, with what is wrong or suspect in its data said before any fit."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from effectlab.analyses.experiment.request import Request
from effectlab.data.load import load
from effectlab.data.picker import Factor, Picker
from effectlab.data.roles import is_identifier
from effectlab.data.table import distinct_names
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from effectlab.progress import Progress
from experiments.datasets import Dataset, bundled
from experiments.models import KINDS, Settings
from experiments.runner import Study
from experiments.splits import Scheme
from stats.results import Floats, Integers

MOST_CLASSES = 200
_RARE_BELOW = 10
_LARGEST_FEATURE = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Prepared:
    study: Study
    models: dict[str, Settings]
    dropped: int
    notes: list[str]


def prepare(request: Request, progress: Progress) -> Prepared:
    dataset = bundled(request.dataset or "iris")
    dropped = 0
    notes = list[str]()
    if request.data is not None:
        picker = Picker(load(request.data, progress))
        dataset = _from_table(request, picker, progress)
        dropped = int(picker.included.sum()) - len(dataset.target)
        notes = picker.notes
        if dropped:
            notes.append(f"{counted(dropped, 'case')} with no class or group left out.")
    names = distinct_names(model.name or KINDS[model.kind].title for model in request.models)
    models = dict(zip(names, (model.settings for model in request.models), strict=True))
    study = Study(
        dataset,
        Scheme(request.seed, request.train_fraction, request.folds),
        list(models.values()),
        max(request.splits),
    )
    notes += _check_classes(request, dataset)
    _check_first_split(request, study)
    for index, model in enumerate(request.models):
        if model.kind == "svm" and (
            request.metric == "log_loss"
            or (request.metric == "roc_auc" and len(dataset.classes) > 2)
        ):
            raise InputError(
                "metric",
                f"{quoted(names[index])} gives no probabilities, which this metric needs. Choose "
                "another metric or model.",
            )
    return Prepared(study, models, dropped, notes)


def _from_table(request: Request, picker: Picker, progress: Progress) -> Dataset:
    target = picker.factor(request.target or "", "target")
    group = picker.factor(request.group, "group") if request.group else None
    rows = (target.codes >= 0) & (group.codes >= 0 if group else True)
    classes, labels = _in_sorted_order(target.among(rows), picker)
    if not 2 <= len(labels) <= MOST_CLASSES:
        raise InputError(
            "target",
            f"{quoted(target.name)} has {counted(len(labels), 'class', 'classes')}. Choose a "
            f"column with 2 to {MOST_CLASSES}.",
        )
    taken = {target.name, group and group.name}
    names = request.features or [
        c.name for c in picker.table.columns if c.name not in taken and c.kind != "empty"
    ]
    features, categorical = list[Floats](), list[int]()
    for name in names:
        progress(0)  # The share that counts is that of the fits.
        column = picker.column(name, "features")
        if column.kind == "label":
            codes = _in_sorted_order(picker.factor(name, "features"), picker)[0][rows]
            values = np.where(codes < 0, np.nan, codes)
        else:
            values = picker.numbers(name, "features")[rows]
        if np.any(np.abs(values) > _LARGEST_FEATURE):
            raise InputError(
                "features", f"{quoted(name)} holds numbers too large for the models. Rescale it."
            )
        fault = "looks like an id" if is_identifier(column) else ""
        if _copies(values, classes):
            fault = "copies the target"
        if fault:
            fate = (
                "is used as you asked, and may flatter every model"
                if request.features
                else "is left out. Choose it as a feature to use it"
            )
            picker.notes.append(f"{quoted(column.name)} {fault}. It {fate}.")
        if request.features or not fault:
            if column.kind == "label":
                categorical.append(len(features))
            features.append(values)
    if not features:
        raise InputError("features", "No column is left to predict from.")
    table = np.column_stack(features)
    if gaps := int(np.isnan(table).sum()):
        picker.notes.append(
            f"{counted(gaps, 'missing feature value')}: numbers take the training part's median, "
            "and labels form a category of their own."
        )
    groups = _in_sorted_order(group.among(rows), picker)[0] if group else None
    return Dataset(table, classes, labels, tuple(categorical), groups)


def _in_sorted_order(factor: Factor, picker: Picker) -> tuple[Integers, tuple[str, ...]]:
    """scikit-learn sorts labels, and its splits and ties depend on their order."""
    numbers = pd.to_numeric(pd.Series(factor.levels, dtype=object), errors="coerce")
    numeric = picker.column(factor.name, "data").kind == "number" and numbers.notna().all()
    order = np.argsort(
        numbers.to_numpy() if numeric else np.array(factor.levels, object), kind="stable"
    )
    return np.append(np.argsort(order), -1)[factor.codes], tuple(factor.levels[i] for i in order)


def _copies(values: Floats, classes: Integers) -> bool:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return len(distinct) == classes.max() + 1 == len(pd.unique(codes * len(distinct) + classes))


def _check_classes(request: Request, dataset: Dataset) -> list[str]:
    sizes = dict(zip(dataset.classes, np.bincount(dataset.target).tolist(), strict=True))

    def fewer_than(least: int) -> str:
        return listing(f"{quoted(name)} ({size})" for name, size in sizes.items() if size < least)

    if too_rare := fewer_than(request.folds or 2):
        key, needs = (
            ("folds", f"{request.folds} folds need that many cases")
            if request.folds
            else ("target", "A split needs 2 cases")
        )
        raise InputError(
            key,
            f"{needs} of each class, and these are too rare: {too_rare}. Leave those rows out, or "
            "merge the classes.",
        )
    rare = fewer_than(_RARE_BELOW)
    return (
        [f"Some classes are rare, so scores will swing from split to split: {rare}."]
        if rare
        else []
    )


def _check_first_split(request: Request, study: Study) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            next(study.scheme.splits(study.dataset, 1))
    except ValueError as error:
        key = "folds" if request.folds else "train_fraction"
        raise InputError(key, f"These cases cannot be split that way. {error}") from error
