"""Parts of a request that the window's user types in a shorter form."""

import math
from typing import Any

from effectlab.data import spelling
from effectlab.data.percentages import in_unit
from effectlab.data.picker import Picker
from effectlab.data.table import Mark, Table
from effectlab.errors import InputError
from effectlab.phrases import quoted

_MOST_GROUPS = 1000


def summaries(table: Table, roles: dict[str, str], unit: str) -> list[dict[str, Any]]:
    """One row a group. `roles` names the column for each of name, mean, n, and sd or sem."""
    if table.rows > _MOST_GROUPS:
        raise InputError("data", f"That is {table.rows:,} rows; summaries take one row a group.")
    picker = Picker(in_unit(table, unit))
    numbers = {key: picker.numbers(name, f"_{key}") for key, name in roles.items() if key != "name"}
    names = picker.column(roles["name"], "_name") if "name" in roles else None
    groups = []
    for row in range(table.rows):
        given = {key: float(x[row]) for key, x in numbers.items() if not math.isnan(x[row])}
        if 0 < len(given) < len(numbers):
            raise InputError(
                "data", f"In {table.place(row)}, the mean, the spread and n are all needed."
            )
        if given:
            groups.append({"name": names.label(row) if names else "", **given})
    return groups


def contrasts(text: str, own_mark: Mark) -> list[dict[str, Any]]:
    """One a line: `Low = 0.5; High = 0.5; Control = -1`, perhaps after a name and a colon."""
    found = []
    for line in filter(None, map(str.strip, text.splitlines())):
        name, _, terms = line.partition(": ") if ": " in line else ("", "", line)
        weights = {}
        for term in filter(None, map(str.strip, terms.split(";"))):
            level, _, typed = term.rpartition("=")
            weight = spelling.parse_fraction(typed, own_mark)
            if not level or math.isnan(weight):
                raise InputError(
                    "contrasts", f"Write {quoted(term)} as a level and its weight: Low = 1/2."
                )
            weights[level.strip()] = weight
        found.append({"name": name, "weights": weights})
    return found
