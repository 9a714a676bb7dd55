"""Seeded splits, all of them scikit-learn's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

from sklearn.model_selection import (
    GroupShuffleSplit,
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    StratifiedShuffleSplit,
)

from experiments.datasets import Dataset
from stats.results import Integers

Split = tuple[Integers, Integers]


@dataclass(frozen=True)
class Scheme:
    """Repeated hold-out, or repeated k-fold when `folds` is set. More splits extend fewer."""

    seed: int
    train_fraction: float = 0.5
    folds: int | None = None

    def splits(self, dataset: Dataset, wanted: int) -> Iterator[Split]:
        arrays = dataset.features, dataset.target
        if self.folds is None:
            splitter = StratifiedShuffleSplit if dataset.groups is None else GroupShuffleSplit
            found = splitter(wanted, train_size=self.train_fraction, random_state=self.seed).split(
                *arrays, dataset.groups
            )
        elif dataset.groups is None:
            found = RepeatedStratifiedKFold(
                n_splits=self.folds, n_repeats=wanted, random_state=self.seed
            ).split(*arrays)
        else:
            found = chain.from_iterable(
                StratifiedGroupKFold(
                    self.folds, shuffle=True, random_state=self.seed + repeat
                ).split(*arrays, dataset.groups)
                for repeat in count()
            )
        return islice(found, wanted)
