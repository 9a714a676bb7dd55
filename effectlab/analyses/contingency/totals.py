"""Tells a pasted table's totals from its counts."""

import re
from dataclasses import replace

import numpy as np

from effectlab.analyses.contingency.table import Counts
from effectlab.data.footer import TOTAL
from effectlab.phrases import listing, quoted
from stats.results import Floats

_AUTOMATIC_NAME = re.compile(r"(Row|Column) \d+")
_DENOMINATOR = re.compile(r"(total )?n|total", re.I)
# Beside one of these, N is No, Negative or Normal. Textbooks write x, r or k for events of n.
_YES = re.compile(r"(?![xrk])[a-z+]|pos|yes|true|ja|s[ií]|oui", re.I)
_PERHAPS_TOTAL = re.compile(r"(total|overall|both|combined|margin|all|n)\b", re.I)


def with_non_events(counts: Counts, chosen_event: str | None) -> Counts:
    """Papers give “events of N”. The second outcome is then the rest."""
    sizes = [i for i, name in enumerate(counts.columns) if _DENOMINATOR.fullmatch(name)]
    if len(counts.columns) != 2 or not sizes or not counts.rows:
        return counts
    position = max(sizes, key=lambda i: counts.table[:, i].sum())  # Of `n` and `N`, the larger.
    size, event = counts.columns[position], counts.columns[1 - position]
    n, events = counts.table[:, position], counts.table[:, 1 - position]
    if np.any(events > n) or np.all(events == n):
        return counts
    means_no = len(size) == 1 and len(sizes) == 1 and _YES.fullmatch(event)
    if means_no or chosen_event == size:
        return counts.noting(
            f"{quoted(size)} is counted as an outcome. If it is each group's size, call it Total."
        )
    layers = np.column_stack([events, n - events])[None]
    return replace(counts, layers=layers, columns=[event, f"Not {event}"]).noting(
        f"{quoted(size)} is taken as each group's size, and {quoted(event)} as its events."
    )


def without_margins(counts: Counts) -> Counts:
    """A last row or column that is the sum of the others, if its name or its twin confirms it."""
    both, kept = ends_in_totals(counts.table), []
    for names, lines in ((counts.rows, counts.table), (counts.columns, counts.table.T)):
        adds_up = len(lines) > 2 and np.array_equal(lines[-1], lines[:-1].sum(axis=0))
        is_total = adds_up and (both or _could_name_a_total(names))
        kept.append(list(range(len(names) - is_total)))
        if is_total:
            counts = counts.noting(
                f"{quoted(names[-1])} is the sum of the others, and is not counted."
            )
        elif adds_up and lines.shape[1] > 1:
            counts = counts.noting(
                f"{quoted(names[-1])} is the sum of the others, yet is counted. If it is a total, "
                "remove it."
            )
    return counts.select(*kept)


def _could_name_a_total(names: list[str]) -> bool:
    nameless = _AUTOMATIC_NAME.fullmatch(names[-1]) and not _AUTOMATIC_NAME.fullmatch(names[0])
    return bool(nameless or _PERHAPS_TOTAL.match(names[-1]))


def without_named_totals(counts: Counts) -> Counts:
    kept, totals = [], []
    for kind, names, lines in (
        ("row", counts.rows, counts.table),
        ("column", counts.columns, counts.table.T),
    ):
        dropped = [
            i for i, name in enumerate(names) if _is_total(name, lines[i], np.delete(lines, i, 0))
        ]
        kept.append([i for i in range(len(names)) if i not in dropped])
        totals += [f"the {kind} {quoted(names[i])}" for i in dropped]
        for name in filter(TOTAL.fullmatch, (names[i] for i in kept[-1])):
            counts = counts.noting(
                f"The {kind} {quoted(name)} is no sum of the others, so it is counted."
            )
    if totals:
        counts = counts.noting(f"Totals are not counted as data: {listing(totals)}.")
    return counts.select(*kept)


def _is_total(name: str, own: Floats, others: Floats) -> bool:
    """ALL is also a leukaemia, and Total a kind of surgery.

    A Total goes stale when a count is edited, so it need only add up somewhere, or be the largest.
    """
    if name.lower() == "all":
        return np.array_equal(own, others.sum(axis=0))
    if _DENOMINATOR.fullmatch(name) and not TOTAL.fullmatch(name):
        return min(others.shape) > 1 and np.array_equal(own, others.sum(axis=0))
    adds_up = (own == others.sum(axis=0)) & (own > 0)
    return bool(TOTAL.fullmatch(name) and (adds_up.any() or np.all(own >= others)))


def ends_in_totals(table: Floats) -> bool:
    return min(table.shape) > 2 and all(
        np.array_equal(x[-1], x[:-1].sum(axis=0)) for x in (table, table.T)
    )
