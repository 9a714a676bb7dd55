import json
from pathlib import Path

import pytest

from tests.support import answer, look_up

CASES = json.loads(Path(__file__).with_name("cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_agrees_with_r(case):
    result = answer(case["request"])
    found = {path: look_up(result, path) for path in case["expect"]}
    assert found == pytest.approx(case["expect"], rel=case["tolerance"], abs=case["tolerance"] / 10)
