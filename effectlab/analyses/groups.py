"""How the effect size and ANOVA reports both describe their groups."""

from collections.abc import Sequence

from effectlab.analyses.result import Group
from effectlab.phrases import with_unit
from effectlab.report.formats import COUNT, Format, fitting
from effectlab.report.model import Column, Row, Table
from effectlab.report.parts import cells_of, limit_columns
from effectlab.report.text import SD, SMALL_N, M


def groups_table(groups: Sequence[Group], write: Format, confidence: float) -> Table:
    columns = [
        Column("Group"),
        Column(SMALL_N, COUNT),
        Column("Mean"),
        *limit_columns(confidence),
        Column(SD),
        Column("Median"),
    ]
    rows = [
        Row([g.name, g.n, *cells_of(g.mean), g.sd, g.median], _format_of(g, write)) for g in groups
    ]
    return Table("Groups", columns, rows).without_blank_columns()


def described(name: str, group: Group, write: Format, unit: str, with_n: bool = True) -> str:
    write = _format_of(group, write)
    size = f", {SMALL_N} = {group.n:,}" if with_n else ""
    return (
        f"{name} ({M} = {with_unit(write(group.mean.value), unit)}, {SD} = {write(group.sd)}{size})"
    )


def _format_of(group: Group, shared: Format) -> Format:
    """A group far steadier than the others needs more places, or it would read as 0 ± 0."""
    return fitting(group.sd) if group.sd > 0 and shared(group.sd) == shared(0) else shared
