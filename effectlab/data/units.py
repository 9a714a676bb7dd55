"""Units, as they stand in a header or in a row under it."""

import re
from collections.abc import Collection

import numpy as np

from effectlab.data.percentages import is_percent
from effectlab.data.spelling import is_number
from effectlab.data.table import Column, Table

_SIMPLE = (
    r"[kdcmµμunpf]?(g|m|l|L|s|M|mol|V|A|W|N|J|U|Pa|Hz|cal)[23²³]?|mmHg|min|sec"
    r"|hr?s?|(day|week|month|year|yr|hour)s?|bpm|rpm|ppm|a\.?u\.?|%|°."
    r"|points|pts|lbs?|dB|kDa|bp|[$€£]"
)
_UNIT = re.compile(
    rf"{_SIMPLE}|([×x]?10\S*|[a-z]{{3,}}|CFU|IU|1)? ?/ ?({_SIMPLE})(/\w+)*|({_SIMPLE})(/\w+)+"
)
_ALSO_A_NAME = re.compile(r"[A-Za-z]|min|(day|week|month|year|hour)s?")
_BRACKETED = re.compile(r"(.*?) ?[(\[]([^()\[\]]*)[)\]]")


def are_units(cells: Collection[str], under_numbers: Collection[str]) -> bool:
    """Whether a row's cells are all units, or most of those in the columns of numbers are."""
    if all(text == "-" or is_unit(text) for text in cells):
        return any(text != "-" for text in cells)
    # A lone letter or `day` is as likely to name a column.
    clear = sum(is_unit(text) and not _ALSO_A_NAME.fullmatch(text) for text in under_numbers)
    return clear > max(1, len(under_numbers) / 2) and not any(map(is_number, cells))


def is_unit(text: str) -> bool:
    bracketed = _BRACKETED.fullmatch(text)
    return bool(_UNIT.fullmatch(text) or (bracketed and not bracketed[1]))


def units_of(table: Table) -> dict[str, str]:
    """By column, where its name ends in one or the source had a row of them."""
    stated = _stated_units(table)
    return {name: stated[name] for name in stated.keys() - set(perhaps_fractions(table))}


def perhaps_fractions(table: Table) -> list[str]:
    """A workbook holds a cell that shows 85% as 0.85, and its reader cannot see what is shown."""
    stated = _stated_units(table) if table.reading.sheet else {}
    return [c.name for c in table.columns if stated.get(c.name) == "%" and _is_near_one(c)]


def _stated_units(table: Table) -> dict[str, str]:
    named = (_BRACKETED.fullmatch(name) for name in table.names)
    # In `24 (h)` the unit is the group's and not the measurement's, and M is more often Male.
    in_names = {
        found[0]: found[2]
        for found in filter(None, named)
        if _UNIT.fullmatch(found[2]) and found[2] != "M" and not is_number(found[1])
    }
    return dict(table.reading.units) | in_names


def _is_near_one(column: Column) -> bool:
    sizes = np.abs(column.numbers[column.is_number])
    return bool(
        sizes.size and sizes.min() <= 1.5 and sizes.max() <= 10 and not is_percent(column).any()
    )


def without_unit(name: str, unit: str) -> str:
    found = _BRACKETED.fullmatch(name)
    return found[1] if found and found[1] and found[2] == unit else name


def is_amount(text: str) -> bool:
    """Such as `10.1 g`."""
    found = re.fullmatch(r"[-−]?\d[\d.,]* ?(.+)", text)
    return bool(found and _UNIT.fullmatch(found[1]))
