"""Names the columns under a header cell that is merged across several of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise


def span_of(named: Sequence[int], end: int) -> int:
    """How many columns each of the names at those positions covers, if all cover alike. Else 1."""
    spans = {after - before for before, after in pairwise([*named, end])}
    return spans.pop() if len(spans) == 1 and len(named) > 1 else 1


def with_replicates_numbered(names: Sequence[str]) -> list[str]:
    """`Ctrl | | Drug | ` becomes `Ctrl 1 | Ctrl 2 | Drug 1 | Drug 2`."""
    named = [position for position, name in enumerate(names) if name]
    first = next(
        (position for position in named if "" in names[position + 1 : position + 2]), len(names)
    )
    groups = [position for position in named if position >= first]
    if (span := span_of(groups, len(names))) == 1:
        return list(names)
    return [*names[:first], *(f"{names[i]} {k + 1}" for i in groups for k in range(span))]


def with_groups_in_front(names: Sequence[str], above: Sequence[str]) -> list[str]:
    """Repeated names take the group written above them, if that tells them all apart."""
    counts = Counter(names)
    groups: Iterable[str] = accumulate(above, lambda last, cell: cell or last)
    joined = [
        f"{group} {name}".strip() if name and counts[name] > 1 else name or own
        for name, group, own in zip(names, groups, above, strict=True)
    ]
    repeated = any(count > 1 for name, count in counts.items() if name)
    told_apart = len(set(filter(None, joined))) == sum(map(bool, joined))
    spans = 1 < len(set(filter(None, above))) < len(names)
    return joined if repeated and told_apart and spans else list(names)
