"""The user's own contrasts, with weights by level or by cell."""

import math
from itertools import product

import numpy as np

from effectlab.analyses.anova.design import Design
from effectlab.analyses.anova.posthoc import POOLED, comparison, model_d
from effectlab.analyses.anova.request import CustomContrast, Request
from effectlab.analyses.anova.result import Comparison
from effectlab.data.picker import position_of
from effectlab.errors import InputError
from effectlab.phrases import quoted
from stats import multiple_comparisons
from stats.results import Floats


def custom_contrasts(request: Request, design: Design) -> list[Comparison]:
    pooled = request.posthoc in POOLED
    contrasts = [
        design.contrast(*_custom_weights(design, given, request), pooled)
        for given in request.contrasts
    ]
    adjusted = multiple_comparisons.by_holm(contrasts, request.confidence)
    names = [given.name or f"Contrast {i}" for i, given in enumerate(request.contrasts, 1)]
    return [
        comparison(request, name, name, found, model_d(design, contrast, request.confidence))
        for name, contrast, found in zip(names, contrasts, adjusted, strict=True)
    ]


def _custom_weights(
    design: Design, given: CustomContrast, request: Request
) -> tuple[Floats, Floats]:
    """Each name is a level, or levels of several factors; other factors are averaged over."""
    if abs(sum(given.weights.values())) > 1e-9 * sum(map(abs, given.weights.values())):
        raise InputError(
            "contrasts",
            f"The weights of a contrast add up to 0, not {sum(given.weights.values()):g}.",
        )
    known: dict[str, dict[str, int]] = {}
    for choice in product(*([None, *range(len(levels))] for levels in design.factors.values())):
        chosen = {name: i for name, i in zip(design.factors, choice, strict=True) if i is not None}
        name = ", ".join(design.factors[factor][i] for factor, i in chosen.items())
        if name in known and name in given.weights:
            raise InputError(
                "contrasts", f"{quoted(name)} is a level of two factors. Name whole cells instead."
            )
        known[name] = chosen
    del known[""]
    table = np.zeros((len(design.model.cells.n), math.prod(map(len, design.within.values()))))
    for name, weight in given.weights.items():
        chosen = list(known.values())[
            position_of(request.level_of(name), list(known), "contrasts", "level or cell")
        ]
        table += weight * np.outer(
            *design.weights({f: design.pick(f, i) for f, i in chosen.items()})
        )
    row, column = np.unravel_index(np.argmax(np.abs(table)), table.shape)
    cells = table[:, column]
    conditions = table[row] / (table[row, column] or 1)
    if not table.any() or not np.allclose(
        np.outer(cells, conditions), table, atol=1e-9 * np.abs(table).max()
    ):
        raise InputError(
            "contrasts",
            "A contrast must compare something, and weigh the repeated conditions alike in every "
            "group.",
        )
    return cells, conditions
