from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from effectlab.analyses.effect.plan import plan_from
from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Effect
from effectlab.data.profile import Profile
from effectlab.data.roles import control_last
from effectlab.errors import InputError
from gui import widgets
from gui.form.choices import Choice, Pick, Proposed, Segments
from gui.form.fields import Number, Text, Toggle, Unit
from gui.tabs.base import BaseTab

_INPUTS = {
    "values": "Values",
    "summary": "Mean and SD",
    "published": "Published",
    "convert": "Convert",
}
_DESIGNS = {"independent": "Independent", "paired": "Paired", "one_sample": "One sample"}
_LAYOUTS = {"wide": "Column per group", "long": "Row per value"}
_STATISTICS = {"t": "t", "f": "F", "chi_square": "χ²", "r": "r", "p": "p, two-sided"}
_MEASURES = {
    "d": "Cohen's d",
    "r": "Correlation r",
    "odds_ratio": "Odds ratio",
    "eta_squared": "η²",
    "f": "Cohen's f",
}
_RESAMPLES = 10_000


class Tab(BaseTab):
    name = "effect"

    def build(self) -> None:
        form = self.form
        form.add(Segments("_input", "What do you have?", _INPUTS))
        form.add(Segments("design", "Design", _DESIGNS), when=lambda: not self._has("convert"))
        self._build_values()
        self._build_summaries()
        self._build_published()
        form.add(
            Choice("_from", "Measure", _MEASURES),
            Number("_value", "Value"),
            when=lambda: self._has("convert"),
        )
        form.add(
            Number("low", "Lower limit", "Optional"),
            Number("high", "Upper limit", "Optional"),
            when=lambda: self._has("convert"),
        )
        form.add(
            Number("mu", "Value to compare with, μ", default=0).measured(),
            when=lambda: self._in_units() and not self._two(),
        )
        form.add(
            Number("smallest_effect", "Smallest effect that matters", "Optional").measured(),
            Choice(
                "smallest_effect_in", "Measured in", {"units": "Your units", "d": "SDs (d)"}
            ).when(self._in_units),
            when=lambda: not self._has("convert"),
        )
        form.section("Options", folded=True)
        form.add(
            Text("measure", "What was measured", "For the axis and the text"),
            Unit(),
            when=self._in_units,
        )
        self.add_levels_of_certainty(lambda: not self._has("convert"))
        form.add(
            Toggle("bootstrap", f"Bootstrap intervals too ({_RESAMPLES:,} resamples)", _RESAMPLES),
            when=lambda: self._has("values"),
        )
        form.add(
            Number("seed", "Seed", default=0, whole=True),
            when=lambda: self._has("values") and form["bootstrap"],
        )

        self._build_plan_button()

    def _build_plan_button(self) -> None:
        self.plan_button = widgets.button(
            self.report_view, "Plan a study from this", None, "quiet", "power"
        )
        self.plan_button.setMenu(menu := QMenu(self.plan_button))
        self.plan_actions = {
            cautious: menu.addAction("", partial(self._plan, cautious))
            for cautious in (False, True)
        }
        self.report_view.commands.addWidget(self.plan_button)
        self.answered.connect(self._offer_plans)

    def adapt(self, profile: Profile) -> None:
        form, roles = self.form, profile.roles
        form.field("_layout", Proposed).propose(roles.layout)
        form.field("columns.0", Pick).offer(profile.numbers, control_last(roles.measures))
        form.field("columns.1", Pick).offer(
            profile.numbers,
            [name for name in control_last(roles.measures) if name != form["columns.0"]],
        )
        form.field("value", Pick).offer(profile.numbers, roles.measures[::-1])
        paired = form["design"] == "paired"
        form.field("group", Pick).offer(
            profile.names, [*roles.within, *roles.between] if paired else roles.factors
        )
        form.field("subject", Pick).offer(profile.names, [roles.subject])
        levels = profile.levels.get(form["group"], [])
        form.field("_first", Pick).offer(levels, control_last(levels))
        form.field("_second", Pick).offer(
            levels, [level for level in control_last(levels) if level != form["_first"]]
        )
        measured = [form["columns.0"], form["columns.1"] if self._two() else ""]
        measured = measured if form["_layout"] == "wide" else [form["value"]]
        form.field("unit", Unit).propose(profile.unit_of(measured if self._has("values") else []))
        count = len(roles.measures if form["_layout"] == "wide" else levels)
        self._more_groups.setText(
            f"Two of {count} groups are used. Compare all in ANOVA" if count > 2 else ""
        )
        form.fields["columns.0"].set_title("First" if self._two() else "Column")
        for index in range(2):
            form.fields[f"summary.{index}.sd"].set_title(form["_spread"].upper())
        form.fields["summary.0.n"].set_title("Pairs" if paired else "n")
        form.fields["published.n"].set_title("Pairs" if paired else "Total n")

    def request(self) -> dict[str, Any]:
        given, form = super().request(), self.form
        if self._has("convert"):
            if (value := form.fields["_value"].value()) is None:
                raise InputError("_value", "Type the effect size to convert.")
            return given | {"analysis": "convert", "measure": form["_from"], "value": value}
        if self._has("values") and form["_layout"] == "wide":
            given["columns"] = list(given["columns"])  # With none chosen it is an empty object.
        elif self._has("values"):
            if "value" not in given:
                raise InputError("value", "Choose the column of measurements.")
            if (
                chosen := self._two()
                and "group" in given
                and [name for name in (form["_first"], form["_second"]) if name]
            ):
                given["levels"] = {given["group"]: chosen}
        for index, group in enumerate(given.get("summary", [])):
            if "sd" not in group:
                raise InputError(f"summary.{index}.sd", "Type each group's mean, spread and n.")
            group[form["_spread"]] = group.pop("sd")
            if form["design"] == "paired" and "n" in given["summary"][0]:
                group["n"] = given["summary"][0]["n"]
        return given

    def data_form(self) -> dict[str, Any]:
        return {"_input": "values", "design": self.form["design"]}

    def _build_values(self) -> None:
        form = self.form

        def laid_out(layout: str) -> bool:
            return self._has("values") and form["_layout"] == layout

        self.add_data(lambda: self._has("values"))
        form.add(
            Proposed("_layout", "", _LAYOUTS, "Layout of the data"),
            when=lambda: self._has("values"),
        )
        form.add(
            Pick("columns.0", "First"),
            Pick("columns.1", "Second (control)").when(self._two),
            when=lambda: laid_out("wide"),
        )
        self._more_groups = widgets.button(form, "", self._go_to_anova, "quiet", "anova")
        form.add(
            self._more_groups,
            when=lambda: self._has("values") and self._two() and self._more_groups.text(),
        )
        form.add(
            Pick("value", "Values"),
            Pick("group", "Group").when(self._two),
            Pick("subject", "Subject").when(lambda: form["design"] == "paired"),
            when=lambda: laid_out("long"),
        )
        form.add(
            Pick("_first", "First"),
            Pick("_second", "Second (control)"),
            when=lambda: laid_out("long") and self._two(),
        )

    def _build_summaries(self) -> None:
        form = self.form
        form.add(
            Segments("_spread", "The spread is given as", {"sd": "SD", "sem": "SEM"}),
            when=lambda: self._has("summary"),
        )
        first, second = (
            [
                Text(f"summary.{index}.name", title, f"Group {index + 1}"),
                Number(f"summary.{index}.mean", "Mean").measured(),
                Number(f"summary.{index}.sd", "Spread").measured(),
                Number(f"summary.{index}.n", "n", whole=True),
            ]
            for index, title in enumerate(("First", "Second"))
        )
        second[-1].when(lambda: form["design"] != "paired")
        form.add(*first, when=lambda: self._has("summary"))
        form.add(*second, when=lambda: self._has("summary") and self._two())
        form.add(
            Number("correlation", "Correlation between the two measurements"),
            when=lambda: self._has("summary") and form["design"] == "paired",
        )

    def _build_published(self) -> None:
        form = self.form

        def given(*statistics: str) -> bool:
            return self._has("published") and form["published.statistic"] in (
                statistics or _STATISTICS
            )

        form.add(
            Choice("published.statistic", "Statistic", _STATISTICS),
            Number("published.value", "Value"),
            when=given,
        )
        form.add(
            Number("published.n", "Total n", whole=True),
            Number("published.first_n", "Of these, in the first group", "Half", whole=True).when(
                lambda: form["design"] == "independent" and not given("chi_square")
            ),
            when=given,
        )
        form.add(
            Number("published.df", "Effect df", default=1),
            Number("published.df2", "Error df", "From n"),
            when=lambda: given("f"),
        )
        form.add(
            Number("published.rows", "Rows", default=2),
            Number("published.columns", "Columns", default=2),
            when=lambda: given("chi_square"),
        )

    def _go_to_anova(self) -> None:
        self.workspace.data_offered.emit("anova", self.inputs.dataset)

    def _has(self, kind: str) -> bool:
        return bool(self.form["_input"] == kind)

    def _in_units(self) -> bool:
        return self._has("values") or self._has("summary")

    def _two(self) -> bool:
        return bool(self.form["design"] != "one_sample")

    def _planned(self, cautious: bool) -> dict[str, Any] | None:
        answer = self.answer
        if answer and isinstance(answer.request, Request) and isinstance(answer.result, Effect):
            return plan_from(answer.request, answer.result, cautious)
        return None

    def _offer_plans(self) -> None:
        self.plan_button.setVisible(self._planned(False) is not None)
        for cautious, action in self.plan_actions.items():
            planned = self._planned(cautious)
            basis = (
                "Cautiously, from the interval's limit nearest zero"
                if cautious
                else "From the estimate"
            )
            action.setText(
                f"{basis} ({planned['effect']:.2g})" if planned else f"{basis} (it spans zero)"
            )
            action.setEnabled(planned is not None)

    def _plan(self, cautious: bool) -> None:
        if planned := self._planned(cautious):
            self.workspace.plan_requested.emit(planned)
