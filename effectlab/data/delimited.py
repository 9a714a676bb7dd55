"""CSV, TSV, text and pastes."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

import charset_normalizer
import numpy as np
import pandas as pd

from effectlab.data import limits, spelling
from effectlab.data.cells import Conventions, raw_column
from effectlab.data.header import TOP_ROWS, Start
from effectlab.data.options import ReadOptions
from effectlab.data.separator import NAMES, find_separator, split
from effectlab.data.sheet import Sheet, Top, columns_of, top_of
from effectlab.data.table import Column, Mark, Reading
from effectlab.progress import Progress

# The first that fits is taken: the library's own ranking reads a UTF-8 ± or °C as Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 1 << 18
_BULK_FROM_LINES = 5_000
_WORD = re.compile(r"(?!(true|false|inf|infinity|nan)$)[^\W\d]", re.I)
_PLAIN_NUMBER = {
    mark: re.compile(rf"[-+]?(0|[1-9]\d{{0,14}})?([{mark}]\d+)?([eE][-+]?\d+)?") for mark in ".,"
}


def read_text_file(path: Path, options: ReadOptions, progress: Progress) -> Sheet:
    lines, beyond_ascii = 0, False
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            lines += _line_ends(block)
            beyond_ascii = beyond_ascii or not block.isascii()
        limits.check_shape(lines, 1)
        file.seek(0)
        encoding = options.encoding or _encoding_of(file.read(-1 if beyond_ascii else 1000))
    reading = Reading(path.name, encoding=encoding)
    return _read(
        lambda: path.open(encoding=encoding, newline=""), path, lines, reading, options, progress
    )


def read_paste(text: str, options: ReadOptions, progress: Progress) -> Sheet:
    limits.check_bytes(len(text))
    content = text.encode(errors="ignore")  # A stream shares bytes, but would copy the text.

    def opened() -> TextIO:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")

    return _read(opened, None, _line_ends(content), Reading("the pasted text"), options, progress)


def _line_ends(content: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n"))) or content.count(
        b"\r"
    )


def _encoding_of(content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=9)
    possible = {name for match in matches for name in match.could_be_from_charset}
    if not possible:
        raise limits.UnreadableError(
            "is not text in UTF-8, UTF-16 or Windows-1252. Choose its encoding.", "data.encoding"
        )
    return min(possible, key=_ENCODINGS.index)


def _read(
    opened: Callable[[], TextIO],
    path: Path | None,
    line_count: int,
    reading: Reading,
    options: ReadOptions,
    progress: Progress,
) -> Sheet:
    with opened() as stream:
        first_lines = [line.lstrip("\ufeff") for line in islice(stream, TOP_ROWS)]
    if any("\0" in line for line in first_lines):
        raise limits.UnreadableError(
            "is neither a table in text nor a format that EffectLab reads. If it is text, choose "
            "its encoding.",
            "data.encoding",
        )
    separator = options.separator or find_separator(first_lines, pasted=path is None)

    def rows_of(stream: TextIO) -> Iterator[list[str]]:
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return split(stream, separator)

    with opened() as stream:
        top = top_of(rows_of(stream), options.header_row)
    # Where semicolons separate, the writer's decimal mark is as likely a comma as a point.
    conventions = Conventions(
        options.decimal,
        "." if options.assume_point and separator != ";" else None,
        missing=options.missing,
    )
    if line_count >= _BULK_FROM_LINES and (mark := _mark_shown(top)):
        # The C parser leaves no spelling behind, so the first rows speak for the columns it read.
        conventions = replace(conventions, if_points=mark, if_commas=mark)

    def columns_from(start: Start) -> list[Column]:
        _check_rows_fit_header(top, start, separator)
        limits.check_shape(line_count, max(map(len, top[start.data :]), default=0))
        if line_count >= _BULK_FROM_LINES:
            with opened() as stream:
                bulk = _Bulk(top[start.data :], separator, conventions)
                if columns := bulk.read(path or stream, reading.encoding, start.data):
                    return columns
        with opened() as stream:
            rows = islice(_with_closed_quotes(rows_of(stream)), start.data, None)
            return columns_of(rows, line_count, progress)

    remarks = (
        (f"{NAMES[separator]}-separated",) if path and max(map(len, top), default=0) > 1 else ()
    )
    return Sheet(
        top, columns_from, replace(reading, separator=separator, remarks=remarks), conventions
    )


def _mark_shown(top: Top) -> Mark | None:
    cells = (cell for row in top[-100:] for cell in row[:100] if isinstance(cell, str))
    points, commas, _ = spelling.marks_shown(cells)
    if points == commas:
        return None
    return "." if points > commas else ","


def _check_rows_fit_header(top: Top, start: Start, separator: str) -> None:
    if separator != "," or start.header is None:
        return
    width = len(top[start.header])
    for line, row in enumerate(top[start.data :], start.data + 1):
        if any(spelling.is_number(str(cell)) for cell in row[width:]):
            raise limits.UnreadableError(
                f"has {len(row)} cells on line {line} but {width} in its header. If its numbers "
                "hold commas, save it with semicolons or tabs between the cells.",
                "data.separator",
            )


def _with_closed_quotes(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """An unclosed quote swallows the rest of the text into the last cell."""
    count, last = 0, list[str]()
    for last in rows:
        count += 1
        yield last
    if last and last[-1].endswith(("\n", "\r")):
        raise limits.UnreadableError(f"has a quotation mark on line {count} that never closes.")


class _Bulk:
    """A long text goes through pandas' C parser, for the columns whose first rows are plain."""

    def __init__(self, first_rows: Top, separator: str, conventions: Conventions) -> None:
        self.separator, self.missing = separator, conventions.missing
        self.width = max(map(len, first_rows), default=0)
        texts = [
            {str(row[index]) for row in first_rows if index < len(row) and row[index] is not None}
            - spelling.MISSING
            for index in range(self.width)
        ]
        self.mark: Mark = conventions.decimal or conventions.if_points or "."
        # Categories are the leaner, but pandas turns them into numbers or booleans if it can.
        self.as_text = {
            index: "category" if any(map(_WORD.match, column)) else "object"
            for index, column in enumerate(texts)
            if not all(map(_PLAIN_NUMBER[self.mark].fullmatch, column))
            or spelling.serial_numbers(column)
            or (not conventions.if_commas and spelling.marks_shown(column)[2])
        }

    def read(self, source: Path | TextIO, encoding: str | None, skipped: int) -> list[Column]:
        """No columns, if the text is too irregular for that parser."""
        if self.mark == self.separator or not self.width:
            return []
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    source,
                    sep=self.separator,
                    decimal=self.mark,
                    encoding=encoding,
                    compression=None,
                    header=None,
                    names=range(self.width),
                    skiprows=skipped,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    dtype=self.as_text,
                    keep_default_na=False,
                    na_values=["", *spelling.MISSING, *self.missing],
                )
        except pd.errors.ParserError:
            return []
        return [raw_column(frame.pop(index)) for index in range(self.width)]
