"""One row or column of counts, against expected shares."""

from dataclasses import replace

import numpy as np

from effectlab.analyses.contingency.notes import (
    expected_counts_note,
    monte_carlo_note,
)
from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency, Named
from effectlab.analyses.contingency.table import Counts
from effectlab.errors import InputError
from stats import association, exact_tables, proportions
from stats.scales import label


def compare_with_shares(request: Request, counts: Counts) -> Contingency:
    if len(counts.columns) == 1:
        counts = replace(
            counts, layers=counts.layers.swapaxes(1, 2), rows=counts.columns, columns=counts.rows
        )
    table = counts.table
    n = int(table.sum())
    df = table.size - 1
    shares = np.array(request.expected or [1.0] * table.size)
    if len(shares) != table.size or shares.min() < 1e-9 * shares.sum():
        raise InputError(
            "expected",
            f"Give one expected share, not next to zero, for each of the {table.size} categories.",
        )
    shares /= shares.sum()
    expected = n * shares[None]
    exact = exact_tables.goodness_of_fit(table[0], shares, request.seed)
    pearson = association.pearson(table, expected, df)
    w = association.cohens_w_of_fit(table[0], shares, request.confidence)
    small = association.expected_counts_are_small(expected)
    if not request.expected:
        counts = counts.noting(
            "A single row or column is tested against equal shares. Give expected shares to "
            "change that."
        )
    notes = [
        expected_counts_note(expected, small),
        monte_carlo_note(exact, table.size, request.seed),
    ]
    return Contingency(
        kind="goodness_of_fit",
        **counts.in_result(*notes),
        expected=expected,
        residuals=association.adjusted_residuals(table, expected),
        proportions=[
            Named(name, proportions.wilson(count, n, request.confidence))
            for name, count in zip(counts.columns, table[0].tolist(), strict=True)
        ],
        effects={"cohens_w": w},
        tests={
            "chi_square": pearson,
            "g": association.likelihood_ratio(table, expected, df),
            "multinomial": exact,
        },
        leading_effect="cohens_w",
        leading_test="multinomial" if small else "chi_square",
        label=label(w, "r", request.scale),
    )
