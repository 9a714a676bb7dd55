"""Says in one line what was read."""

from collections.abc import Sequence

from effectlab.data.table import Table
from effectlab.phrases import counted

_MOST_SIZES = 8


def account(table: Table, group_sizes: Sequence[int] = ()) -> str:
    """Such as `3 groups, n = 6, 6, 5; decimal comma; 2 title rows skipped`."""
    shape = f"{counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}"
    if len(group_sizes) > _MOST_SIZES:
        shape = f"{len(group_sizes)} groups, n = {min(group_sizes):,} to {max(group_sizes):,}"
    elif group_sizes:
        sizes = ", ".join(f"{size:,}".replace(",", "\u202f") for size in group_sizes)
        shape = f"{counted(len(group_sizes), 'group')}, n = {sizes}"
    left_out = [f"{counted(len(table.excluded), 'row')} left out"] if table.excluded else []
    return "; ".join([shape, *table.reading.remarks, *left_out])
