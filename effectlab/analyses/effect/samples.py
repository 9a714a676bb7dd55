"""The one or two samples of a request, from data or from summaries."""

from dataclasses import dataclass, field

import numpy as np

from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Values
from effectlab.analyses.request import GroupSummary
from effectlab.data import long, wide
from effectlab.data.load import load
from effectlab.data.observations import Observations
from effectlab.data.percentages import in_unit
from effectlab.data.picker import Picker
from effectlab.data.table import distinct_names
from effectlab.data.units import without_unit
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from effectlab.progress import Progress
from stats.means import Pairs
from stats.moments import Moments


@dataclass(frozen=True)
class Samples:
    names: list[str]
    moments: list[Moments]
    pairs: Pairs | None = None
    values: Values | None = None
    measure: str = ""
    dropped: int = 0
    notes: list[str] = field(default_factory=list)


def samples_of(request: Request, progress: Progress) -> Samples:
    wanted = 1 if request.design == "one_sample" else 2
    if request.data is None:
        return _from_summaries(request.summary or [], request.correlation, wanted)
    picker = Picker(in_unit(load(request.data, progress), request.unit), request.levels)
    found = _observations(request, picker, wanted)
    paired = request.design == "paired"
    measure = without_unit(found.measure, request.unit)
    names = (
        (found.condition_names if paired else found.cell_names)
        if found.within or found.between
        else [measure]
    )
    if len(names) != wanted:
        raise InputError(
            "group",
            f"This design takes {counted(wanted, 'group')}, but {quoted(request.group)} has "
            f"{len(names)}: {listing(map(quoted, names)) or 'none'}. Choose the levels to "
            "compare, or use ANOVA.",
        )
    columns = list(found.values.T) if paired else [rows[:, 0] for rows in found.rows_by_cell]
    for name, column in zip(names, columns, strict=True):
        if len(column) < 2:
            who = (
                f"{listing(map(quoted, names))} have {counted(len(column), 'complete pair')}"
                if paired
                else f"{quoted(name)} has {counted(len(column), 'value')}"
            )
            raise InputError("data", f"{who}. At least 2 are needed to estimate the spread.")
    ordered = [np.sort(column) for column in columns]
    pairs = Pairs.of(*columns) if paired else None
    values = (
        Values(ordered, found.values, np.sort(columns[0] - columns[1]))
        if paired
        else Values(ordered)
    )
    moments = [pairs.first, pairs.second] if pairs else [Moments.of(column) for column in ordered]
    return Samples(names, moments, pairs, values, measure, found.dropped, picker.notes)


def _observations(request: Request, picker: Picker, wanted: int) -> Observations:
    if request.value is None:
        names = wide.columns_to_compare(picker, request.columns)
        if len(names) != wanted:
            raise InputError(
                "columns", f"Choose {counted(wanted, 'column')} of numbers, not {len(names)}."
            )
        read = wide.wide_repeated if request.design == "paired" else wide.wide_groups
        return read(picker, names, request.unit)
    if wanted == 2:
        request.require("group", why=": the column that says which group each row is in")
    factors = [(request.group, "group")] if request.group else []
    if request.design != "paired":
        return long.long_groups(picker, request.value, factors)
    request.require("subject", why=": pairs are matched by subject, never by position")
    return long.long_repeated(picker, request.value, request.subject or "", factors)


def _from_summaries(
    summaries: list[GroupSummary], correlation: float | None, wanted: int
) -> Samples:
    if len(summaries) != wanted:
        raise InputError(
            "summary", f"This design takes {counted(wanted, 'group')}, not {len(summaries)}."
        )
    names = distinct_names(group.name or f"Group {i}" for i, group in enumerate(summaries, 1))
    moments = [group.moments(position) for position, group in enumerate(summaries)]
    if correlation is None:
        return Samples(names, moments)
    first, second = moments
    if first.n != second.n:
        raise InputError(
            "summary.1.n", f"Paired measurements have one n, not {first.n} and {second.n}."
        )
    return Samples(names, moments, Pairs.from_correlation(first, second, correlation))
