import pytest

from effectlab.self_test import disagreements, reference_cases


@pytest.mark.parametrize("case", reference_cases(), ids=lambda case: case["name"])
def test_agrees_with_r(case):
    assert disagreements(case) == []


def test_a_wrong_value_would_be_seen():
    case = reference_cases()[0]
    wrong = {path: 1.00001 * value + 1e-6 for path, value in case["expect"].items()}
    assert len(disagreements(case | {"expect": wrong})) == len(wrong)
