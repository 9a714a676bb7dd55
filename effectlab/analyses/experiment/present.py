from collections.abc import Sequence

import numpy as np

from effectlab.analyses.experiment.request import Request
from effectlab.analyses.experiment.run import Experiment, ModelFits, setting
from effectlab.analyses.scores import split_report, split_tables
from effectlab.analyses.scores.by_split import Comparison
from effectlab.phrases import counted, listing
from effectlab.report import plots
from effectlab.report.figure import (
    Axis,
    Band,
    Dots,
    Figure,
    Intervals,
    Line,
    Mark,
    Panel,
    categories,
    rectangle,
)
from effectlab.report.formats import COUNT, PERCENT, Format, level, percent
from effectlab.report.model import Block, Column, Highlight, Report, Row, Section, Table, Views
from effectlab.report.text import P
from experiments.metrics import TITLES
from experiments.models import KINDS

_MOST_CLASSES_SHOWN = 20
_SMALLEST_P = 1e-12


def present(request: Request, result: Experiment) -> Report:
    stages = [stage.comparison for stage in result.stages]
    if not stages:
        return _before_the_run(request, result)
    tables: list[Block] = [
        split_tables.pairs_table(stages, "Corrected and classic analysis, stage by stage"),
        Views(
            [
                split_tables.models_table(stage, f"Scores at {stage.splits:,} splits")
                for stage in reversed(stages)
            ]
        ),
    ]
    details: list[Block] = [_times(result.fits)]
    if len(result.classes) <= _MOST_CLASSES_SHOWN:
        details.append(Views([_confusion(fits, result.classes) for fits in result.fits]))
    sections = [Section("Times and confusion matrices", details, folded=True)]
    return split_report.report(
        "Experiment",
        stages[-1],
        result.summary,
        result.notes,
        [_by_stage(stages)],
        tables,
        sections,
    )


def _before_the_run(request: Request, result: Experiment) -> Report:
    names = [model.name or KINDS[model.kind].title for model in request.models]
    ready = len(result.scores) > 1
    return Report(
        title="Experiment",
        headline=Highlight("Experiment", "Ready to run" if ready else "Nothing to compare"),
        meaning=(
            f"Run will compare {listing(names)} by {TITLES[request.metric]} on "
            f"{max(request.splits):,} splits{setting(request, result.n)}."
        )
        if ready
        else result.summary,
        highlights=[
            Highlight("Cases", COUNT(result.n), counted(len(result.classes), "class", "classes")),
            Highlight("Features", COUNT(result.features)),
            Highlight("Fits", COUNT(max(request.splits) * len(names)), f"seed {request.seed}"),
        ],
        figures=[_class_sizes(result)] if len(result.classes) <= _MOST_CLASSES_SHOWN else [],
        summary="",
        notes=result.notes,
    )


def _class_sizes(result: Experiment) -> Figure:
    bars: list[Mark] = [
        rectangle((i - 0.3, i + 0.3), (0, size), "accent", 0.55)
        for i, size in enumerate(result.class_sizes)
    ]
    panel = Panel(
        bars, categories(result.classes), Axis("Cases", (0, 1.08 * max(result.class_sizes)))
    )
    return Figure("Classes", [panel], "The number of cases in each class.", 0.8)


def _by_stage(stages: Sequence[Comparison]) -> Figure:
    last = stages[-1]
    x = np.arange(len(stages))
    pairs = [stage.pairs[last.pairs.index(last.leading_pair)] for stage in stages]
    axis = categories([f"{stage.splits:,}" for stage in stages], "Splits")
    intervals: list[Mark] = [
        *plots.reference_marks("y", last.standards.smallest_effect),
        Intervals(x - 0.12, [pair.difference for pair in pairs], 0, label="Corrected"),
        Intervals(
            x + 0.12, [pair.uncorrected_difference for pair in pairs], 1, label="Uncorrected"
        ),
    ]
    p_values: list[Mark] = [Band("y", last.standards.alpha, last.standards.alpha)]
    for colour, values in enumerate(
        ([pair.corrected.p for pair in pairs], [pair.classic.p for pair in pairs])
    ):
        shown = np.maximum(values, _SMALLEST_P)
        p_values += [Line(x, shown, colour, dashed=bool(colour)), Dots(x, shown, colour, 6, 1)]
    panels = [
        Panel(intervals, axis, Axis(f"{pairs[0].first} − {pairs[0].second}")),
        Panel(p_values, axis, Axis(f"{P} value", log=True)),
    ]
    legend = (
        f"How the {percent(last.standards.confidence)} interval of the difference and the {P} "
        "value move with the number of splits. The uncorrected ones shrink without end; the "
        "corrected ones level off. The dashed line on the right is α = "
        f"{level(last.standards.alpha)}."
    )
    return Figure("By number of splits", panels, legend)


def _times(fits: Sequence[ModelFits]) -> Table:
    columns = [Column("Model"), Column("Fit, ms", Format(1)), Column("Predict, ms", Format(1))]
    rows = [
        Row([model.name, 1000 * model.fit_seconds, 1000 * model.predict_seconds]) for model in fits
    ]
    return Table(
        "Mean time a split", columns, rows, "On one core, with the preparation of the features."
    )


def _confusion(fits: ModelFits, classes: Sequence[str]) -> Table:
    shares = fits.confusion / np.maximum(1, fits.confusion.sum(axis=1, keepdims=True))
    rows = [Row([name, *row], PERCENT) for name, row in zip(classes, shares.tolist(), strict=True)]
    footnote = "Each row shows what that true class was predicted as, over all test parts."
    return Table(
        f"Confusion of {fits.name}", [Column("True class"), *map(Column, classes)], rows, footnote
    )
