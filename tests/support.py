"""Runs requests the way the command line does."""

import json

import pytest

from effectlab import analyses
from effectlab.analyses.result import as_json
from effectlab.errors import InputError


def answer(request):
    parsed = analyses.parse(request)
    return json.loads(json.dumps(as_json(analyses.run(parsed)), allow_nan=False))


def report_of(request):
    parsed = analyses.parse(request)
    return analyses.present(parsed, analyses.run(parsed))


def refusal(request):
    with pytest.raises(InputError) as caught:
        answer(request)
    return caught.value


def triple(estimate):
    return [estimate["value"], estimate["low"], estimate["high"]]


def wide(analysis, columns, /, **keys):
    return {
        "analysis": analysis,
        "data": {"columns": {name: list(values) for name, values in columns.items()}},
        **keys,
    }
