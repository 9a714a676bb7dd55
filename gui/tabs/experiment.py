from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent

from effectlab import analyses
from effectlab.analyses.experiment.bench import Bench
from effectlab.analyses.experiment.request import Request
from effectlab.analyses.experiment.run import Experiment, review
from effectlab.analyses.experiment.stored import ledger_from, records_of
from effectlab.analyses.experiment.study import Prepared, prepare
from effectlab.analyses.request import BaseRequest
from effectlab.analyses.result import Result
from effectlab.data.profile import Profile
from effectlab.errors import InputError
from effectlab.progress import Progress
from experiments.metrics import FROM_COUNTS, TITLES
from gui import widgets
from gui.analysis import Inputs
from gui.form.choices import Checklist, Choice, Pick, Segments
from gui.form.fields import Number, Numbers, Text, Toggle
from gui.tabs.base import BaseTab
from gui.tabs.model_list import ModelList
from gui.tabs.run_bar import RunBar
from gui.user_folders import settings

_DATASETS = {
    "iris": "Iris",
    "wine": "Wine",
    "breast_cancer": "Breast cancer",
    "digits": "Digits",
    "": "Your own table",
}
_ACROSS = {"splits": "Split", "datasets": "Data set", "cases": "Test case"}
# These only change how finished fits are judged, so they stay open during a run.
_NEED_NO_REFIT = ("metric", "alpha", "smallest_effect", "_notes")


class Tab(BaseTab):
    name = "experiment"

    def build(self) -> None:
        form = self.form
        self.bench, self._fitting = Bench(), self.workspace.jobs.channel()
        self._fits_source: object = None
        self._prepared: tuple[Request, Prepared] | None = None
        form.add(
            Segments(
                "_mode",
                "",
                {"fit": "Fit models here", "scores": "Results from elsewhere"},
                "Source of the scores",
            )
        )
        form.add(Choice("dataset", "Data", _DATASETS), when=self._fits)
        form.add(
            widgets.button(form, "Open your own table…", self.browse_data, "quiet", "open"),
            when=lambda: self._fits() and form["dataset"],
        )
        self.add_data(lambda: not (self._fits() and form["dataset"]))
        form.add(
            Pick("target", "Class to predict"),
            Pick("group", "Keep rows together by", "Nothing"),
            when=self._fits_own,
        )
        form.add(Segments("across", "Each row is one", _ACROSS), when=lambda: not self._fits())
        form.add(Pick("truth", "True class"), when=lambda: self._across("cases"))
        form.add(Checklist("columns", "Models"), when=lambda: not self._fits())
        form.add(
            Number("_folds", "Cross-validation folds", "Such as 10", whole=True),
            Number("test_to_train", "Or test size ÷ training size", "0.25 for an 80/20 split"),
            when=lambda: self._across("splits"),
        )
        form.add(
            Toggle("higher_is_better", "Lower scores are better", False),
            when=lambda: self._across("splits") or self._across("datasets"),
        )
        form.add(
            Choice("metric", "Metric").when(lambda: self._fits() or self._across("cases")),
            Number("smallest_effect", "Smallest worthwhile gain", "Optional").when(
                lambda: not self._across("datasets")
            ),
        )
        form.add(ModelList("models"), when=self._fits)
        form.add(
            Numbers("splits", "Report after this many splits", whole=True).when(self._fits),
            Number("alpha", "α", default=0.05),
        )
        form.field("splits", Numbers).line.setPlaceholderText("5, 10, 50, 100")
        self._build_options()
        self._build_run_bar()

    def _build_options(self) -> None:
        form = self.form
        form.section("Options", folded=True)
        form.add(
            Segments(
                "_scheme",
                "",
                {"holdout": "Repeated hold-out", "folds": "Repeated k-fold"},
                "Kind of split",
            ),
            when=self._fits,
        )
        form.add(
            Number("train_fraction", "For training, %", default=50, percent=True).when(
                lambda: form["_scheme"] == "holdout"
            ),
            Number("folds", "Folds", default=10, whole=True).when(
                lambda: form["_scheme"] == "folds"
            ),
            Number("seed", "Seed", default=0, whole=True),
            when=self._fits,
        )
        form.add(
            Checklist("features", "Features (with none ticked, all that are fit to use)"),
            when=self._fits_own,
        )
        self.cluster = Text(
            "_cluster", "Dask cluster", "None: this computer", str(settings().value("cluster", ""))
        )
        self.cluster.edited.connect(lambda: settings().setValue("cluster", self.cluster.state()))
        self.cluster.saved = False  # A project that is opened must not name a machine to contact.
        form.add(self.cluster, when=self._fits)

    def _build_run_bar(self) -> None:
        self.run_bar = RunBar(self.side, self._fitting)
        self.side_layout.addWidget(self.run_bar)
        self.run_bar.button.clicked.connect(self.run_or_cancel)
        self.run_bar.ticked.connect(self._stream)
        self.answered.connect(self._show_how_far)

    def adapt(self, profile: Profile) -> None:
        form = self.form
        classes = [name for name, levels in profile.levels.items() if 1 < len(levels) <= 20]
        form.field("target", Pick).offer(profile.names, classes[::-1])
        form.field("group", Pick).offer(profile.names)
        taken = form["target"], form["group"]
        form.field("features", Checklist).offer(
            [name for name in profile.names if name not in taken]
        )
        form.field("truth", Pick).offer(profile.names, classes)
        predictions = [name for name in profile.levels if name != form["truth"]]
        cases = self._across("cases")
        form.field("columns", Checklist).offer(
            predictions if cases else profile.numbers,
            predictions[-2:] if cases else profile.roles.measures,
        )
        metrics = {
            key: title[0].upper() + title[1:]
            for key, title in TITLES.items()
            if self._fits() or key in FROM_COUNTS
        }
        form.field("metric", Choice).set_options(metrics)
        self.run_bar.setVisible(self._fits())

    def request(self) -> dict[str, Any]:
        given = super().request()
        if given.get("features") == []:
            del given["features"]
        if 0 < (alpha := given.get("alpha", 0.05)) < 0.5:
            # One level for the intervals and the verdict.
            given["confidence"] = min(1 - alpha, 0.999999)
        if self._across("splits"):
            given["test_to_train"] = self._test_to_train(given.get("test_to_train"))
        return given if self._fits() else given | {"analysis": "scores"}

    def compute(self, request: BaseRequest, progress: Progress) -> Result:
        if not isinstance(request, Request):
            return super().compute(request, progress)
        if not self._prepared or self._prepared[0] != request:
            self._prepared = request, prepare(request, progress)
        return review(request, self._prepared[1], self.bench.ledger)

    def data_form(self) -> dict[str, Any]:
        return {"dataset": "", "_mode": self.form["_mode"], "across": self.form["across"]}

    def show_inputs(self) -> None:
        self._fitting.cancel()
        if self.workspace.fits is not self._fits_source:  # Another project, with fits of its own.
            self.bench.ledger = ledger_from(self.workspace.fits())
            self.workspace.fits = self._fits_source = partial(records_of, self.bench.ledger)
        super().show_inputs()

    def blank_inputs(self) -> Inputs:
        return Inputs({"dataset": ""}, super().blank_inputs().dataset)

    def run_or_cancel(self) -> None:
        if self.run_bar.running:
            self._fitting.cancel()
            return
        try:
            request = analyses.parse(self.request())
        except InputError as error:
            self.show_error(error)
            return
        if isinstance(request, Request):
            bench, cluster = self.bench, self.cluster.value()
            self._fitting.submit(
                lambda progress: bench.fit(prepare(request, progress).study, progress, cluster),
                self._stop,
                self._fail,
                self._stop,
            )
            self.run_bar.start()
            self._lock(True)

    def show_error(self, error: InputError) -> None:
        super().show_error(error)
        self.run_bar.rest(0, 0)

    def shut_down(self) -> None:
        self.bench.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._fits() and not self._fitting.busy:  # So that Run starts at once.
            self._fitting.submit(lambda _: self.bench.warm_up(), lambda _: None)

    def _test_to_train(self, ratio: float | None) -> float:
        folds = self.form.fields["_folds"].value()
        if folds is None and ratio is not None:
            return ratio
        if ratio is not None:
            raise InputError("_folds", "Give the number of folds or the ratio, not both.")
        if folds is None or folds < 2 or folds % 1:
            raise InputError(
                "_folds",
                "Type the number of folds, 2 or more. The test must know how far the splits "
                "overlap.",
            )
        return 1 / (folds - 1)

    def _stream(self) -> None:
        self.workspace.edited.emit()
        if self.answer and not self.computing:
            self.recompute()

    def _stop(self, _: object = None) -> None:
        self.run_bar.stop()
        self._lock(False)
        self.workspace.edited.emit()
        self.refresh()

    def _fail(self, error: InputError) -> None:
        self.run_bar.stop()
        self._lock(False)
        self.show_error(
            InputError("_cluster", error.message) if error.field == "cluster" else error
        )

    def _lock(self, locked: bool) -> None:
        self.data.setEnabled(not locked)
        for key, field in self.form.fields.items():
            field.setEnabled(not locked or key in _NEED_NO_REFIT)

    def _show_how_far(self) -> None:
        answer = self.answer
        if answer and isinstance(answer.result, Experiment) and isinstance(answer.request, Request):
            finished = answer.result.finished_splits
            wanted = max(answer.request.splits)
            self.run_bar.rest(finished, wanted)
            analysis = self.shelf.current
            analysis.touched = analysis.touched or finished > 0
            if analysis.record and finished < wanted:  # A rerun would finish it, and so differ.
                analysis.record = replace(analysis.record, result=None)

    def _fits(self) -> bool:
        return bool(self.form["_mode"] == "fit")

    def _fits_own(self) -> bool:
        return self._fits() and not self.form["dataset"]

    def _across(self, kind: str) -> bool:
        return not self._fits() and self.form["across"] == kind
