"""A saved form holds what the user chose. This adds what was proposed, from the saved request.

Proposals improve between versions, but a project must go on comparing what it compared.
"""

from collections.abc import Sequence
from typing import Any

from effectlab.project.model import StoredAnalysis

_PICKED = ("value", "group", "subject", "row", "column", "count", "event", "reference", "target")


def pinned_form(stored: StoredAnalysis, names: Sequence[str]) -> dict[str, Any]:
    """`names` are the data's columns."""
    if stored.request is None or not stored.uses_data:
        return stored.form
    request = stored.request
    pins = {key: request[key] for key in _PICKED if key in request}
    for key in ("columns", "between", "within"):
        if ticked := request.get(key):
            chosen = set(ticked)
            in_order = ticked == [name for name in names if name in chosen]
            order = names if in_order else dict.fromkeys([*ticked, *names])
            pins[key] = [[name, name in chosen] for name in order]
    if stored.tab == "contingency":
        pins["_layout"] = "cases" if "column" in request else "counts"
    elif stored.tab in ("effect", "anova"):
        pins["_layout"] = "long" if "value" in request else "wide"
        pins["unit"] = request.get("unit", "")
    if stored.tab == "effect":
        pins.pop("columns", None)
        levels = request.get("levels", {}).get(request.get("group"), [])
        pins |= zip(("columns.0", "columns.1"), request.get("columns", []), strict=False)
        pins |= zip(("_first", "_second"), levels, strict=False)
    return pins | stored.form
