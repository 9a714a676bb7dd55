"""The most that will be read. Each check comes before the memory is spent."""

from effectlab.errors import InputError

MOST_ROWS = 5_000_000
MOST_CELLS = 50_000_000
MOST_COLUMNS = 16_384
MOST_BYTES = 1_000_000_000
# Titles, notes and the header do not count as rows, but are not known to be such at this stage.
_OTHER_LINES = 1_000


class UnreadableError(InputError):
    """The reason continues a sentence that starts with the source's name."""

    def __init__(self, reason: str, field: str = "data") -> None:
        super().__init__(field, f"The table {reason}")
        self.reason = reason


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise UnreadableError(f"is {size / 1e9:.2f} GB unpacked; the limit is 1 GB.")


def check_shape(rows: int, columns: int, exact: bool = False) -> None:
    fewest = rows if exact else rows - _OTHER_LINES
    if fewest > MOST_ROWS:
        raise UnreadableError(f"has {rows:,} rows; the limit is 5 million.")
    if columns > MOST_COLUMNS:
        raise UnreadableError(f"has {columns:,} columns; the limit is {MOST_COLUMNS:,}.")
    if fewest * columns > MOST_CELLS:
        raise UnreadableError(
            f"spans {rows:,} rows by {columns:,} columns; the limit is 50 million cells."
        )
