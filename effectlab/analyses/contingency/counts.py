"""The table of a request: typed, pasted with its labels, or counted from cases."""

import math
import re

import numpy as np

from effectlab.analyses.contingency.request import Request, whole_count
from effectlab.analyses.contingency.table import Counts
from effectlab.analyses.contingency.totals import (
    ends_in_totals,
    with_non_events,
    without_margins,
    without_named_totals,
)
from effectlab.data.load import load
from effectlab.data.picker import Factor, Picker
from effectlab.data.roles import row_labels
from effectlab.data.table import distinct_names
from effectlab.errors import InputError
from effectlab.phrases import as_typed, counted, listing, quoted
from effectlab.progress import Progress

MOST_LEVELS = 100
MOST_STRATA = 100_000
MOST_CASES = 10**9

_PERCENTAGE = re.compile(r"^\D*(%|\bper ?cent(age)?\b)", re.I)  # But 5% may be a dose.
_COUNT_AND_SHARE = re.compile(r"(.*\b(?:n|no\.|count)),? ?\(%\)", re.I)


def counts_of(request: Request, progress: Progress) -> Counts:
    if request.data is None:
        counts = _typed(request)
    else:
        picker = Picker(load(request.data, progress), request.levels)
        counts = (
            _from_cases(request, picker)
            if request.column
            else labelled_counts(picker, request.row, request.event)
        )
    key = "counts" if request.data is None else "data"
    total = counts.layers.sum()
    if total == 0 or counts.table.size < 2:
        raise InputError(key, "The table needs at least two cells, and some cases in them.")
    if total > MOST_CASES or max(counts.table.shape) > MOST_LEVELS:
        raise InputError(key, f"The limits are a billion cases and {MOST_LEVELS} rows or columns.")
    return counts


def _typed(request: Request) -> Counts:
    key, layers = (
        ("strata", request.strata) if request.strata else ("counts", [request.counts or []])
    )
    if (
        len({len(layer) for layer in layers}) > 1
        or len({len(row) for layer in layers for row in layer}) != 1
    ):
        raise InputError(key, "Every row needs the same number of counts.")
    table = np.array(layers)
    names = []
    for kind, given, size in (
        ("row", request.row_names, table.shape[1]),
        ("column", request.column_names, table.shape[2]),
    ):
        if given is not None and len(given) != size:
            raise InputError(
                f"{kind}_names", f"There are {len(given)} names for {counted(size, kind)}."
            )
        names.append(distinct_names(given or (f"{kind.title()} {i + 1}" for i in range(size))))
    strata = [f"Stratum {i + 1}" for i in range(len(table))] if request.strata else None
    counts = without_named_totals(Counts(table, names[0], names[1], strata))
    if ends_in_totals(counts.table):
        return counts.noting(
            "The last row and column are the sums of the others. If they are totals, remove them."
        )
    return counts


def labelled_counts(picker: Picker, row_column: str | None, event: str | None = None) -> Counts:
    """A table that holds the counts themselves, less its totals and percentages."""
    table = picker.table
    labels = row_labels(table) if row_column is None else picker.column(row_column, "row")
    columns = [c.name for c in table.columns if c.kind != "empty" and c is not labels]
    if percentages := [name for name in columns if _heads_percentages(name, columns)]:
        picker.notes.append(f"Percentages are not counted: {listing(map(quoted, percentages))}.")
        columns = [name for name in columns if name not in percentages]
    if percentages and not columns:
        raise InputError(
            "data",
            f"The headers say that these are percentages: {listing(map(quoted, percentages))}. A "
            "test needs numbers of cases. If that is what they are, rename the columns.",
        )
    if not columns:
        raise InputError(
            "data",
            "There are no counts yet. Type or paste numbers of cases, one column an outcome.",
        )
    if len(columns) > MOST_LEVELS or table.rows > 10 * MOST_LEVELS:
        raise InputError(
            "column",
            "That is too large for a table of counts. If each row is a case, choose the row and "
            "column variables.",
        )
    values = np.column_stack([picker.numbers(name, "data") for name in columns])
    used = np.asarray(~np.isnan(values).all(axis=1))
    for row, column in np.argwhere(used[:, None] & ~((values >= 0) & (values % 1 == 0)))[:1]:
        _check_count(float(values[row, column]), f"{quoted(columns[column])}, {table.place(row)}")
    rows = distinct_names(
        (labels and labels.label(row)) or f"Row {row + 1}" for row in np.flatnonzero(used).tolist()
    )
    counts = Counts(values[None, used], rows, columns, notes=picker.notes)
    return without_margins(without_named_totals(with_non_events(counts, event)))


def _heads_percentages(name: str, columns: list[str]) -> bool:
    """`Died n (%)` heads counts, unless `Died n` stands beside it."""
    if both := _COUNT_AND_SHARE.fullmatch(name):
        return both[1].casefold() in map(str.casefold, columns)
    return bool(_PERCENTAGE.search(name))


def _check_count(count: float, place: str) -> None:
    if math.isnan(count):
        raise InputError("data", f"The count in {place} is blank. Type 0 if there were none.")
    try:
        whole_count(count)
    except ValueError as error:
        raise InputError("data", f"{error} It is in {place}.") from error


def _from_cases(request: Request, picker: Picker) -> Counts:
    lone = Factor("", np.where(picker.included, 0, -1), ["All"])
    factors = [
        lone if name is None else picker.factor(name, key)
        for name, key in (
            (request.stratum, "stratum"),
            (request.row, "row"),
            (request.column, "column"),
        )
    ]
    weights = picker.numbers(request.count, "count") if request.count else np.ones(len(lone.codes))
    for row in np.flatnonzero((weights < 0) | (weights % 1 > 0))[:1]:
        _check_count(float(weights[row]), f"{quoted(request.count)}, {picker.table.place(row)}")
    complete = np.all([factor.codes >= 0 for factor in factors], axis=0) & ~np.isnan(weights)
    if dropped := int(np.nan_to_num(weights, nan=1)[picker.included & ~complete].sum()):
        picker.notes.append(f"{counted(dropped, 'case')} with a missing value left out.")
    strata, rows, columns = (factor.among(complete) for factor in factors)
    if request.paired:
        rows, columns = picker.on_shared_levels([rows, columns])  # Agreement on the diagonal.
    for factor, key in ((rows, "row"), (columns, "column")):
        if len(factor.levels) > MOST_LEVELS:
            raise InputError(
                key,
                f"{quoted(factor.name)} has {len(factor.levels):,} different values; the limit is "
                f"{MOST_LEVELS}. Is it a measurement or an id?",
            )
    shape = len(strata.levels), len(rows.levels), len(columns.levels)
    if request.stratum and (shape[1:] != (2, 2) or shape[0] > MOST_STRATA):
        raise InputError(
            "stratum",
            f"Strata need two groups and two outcomes, not {shape[1]} and {shape[2]}, and at most "
            f"{as_typed(MOST_STRATA)} strata.",
        )
    cell = (strata.codes * shape[1] + rows.codes) * shape[2] + columns.codes
    layers = np.bincount(cell, weights[complete], math.prod(shape)).astype(float).reshape(shape)
    return Counts(
        layers,
        rows.levels,
        columns.levels,
        strata.levels if request.stratum else None,
        dropped,
        picker.notes,
    )
