"""Tells what separates the cells of a text, where a comma may also be a decimal mark."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from effectlab.data import spelling
from effectlab.data.limits import UnreadableError

NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}

_DECLARED = re.compile(r'"?sep=([\t;,|])"?\s*', re.I)


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: Sequence[str], pasted: bool) -> str:
    """A text of one column is taken as tab-separated."""
    if lines and (declared := _DECLARED.fullmatch(lines[0])):
        return declared[1]
    rows = {separator: list(split(lines, separator)) for separator in "\t;|,"}
    divided = {separator: sum(len(row) > 1 for row in rows[separator]) for separator in rows}
    best = max("\t;|", key=divided.__getitem__)
    if divided[best] > 0 and divided[best] >= divided[","]:
        return best
    if divided[best] > 1 and _commas_are_in_numbers(rows[best]):
        return best
    whole_lines = [text for line in lines if (text := spelling.tidy(line))]
    if divided[","]:
        return "\t" if _is_one_column(whole_lines, pasted) else ","
    spaced = [line.strip().split(" ") for line in lines if line.strip()]
    if (
        len(spaced) > 1
        and len(set(map(len, spaced))) == 1 < len(spaced[0])
        and all(map(spelling.is_number, whole_lines[1:]))
    ):
        raise _one_number_or_two(whole_lines[1], "space")
    return " " if _is_spaced(whole_lines) else "\t"


def _commas_are_in_numbers(rows: Sequence[Sequence[str]]) -> bool:
    with_comma = [spelling.tidy(cell) for row in rows for cell in row if "," in cell]
    return 2 * sum(map(spelling.is_number, with_comma)) >= len(with_comma)


def _is_one_column(lines: Sequence[str], pasted: bool) -> bool:
    """Lines like `1,5` are one number or two. The line above them tells, if there is one."""
    numbers = [index for index, line in enumerate(lines) if spelling.is_number(line)]
    others = (
        [line for line in lines[numbers[0] :] if not spelling.is_number(line)] if numbers else []
    )
    if not numbers or any(re.search(r",\S|,$", line) for line in others):
        return False
    if numbers[0] > 0:
        above = lines[numbers[0] - 1]
        if not any("," in lines[index] for index in numbers):
            # Under full rows, lone numbers are the tail of the longest column.
            return numbers[0] < 2 or not all(
                re.search(r",\S", x) for x in lines[numbers[0] - 2 : numbers[0]]
            )
        if "," not in above:
            return True
        if ", " not in above:
            return False
    if not all("," in lines[index] for index in numbers) or (pasted and numbers[0] == 0):
        return True
    raise _one_number_or_two(lines[numbers[0]], "comma")


def _one_number_or_two(line: str, separator: str) -> UnreadableError:
    return UnreadableError(
        f"has lines such as {line}, which could be one number or two. Set the separator: "
        f"{separator} for two columns, tab for one.",
        "data.separator",
    )


def _is_spaced(lines: Sequence[str]) -> bool:
    rows = [line.split() for line in lines if not spelling.is_number(line)]
    if len(rows) < max(2, 0.8 * len(lines)):
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    numeric = sum(any(map(spelling.is_number, row)) for row in rows)
    return (
        1 < width <= len(rows[0]) + 1
        and len(rows[0]) > 1
        and min(count, numeric + 1) >= 0.8 * len(rows)
    )
