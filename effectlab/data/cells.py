"""From raw cells to columns of numbers and labels, with one decimal mark a column."""

import datetime
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from python_calamine import CellError

from effectlab.data import spelling
from effectlab.data.percentages import AS_FRACTIONS, is_percent
from effectlab.data.table import NO_TEXT, Cell, Codes, Column, Mark, no_numbers, no_texts
from effectlab.phrases import listing, quoted
from effectlab.progress import Progress, unwatched, watched
from stats.results import Floats

_SAMPLE = 500
_HUNDREDS = re.compile(r"[1-9]\d\d")
# As a label, each of these would lose something if it were spelt as its number.
_KEEPS_SPELLING = re.compile(r"^0\d|%$|^\d{16,}$")


def as_cell(value: object) -> Cell:
    """Any value that a reader yields."""
    if isinstance(value, str):
        return spelling.tidy(value) or None
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | np.integer):
        return float(value) if abs(int(value)) < 10**15 else str(value)
    if isinstance(value, float | np.floating):
        if math.isnan(value):
            return None
        return str(value) if math.isinf(value) else float(value)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.datetime) and value is not pd.NaT:
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return None if value is None or value is pd.NaT else str(value)


def as_array(values: Sequence[object]) -> np.ndarray:
    plain = set(map(type, values)) <= {float, type(None)}
    return np.array(values, float) if plain else np.fromiter(values, object, len(values))


def raw_column(values: np.ndarray | pd.Series) -> Column:
    """A nameless column whose texts have not yet been read as numbers."""
    series = pd.Series(values, copy=False, dtype=values.dtype)
    if series.dtype.kind in "fiu":
        numbers = series.to_numpy(float)
        inexact = np.isinf(numbers) if series.dtype.kind == "f" else np.abs(numbers) >= 1e15
        if not inexact.any():
            return Column("", numbers, no_texts(len(numbers)))
    if isinstance(series.dtype, pd.CategoricalDtype):
        positions = series.cat.codes.to_numpy()
        distinct = series.cat.categories
    else:
        positions, distinct = pd.factorize(_told_apart(series))
    cells = [as_cell(value) for value in distinct.tolist()]
    known: dict[str, int] = {}
    codes = [known.setdefault(c, len(known)) if isinstance(c, str) else NO_TEXT for c in cells]
    numbers = np.array([c if isinstance(c, float) else np.nan for c in cells])
    return Column("", _look_up(numbers, positions), _recode(codes, positions), tuple(known))


def _told_apart(series: pd.Series) -> pd.Series:
    """True equals 1, and an error value has no hash, so both are spelt out before gathering."""
    special = (bool, CellError)
    if series.dtype != object or set(map(type, series.to_numpy())).isdisjoint(special):
        return series
    return series.map(lambda value: as_cell(value) if isinstance(value, special) else value)


def _look_up(numbers: Floats, positions: np.ndarray) -> Floats:
    if np.isnan(numbers).all():
        return no_numbers(len(positions))
    return np.append(numbers, np.nan)[positions]


def _recode(codes: Sequence[int] | np.ndarray, positions: np.ndarray) -> Codes:
    return np.append(codes, NO_TEXT).astype(np.int32)[positions]


@dataclass(frozen=True)
class Conventions:
    decimal: Mark | None = None  # The user's choice, for every column.
    # What to take where no cell shows it: for cells like 1.250, and for cells like 1,250.
    if_points: Mark | None = "."
    if_commas: Mark | None = None
    missing: Collection[str] = ()


@dataclass
class Findings:
    remarks: dict[str, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def interpret(
    columns: Sequence[Column], conventions: Conventions, progress: Progress = unwatched
) -> tuple[list[Column], Findings]:
    """A column's own cells settle its decimal mark; failing that, the other columns' do."""
    columns = [_without_unused_texts(column) for column in watched(columns, progress)]
    shown = [spelling.marks_shown(_number_candidates(column)) for column in columns]
    elsewhere: set[Mark] = {"." if p >= c else "," for p, c, _ in shown if p or c}
    findings, read = Findings(), list[Column]()
    for column, (points, commas, either) in zip(watched(columns, progress), shown, strict=True):
        mark: Mark | None = conventions.decimal or ("." if points >= commas else ",")
        if either and not (conventions.decimal or points or commas):
            fallback = conventions.if_points if "." in either else conventions.if_commas
            if not conventions.if_commas and any(map(_HUNDREDS.fullmatch, column.texts)):
                fallback = None  # Beside 980, 1.250 is as likely a thousand as it is one.
            mark = next(iter(elsewhere)) if len(elsewhere) == 1 else fallback
            if mark and mark not in either:
                value = f"{spelling.parse(either, mark):g}"
                findings.notes.append(
                    f"In {quoted(column.name)}, {either} was read as {value}, because the other "
                    f"numbers have a decimal {'point' if mark == '.' else 'comma'}."
                )
        if mark == "," and (commas or either):
            findings.remarks["decimal comma"] = None
        read.append(_read_column(column, mark, conventions.missing))
    if percents := [quoted(c.name) for c in read if c.kind == "number" and is_percent(c).any()]:
        findings.notes.append(f"In {listing(percents)}, {AS_FRACTIONS}")
    return read, findings


def _without_unused_texts(column: Column) -> Column:
    if not column.texts:
        return column
    used = np.zeros(len(column.texts) + 1, bool)
    used[column.codes] = True
    return column if used[:-1].all() else _keeping_texts(column, used[:-1])


def _keeping_texts(column: Column, kept: np.ndarray) -> Column:
    texts = tuple(text for text, keep in zip(column.texts, kept.tolist(), strict=True) if keep)
    recoded = np.where(kept, np.cumsum(kept) - 1, NO_TEXT)
    codes = _recode(recoded, column.codes) if texts else no_texts(len(column))
    return replace(column, codes=codes, texts=texts)


def _number_candidates(column: Column) -> tuple[str, ...]:
    """No texts, if a sample of very many finds no number: a million ids need no closer look."""
    sample = column.texts[:: len(column.texts) // _SAMPLE + 1]
    return column.texts if not column.coded and any(map(spelling.is_number, sample)) else ()


def _read_column(column: Column, mark: Mark | None, missing: Collection[str]) -> Column:
    if not column.texts or column.coded:
        return column
    texts = column.texts
    declared = spelling.MISSING.union(missing)
    gone = np.array([text in declared for text in texts])
    values = np.full(len(texts), np.nan)
    if mark and _number_candidates(column):
        values = np.array([spelling.parse(text, mark) for text in texts])
        values[gone | _odd_ones_among_percents(texts, values)] = np.nan
    parsed = ~np.isnan(values)
    numbers = column.numbers
    if parsed.any():
        numbers = np.where(column.is_number, numbers, _look_up(values, column.codes))
    recorded = len(column) - int(np.argmax(column.codes[::-1] != NO_TEXT))
    column = replace(column, numbers=numbers, recorded=max(recorded, column.recorded))
    if mark is None or column.is_number.any():
        # Whether `nan` is a gap depends on the other cells, so they are judged without it.
        soft = gone | np.array([text.lower() in spelling.MISSING_NUMBER for text in texts])
        if mark is None or _keeping_texts(column, ~soft).kind == "number":
            gone = soft
    spelt, serials = parsed.copy(), spelling.serial_numbers(texts)
    spelt[parsed] = [
        texts[i] in serials or bool(_KEEPS_SPELLING.search(texts[i]))
        for i in np.flatnonzero(parsed)
    ]
    kept = ~gone & (~parsed | spelt)
    return replace(column if kept.all() else _keeping_texts(column, kept), ambiguous=mark is None)


def _odd_ones_among_percents(texts: Sequence[str], values: Floats) -> np.ndarray:
    """Beside 75%, a bare 80 may be 80% or 8000%. It stays text, to be pointed out."""
    percent = np.array([text.endswith("%") for text in texts]) & ~np.isnan(values)
    bare = ~percent & (np.abs(values) > 1)
    return bare if percent.sum() >= bare.sum() else percent
