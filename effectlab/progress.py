"""How long work reports back, and how it is stopped."""

from collections.abc import Callable

# Called with the share that is done. It raises CancelledError to stop the work.
Progress = Callable[[float], None]


class CancelledError(Exception):
    pass


def unwatched(_: float) -> None:
    """For work that nobody follows or cancels."""
