"""Units, as they stand in a header or in a row under it."""

import re

from effectlab.data.spelling import is_number
from effectlab.data.table import Table

_SIMPLE = (
    r"[kdcmµμunpf]?(g|m|l|L|s|M|mol|V|A|W|N|J|U|Pa|Hz|cal)[23²³]?|mmHg|min|sec"
    r"|hr?s?|(day|week|month|year|yr|hour)s?|bpm|rpm|ppm|a\.?u\.?|%|°."
)
_UNIT = re.compile(
    rf"{_SIMPLE}|([×x]?10\S*|[a-z]{{3,}}|CFU|IU|1)? ?/ ?({_SIMPLE})(/\w+)*|({_SIMPLE})(/\w+)+"
)
_BRACKETED = re.compile(r"(.*?) ?[(\[]([^()\[\]]*)[)\]]")


def fits_a_row_of_units(text: str) -> bool:
    bracketed = _BRACKETED.fullmatch(text)
    return text == "-" or bool(_UNIT.fullmatch(text) or (bracketed and not bracketed[1]))


def units_of(table: Table) -> dict[str, str]:
    """By column, where its name ends in one or the source had a row of them."""
    named = (_BRACKETED.fullmatch(name) for name in table.names)
    # In `24 (h)` the unit is the group's and not the measurement's, and M is more often Male.
    in_names = {
        found[0]: found[2]
        for found in filter(None, named)
        if _UNIT.fullmatch(found[2]) and found[2] != "M" and not is_number(found[1])
    }
    return dict(table.reading.units) | in_names


def without_unit(name: str, unit: str) -> str:
    found = _BRACKETED.fullmatch(name)
    return found[1] if found and found[1] and found[2] == unit else name


def is_amount(text: str) -> bool:
    """Such as `10.1 g`."""
    found = re.fullmatch(r"[-−]?\d[\d.,]* ?(.+)", text)
    return bool(found and _UNIT.fullmatch(found[1]))
