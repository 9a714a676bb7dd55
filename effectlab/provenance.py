"""What it takes to trace an answer and repeat it: the request, the data's source, the versions."""

import json
import platform
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

from effectlab import __version__
from effectlab.analyses.request import BaseRequest
from effectlab.data.options import DataSource
from effectlab.data.table import Table as DataTable
from effectlab.report.model import Block, Column, Row, Table

LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "matplotlib")


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in LIBRARIES}
    return {"EffectLab": __version__, "Python": platform.python_version(), **libraries}


def settings_of(request: BaseRequest) -> dict[str, Any]:
    """The request as JSON, less its data and the keys that are at their defaults."""
    return request.model_dump(mode="json", exclude={"data"}, exclude_defaults=True)


def provenance(request: BaseRequest) -> list[Block]:
    always = request.model_dump(mode="json", include={"confidence", "alpha", "seed"})
    facts = {"Data": source_of(request)} | {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in (settings_of(request) | always).items()
    }
    facts["Date"] = date.today().isoformat()
    facts["Versions"] = ", ".join(f"{name} {number}" for name, number in versions().items())
    return [
        Table("Settings", [Column("Key"), Column("Value")], [Row(item) for item in facts.items()])
    ]


def source_of(request: BaseRequest) -> str:
    data = getattr(request, "data", None)
    if isinstance(data, DataTable):
        reading = data.reading
        edited = ["edited in EffectLab"] if reading.edited and bool(reading.source) else []
        return "; ".join([reading.source or "typed in", *reading.remarks, *edited])
    if isinstance(data, DataSource):
        overrides = data.model_dump(
            mode="json", exclude={"file", "text", "columns"}, exclude_defaults=True
        )
        name = Path(data.file).name if data.file else "given in the request"
        return "; ".join([name, *(f"{key} = {value!r}" for key, value in overrides.items())])
    if request.analysis == "experiment":
        return f"scikit-learn's {getattr(request, 'dataset', None) or 'iris'} data set"
    return "the numbers below"
