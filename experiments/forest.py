"""scikit-learn's random forest, tree for tree, without its per-tree overhead.

On small data `RandomForestClassifier` spends most of its time cloning and validating. This grows
the same trees from the same seeds through the public tree API. A test holds the two equal.
"""

from typing import Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from stats.results import Floats, Integers


class Forest:
    def __init__(self, trees: int, max_depth: int | None, seed: int) -> None:
        self._seeds = np.random.RandomState(seed).randint(np.iinfo(np.int32).max, size=trees)
        self._max_depth = max_depth

    def fit(self, features: Floats, target: Integers) -> Self:
        features, n = np.ascontiguousarray(features, np.float32), len(target)
        self.classes_, self._trees = np.unique(target), []
        random = np.random.RandomState()  # Reseeding one is far quicker than making one a tree.
        for seed in self._seeds.tolist():
            random.seed(seed)
            drawn = np.bincount(random.randint(0, n, n), minlength=n).astype(float)
            random.seed(seed)
            tree = DecisionTreeClassifier(
                max_features="sqrt", max_depth=self._max_depth, random_state=random
            )
            self._trees.append(tree.fit(features, target, drawn, check_input=False).tree_)
        return self

    def predict_proba(self, features: Floats) -> Floats:
        features = np.ascontiguousarray(features, np.float32)
        votes = np.zeros((len(features), len(self.classes_)))
        for tree in self._trees:
            votes += tree.value[tree.apply(features), 0]
        return votes / len(self._trees)
