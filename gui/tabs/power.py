from functools import partial
from typing import Any

from effectlab.analyses.power.catalogue import DESIGNS, WIDTH_DESIGNS, Entry
from effectlab.analyses.power.problem import given_keys
from effectlab.data.profile import Profile
from effectlab.errors import InputError
from effectlab.report.text import plain
from gui.analysis import Inputs
from gui.form.choices import Choice, Segments
from gui.form.fields import Field, Number, Numbers, Slider, Text, Toggle
from gui.tabs.base import BaseTab

_UNKNOWNS = {
    "n": "The sample size",
    "power": "The power",
    "effect": "The smallest detectable effect",
    "alpha": "α",
    "compromise": "α and power, balanced (compromise)",
    "width": "The sample size for a narrow interval",
}
_ALTERNATIVES = {"two_sided": "Two-sided", "greater": "Greater", "less": "Less"}
_TERMS = {"within": "Within", "between": "Between", "interaction": "Interaction"}
_CONVENTIONS = {"gpower": "G*Power's default", "spss": "SPSS", "cohen": "Cohen"}
_EXPLAINED = {
    "d": ": the difference over the SD",
    "dz": ": the mean difference over the differences' SD",
    "f": ": the SD of the means over the SD within groups",
    "w": ": in a 2 × 2 table, φ",
}
_RAW_EFFECTS = ("difference", "means", "proportion")
_LARGEST_USUAL = {
    "correlation": 0.9,
    "regression": 0.6,
    "chi_square": 1.0,
    "one_proportion": 0.5,
    "two_proportions": 0.5,
    "paired_proportions": 0.5,
}


class Tab(BaseTab):
    name = "power"

    def build(self) -> None:
        form = self.form
        form.add(
            Choice(
                "design",
                "What will be tested?",
                {key: entry.title for key, entry in DESIGNS.items()},
            )
        )
        form.add(Choice("solve", "What do you want to find?", _UNKNOWNS))
        self._add(Segments("term", "Term", _TERMS))
        self._add(
            Number("groups", "Groups", whole=True),
            Number("cells", "Cells", "6 in a 2 × 3 design", whole=True),
            Number("df", "Degrees of freedom", whole=True),
            Number("measurements", "Measurements", whole=True),
        )
        self._add(
            Number("predictors", "Predictors", whole=True),
            Number("tested", "Of these, tested", "All", whole=True),
            Number("other_r_squared", "R² of the others", "0"),
        )
        self._add(
            Number("test_to_train", "Test size ÷ training size", "1 for halves, 0.111 for 10 folds")
        )
        self._build_effect()
        self._build_goal()

    def _build_effect(self) -> None:
        form = self.form
        form.section("The effect")
        form.add(
            Segments(
                "_units",
                "",
                {"raw": "In your own units", "standardized": "Standardized"},
                "How the effect is given",
            ),
            when=lambda: self._entry.raw,
        )
        self._add(
            Number("baseline", "Baseline, %", percent=True),
            Number("discordant", "Discordant pairs, %", percent=True),
        )
        form.add(
            Slider("effect", "Effect", self._effect_span),
            when=lambda: self._needs("effect") and not self._in_own_units(),
        )
        form.add(
            Slider("difference", "Difference to detect", self._difference_span).measured(),
            when=lambda: self._raw("difference"),
        )
        form.add(
            Slider("proportion", "Expected proportion, %", lambda: (1, 99), False, percent=True),
            when=lambda: self._raw("proportion"),
        )
        form.add(
            Numbers("means", "Expected means", "Such as 10 12 15").measured(),
            when=lambda: self._raw("means"),
        )
        form.add(
            Number("sd", "SD").measured().when(lambda: self._raw("sd")),
            Number("second_sd", "SD of the second group", "The same")
            .measured()
            .when(lambda: self._raw("second_sd")),
            Number("correlation", "Correlation of measurements").when(
                lambda: "correlation" in self._entry.required or self._raw("correlation")
            ),
            Number("margin_difference", "Margin")
            .measured()
            .when(lambda: self._raw("margin_difference")),
            Number("margin", "Margin, in d").when(
                lambda: "margin" in self._entry.keys and not self._in_own_units()
            ),
        )
        form.add(
            Text("measure", "What will be measured", "For the text"),
            Text("unit", "Unit", "Optional").when(lambda: self._raw("sd")),
        )
        form.add(
            Text(
                "effect_source",
                "Where does this effect come from?",
                "A pilot, a paper, or the least that matters",
            ),
            when=lambda: self._needs("effect"),
        )

    def _build_goal(self) -> None:
        form = self.form
        form.section("The goal")
        form.add(Slider("n", "n", lambda: (2, 2000), whole=True), when=lambda: self._needs("n"))
        form.add(
            Slider("power", "Power, %", lambda: (50, 99.5), False, default=80, percent=True),
            when=lambda: self._needs("power"),
        )
        form.add(
            Number("width", "Full width of the interval"),
            Number("assurance", "Assurance, %", default=80, percent=True),
            when=lambda: self._needs("width"),
        )
        form.add(
            Number("alpha", "α", default=0.05).when(
                lambda: form["solve"] in ("n", "power", "effect")
            ),
            Number("confidence", "Confidence, %", default=95, percent=True).when(
                lambda: self._needs("width")
            ),
            Number("beta_alpha_ratio", "β/α", default=1).when(
                lambda: self._needs("beta_alpha_ratio")
            ),
            Number("dropout", "Drop-out, %", "0", percent=True),
            Number("comparisons", "Planned tests", "1", whole=True),
        )
        form.section("Options", folded=True)
        self._add(Segments("alternative", "Direction of the test", _ALTERNATIVES))
        self._add(
            Number("ratio", "Size ratio, second ÷ first", "1"),
            Number("sd_ratio", "SD ratio, second ÷ first", "1"),
        )
        self._add(Toggle("rank_test", "A rank test (Mann-Whitney or Wilcoxon)"))
        self._add(
            Number("epsilon", "Nonsphericity ε", "1"),
            Choice("convention", "f is defined as in", _CONVENTIONS),
        )

    def adapt(self, profile: Profile) -> None:
        form, entry = self.form, self._entry
        widths = form["design"] in WIDTH_DESIGNS
        form.field("solve", Choice).set_options(
            {key: text for key, text in _UNKNOWNS.items() if widths or key != "width"}
        )
        form.field("df", Number).line.setPlaceholderText(
            "(rows − 1) × (columns − 1)"
            if form["design"] == "chi_square"
            else "Levels − 1, multiplied"
        )
        form.field("groups", Number).line.setPlaceholderText(
            "" if "groups" in entry.required else "1"
        )
        symbol = plain(entry.symbol)
        true = "margin" in entry.keys
        form.fields["effect"].set_title(
            "Difference in proportions, as a fraction"
            if symbol == "difference"
            else f"{'True effect' if true else 'Effect'}, {symbol}{_EXPLAINED.get(symbol, '')}"
        )
        form.fields["difference"].set_title("True difference" if true else "Difference to detect")
        of_differences = form["design"] == "model_comparison" or (
            form["design"] == "paired_means" and not form["correlation"].strip()
        )
        form.fields["sd"].set_title("SD of the differences" if of_differences else "SD")
        form.field("correlation", Number).line.setPlaceholderText(
            "" if "correlation" in entry.required else "Optional"
        )
        grouped = not {"ratio", "groups", "cells"}.isdisjoint(entry.keys)
        form.fields["n"].set_title(
            f"n, {entry.unit} in each group" if grouped else f"n, {entry.unit}"
        )
        for field in form.fields.values():
            if isinstance(field, Slider):
                field.follow()

    def request(self) -> dict[str, Any]:
        given = super().request()
        for key in (*_RAW_EFFECTS, "margin_difference"):
            if self._raw(key) and key not in given:
                raise InputError(key, f"“{key}” is needed.")
        return given

    def start_from(self, request: dict[str, Any]) -> None:
        form = {key: value for key, value in request.items() if key in self.form.fields}
        self.take_up(
            "planning a study",
            Inputs(
                form | {"_units": "standardized", "power": 100 * request["power"]},
                self.inputs.dataset,
            ),
        )

    @property
    def _entry(self) -> Entry:
        return DESIGNS[self.form["design"]]

    def _add(self, *fields: Field) -> None:
        """Fields that apply to the designs that list their keys."""
        for field in fields:
            field.when(partial(self._is_offered, field.key))
        self.form.add(*fields)

    def _is_offered(self, key: str) -> bool:
        by_means = (
            "groups"
            if self.form["design"] == "anova" or self.form["term"] != "within"
            else "measurements"
        )
        follows_from_raw = (key == by_means and self._raw("means")) or (
            key == "sd_ratio" and self._in_own_units()
        )
        return key in self._entry.keys and not follows_from_raw

    def _needs(self, key: str) -> bool:
        return key in given_keys(self.form["solve"])

    def _in_own_units(self) -> bool:
        return bool(self._entry.raw) and self.form["_units"] == "raw"

    def _raw(self, key: str) -> bool:
        if not (self._in_own_units() and key in self._entry.raw):
            return False
        return self._needs("effect") or (
            key not in _RAW_EFFECTS and "difference" in self._entry.raw
        )

    def _effect_span(self) -> tuple[float, float]:
        return 0.02, _LARGEST_USUAL.get(self.form["design"], 3.0)

    def _difference_span(self) -> tuple[float, float]:
        try:
            sd = abs(self.form.fields["sd"].value() or 1)
        except InputError:
            sd = 1
        return 0.05 * sd, 3 * sd
