"""The table of groups, which the effect size and ANOVA reports share."""

from collections.abc import Sequence

from effectlab.analyses.result import Group
from effectlab.report.formats import COUNT, Format
from effectlab.report.model import Column, Row, Table
from effectlab.report.parts import cells_of, limit_columns
from effectlab.report.text import SD, SMALL_N


def groups_table(groups: Sequence[Group], write: Format, confidence: float) -> Table:
    medians = any(group.median is not None for group in groups)
    columns = [
        Column("Group"),
        Column(SMALL_N, COUNT),
        Column("Mean"),
        *limit_columns(confidence),
        Column(SD),
        *[Column("Median")] * medians,
    ]
    rows = [
        Row([g.name, g.n, *cells_of(g.mean), g.sd, *[g.median] * medians], write) for g in groups
    ]
    return Table("Groups", columns, rows)
