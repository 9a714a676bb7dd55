"""What all requests share, and pydantic's faults put in the user's words."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, PlainValidator, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from effectlab.data.options import DataSource, StrictModel
from effectlab.data.spelling import tidy
from effectlab.data.table import Table
from effectlab.errors import InputError
from effectlab.phrases import as_typed, quoted
from stats.moments import Moments
from stats.precision import LARGEST_SIZE, SMALLEST_SIZE


def _data(given: object, info: ValidationInfo) -> DataSource | Table:
    if isinstance(given, Table):  # The window hands over the table that it has already read.
        return given
    source = DataSource.model_validate(given)
    if source.file is None or info.context is None:
        return source
    return source.model_copy(update={"file": str(info.context / source.file)})


def _computable(number: float) -> float:
    if number and not SMALLEST_SIZE <= abs(number) <= LARGEST_SIZE:
        raise ValueError(f"{as_typed(number)} is too extreme to compute with. Use other units.")
    return number


Data = Annotated[DataSource | Table, PlainValidator(_data)]
Name = Annotated[str, AfterValidator(tidy)]
Number = Annotated[float, AfterValidator(_computable)]
Positive = Annotated[Number, Field(gt=0)]
Size = Annotated[int, Field(le=10**9)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Levels = dict[str, list[str]]


class BaseRequest(StrictModel):
    analysis: str
    confidence: Annotated[float, Field(ge=0.5, le=0.999999)] = 0.95
    alpha: Annotated[float, Field(ge=1e-10, lt=0.5)] = 0.05

    def require(self, *keys: str, why: str = "") -> None:
        for key in keys:
            if getattr(self, key) in (None, []):
                raise InputError(key, f"{quoted(key)} is needed{why}.")

    def forbid(self, keys: Iterable[str], why: str) -> None:
        """Refuse a key that would otherwise be ignored without a word."""
        for key in keys:
            if getattr(self, key) != type(self).model_fields[key].get_default(
                call_default_factory=True
            ):
                raise InputError(key, f"{quoted(key)} does not apply {why}.")


class MeasuredRequest(BaseRequest):
    """Of an outcome that the sentences and axes can name."""

    measure: Name = ""
    unit: Name = ""

    @property
    def unit_of_differences(self) -> str:
        """“37% lower” would read as a ratio."""
        return "percentage points" if self.unit == "%" else self.unit


class GroupSummary(StrictModel):
    name: Name = ""
    mean: Number
    sd: Annotated[Number, Field(ge=0)] | None = None
    sem: Annotated[Number, Field(ge=0)] | None = None
    n: Annotated[Size, Field(ge=2)]

    def moments(self, position: int) -> Moments:
        if self.sd is not None and self.sem is None:
            return Moments(self.mean, self.sd, self.n)
        if self.sem is not None and self.sd is None:
            return Moments(self.mean, self.sem * self.n**0.5, self.n)
        raise InputError(f"summary.{position}.sd", "Give either “sd” or “sem”.")


_Model = TypeVar("_Model", bound=StrictModel)

_MUST = {
    "greater_than": "be more than {gt}",
    "greater_than_equal": "be at least {ge}",
    "less_than": "be less than {lt}",
    "less_than_equal": "be at most {le}",
    "literal_error": "be {expected}",
    "finite_number": "be a finite number",
    "too_short": "have at least {min_length} entries",
    "too_long": "have at most {max_length} entries",
}
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "an object",
    "model": "an object",
}


def validated(model: type[_Model], given: Mapping[str, Any], folder: Path | None = None) -> _Model:
    try:
        return model.model_validate(given, context=folder)
    except ValidationError as invalid:
        # A misspelt key is the cause of the missing one that comes with it.
        fault = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise InputError(".".join(map(str, fault["loc"])), _in_words(fault)) from invalid


def _in_words(fault: ErrorDetails) -> str:
    kind, context = fault["type"], fault.get("ctx", {})
    key = quoted(
        next((step for step in reversed(fault["loc"]) if isinstance(step, str)), "request")
    )
    if kind == "extra_forbidden":
        return f"There is no key {key}. Check its spelling."
    if kind == "missing":
        return f"{key} is needed."
    if kind == "value_error":
        return str(context["error"])
    bounds = {
        name: _spelt(bound) if isinstance(bound, float) else bound
        for name, bound in context.items()
    }
    if must := _MUST.get(kind) or ((wanted := _KINDS.get(kind.split("_")[0])) and f"be {wanted}"):
        return f"{key} must {must.format(**bounds)}, not {_spelt(fault['input'])}."
    return f"{key} cannot be {_spelt(fault['input'])}: {fault['msg']}."


def _spelt(value: object) -> str:
    if isinstance(value, float):
        return as_typed(value)
    text = quoted(value) if isinstance(value, str) else json.dumps(value, default=str)
    return text if len(text) <= 60 else text[:57] + "…"
