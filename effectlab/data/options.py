"""The `data` of a request: where the table comes from, and any override of how it is read."""

import codecs
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from effectlab.data.table import Mark


class StrictModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class ReadOptions(StrictModel):
    sheet: str | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    separator: Literal["\t", ";", ",", "|", " "] | None = None
    decimal: Mark | None = None
    assume_point: bool = True  # For a column where every cell is like 1.250.
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    keep_case: bool = False
    exclude_rows: tuple[Annotated[int, Field(ge=1)], ...] = ()

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str | None) -> str | None:
        try:
            b"a".decode(encoding or "utf-8", "ignore")
        except LookupError:
            raise ValueError(f"“{encoding}” is not the name of a text encoding.") from None
        return encoding and codecs.lookup(encoding).name


class DataSource(ReadOptions):
    file: str | None = None
    text: str | None = None
    columns: dict[str, list[Any]] | None = None

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.file, self.text, self.columns)) != 1:
            raise ValueError("The data need exactly one of “file”, “text” and “columns”.")
        return self
