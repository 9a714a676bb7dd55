"""The table of a request: typed, pasted with its labels, or counted from cases."""

import math
import re
from dataclasses import dataclass, field, replace

import numpy as np

from effectlab.analyses.contingency.request import Request, whole_count
from effectlab.data.footer import TOTAL
from effectlab.data.load import load
from effectlab.data.picker import Factor, Picker, position_of
from effectlab.data.roles import row_labels
from effectlab.data.table import distinct_names
from effectlab.errors import InputError
from effectlab.phrases import as_typed, counted, listing, quoted
from effectlab.progress import Progress
from stats.results import Floats

MOST_LEVELS = 100
MOST_STRATA = 100_000
MOST_CASES = 10**9

_AUTOMATIC_NAME = re.compile(r"(Row|Column) \d+")
_PERHAPS_TOTAL = re.compile(r"(total|overall|both|combined|margin|all|n)\b", re.I)


@dataclass(frozen=True)
class Counts:
    layers: Floats  # Strata by rows by columns.
    rows: list[str]
    columns: list[str]
    strata: list[str] | None = None
    dropped: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def table(self) -> Floats:
        return self.layers.sum(axis=0)

    def select(self, rows: list[int], columns: list[int]) -> "Counts":
        return replace(
            self,
            layers=self.layers[:, rows][:, :, columns],
            rows=[self.rows[index] for index in rows],
            columns=[self.columns[index] for index in columns],
        )

    def noting(self, note: str) -> "Counts":
        return replace(self, notes=[*self.notes, note])


def counts_of(request: Request, progress: Progress) -> Counts:
    if request.data is None:
        counts = _typed(request)
    else:
        picker = Picker(load(request.data, progress), request.levels)
        counts = _from_cases(request, picker) if request.column else _labelled(request, picker)
    key, total = "counts" if request.data is None else "data", counts.layers.sum()
    if total == 0 or counts.table.size < 2:
        raise InputError(key, "The table needs at least two cells, and some cases in them.")
    if total > MOST_CASES or max(counts.table.shape) > MOST_LEVELS:
        raise InputError(key, f"The limits are a billion cases and {MOST_LEVELS} rows or columns.")
    return counts


def without_empty_lines(counts: Counts) -> tuple[Counts, list[int], list[int]]:
    """Also gives the positions that the kept rows and columns had."""
    rows, columns = (np.flatnonzero(counts.table.sum(axis=axis)).tolist() for axis in (1, 0))
    for kind, names, kept in (("row", counts.rows, rows), ("column", counts.columns, columns)):
        if empty := [quoted(name) for index, name in enumerate(names) if index not in kept]:
            counts = counts.noting(
                f"{counted(len(empty), f'empty {kind}')} dropped: {listing(empty)}."
            )
    return counts.select(rows, columns), rows, columns


def oriented(request: Request, counts: Counts) -> Counts:
    """The event goes in the first column and the reference in the last row."""
    rows, columns = list(range(len(counts.rows))), list(range(len(counts.columns)))
    if request.event is not None and len(columns) == 2:
        columns.insert(
            0, columns.pop(position_of(request.event, counts.columns, "event", "outcome"))
        )
    if request.reference is not None and len(rows) == 2:
        rows.append(rows.pop(position_of(request.reference, counts.rows, "reference", "group")))
    return counts.select(columns if request.paired else rows, columns)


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
    counts = _without_named_totals(Counts(table, names[0], names[1], strata))
    if _ends_in_totals(counts.table):
        return counts.noting(
            "The last row and column are the sums of the others. If they are totals, remove them."
        )
    return counts


def _labelled(request: Request, picker: Picker) -> Counts:
    table = picker.table
    filled = [column for column in table.columns if column.kind != "empty"]
    labels = row_labels(table) if request.row is None else picker.column(request.row, "row")
    columns = [column.name for column in filled if column is not labels]
    if not columns:
        raise InputError(
            "data", "There are no counts yet. Type or paste them, one column an outcome."
        )
    if len(columns) > MOST_LEVELS or table.rows > 10 * MOST_LEVELS:
        raise InputError(
            "column",
            "That is too large for a table of counts. If each row is a case, choose the row and "
            "column variables.",
        )
    values = np.column_stack([picker.numbers(name, "data") for name in columns])
    used = np.flatnonzero(~np.isnan(values).all(axis=1)).tolist()
    for row in used:
        for name, count in zip(columns, values[row].tolist(), strict=True):
            _check_count(count, f"{quoted(name)}, {table.place(row)}")
    rows = distinct_names((labels and labels.label(row)) or f"Row {row + 1}" for row in used)
    counts = _without_named_totals(Counts(values[None, used], rows, columns, notes=picker.notes))
    return _without_margins(counts)


def _without_margins(counts: Counts) -> Counts:
    """A last row or column that is the sum of the others, if its name or its twin confirms it."""
    both, kept, doubts = _ends_in_totals(counts.table), [], []
    for names, lines in ((counts.rows, counts.table), (counts.columns, counts.table.T)):
        adds_up = len(lines) > 2 and np.array_equal(lines[-1], lines[:-1].sum(axis=0))
        nameless = _AUTOMATIC_NAME.fullmatch(names[-1]) and not _AUTOMATIC_NAME.fullmatch(names[0])
        is_total = adds_up and bool(both or nameless or _PERHAPS_TOTAL.match(names[-1]))
        kept.append(list(range(len(names) - is_total)))
        if adds_up:
            fate = (
                "and is not counted" if is_total else "yet is counted. If it is a total, remove it"
            )
            doubts += [f"{quoted(names[-1])} is the sum of the others, {fate}."] * (
                is_total or lines.shape[1] > 1
            )
    return replace(counts.select(kept[0], kept[1]), notes=[*counts.notes, *doubts])


def _check_count(count: float, place: str) -> None:
    if math.isnan(count):
        raise InputError("data", f"The count in {place} is blank. Type 0 if there were none.")
    try:
        whole_count(count)
    except ValueError as error:
        raise InputError("data", f"{error} It is in {place}.") from error


def _without_named_totals(counts: Counts) -> Counts:
    def is_total(name: str, own: Floats, others: Floats) -> bool:
        # “ALL” is also a leukaemia, so that name must add up as well.
        return bool(TOTAL.fullmatch(name)) and (
            name.lower() != "all" or np.array_equal(own, others)
        )

    table = counts.table
    rows, columns = (
        [
            i
            for i, name in enumerate(names)
            if not is_total(name, lines[i], lines.sum(axis=0) - lines[i])
        ]
        for names, lines in ((counts.rows, table), (counts.columns, table.T))
    )
    inner = counts.select(rows, columns)
    if totals := [
        *(f"the row {quoted(name)}" for name in counts.rows if name not in inner.rows),
        *(f"the column {quoted(name)}" for name in counts.columns if name not in inner.columns),
    ]:
        return inner.noting(f"Totals are not counted as data: {listing(totals)}.")
    return counts


def _ends_in_totals(table: Floats) -> bool:
    return min(table.shape) > 2 and all(
        np.array_equal(x[-1], x[:-1].sum(axis=0)) for x in (table, table.T)
    )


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
