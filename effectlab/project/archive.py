"""The `.effectlab` file: a zip of JSON and raw arrays. Nothing in it is ever run."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from effectlab import __version__, files
from effectlab.data import limits
from effectlab.data.options import DataSource
from effectlab.data.table import NO_TEXT, Column, Reading, Table, no_numbers, no_texts
from effectlab.errors import InputError
from effectlab.phrases import quoted
from effectlab.project.model import Project, StoredAnalysis, StoredData

FORMAT = 1
_INDEX = "project.json"
_MOST_BYTES = 4 * limits.MOST_BYTES
# In bytes. Measured values barely compress, so long columns, or thousands of short ones, only wait.
_COMPRESSED_SIZES = range(4_000, 1_000_000)
_LONGEST_PASTE = 2_000_000
_DTYPES = {"numbers": "<f8", "codes": "<i4", "lines": "<i8"}


def save(project: Project, path: Path) -> None:
    with files.replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        index = {
            "format": FORMAT,
            "version": __version__,
            "tab": project.tab,
            "saved_as": project.saved_as,
            "data": [
                _write_data(archive, number, data) for number, data in enumerate(project.data)
            ],
            "analyses": [vars(analysis) for analysis in project.analyses],
            "fits": project.fits,
        }
        archive.writestr(_INDEX, json.dumps(index, allow_nan=False), compresslevel=1)


def open_project(path: Path) -> Project:
    name = quoted(path.name)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise InputError(
                    "file", f"{name} is more than 4 GB unpacked, the limit for a project."
                )
            index = json.loads(archive.read(_INDEX))
            if index["format"] > FORMAT:
                raise InputError(
                    "file",
                    f"{name} was saved by a newer EffectLab ({index.get('version')}). Open it "
                    "with that version or a later one.",
                )
            return _read(archive, index)
    except FileNotFoundError as error:
        raise InputError("file", f"There is no file {quoted(path)}.") from error
    except PermissionError as error:
        raise InputError("file", f"{name} cannot be read: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError("file", f"{name} is damaged, or is not an EffectLab project.") from error


def _write_data(archive: zipfile.ZipFile, number: int, data: StoredData) -> dict[str, Any]:
    table = data.table
    # The cells are stored anyway. A long paste's text would only slow every autosave.
    source = data.source if data.source and len(data.source.text or "") <= _LONGEST_PASTE else None

    def write(name: str, array: np.ndarray) -> None:
        content = np.ascontiguousarray(array, _DTYPES[name.rpartition(".")[2]]).view(np.uint8).data
        method = zipfile.ZIP_DEFLATED if len(content) in _COMPRESSED_SIZES else zipfile.ZIP_STORED
        archive.writestr(f"data/{number}/{name}", content, method)

    for position, column in enumerate(table.columns):
        if column.is_number.any():
            write(f"{position}.numbers", column.numbers)
        if column.texts:
            write(f"{position}.codes", column.codes)
    if table.lines is not None:
        write("source.lines", table.lines)
    return {
        "name": data.name,
        "shared": data.shared,
        "source": source and source.model_dump(mode="json", exclude_defaults=True),
        "rows": table.rows,
        "columns": [
            {
                key: getattr(column, key)
                for key in ("name", "texts", "ambiguous", "recorded", "coded")
            }
            | {"has_numbers": bool(column.is_number.any())}
            for column in table.columns
        ],
        "excluded": sorted(table.excluded),
        "keep_case": table.keep_case,
        "reading": {key: value for key, value in vars(table.reading).items() if key != "top"},
    }


def _read(archive: zipfile.ZipFile, index: dict[str, Any]) -> Project:
    data = [_read_data(archive, number, entry) for number, entry in enumerate(index["data"])]
    analyses = TypeAdapter(list[StoredAnalysis]).validate_python(index["analyses"])
    if not all(0 <= analysis.data < len(data) for analysis in analyses):
        raise ValueError("An analysis refers to data that are not there")
    return Project(data, analyses, list(index["fits"]), str(index["tab"]), index["saved_as"])


def _read_data(archive: zipfile.ZipFile, number: int, entry: dict[str, Any]) -> StoredData:
    rows = int(entry["rows"])
    members = set(archive.namelist())
    limits.check_shape(rows, len(entry["columns"]), exact=True)

    def read(name: str) -> Any:
        return np.frombuffer(
            archive.read(f"data/{number}/{name}"), _DTYPES[name.rpartition(".")[2]]
        ).reshape(rows)

    columns = []
    for position, stored in enumerate(entry["columns"]):
        texts = tuple(map(str, stored["texts"]))
        numbers = read(f"{position}.numbers") if stored["has_numbers"] else no_numbers(rows)
        codes = read(f"{position}.codes") if texts else no_texts(rows)
        if rows and not NO_TEXT <= codes.min() <= codes.max() < len(texts):
            raise ValueError("A cell refers to a text that is not there")
        columns.append(
            Column(
                str(stored["name"]),
                numbers,
                codes,
                texts,
                bool(stored["ambiguous"]),
                int(stored["recorded"]),
                bool(stored["coded"]),
            )
        )
    excluded = frozenset(range(rows)[row] for row in entry["excluded"])
    lines = read("source.lines") if f"data/{number}/source.lines" in members else None
    table = Table(
        tuple(columns),
        TypeAdapter(Reading).validate_python(entry["reading"]),
        lines,
        excluded,
        bool(entry["keep_case"]),
    )
    source = DataSource.model_validate(entry["source"]) if entry["source"] else None
    return StoredData(str(entry["name"]), table, source, bool(entry["shared"]))
