"""Small pieces of English that messages and reports share."""

from collections.abc import Iterable

_MOST_LISTED = 8


def quoted(name: object) -> str:
    return f"“{name}”"


def listing(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`, cut short when long."""
    words = [str(item) for item in items]
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"{len(words) - _MOST_LISTED + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def as_typed(number: float) -> str:
    """The shortest spelling of a number, without the `.0` that nobody typed."""
    return f"{number:.15g}"


def with_unit(amount: str, unit: str) -> str:
    """`5 mg`, but `5%`."""
    return f"{amount}{unit}" if unit in ("", "%") else f"{amount} {unit}"


def quantity(name: str, unit: str) -> str:
    """As an axis names it: `Weight (g)`."""
    return f"{name} ({unit})" if unit else name
