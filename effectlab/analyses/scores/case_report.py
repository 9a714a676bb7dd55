"""The report of two models on one test set."""

from effectlab.analyses.scores.by_case import RESAMPLES, Predictions, gain_of
from effectlab.analyses.scores.gain import Gain
from effectlab.analyses.scores.request import Request
from effectlab.report import parts, plots
from effectlab.report.figure import Figure
from effectlab.report.formats import COUNT, percent
from effectlab.report.model import Column, Report, Row, Section, Table


def report(request: Request, result: Predictions) -> Report:
    gain = gain_of(result)
    return Report(
        title="Two models on one test set",
        headline=gain.headline("paired_bootstrap"),
        meaning=gain.meaning,
        verdict=gain.verdict("A larger test set would narrow it."),
        highlights=[parts.p_highlight("mcnemar", result.tests["mcnemar"].p)],
        figures=[_figure(gain)],
        summary=result.summary,
        notes=result.notes,
        sections=[Section("Tables", [_scores_table(request, result, gain), _agreement(result)])],
    )


def _figure(gain: Gain) -> Figure:
    measure = gain.standards.measure
    confidence = percent(gain.standards.confidence)
    panel = plots.forest(
        {gain.name: gain.difference}, f"Difference in {measure}", gain.standards.smallest_effect
    )
    legend = f"The difference in {measure} with its {confidence} paired bootstrap interval."
    return Figure("Difference", [panel], legend, 0.55)


def _scores_table(request: Request, result: Predictions, gain: Gain) -> Table:
    estimates = {model.name: model.score for model in result.models} | {gain.name: gain.difference}
    rows = (
        Row([name, *parts.cells_of(x)], gain.write, "paired_bootstrap")
        for name, x in estimates.items()
    )
    footnote = (
        f"Percentile intervals from {RESAMPLES:,} resamples of the cases, seed {request.seed}. "
        "They are about these two fitted models, and leave out how retraining would vary."
    )
    return parts.estimates_table("Scores", rows, request.confidence, footnote)


def _agreement(result: Predictions) -> Table:
    (first, second), sides = result.models, ("right", "wrong")
    columns = [Column(""), *(Column(f"{second.name} {side}", COUNT) for side in sides)]
    rows = [
        Row([f"{first.name} {side}", *counts])
        for side, counts in zip(sides, result.agreement.tolist(), strict=True)
    ]
    return Table("Agreement", columns, rows)
