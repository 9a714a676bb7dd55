"""A project as plain data. docs/project-format.md describes how it is stored."""

from dataclasses import dataclass, field
from typing import Any

from effectlab.data.options import DataSource
from effectlab.data.table import Table


@dataclass(frozen=True)
class StoredData:
    name: str
    table: Table
    source: DataSource | None = None
    shared: bool = True  # Whether every tab offers it. An untouched example's data are not.


@dataclass(frozen=True)
class StoredAnalysis:
    tab: str
    name: str
    form: dict[str, Any]  # What is in the form, finished or not.
    data: int  # The position of its data in the project.
    example: str | None = None
    current: bool = True
    # The request that the form stood for, less its data, and the result that it gave.
    request: dict[str, Any] | None = None
    uses_data: bool = False
    result: dict[str, Any] | None = None

    @property
    def notes(self) -> str:
        return str(self.form.get("_notes", ""))


@dataclass(frozen=True)
class Project:
    data: list[StoredData] = field(default_factory=list)
    analyses: list[StoredAnalysis] = field(default_factory=list)
    fits: list[dict[str, Any]] = field(default_factory=list)
    tab: str = "effect"
    saved_as: str | None = None  # In an autosave: the file that the work belongs to.
