"""Observations from one row a value, with columns that label it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from effectlab.data.observations import (
    MOST_CELLS,
    MOST_CONDITIONS,
    Observations,
    check_cells,
    crossed_codes,
    crossed_names,
)
from effectlab.data.picker import Factor, Picker
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from stats.results import Floats, Integers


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
    check_cells([len(factor.levels) for factor in factors], MOST_CELLS, "between")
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
    width = check_cells(list(map(len, levels.values())), MOST_CONDITIONS, within[0][1])
    count = len(subjects.levels)
    values = rows.values[labelled]
    if count * width > 20 * len(values) + 1000:
        raise InputError(
            "subject",
            f"Hardly any {quoted(subjects.name)} appears in every condition. Is it the right "
            "column?",
        )
    slot = subjects.codes * width + crossed_codes(conditions, len(values))

    groups = []
    for factor in rows.factors[1 + len(within) :]:
        codes = np.where(factor.codes < 0, np.nan, factor.codes)[labelled]
        groups.append((factor, _one_a_subject(subjects, factor.name, codes)))
    constants = {
        name: _one_a_subject(subjects, name, column[labelled])
        for name, column in rows.covariates.items()
    }
    table, filled = _means_by_slot(values, slot, (count, width))
    if not average:
        _refuse_duplicates(filled, subjects, levels)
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
    check_cells([len(factor.levels) for factor in factors], MOST_CELLS, "between")
    replicates = int(filled[complete].sum()) if average else None
    if replicates:
        picker.notes.append(_averaging_note(replicates, int(complete.sum()) * width, subjects.name))
    constants = {name: column[complete] for name, column in constants.items()}
    return Observations(
        rows.measure, table[complete], factors, levels, constants, len(gaps), replicates
    )


def _means_by_slot(
    values: Floats, slot: Integers, shape: tuple[int, int]
) -> tuple[Floats, np.ndarray]:
    """Subjects by conditions: the mean, NaN where there is none, and the number of values."""
    measured = ~np.isnan(values)
    size = math.prod(shape)
    filled = np.bincount(slot[measured], minlength=size)
    sums = np.bincount(slot[measured], values[measured], size)
    means = np.divide(sums, filled, out=np.full(size, np.nan), where=filled > 0)
    return means.reshape(shape), filled.reshape(shape)


def _refuse_duplicates(filled: np.ndarray, subjects: Factor, levels: dict[str, list[str]]) -> None:
    if filled.max(initial=0) > 1:
        who, where = divmod(int(filled.argmax()), filled.shape[1])
        raise InputError(
            "subject",
            f"Subject {quoted(subjects.levels[who])} has {filled.max()} rows for "
            f"{quoted(crossed_names(list(levels.values()))[where])}. Correct the duplicate or, if "
            "the rows are technical replicates, average them within the subject.",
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
