"""A request's data as a fitted design, or a refusal that names the cause and the way on."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from effectlab.analyses.anova.request import Request
from effectlab.data import long, wide
from effectlab.data.load import load
from effectlab.data.observations import Observations
from effectlab.data.percentages import in_unit
from effectlab.data.picker import Picker, position_of
from effectlab.data.table import distinct_names
from effectlab.errors import InputError
from effectlab.phrases import counted, listing, quoted
from effectlab.progress import Progress
from stats import unpooled
from stats.cells import Cells
from stats.linear_model import CollinearError, Model, all_terms, crossed
from stats.moments import Moments
from stats.ranks import Ranking, rank_together
from stats.results import Contrast, Floats


@dataclass(frozen=True)
class Design:
    between: dict[str, list[str]]
    within: dict[str, list[str]]
    covariates: list[str]
    model: Model
    observations: Observations | None
    summaries: list[Moments] | None
    notes: list[str]

    @property
    def factors(self) -> dict[str, list[str]]:
        return self.between | self.within

    @property
    def is_one_way(self) -> bool:
        return len(self.between) == 1 and not self.within and not self.covariates

    @property
    def is_one_way_repeated(self) -> bool:
        return len(self.within) == 1 and not self.between and not self.covariates

    @property
    def can_unpool(self) -> bool:
        """Whether every cell's own variance can stand in for the pooled one."""
        return self.model.cells.have_own_variances

    @cached_property
    def ordered(self) -> list[Floats]:
        """The sorted values of every cell, between factors varying slowest."""
        by_cell = self.observations.rows_by_cell if self.observations else []
        return [np.sort(column) for rows in by_cell for column in rows.T]

    @cached_property
    def moments(self) -> list[Moments]:
        empty = Moments(math.nan, math.nan, 0)
        return self.summaries or [Moments.of(x) if len(x) else empty for x in self.ordered]

    @cached_property
    def ranks(self) -> tuple[Ranking, list[Floats]]:
        return rank_together(self.ordered)

    @cached_property
    def residuals(self) -> Floats | None:
        """Of repeated measurements, about each subject's own mean."""
        if (found := self.observations) is None:
            return None
        residuals = self.model.residuals(found.values, found.cell, found.covariate_table)
        return residuals - residuals.mean(axis=1, keepdims=True) if self.within else residuals

    def factor(self, name: str, key: str) -> str:
        return list(self.factors)[position_of(name, list(self.factors), key, "factor")]

    def weights(self, chosen: dict[str, Floats]) -> tuple[Floats, Floats]:
        """Weights for the cells and for the conditions. Factors not chosen are averaged over."""
        between, within = (
            crossed([chosen.get(name, np.full(len(x), 1 / len(x))) for name, x in side.items()])
            for side in (self.between, self.within)
        )
        return between, within

    def contrast(self, cells: Floats, conditions: Floats, pooled: bool) -> Contrast:
        if pooled or not self.can_unpool:
            return self.model.contrast(cells, conditions)
        return unpooled.contrast(self.model, cells, conditions)

    def pick(self, factor: str, level: int) -> Floats:
        return np.eye(len(self.factors[factor]))[level]


def design_of(request: Request, progress: Progress) -> Design:
    if request.data is None:
        summaries = request.summary or []
        names = distinct_names(group.name or f"Group {i}" for i, group in enumerate(summaries, 1))
        _check_levels({"Group": names}, "summary")
        moments = [group.moments(position) for position, group in enumerate(summaries)]
        return Design(
            {"Group": names},
            {},
            [],
            Model(Cells.of_groups(moments), all_terms(1)),
            None,
            moments,
            [],
        )
    picker = Picker(in_unit(load(request.data, progress), request.unit), request.levels)
    found = _observations(request, picker)
    between = {factor.name: factor.levels for factor in found.between}
    if found.n == 0:
        raise InputError(
            "data", "No row or subject is complete. Check the columns' roles, and fill the gaps."
        )
    _check_levels(between, "between" if request.value else "columns")
    _check_levels(found.within, "within" if request.value else "columns")
    for name, values in found.covariates.items():
        if not Moments.of(values).sd > 0:
            raise InputError(
                "covariates", f"The covariate {quoted(name)} does not vary. Remove it."
            )
    cells = Cells.of(found.values, found.cell, found.shape, found.covariate_table)
    model = _fit(cells, found, request.interactions)
    return Design(between, found.within, list(found.covariates), model, found, None, picker.notes)


def _observations(request: Request, picker: Picker) -> Observations:
    if request.value is None:
        names = wide.columns_to_compare(picker, request.columns)
        if len(names) < 2:
            raise InputError("columns", f"Choose at least 2 columns of numbers, not {len(names)}.")
        return (wide.wide_repeated if request.repeated else wide.wide_groups)(
            picker, names, request.unit
        )
    between = [(name, "between") for name in request.between]
    if not request.within:
        unit = (request.average_within, "average_within") if request.average_within else None
        if request.subject and not unit:
            _refuse_repeated_subjects(picker, request.subject)
        return long.long_groups(picker, request.value, between, request.covariates, unit)
    if request.average_within not in (None, request.subject):
        raise InputError(
            "average_within", "With repeated measures, replicates are averaged within the subject."
        )
    within = [(name, "within") for name in request.within]
    average = request.average_within is not None
    return long.long_repeated(
        picker, request.value, request.subject or "", within, between, request.covariates, average
    )


def _refuse_repeated_subjects(picker: Picker, name: str) -> None:
    subjects = picker.factor(name, "subject")
    rows = np.bincount(subjects.codes[subjects.codes >= 0], minlength=1)
    if rows.max() > 1:
        raise InputError(
            "subject",
            f"Subject {quoted(subjects.levels[rows.argmax()])} has {rows.max()} rows. Name what "
            "was repeated as a within factor, or average the rows as technical replicates.",
        )


def _check_levels(factors: dict[str, list[str]], key: str) -> None:
    for name, levels in factors.items():
        if len(levels) < 2:
            raise InputError(
                key,
                f"{quoted(name)} has {counted(len(levels), 'level')}; a comparison takes at least "
                "2.",
            )


def _fit(cells: Cells, found: Observations, interactions: bool) -> Model:
    interacting = interactions and len(cells.shape) > 1
    empty = [quoted(name) for name, n in zip(found.cell_names, cells.n, strict=True) if n == 0]
    if empty and len(cells.shape) == 1:
        raise InputError(
            "data", f"There are no values in {listing(empty)}. Fill it in, or leave it out."
        )
    if empty and interacting:
        raise InputError(
            "interactions",
            f"There are no observations for {listing(empty)}, so the interaction cannot be "
            "estimated. Fit main effects only, or leave that level out.",
        )
    try:
        model = Model(cells, all_terms(len(cells.shape), interactions))
    except CollinearError as error:
        raise InputError(
            "covariates" if cells.covariates else "between",
            "The effects of "
            f"{listing(map(quoted, [*(f.name for f in found.between), *found.covariates]))} "
            "cannot be told apart: one follows from the others. Remove one of them.",
        ) from error
    if model.error_df < 1:
        way_on = (
            "Fit main effects only, or add replicates." if interacting else "Add more observations."
        )
        unit = "subject" if found.within else "observation"
        raise InputError(
            "interactions" if interacting else "data",
            f"With {counted(found.n, unit)} for {counted(found.n - model.error_df, 'parameter')}, "
            f"no error degrees of freedom are left to estimate the noise. {way_on}",
        )
    return model
