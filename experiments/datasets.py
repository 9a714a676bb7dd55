"""Features and classes as plain arrays."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

from stats.results import Floats, Integers

Bundled = Literal["iris", "wine", "breast_cancer", "digits"]

_LOADERS = {
    "iris": load_iris,
    "wine": load_wine,
    "breast_cancer": load_breast_cancer,
    "digits": load_digits,
}


@dataclass(frozen=True, eq=False)
class Dataset:
    features: Floats  # NaN where missing. A category is its number among the sorted labels.
    target: Integers  # Positions in `classes`.
    classes: tuple[str, ...]
    categorical: tuple[int, ...] = ()
    groups: Integers | None = None  # Cases of one group stay on one side of a split.

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.features.shape, self.categorical)).encode())
        for array in (self.features, self.target, self.groups):
            digest.update(b"" if array is None else np.ascontiguousarray(array).data)
        return digest.hexdigest()


@cache
def bundled(name: Bundled) -> Dataset:
    found = _LOADERS[name]()
    return Dataset(found.data, found.target, tuple(map(str, found.target_names)))
