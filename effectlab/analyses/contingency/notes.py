"""What a reader must know of sparse tables. A note that does not apply is empty."""

import numpy as np

from effectlab.phrases import counted
from effectlab.report.formats import PERCENT
from stats import exact_tables
from stats.results import ExactOrApproximateTest, Floats


def expected_counts_note(expected: Floats, small: bool) -> str:
    if not (under_five := int(np.count_nonzero(expected < 5))):
        return ""
    found = (
        f"{PERCENT(under_five / expected.size)} of the expected counts are under 5 (the least is "
        f"{expected.min():.2g})"
    )
    return f"{found}, so the exact test leads." if small else f"{found}, few enough for χ² to hold."


def monte_carlo_note(test: ExactOrApproximateTest, cells: int, seed: int) -> str:
    if test.exact:
        return ""
    return (
        "There are too many possible tables to list, so the exact test's p is a Monte Carlo "
        f"estimate from {exact_tables.monte_carlo_draws(cells):,} random tables (seed {seed})."
    )


def zero_cells_note(table: Floats) -> str:
    if table.all():
        return ""
    found = f"{counted(int(np.count_nonzero(table == 0)), 'cell')} with a count of zero"
    if table.shape != (2, 2):
        return f"The table has {found}. Nothing was added."
    return (
        f"The table has {found}, so a ratio or one of its limits is 0 or infinite. Nothing was "
        "added to the counts, and the odds ratio takes the exact limits."
    )
