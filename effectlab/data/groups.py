"""Wide or long columns to one shape: a row a subject, a column a repeated condition."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from effectlab.data.picker import Factor, Picker
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from stats.results import Floats, Integers

MOST_CELLS = 1_000
MOST_CONDITIONS = 200


@dataclass(frozen=True)
class Observations:
    measure: str  # What was measured, where a column names it.
    values: Floats  # Subjects by conditions; one condition where nothing is repeated.
    between: list[Factor] = field(default_factory=list)
    within: dict[str, list[str]] = field(default_factory=dict)
    covariates: dict[str, Floats] = field(default_factory=dict)
    dropped: int = 0
    replicates: int | None = None  # The rows behind the values, where they were averaged.

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(factor.levels) for factor in self.between)

    @cached_property
    def cell(self) -> Integers:
        return _crossed(self.between, self.n)

    @property
    def cell_names(self) -> list[str]:
        return _crossed_names([factor.levels for factor in self.between])

    @property
    def condition_names(self) -> list[str]:
        return _crossed_names(list(self.within.values()))

    @property
    def covariate_table(self) -> Floats:
        return np.array(list(self.covariates.values())).reshape(-1, self.n).T

    @cached_property
    def rows_by_cell(self) -> list[Floats]:
        """The rows of `values` in each between cell."""
        sizes = np.bincount(self.cell, minlength=math.prod(self.shape))
        order = np.argsort(self.cell.astype(np.int16), kind="stable")  # A radix sort.
        return np.split(self.values[order], np.cumsum(sizes)[:-1])


def wide_groups(picker: Picker, names: Sequence[str]) -> Observations:
    """One column a group. Blanks under the end of a shorter column are not gaps."""
    groups, dropped, levels = [], 0, []
    for name in names:
        values, column = picker.numbers(name, "columns"), picker.column(name, "columns")
        present = ~np.isnan(values)
        end = len(values) - int(np.argmax(present[::-1])) if present.any() else 0
        groups.append(values[present])
        dropped += int(np.count_nonzero(picker.included[: max(end, column.recorded)])) - len(
            groups[-1]
        )
        levels.append(column.name)
    _check_cells([len(levels)], MOST_CELLS, "columns")
    first = picker.table.columns[0]
    if picker.table.reading.header_row == 0 and first.kind == "label":
        picker.notes.append(
            f"Each column is taken as a group, and the labels such as {quoted(first.label(0))} "
            "are not used. If each row is a group, swap the rows and columns."
        )
    if dropped:
        picker.notes.append(f"{counted(dropped, 'missing value')} left out.")
    codes = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    values = np.concatenate(groups)[:, None]
    return Observations("", values, [Factor("Group", codes, levels)], dropped=dropped)


def wide_repeated(picker: Picker, names: Sequence[str], row_is: str = "subject") -> Observations:
    """One column a condition, one row a subject."""
    _check_cells([len(names)], MOST_CONDITIONS, "columns")
    values = np.column_stack([picker.numbers(name, "columns") for name in names])
    complete = ~np.isnan(values).any(axis=1)
    columns = [picker.column(name, "columns") for name in names]
    written = np.any([column.is_filled for column in picker.table.columns], axis=0)
    written[: max(column.recorded for column in columns)] = True
    gaps = np.flatnonzero(picker.included & written & ~complete)
    if len(gaps):
        picker.notes.append(
            f"{counted(len(gaps), row_is)} dropped for a missing value: "
            f"{'row' if len(gaps) == 1 else 'rows'} {listing((gaps + 1).tolist())}."
        )
    within = {"Condition": [column.name for column in columns]}
    return Observations(
        "", values[complete] if not complete.all() else values, within=within, dropped=len(gaps)
    )


def long_groups(
    picker: Picker,
    value: str,
    between: Sequence[tuple[str, str]],
    covariates: Sequence[str] = (),
    unit: tuple[str, str] | None = None,
) -> Observations:
    """One row an observation. Factors and the unit come as (column, the request's key)."""
    rows = _LongRows(picker, value, [*between, *([unit] if unit else [])], covariates)
    rows.factors = [_filled_down(factor, picker) for factor in rows.factors]
    dropped = int(np.count_nonzero(picker.included & ~rows.complete))
    if dropped:
        picker.notes.append(f"{counted(dropped, 'row')} with a missing value or label left out.")
    keep = rows.complete if not rows.complete.all() else slice(None)
    factors = [factor.among(keep) for factor in rows.factors[: len(between)]]
    _check_cells([len(factor.levels) for factor in factors], MOST_CELLS, "between")
    found = Observations(
        rows.measure,
        rows.values[keep, None],
        factors,
        covariates={name: values[keep] for name, values in rows.covariates.items()},
        dropped=dropped,
    )
    return _averaged(found, rows.factors[-1].among(keep), picker) if unit else found


def long_repeated(
    picker: Picker,
    value: str,
    subject: str,
    within: Sequence[tuple[str, str]],
    between: Sequence[tuple[str, str]] = (),
    covariates: Sequence[str] = (),
    average: bool = False,
) -> Observations:
    """Rows are matched by subject, never by position. A subject with a gap is dropped whole."""
    rows = _LongRows(picker, value, [(subject, "subject"), *within, *between], covariates)
    labelled = np.logical_and.reduce([f.codes >= 0 for f in rows.factors[: 1 + len(within)]])
    if unlabelled := int(np.count_nonzero(picker.included & ~labelled)):
        picker.notes.append(f"{counted(unlabelled, 'row')} with no subject or condition left out.")
    subjects, *conditions = (factor.among(labelled) for factor in rows.factors[: 1 + len(within)])
    levels = {factor.name: factor.levels for factor in conditions}
    width = _check_cells(list(map(len, levels.values())), MOST_CONDITIONS, within[0][1])
    count, values = len(subjects.levels), rows.values[labelled]
    if count * width > 20 * len(values) + 1000:
        raise InputError(
            "subject",
            f"Hardly any {quoted(subjects.name)} appears in every condition. Is it the right "
            "column?",
        )
    slot = subjects.codes * width + _crossed(conditions, len(values))

    groups = [
        (factor, _one_a_subject(subjects, factor.name, np.where(codes < 0, np.nan, codes)))
        for factor in rows.factors[1 + len(within) :]
        for codes in [factor.codes[labelled]]
    ]
    constants = {
        name: _one_a_subject(subjects, name, column[labelled])
        for name, column in rows.covariates.items()
    }
    measured = ~np.isnan(values)
    filled = np.bincount(slot[measured], minlength=count * width)
    if not average and filled.max(initial=0) > 1:
        who, where = divmod(int(filled.argmax()), width)
        raise InputError(
            "subject",
            f"Subject {quoted(subjects.levels[who])} has {filled.max()} rows for "
            f"{quoted(_crossed_names(list(levels.values()))[where])}. Correct the duplicate or, if "
            "the rows are technical replicates, average them within the subject.",
        )
    sums = np.bincount(slot[measured], values[measured], count * width)
    table = np.divide(sums, filled, out=np.full(len(sums), np.nan), where=filled > 0).reshape(
        count, width
    )
    needed = [table, *(codes for _, codes in groups), *constants.values()]
    complete = np.isnan(np.column_stack(needed)).sum(axis=1) == 0
    if gaps := [quoted(subjects.levels[who]) for who in np.flatnonzero(~complete)]:
        picker.notes.append(
            f"{counted(len(gaps), 'subject')} dropped for a missing value: {listing(gaps)}."
        )
    factors = [
        replace(factor, codes=np.nan_to_num(codes).astype(int)).among(complete)
        for factor, codes in groups
    ]
    _check_cells([len(factor.levels) for factor in factors], MOST_CELLS, "between")
    replicates = int(filled.reshape(count, width)[complete].sum()) if average else None
    if replicates:
        picker.notes.append(_averaging_note(replicates, int(complete.sum()) * width, subjects.name))
    constants = {name: column[complete] for name, column in constants.items()}
    return Observations(
        rows.measure, table[complete], factors, levels, constants, len(gaps), replicates
    )


class _LongRows:
    def __init__(
        self,
        picker: Picker,
        value: str,
        factors: Sequence[tuple[str, str]],
        covariates: Sequence[str],
    ) -> None:
        self.measure = picker.column(value, "value").name
        self.values = picker.numbers(value, "value")
        self.factors = [picker.factor(name, key) for name, key in factors]
        self.covariates = {
            picker.column(name, "covariates").name: picker.numbers(name, "covariates")
            for name in covariates
        }

    @cached_property
    def complete(self) -> np.ndarray:
        numbers = [~np.isnan(values) for values in (self.values, *self.covariates.values())]
        return np.all([*numbers, *(factor.codes >= 0 for factor in self.factors)], axis=0)


def _filled_down(factor: Factor, picker: Picker) -> Factor:
    """Each label written once, at the top of its block, as merged cells are pasted."""
    labelled = factor.codes >= 0
    blocks = 1 < np.count_nonzero(labelled) == len(factor.levels) <= len(labelled) / 2
    if not (blocks and labelled[0] and picker.included.all()):
        return factor
    picker.notes.append(
        f"Each label in {quoted(factor.name)} is written once, and is taken to hold for the blank "
        "rows under it."
    )
    return replace(factor, codes=factor.codes[labelled][np.cumsum(labelled) - 1])


def _one_a_subject(subjects: Factor, name: str, values: Floats) -> Floats:
    known = ~np.isnan(values)
    each = np.full(len(subjects.levels), np.nan)
    each[subjects.codes[known]] = values[known]
    if len(changing := np.flatnonzero(known & (values != each[subjects.codes]))):
        who = subjects.levels[subjects.codes[changing[0]]]
        raise InputError(
            "subject",
            f"Subject {quoted(who)} has more than one {quoted(name)}. Give each subject an id of "
            f"its own or, if {quoted(name)} was repeated, make it a within-subject factor.",
        )
    return each


def _averaged(rows: Observations, unit: Factor, picker: Picker) -> Observations:
    """Each unit in each cell counts once, so units may be numbered afresh in every group."""
    slot, _ = pd.factorize(rows.cell * len(unit.levels) + unit.codes)
    sizes = np.bincount(slot)
    first = np.unique(slot, return_index=True)[1]
    picker.notes.append(_averaging_note(rows.n, len(sizes), unit.name))
    return replace(
        rows,
        values=(np.bincount(slot, rows.values[:, 0]) / sizes)[:, None],
        between=[replace(factor, codes=factor.codes[first]) for factor in rows.between],
        covariates={name: np.bincount(slot, x) / sizes for name, x in rows.covariates.items()},
        replicates=rows.n,
    )


def _averaging_note(rows: int, means: int, unit: str) -> str:
    return (
        f"{counted(rows, 'row')} were averaged within {quoted(unit)} to {counted(means, 'value')}."
    )


def _crossed(factors: Sequence[Factor], rows: int) -> Integers:
    cell = factors[0].codes if factors else np.zeros(rows, int)
    for factor in factors[1:]:
        cell = cell * len(factor.levels) + factor.codes
    return cell


def _crossed_names(levels: Sequence[Sequence[str]]) -> list[str]:
    return [", ".join(names) for names in product(*levels)]


def _check_cells(levels: Sequence[int], most: int, key: str) -> int:
    if (cells := math.prod(levels)) > most:
        raise InputError(
            key,
            f"That makes {cells:,} groups or conditions, and the limit is {most:,}. "
            "Is a measurement or an id chosen as a factor?",
        )
    return cells
