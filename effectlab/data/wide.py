"""Observations from one column a group or a condition."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from effectlab.data.observations import (
    MOST_CELLS,
    MOST_CONDITIONS,
    Observations,
    check_cells,
)
from effectlab.data.picker import Factor, Picker
from effectlab.data.roles import is_plainly_an_id, numbers_the_rows, propose
from effectlab.data.table import distinct_names
from effectlab.data.units import is_amount, without_unit
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from stats.results import Floats

_ROWS_CORRELATED = 1_000
_CLEAR_T = 6


def columns_to_compare(picker: Picker, chosen: Sequence[str] | None) -> Sequence[str]:
    """By default all that hold numbers, but for ids. No group is left out without a note."""
    table = picker.table
    roles = cache(partial(propose, table))  # Most tables need none.
    if chosen is None:
        ids = {c.name for c in table.columns if c.kind == "number" and numbers_the_rows(c)}
        ids -= set(roles().measures if ids else ())
        names = [name for name in picker.number_columns() if name not in ids]
    else:
        names = [picker.column(name, "columns").name for name in chosen]
    compared = set(names)
    others = [c for c in table.columns if c.kind != "empty" and c.name not in compared]
    for column in () if names else others:
        if column.texts and all(map(is_amount, column.texts)):
            raise InputError(
                "data",
                f"{quoted(column.name)} has its unit in every cell, as in "
                f"{quoted(column.texts[0])}. Keep the numbers alone there, and put the unit in "
                "the header.",
            )
    if chosen is None and (numbering := [c.name for c in others if c.kind == "number"]):
        picker.notes.append(f"Taken as numbering the rows: {listing(map(quoted, numbering))}.")
        others = [column for column in others if column.kind != "number"]
    if others and roles().layout == "wide":
        ids = {c.name for c in table.columns[:1] if c.kind == "label"} | {roles().subject or ""}
        unused = [
            c.name
            for c in others
            if not ((c.name in ids or numbers_the_rows(c)) and is_plainly_an_id(c))
        ]
        if unused:
            picker.notes.append(f"Not part of this comparison: {listing(map(quoted, unused))}.")
    return names


def wide_groups(picker: Picker, names: Sequence[str], unit: str = "") -> Observations:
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
    check_cells([len(levels)], MOST_CELLS, "columns")
    first = picker.table.columns[0]
    if picker.table.reading.header_row == 0 and first.kind == "label":
        picker.notes.append(
            f"Each column is taken as a group, and the labels such as {quoted(first.label(0))} "
            "are not used. If each row is a group, swap the rows and columns."
        )
    if dropped:
        picker.notes.append(f"{counted(dropped, 'missing value')} left out.")
    elif len(groups) > 1 and _move_together(*groups[:2]):
        picker.notes.append(
            f"{quoted(levels[0])} and {quoted(levels[1])} rise and fall together, but are taken "
            "as separate groups. If each row is one subject or fold, analyse them as paired."
        )
    levels = distinct_names(without_unit(level, unit) for level in levels)
    codes = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    values = np.concatenate(groups)[:, None]
    return Observations("", values, [Factor("Group", codes, levels)], dropped=dropped)


def _move_together(first: Floats, second: Floats) -> bool:
    """Far more closely than chance would have it, and not merely because both are sorted."""
    if len(first) != len(second) or len(first) < 5:
        return False
    pair = np.array([first[:_ROWS_CORRELATED], second[:_ROWS_CORRELATED]])
    steps = np.diff(pair)
    if not (np.any(steps > 0, axis=1).all() and np.any(steps < 0, axis=1).all()):
        return False
    r = np.corrcoef(pair)[0, 1]
    return bool(r > 0.7 and r**2 * (pair.shape[1] - 2) > _CLEAR_T**2 * (1 - r**2))


def wide_repeated(
    picker: Picker, names: Sequence[str], unit: str = "", row_is: str = "subject"
) -> Observations:
    """One column a condition, one row a subject."""
    check_cells([len(names)], MOST_CONDITIONS, "columns")
    by_condition = np.array([picker.numbers(name, "columns") for name in names])
    values = by_condition.T
    complete = ~np.isnan(by_condition).any(axis=0)
    columns = [picker.column(name, "columns") for name in names]
    written = np.any([column.is_filled for column in picker.table.columns], axis=0)
    written[: max(column.recorded for column in columns)] = True
    gaps = np.flatnonzero(picker.included & written & ~complete)
    if len(gaps):
        picker.notes.append(
            f"{counted(len(gaps), row_is)} dropped for a missing value: "
            f"{'row' if len(gaps) == 1 else 'rows'} {listing((gaps + 1).tolist())}."
        )
    within = {"Condition": distinct_names(without_unit(column.name, unit) for column in columns)}
    return Observations(
        "", values[complete] if not complete.all() else values, within=within, dropped=len(gaps)
    )
