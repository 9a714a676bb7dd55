"""The same cases, classified twice."""

import numpy as np

from effectlab.analyses.contingency.request import Request
from effectlab.analyses.contingency.result import Contingency, Named
from effectlab.analyses.contingency.table import Counts, oriented
from effectlab.errors import InputError
from stats import paired_proportions, proportions


def compare_pairs(request: Request, counts: Counts) -> Contingency:
    if len(counts.rows) != len(counts.columns):
        raise InputError(
            "paired",
            "Paired counts need the same outcomes in rows and columns, but there are "
            f"{len(counts.rows)} and {len(counts.columns)}.",
        )
    order = [name.casefold() for name in counts.rows]
    if sorted(order) == sorted(name.casefold() for name in counts.columns) and len(
        set(order)
    ) == len(order):
        counts = counts.select(
            [order.index(name.casefold()) for name in counts.columns], list(range(len(order)))
        )
    counts = oriented(request, counts)
    table, confidence = counts.table, request.confidence
    n = int(table.sum())
    changed = int(table.sum() - np.trace(table))
    note = "" if changed else "No pair is discordant, so nothing shows which way a change would go."
    if len(table) > 2:
        test = paired_proportions.bowker(table)
        effects = {"discordant_share": proportions.wilson(changed, n, confidence)}
        return Contingency(
            kind="paired",
            **counts.in_result(note),
            effects=effects,
            tests={"bowker": test},
            leading_effect="discordant_share",
            leading_test="bowker",
        )
    if changed and not (table[0, 1] and table[1, 0]):
        note = "All discordant pairs go one way, so the odds ratio is 0 or infinite."
    times = {
        request.row or "First (rows)": table[0].sum(),
        request.column or "Second (columns)": table[:, 0].sum(),
    }
    return Contingency(
        kind="paired",
        **counts.in_result(note),
        proportions=[
            Named(name, proportions.wilson(events, n, confidence)) for name, events in times.items()
        ],
        effects={
            "risk_difference": paired_proportions.difference(table, confidence),
            "odds_ratio": paired_proportions.odds_ratio(table, confidence),
        },
        tests={"mcnemar": paired_proportions.mcnemar(table)},
        leading_effect="risk_difference",
        leading_test="mcnemar",
    )
