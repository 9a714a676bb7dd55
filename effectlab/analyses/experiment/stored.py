"""Finished fits as JSON, so that a project opens without refitting."""

from dataclasses import asdict
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from effectlab.analyses.experiment.request import Request
from effectlab.analyses.experiment.run import review
from effectlab.analyses.experiment.study import prepare
from effectlab.analyses.request import BaseRequest
from effectlab.analyses.result import Result, as_json
from effectlab.progress import Progress
from experiments.models import Settings
from experiments.runner import Ledger
from experiments.splits import Scheme
from experiments.tasks import Fit
from stats.results import UNDEFINED


def records_of(ledger: Ledger) -> list[dict[str, Any]]:
    return [
        {"dataset": fingerprint, "scheme": asdict(scheme), "model": asdict(model), "splits": fits}
        for (fingerprint, scheme, model), outcomes in ledger.entries.copy().items()
        if (fits := {str(i): as_json(x) for i, x in outcomes.copy().items() if isinstance(x, Fit)})
    ]


def ledger_from(records: list[dict[str, Any]]) -> Ledger:
    ledger = Ledger()
    for record in records:
        scheme = TypeAdapter(Scheme).validate_python(record["scheme"])
        model = TypeAdapter(Settings).validate_python(record["model"])
        ledger.entries[record["dataset"], scheme, model] = {
            int(i): _fit(fit) for i, fit in record["splits"].items()
        }
    return ledger


def review_stored(
    request: BaseRequest, records: list[dict[str, Any]], progress: Progress
) -> Result:
    if not isinstance(request, Request):
        raise TypeError("Only an experiment has stored fits")
    return review(request, prepare(request, progress), ledger_from(records))


def _fit(stored: dict[str, Any]) -> Fit:
    scores = {
        name: UNDEFINED if score is None else score for name, score in stored["scores"].items()
    }
    fields: dict[str, Any] = {"scores": scores, "confusion": np.array(stored["confusion"], float)}
    return Fit(**stored | fields)
