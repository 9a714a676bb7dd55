"""Proposes a table's layout and the roles of its columns. The user has the last word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import Literal

import numpy as np
import pandas as pd

from effectlab.data.table import Column, Table
from effectlab.progress import Progress, unwatched, watched

_SAMPLE_ROWS = 20_000
_MOST_LEVELS = 30
_ID_NAME = re.compile(
    r"(.*[ _.])?(id|no|nr|#|subject|subj|participant|patient|animal|mouse|rat|sample|case|"
    r"row|index|fold|split|rep|replicate|run|donor)\.?",
    re.I,
)
# The rest of those also name groups: Patient, Run, Treated mouse, Drug + NO.
_ONLY_AN_ID_NAME = re.compile(
    r"((.*[ _.])?(id|nr|#|index|row|fold|split|rep|replicate)|(.*\w[ _.])no|no\.|"
    r"subject|subj|participant|animal|mouse|rat|sample)\.?",
    re.I,
)
_FACTOR_NAME = re.compile(
    r"group|grp|cond|treat|arm|dose|sex|gender|time|day|week|genotype|strain|level|block", re.I
)
_CONTROL_NAME = re.compile(
    r"(controls?|ctrl|placebo|vehicle|sham|untreated|wt|dmso|mock)( group)?( ?[(\[].*)?", re.I
)
_PARTNER_NAME = re.compile(rf"{_CONTROL_NAME.pattern}|healthy|normal", re.I)
_COUNT_NAME = re.compile(r"n|counts?|freq(uency)?|cases|weights?", re.I)


@dataclass(frozen=True)
class Roles:
    layout: Literal["wide", "long"]
    measures: list[str]
    between: list[str]
    within: list[str]
    subject: str | None
    count: str | None

    @property
    def factors(self) -> list[str]:
        return [*self.between, *self.within]


def propose(table: Table, progress: Progress = unwatched) -> Roles:
    """Long, if some column sorts the rows into a few groups; else one column a group."""
    step = table.rows // _SAMPLE_ROWS + 1
    filled = [column for column in watched(table.columns, progress) if column.kind != "empty"]
    codes = {c.name: _codes(c.take(slice(None, None, step))) for c in watched(filled, progress)}
    identifying = {c for c in watched(filled, progress) if _is_id(c, codes[c.name])}
    others = [column for column in filled if column not in identifying]
    grouping = {c for c in watched(others, progress) if _is_factor(c, codes[c.name])}
    if not grouping:
        identifying -= {c for c in identifying if _is_a_group(c, others, leads=c is filled[0])}
        others = [column for column in filled if column not in identifying]
    ids = [column.name for column in filled if column in identifying]
    factors = [column.name for column in others if column in grouping]
    measures = [c.name for c in others if c.kind != "label" and c not in grouping]
    if not measures and all(column.kind != "label" for column in others):
        measures, factors = [column.name for column in others], []
    subject = next((name for name in ids if _repeats(codes[name])), None)
    varies = {name: subject and _varies_within(codes[subject], codes[name]) for name in factors}
    within = [name for name in factors if varies[name]]
    between = [name for name in factors if not varies[name]]
    count = next((name for name in measures if _COUNT_NAME.fullmatch(name)), None)
    layout: Literal["wide", "long"] = "long" if factors else "wide"
    return Roles(layout, measures, between, within, subject or next(iter(ids), None), count)


def control_last(names: Sequence[str]) -> list[str]:
    """The first two names, unless one is called something like Placebo: then it is the second."""
    control = next(filter(_CONTROL_NAME.fullmatch, names), None)
    other = next(filterfalse(_CONTROL_NAME.fullmatch, names), None)
    return [other, control] if control and other else list(names[:2])


def row_labels(table: Table) -> Column | None:
    """In a table of counts, the first column if it names the rows, even by numbers."""
    filled = [column for column in table.columns if column.kind != "empty"]
    if len(filled) < 2:
        return None
    first, *others = filled
    blank_corner = first.name == "Column 1" and others[0].name != "Column 2"
    named = _FACTOR_NAME.match(first.name) and not _FACTOR_NAME.match(others[0].name)
    return first if first.kind == "label" or blank_corner or (named and len(others) > 1) else None


def numbers_the_rows(column: Column) -> bool:
    """Whether it is called something like Subject or Fold, and rises in whole numbers."""
    numbers = column.numbers[column.is_number]
    named = _ID_NAME.fullmatch(column.name) and _is_whole(column)
    return bool(named and len(numbers) > 1 and np.all(np.diff(numbers) > 0))


def is_plainly_an_id(column: Column) -> bool:
    """By its name, or because it counts: in any order, perhaps with gaps, each number as often."""
    if _cannot_be_a_group(column):
        return True
    values, times = np.unique(column.numbers[column.is_number], return_counts=True)
    counts = len(values) > 1 and np.median(np.diff(values)) == 1 and np.ptp(times) == 0
    return bool(counts and (values[0] <= 1 or numbers_the_rows(column)))


def _is_a_group(column: Column, others: Sequence[Column], leads: bool) -> bool:
    """Such as Patient, beside a lone control or among measurements of its own size."""
    if _cannot_be_a_group(column):
        return False
    if len(others) == 1 and _PARTNER_NAME.fullmatch(others[0].name):
        return bool(_ID_NAME.fullmatch(column.name))
    if leads or is_plainly_an_id(column):
        return False
    size = _typical_size(column)
    return any(size / 10 <= _typical_size(other) <= 10 * size for other in others)


def _cannot_be_a_group(column: Column) -> bool:
    return column.kind == "label" or bool(_ONLY_AN_ID_NAME.fullmatch(column.name))


def _typical_size(column: Column) -> float:
    sizes = np.abs(column.numbers[column.is_number][:_SAMPLE_ROWS])
    return float(np.median(sizes)) if sizes.size else 0.0


def is_identifier(column: Column) -> bool:
    """Whether it only numbers or names the rows, and so says nothing about them."""
    sample = column.take(slice(_SAMPLE_ROWS))
    codes = _codes(sample)
    if column.kind == "label":
        return _levels(codes) > max(10, 0.9 * len(codes))
    return _is_id(sample, codes) and _levels(codes) > len(codes) / 10


def _codes(column: Column) -> np.ndarray:
    if column.kind == "label" and column.texts:
        return np.asarray(column.codes)
    return pd.factorize(column.numbers)[0]


def _levels(codes: np.ndarray) -> int:
    return len(pd.unique(codes[codes >= 0]))


def _repeats(codes: np.ndarray) -> bool:
    return _levels(codes) < int(np.count_nonzero(codes >= 0))


def _is_whole(column: Column) -> bool:
    return bool(np.all(np.nan_to_num(column.numbers[:_SAMPLE_ROWS]) % 1 == 0))


def _is_id(column: Column, codes: np.ndarray) -> bool:
    if column.kind == "label":
        return (
            bool(_ID_NAME.fullmatch(column.name))
            or not 0 < _levels(codes) <= _MOST_LEVELS
            or not _repeats(codes)
        )
    counts_rows = len(column) > 7 and np.array_equal(column.numbers, np.arange(1, len(column) + 1))
    return counts_rows or (bool(_ID_NAME.fullmatch(column.name)) and _is_whole(column))


def _is_factor(column: Column, codes: np.ndarray) -> bool:
    levels = _levels(codes)
    if column.kind == "label":
        return levels > 1
    named = _FACTOR_NAME.fullmatch(column.name.rstrip("s")) or (
        _FACTOR_NAME.match(column.name) and not re.search(r"\d| .$", column.name)
    )
    return bool(named) and 1 < levels <= min(12, np.count_nonzero(codes >= 0) / 2)


def _varies_within(subjects: np.ndarray, factor: np.ndarray) -> bool:
    return _levels(subjects.astype(np.int64) * (factor.max() + 2) + factor + 1) > 1.5 * _levels(
        subjects
    )
