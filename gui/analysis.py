"""One named analysis of a tab. It outlives the form, which shows one at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from effectlab.analyses.request import BaseRequest
    from effectlab.analyses.result import Result
    from effectlab.report.model import Report
    from gui.data.dataset import Dataset


@dataclass(frozen=True)
class Inputs:
    """All that the user has put in."""

    form: Mapping[str, Any]
    dataset: "Dataset"
    example: str | None = None  # The title of the worked example that it still is.


@dataclass(frozen=True)
class Answer:
    request: "BaseRequest"
    result: "Result"
    report: "Report"


@dataclass(frozen=True)
class Record:
    """What a project keeps of an answer: the request less its data, and the result."""

    request: dict[str, Any]
    table: object  # The table that it was computed on, or None.
    result: "Result | dict[str, Any] | None"


@dataclass(eq=False)
class Analysis:
    name: str
    inputs: Inputs
    record: Record | None = None
    touched: bool = False

    @property
    def is_own(self) -> bool:
        """Whether it is more than a worked example as it came."""
        return self.touched or not (self.inputs.example and self.inputs.dataset.is_disposable)


@dataclass(frozen=True)
class Shelf:
    """A tab's analyses, and the one that it shows."""

    analyses: tuple[Analysis, ...]
    current: Analysis
