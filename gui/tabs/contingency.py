from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from effectlab.analyses.contingency.counts import labelled_counts
from effectlab.analyses.contingency.result import Contingency
from effectlab.analyses.result import Result
from effectlab.data.picker import Picker
from effectlab.data.profile import Profile
from effectlab.data.roles import control_last
from effectlab.errors import InputError
from gui.form.choices import LevelOrder, Pick, Proposed, Segments
from gui.form.fields import Number, Numbers, Toggle
from gui.tabs.base import BaseTab

_LAYOUTS = {"counts": "Table of counts", "cases": "Row per case"}
_SAMPLING = {
    "groups": "Separate groups",
    "paired": "Same cases twice",
    "case_control": "Case-control",
}


class Tab(BaseTab):
    name = "contingency"
    blank_columns = ("Group", "Yes", "No")

    def build(self) -> None:
        form = self.form
        self._rows: list[str] = []
        self._columns: list[str] = []
        self.add_data()
        form.add(Proposed("_layout", "", _LAYOUTS, "Layout of the data"))
        form.add(
            Pick("row", "Groups (rows)", "None"),
            Pick("column", "Outcome (columns)").when(self._cases),
        )
        form.add(
            Pick("count", "Count of each row", "None: one case"),
            Pick("stratum", "Strata", "None").when(lambda: not self._paired()),
            when=self._cases,
        )
        form.add(
            Segments("_sampling", "How were the cases sampled?", _SAMPLING),
            when=lambda: not self._one_line(),
        )
        form.add(
            Pick("event", "The event is", "The first column").when(lambda: len(self._columns) == 2),
            Pick("reference", "The reference group is", "The second row").when(
                lambda: len(self._rows) == 2 and not self._paired()
            ),
            when=lambda: not self._one_line(),
        )
        form.add(
            Toggle("ordered", "The levels are in order: test for a trend"),
            when=lambda: not (self._one_line() or self._paired() or self._two_by_two()),
        )
        form.add(
            Numbers("expected", "Expected shares or ratio", "Equal; or such as 9 3 3 1"),
            when=self._one_line,
        )
        form.add(
            Number("smallest_effect", "Smallest V or w that matters", "Optional"),
            when=lambda: not self._two_by_two(),
        )
        form.add(
            Number(
                "_smallest_points",
                "Smallest risk difference that matters, percentage points",
                "Optional",
                percent=True,
            ),
            when=lambda: self._two_by_two() and form["_sampling"] != "case_control",
        )
        form.section("Levels and their order", folded=True)
        form.add(LevelOrder("levels", "Levels to count"), when=self._cases)
        form.section("Options", folded=True)
        self.add_levels_of_certainty()
        form.add(Number("seed", "Seed, for an exact test too large to list", default=0, whole=True))

    def adapt(self, profile: Profile) -> None:
        form, roles = self.form, profile.roles
        form.field("_layout", Proposed).propose(
            "cases" if self._looks_like_cases(profile) else "counts"
        )
        if self._cases():
            factors = list(
                dict.fromkeys(
                    [
                        *roles.factors,
                        *(
                            name
                            for name in profile.levels
                            if name not in (roles.count, roles.subject)
                        ),
                    ]
                )
            )
            form.field("row", Pick).offer(profile.names, factors if len(factors) > 1 else [])
            form.field("column", Pick).offer(
                profile.names, [name for name in factors if name != form["row"]]
            )
            form.field("count", Pick).offer(profile.numbers, [roles.count])
            form.field("stratum", Pick).offer(profile.levels)
            levels = {
                name: profile.levels[name]
                for name in (form["row"], form["column"])
                if name in profile.levels
            }
            form.field("levels", LevelOrder).offer(levels)
            levels |= form.fields["levels"].value() or {}
            self._rows = levels.get(form["row"], [""])
            self._columns = levels.get(form["column"], [])
        else:
            form.field("row", Pick).offer(profile.names, [profile.row_labels])
            with suppress(InputError):  # While a count is being typed, the form stays as it is.
                counts = labelled_counts(Picker(self.data.dataset.table), form["row"] or None)
                self._rows, self._columns = counts.rows, counts.columns
        form.field("event", Pick).offer(self._columns, self._columns)
        form.field("reference", Pick).offer(self._rows, control_last(self._rows)[1:])

    def request(self) -> dict[str, Any]:
        given, form = super().request(), self.form
        if self._cases() and "column" not in given:
            raise InputError("column", "Choose the column of outcomes.")
        if not self._one_line() and form["_sampling"] != "groups":
            given[form["_sampling"]] = True
        if (
            self._two_by_two()
            and form["_sampling"] != "case_control"
            and (points := form.fields["_smallest_points"].value()) is not None
        ):
            if not 0 < points < 1:
                raise InputError(
                    "_smallest_points", "Give a number of percentage points between 0 and 100."
                )
            given["smallest_effect"] = points
        return given

    def group_sizes(self, result: Result) -> Sequence[int]:
        if isinstance(result, Contingency) and result.kind != "paired":
            return [round(total) for total in result.counts.sum(axis=1)]
        return ()

    def _looks_like_cases(self, profile: Profile) -> bool:
        """A table of counts has one column of labels at most, and none of them twice."""
        rows = self.data.dataset.table.rows
        labels = [name for name in profile.labels if profile.levels.get(name)]
        coded = [found for found in profile.levels.values() if 1 < len(found) <= rows / 4]
        return len(labels) > 1 or len(coded) > 1 or (not profile.numbers and bool(coded))

    def _cases(self) -> bool:
        return bool(self.form["_layout"] == "cases")

    def _paired(self) -> bool:
        return bool(self.form["_sampling"] == "paired") and not self._one_line()

    def _one_line(self) -> bool:
        return 1 in (len(self._rows), len(self._columns))

    def _two_by_two(self) -> bool:
        return len(self._rows) == len(self._columns) == 2
