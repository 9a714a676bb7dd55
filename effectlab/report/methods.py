"""Each measure's and test's name, formula and source, from `resources/help/methods.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache

import resources
from effectlab.report.text import marked


@dataclass(frozen=True)
class Method:
    name: str
    formula: str
    source: str


@cache
def _catalogue() -> dict[str, Method]:
    entries = tomllib.loads((resources.FOLDER / "help" / "methods.toml").read_text("utf-8"))
    return {
        key: Method(**{part: marked(text) for part, text in entry.items()})
        for key, entry in entries.items()
    }


def method(key: str) -> Method:
    return _catalogue()[key]
