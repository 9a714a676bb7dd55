"""How long work reports back, and how it is stopped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Called with the share that is done. It raises CancelledError to stop the work.
Progress = Callable[[float], None]


class CancelledError(Exception):
    pass


def unwatched(_: float) -> None:
    """For work that nobody follows or cancels."""


def watched(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item
