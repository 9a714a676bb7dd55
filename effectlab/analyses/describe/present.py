from effectlab.analyses.describe.request import Request
from effectlab.analyses.describe.run import Description
from effectlab.report.formats import COUNT, fitting
from effectlab.report.model import Column, Highlight, Report, Row, Section, Table
from effectlab.report.text import SMALL_N


def present(_: Request, result: Description) -> Report:
    columns = [
        Column("Column"),
        Column("Kind"),
        Column(SMALL_N, COUNT),
        Column("Mean"),
        Column("Levels", COUNT),
    ]
    rows = [
        Row([c.name, c.kind, c.n, c.mean, c.levels], fitting((c.mean or 0) / 100))
        for c in result.columns
    ]
    return Report(
        title="How the table was read",
        headline=Highlight("Rows", COUNT(result.rows)),
        meaning="",
        summary=result.summary,
        summary_title="",
        notes=result.notes,
        sections=[Section("Columns", [Table("Columns", columns, rows)])],
    )
