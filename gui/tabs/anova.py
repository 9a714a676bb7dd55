from functools import partial
from typing import Any

from effectlab.analyses.anova import typed
from effectlab.data.profile import Profile
from effectlab.errors import InputError
from gui.form.choices import Checklist, Choice, LevelOrder, Pick, Proposed, Segments
from gui.form.fields import Lines, Number, Text, Toggle, Unit
from gui.tabs.base import BaseTab
from gui.workspace import own_mark

_LAYOUTS = {"wide": "Column per group", "long": "Row per value", "summary": "Mean, SD, n"}
_FOR_ALL_PAIRS = {
    "": "Games-Howell",
    "tamhane": "Tamhane's T2",
    "tukey": "Tukey (equal SDs)",
}
_AGAINST_CONTROL = {"": "Dunnett (unequal SDs)", "dunnett": "Dunnett (equal SDs)"}
_SUMMARY_COLUMNS = {
    "mean": ("mean", "m", "average"),
    "sd": ("sd", "stdev", "std", "s"),
    "sem": ("sem", "se"),
    "n": ("n", "count", "size"),
}


class Tab(BaseTab):
    name = "anova"
    blank_columns = ("A", "B", "C")

    def build(self) -> None:
        form = self.form
        long, summary = partial(self._laid_out, "long"), partial(self._laid_out, "summary")
        self.add_data()
        form.add(Proposed("_layout", "", _LAYOUTS, "Layout of the data"))
        form.add(
            Proposed(
                "_repeated",
                "Were the same subjects measured more than once?",
                {False: "No", True: "Yes"},
            ),
            when=lambda: not summary(),
        )
        form.add(
            Pick("value", "Measurement"), Pick("subject", "Subject").when(self._repeated), when=long
        )
        form.add(
            Checklist("between", "Groups of different subjects"),
            Checklist("within", "Repeated conditions").when(self._repeated),
            when=long,
        )
        form.add(
            Pick("_name", "Group", "None"), Pick("_mean", "Mean"), Pick("_n", "n"), when=summary
        )
        form.add(Pick("_sd", "SD", "None"), Pick("_sem", "Or SEM", "None"), when=summary)
        form.add(
            Pick("control", "Control", "None: all pairs"),
            Choice("posthoc", "Comparisons", _FOR_ALL_PAIRS),
        )
        form.add(
            Pick("compare", "Compare the levels of", "Each factor"),
            Pick("at", "At each level of", "None: averaged").when(lambda: form["compare"]),
            when=lambda: len(self._factors()) > 1,
        )
        form.add(Text("measure", "What was measured", "For the axis and the text"), Unit())
        form.add(
            Number("smallest_effect", "Smallest difference that matters", "Optional").measured()
        )
        self._build_folded()

    def _build_folded(self) -> None:
        form = self.form
        wide, long, summary = (partial(self._laid_out, layout) for layout in _LAYOUTS)
        form.section("Groups and their order", folded=True)
        form.add(Checklist("columns", "Columns to compare"), when=wide)
        form.add(LevelOrder("levels", "Levels to compare"), when=long)
        form.section("Replicates, covariates and contrasts", folded=True)
        form.add(
            Pick(
                "average_within", "Average technical replicates within", "Nothing: each row is one"
            ),
            when=lambda: long() and not self._repeated(),
        )
        form.add(
            Toggle("_average", "Average each subject's technical replicates"),
            when=lambda: long() and self._repeated(),
        )
        form.add(Checklist("covariates", "Covariates"), when=long)
        form.add(Lines("contrasts", "Contrasts, one a line", "Low = 1/2; High = 1/2; Control = -1"))
        form.section("Options", folded=True)
        form.add(
            Segments("plot", "Figure", {"points": "Points", "box": "Box", "violin": "Violin"}),
            when=lambda: not summary(),
        )
        form.add(
            Segments("sums_of_squares", "Sums of squares", {3: "Type III", 2: "Type II"}), when=long
        )
        form.add(
            Toggle("interactions", "Main effects only, between subjects", False),
            when=lambda: long() and len(form.fields["between"].value()) > 1,
        )
        self.add_levels_of_certainty()

    def adapt(self, profile: Profile) -> None:
        form, roles = self.form, profile.roles
        named = {
            key: [name for name in profile.numbers if name.lower() in names]
            for key, names in _SUMMARY_COLUMNS.items()
        }
        is_summary = named["mean"] and named["n"] and (named["sd"] or named["sem"])
        form.field("_layout", Proposed).propose("summary" if is_summary else roles.layout)
        form.field("_repeated", Proposed).propose(bool(roles.within))
        for key, proposal in named.items():
            form.field(f"_{key}", Pick).offer(
                profile.numbers, [] if key == "sem" and form["_sd"] else proposal
            )
        form.field("_name", Pick).offer(profile.names, profile.labels)
        form.field("columns", Checklist).offer(profile.numbers, roles.measures)
        form.field("value", Pick).offer(profile.numbers, roles.measures[::-1])
        form.field("subject", Pick).offer(profile.names, [roles.subject])
        taken = {form["value"], form["subject"] if self._repeated() else ""}
        factors = [name for name in profile.levels if name not in taken]
        form.field("within", Checklist).offer(factors, roles.within or roles.between[-1:])
        within = form.fields["within"].value() if self._repeated() else []
        between = [name for name in roles.factors if name not in within][:3]
        form.field("between", Checklist).offer(factors, between)
        form.field("covariates", Checklist).offer(
            [name for name in profile.numbers if name not in taken]
        )
        form.field("average_within", Pick).offer(
            name for name in profile.names if name not in taken
        )
        measured = {"wide": form.fields["columns"].value(), "long": [form["value"]]}
        form.field("unit", Unit).propose(profile.unit_of(measured.get(form["_layout"], [])))
        self._adapt_comparisons(profile)

    def request(self) -> dict[str, Any]:
        given, form = super().request(), self.form
        given["contrasts"] = typed.contrasts(form["contrasts"], own_mark())
        if form["_layout"] == "wide":
            given["repeated"] = self._repeated()
        elif form["_layout"] == "summary":
            roles = {key: form[f"_{key}"] for key in ("name", *_SUMMARY_COLUMNS) if form[f"_{key}"]}
            if not ({"mean", "n"} <= roles.keys() and ("sd" in roles) != ("sem" in roles)):
                raise InputError(
                    "_sd", "Choose the columns of the mean, of n, and of either SD or SEM."
                )
            given["summary"] = typed.summaries(given.pop("data"), roles, given.get("unit", ""))
        elif "value" not in given:
            raise InputError("value", "Choose the column of measurements.")
        elif self._repeated():
            if not given["within"]:
                raise InputError(
                    "within", "Tick the column that says which repeated condition a row is."
                )
            if form["_average"] and "subject" in given:
                given["average_within"] = given["subject"]
        return given

    def _adapt_comparisons(self, profile: Profile) -> None:
        form, factors = self.form, self._factors()
        levels = {name: profile.levels[name] for name in factors if name in profile.levels}
        form.field("levels", LevelOrder).offer(levels)
        form.field("compare", Pick).offer(factors)
        form.field("at", Pick).offer(name for name in factors if name != form["compare"])
        levels |= form.fields["levels"].value() or {}
        compared = [form["compare"]] if form["compare"] and len(factors) > 1 else list(levels)
        groups = {
            "wide": form.fields["columns"].value(),
            "long": [level for name in compared for level in levels.get(name, [])],
            "summary": profile.levels.get(form["_name"], []),
        }
        form.field("control", Pick).offer(groups[form["_layout"]])
        raw = form["_layout"] != "summary"
        methods = _AGAINST_CONTROL if form["control"] else _FOR_ALL_PAIRS
        if (
            raw
            and self._repeated()
            and (not factors or set(compared) <= set(form.fields["within"].value()))
        ):
            methods = {"": "Paired t, Holm"}
        elif raw and len(factors) <= 1:
            methods = methods | {"dunn": "Dunn (ranks)"}
        form.field("posthoc", Choice).set_options(methods | {"none": "None"})

    def _laid_out(self, layout: str) -> bool:
        return bool(self.form["_layout"] == layout)

    def _repeated(self) -> bool:
        return bool(self.form["_repeated"])

    def _factors(self) -> list[str]:
        if self.form["_layout"] != "long":
            return []
        keys = ("between", "within") if self._repeated() else ("between",)
        return [name for key in keys for name in self.form.fields[key].value()]
