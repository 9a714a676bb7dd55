"""The one way in: a request's `data` to a table."""

import csv
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, PasswordError

from effectlab.data import limits, spelling
from effectlab.data.cells import Conventions, as_array, interpret, raw_column
from effectlab.data.delimited import read_paste, read_text_file
from effectlab.data.options import DataSource, ReadOptions
from effectlab.data.sheet import Sheet, to_table
from effectlab.data.table import Reading, Table, distinct_names
from effectlab.data.workbook import read_workbook
from effectlab.errors import InputError
from effectlab.phrases import quoted
from effectlab.progress import Progress, unwatched

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPSS_SIGNATURES = (b"$FL2", b"$FL3")
_MARKUP_SIGNATURES = (b"<?xml", b"<html", b"<!doc", b"<tabl", b"%pdf-")


def load(data: DataSource | Table, progress: Progress = unwatched) -> Table:
    if isinstance(data, Table):
        return data
    with _naming_the_source(data):
        if data.columns is not None:
            table = _from_columns(data.columns, data)
        else:
            read = _open(data, progress)
            table = to_table(read, data.header_row, progress) if isinstance(read, Sheet) else read
        if beyond := [row for row in data.exclude_rows if row > table.rows]:
            raise limits.UnreadableError(
                f"has no row {beyond[0]} to leave out.", "data.exclude_rows"
            )
    excluded = frozenset(row - 1 for row in data.exclude_rows)
    return replace(table, excluded=excluded, keep_case=data.keep_case)


@contextmanager
def _naming_the_source(data: DataSource) -> Iterator[None]:
    name = "The table" if data.file is None else quoted(Path(data.file).name)
    try:
        yield
    except limits.UnreadableError as error:
        raise InputError(error.field, f"{name} {error.reason}") from error
    except FileNotFoundError as error:
        raise InputError("data.file", f"There is no file {quoted(data.file)}.") from error
    except OSError as error:
        raise InputError(
            "data.file", f"{name} cannot be read: {error.strerror or error}."
        ) from error
    except UnicodeError as error:
        message = f"{name} is not text in {data.encoding or 'that encoding'}. Choose another."
        raise InputError("data.encoding", message) from error
    except PasswordError as error:
        raise InputError("data", f"{name} has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, csv.Error) as error:
        raise InputError("data", f"{name} is damaged, or is not a table ({error}).") from error


def _open(data: DataSource, progress: Progress) -> Sheet | Table:
    if data.file is None:
        return read_paste(data.text or "", data, progress)
    path = Path(data.file).absolute()
    limits.check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        signature = file.read(5)
    if signature.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(path, data, progress)
    if signature.startswith(_SPSS_SIGNATURES) or path.suffix.lower() == ".dta":
        from effectlab.data.labelled import read_labelled  # Few users need its slow import.

        return read_labelled(path, signature, data, progress)
    if signature.lower() in _MARKUP_SIGNATURES:
        raise limits.UnreadableError("is a web page or a document. Save it as xlsx or CSV.")
    return read_text_file(path, data, progress)


def _from_columns(given: Mapping[str, Sequence[object]], options: ReadOptions) -> Table:
    rows = max(map(len, given.values()), default=0)
    limits.check_shape(rows, len(given), exact=True)
    columns = []
    names = distinct_names(map(spelling.tidy, given))
    for name, values in zip(names, given.values(), strict=True):
        if not {list, dict}.isdisjoint(map(type, values)):
            raise limits.UnreadableError(f"has a list or an object as a cell of {quoted(name)}.")
        padded = raw_column(as_array([*values, *[None] * (rows - len(values))]))
        columns.append(replace(padded, name=name, recorded=len(values)))
    columns, findings = interpret(columns, Conventions(options.decimal, missing=options.missing))
    return Table(tuple(columns), Reading("", tuple(findings.remarks), tuple(findings.notes)))
