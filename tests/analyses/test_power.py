import pytest

from effectlab.report.model import flattened
from tests.support import answer, refusal, report_of

TWO_MEANS = {"analysis": "power", "design": "two_means"}


def test_the_exact_n_stands_beside_the_textbook_one():
    result = answer(TWO_MEANS | {"difference": 0.02, "sd": 0.0477, "power": 0.8})
    assert (result["n"], result["normal_approximation"]) == (91, pytest.approx(89.2923878538356))


def test_the_three_conventions_for_repeated_measures():
    result = answer(
        {
            "analysis": "power",
            "design": "repeated",
            "effect": 1 / 3,
            "measurements": 4,
            "correlation": 0.5,
            "power": 0.8,
        }
    )
    assert {row["name"]: row["n"] for row in result["conventions"]} == {
        "gpower": 14,
        "spss": 35,
        "cohen": 100,
    }


def test_the_second_group_is_not_rounded_up_by_noise():
    assert answer(TWO_MEANS | {"effect": 0.5, "n": 50, "ratio": 1.1})["group_sizes"] == [50, 55]


def test_the_justification_has_all_that_a_board_asks_for():
    request = TWO_MEANS | {
        "difference": 5,
        "sd": 10,
        "power": 0.8,
        "dropout": 0.2,
        "effect_source": "a pilot of 12 patients",
    }
    text = answer(request)["summary"]
    wanted = [
        "64 participants per group",
        "two-sided independent-samples t test",
        "α = .05",
        "80%",
        "d = 0.5",
        "a pilot of 12 patients",
        "20% drop-out",
        "enrol 80",
        "noncentral t",
        "EffectLab 0.",
    ]
    assert [part for part in wanted if part not in text] == []
    (table,) = flattened(report_of(request).sections[-1].blocks)
    assert {"Tail(s)": "Two", "Effect size d": "0.5", "α err prob": "0.05"}.items() <= dict(
        row.cells for row in table.rows
    ).items()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"effect": 0, "power": 0.8}, "nothing to detect"),
        (
            {"effect": -0.4, "power": 0.8, "alternative": "greater"},
            "the other way from an effect of -0.4",
        ),
        ({"effect": 1e-6, "power": 0.8}, "100 million"),
        ({"effect": 0.5, "power": 0.04}, "no more than α"),
        ({"effect": 0.5, "power": 0.8, "n": 20}, "Give two"),
        ({"effect": 0.5, "n": 1}, "at least 2"),
        ({"effect": 0.5, "n": 9, "groups": 3}, "“groups” does not apply"),
        (
            {"design": "equivalence", "effect": 0.6, "margin": 0.5, "power": 0.8},
            "not inside the margin",
        ),
        (
            {"design": "model_comparison", "effect": 1, "test_to_train": 1, "power": 0.8},
            "more data are needed",
        ),
        ({"design": "two_proportions", "effect": 0.4, "baseline": 0.7, "n": 30}, "between 0 and 1"),
        (
            {"design": "two_proportions", "baseline": 0.9, "n": 10, "power": 0.9},
            "no possible effect",
        ),
    ],
)
def test_an_unreachable_goal_gets_its_reason(keys, words):
    assert words in refusal(TWO_MEANS | keys).message


@pytest.mark.parametrize(
    ("design", "least_n", "least_p"),
    [("paired_means", 6, "0.0625"), ("two_means", 4, "0.1")],  # From R's wilcox.test.
)
def test_a_rank_test_needs_enough_cases_to_reach_alpha(design, least_n, least_p):
    plan = {"analysis": "power", "design": design, "effect": 5, "rank_test": True}
    assert answer(plan | {"power": 0.8})["n"] == least_n
    assert f"at least {least_p} " in refusal(plan | {"n": least_n - 1}).message


def test_the_justification_names_the_outcome_and_its_unit():
    keys = {"difference": 5, "sd": 12, "power": 0.8, "measure": "blood pressure", "unit": "mmHg"}
    summary = answer(TWO_MEANS | keys | {"effect_source": "A pilot study."})["summary"]
    assert "a difference of 5 mmHg in blood pressure (SD 12 mmHg;" in summary
    assert "based on a pilot study. " in summary
