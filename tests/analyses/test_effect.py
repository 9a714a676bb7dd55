import random
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.support import answer, refusal, report_of, triple, wide

SAMPLES = st.lists(st.integers(1, 2000).map(lambda x: x / 10), min_size=3, max_size=25).filter(
    lambda x: len(set(x)) > 1
)
SIGNED = (
    "mean_difference",
    "unpooled_d",
    "cohens_d",
    "hedges_g",
    "point_biserial",
    "cliffs_delta",
    "hodges_lehmann",
    "cohens_dz",
    "cohens_dav",
    "rank_biserial",
)
IN_UNITS = ("mean_difference", "hodges_lehmann")


def numbers(estimate):
    return [float("nan") if x is None else float(x) for x in triple(estimate)]


def compare(first, second, design):
    size = min(len(first), len(second)) if design == "paired" else None
    return answer(wide("effect", {"A": first[:size], "B": second[:size]}, design=design))


def p_values(result):
    return {name: test["p"] for name, test in result["tests"].items()}


@given(SAMPLES, SAMPLES, st.sampled_from(["independent", "paired"]))
def test_swapping_the_groups_mirrors_the_result(first, second, design):
    forward, back = compare(first, second, design), compare(second, first, design)
    assert p_values(back) == pytest.approx(p_values(forward))
    for key in forward["effects"].keys() & SIGNED:
        value, low, high = numbers(forward["effects"][key])
        assert numbers(back["effects"][key]) == pytest.approx(
            [-value, -high, -low], abs=1e-9, nan_ok=True
        )


@given(
    SAMPLES,
    SAMPLES,
    st.sampled_from(["independent", "paired"]),
    st.sampled_from([1e-12, 0.3, 7e15]),
)
def test_units_change_nothing_else(first, second, design, unit):
    plain, scaled = (
        compare(first, second, design),
        compare([x * unit for x in first], [x * unit for x in second], design),
    )
    assert p_values(scaled) == pytest.approx(p_values(plain))
    for key, estimate in plain["effects"].items():
        found = [x / (unit if key in IN_UNITS else 1) for x in numbers(scaled["effects"][key])]
        assert found == pytest.approx(numbers(estimate), abs=1e-6, nan_ok=True)


@given(SAMPLES, SAMPLES)
def test_row_order_changes_nothing_not_even_the_bootstrap(first, second):
    assume(min(len(first), len(second)) >= 5)
    shuffled = [random.Random(1).sample(x, len(x)) for x in (first, second)]
    results = [
        answer(wide("effect", {"A": a, "B": b}, bootstrap=1000))
        for a, b in ((first, second), shuffled)
    ]
    for result in results:  # Only the hint that the rows look paired is about their order.
        result["notes"] = [note for note in result["notes"] if "rise and fall" not in note]
    assert results[0] == results[1]


def test_a_constant_shift_is_explained_and_never_huge():
    result = answer(
        wide(
            "effect",
            {"A": [0.82, 0.79, 0.91], "B": [0.84, 0.81, 0.93]},
            design="paired",
            smallest_effect=0.01,
        )
    )
    assert result["effects"]["mean_difference"]["value"] == pytest.approx(-0.02)
    assert (result["tests"]["t"]["p"], result["effects"]["cohens_dz"]["value"]) == (None, None)
    assert "Every pair differs by the same amount, -0.02" in result["notes"][0]
    assert "verdict" not in result


def test_the_sentence_is_in_apa_style():
    columns = {"A": [0.82, 0.79, 0.91, 0.85, 0.78, 0.88], "B": [0.84, 0.81, 0.93, 0.87, 0.8, 0.9]}
    assert answer(wide("effect", columns))["summary"].startswith(
        "The mean difference between A (M = 0.838, SD = 0.051, n = 6) and B (M = 0.858, SD = "
        "0.051, n = 6) was −0.020, 95% CI [−0.086, 0.046], Welch's t(10) = −0.68, p = .514, "
        "unpooled d = −0.39, 95% CI ["
    )


def test_a_published_chi_square_and_a_conversion():
    published = {"statistic": "chi_square", "value": 2.33, "n": 200}
    assert answer({"analysis": "effect", "published": published})["effects"]["cramers_v"][
        "value"
    ] == pytest.approx(0.108, abs=5e-4)
    converted = answer({"analysis": "convert", "measure": "d", "value": 0.419})
    assert converted["effects"]["r"]["value"] == pytest.approx(0.205, abs=5e-4)
    assert "equal size" in converted["summary"]


def test_skew_and_outliers_get_a_note():
    notes = " ".join(answer(wide("effect", {"A": [1, 2, 2, 3, 3, 4, 90], "B": [2, 3, 4]}))["notes"])
    assert "far from the rest (90)" in notes
    assert "skewed" in notes


@pytest.mark.parametrize(
    ("keys", "field", "words"),
    [
        ({"summary": [{"mean": 1, "sd": -2, "n": 5}] * 2}, "summary.0.sd", "-2"),
        ({"summary": [{"mean": 1, "sd": 2, "n": 5.5}] * 2}, "summary.0.n", "5.5"),
        (
            {"summary": [{"mean": 1, "sd": 2, "n": 5}] * 2, "design": "paired"},
            "correlation",
            "needed",
        ),
        ({"summary": [{"mean": 1, "sd": 2, "n": 5}] * 2, "mu": 3}, "mu", "does not apply"),
        ({"published": {"statistic": "r", "value": 1.2, "n": 9}}, "published.value", "1.2"),
        ({"data": {"text": "g\ty\na\t1\nb\t2\nc\t3"}, "value": "y", "group": "g"}, "group", "“c”"),
        (
            {"data": {"text": "g\ty\na\t1\nb\t2"}, "value": "y", "group": "g", "design": "paired"},
            "subject",
            "never by position",
        ),
        ({"data": {"text": "A\n1", "shet": "x"}}, "data.shet", "shet"),
    ],
)
def test_a_refusal_names_the_field_and_the_fault(keys, field, words):
    error = refusal({"analysis": "effect", **keys})
    assert error.field == field
    assert words in error.message


@pytest.mark.parametrize(("f", "df", "df2", "n"), [(12, 3, 57, 20), (7.5, 1, 36, 28)])
def test_a_published_f_keeps_its_own_error_df(f, df, df2, n):
    published = {"statistic": "f", "value": f, "df": df, "df2": df2, "n": n}
    effects = answer({"analysis": "effect", "published": published})["effects"]
    assert effects["partial_eta_squared"]["value"] == pytest.approx(f * df / (f * df + df2))
    omega = (f - 1) * df / (f * df + df2 + 1)  # R's effectsize::F_to_omega2
    assert effects["partial_omega_squared"]["value"] == pytest.approx(omega, rel=0.03)


@pytest.mark.parametrize("n", [4, 5, 6, 8])
def test_the_rank_biserial_interval_holds_its_level_over_all_sign_patterns(n):
    intervals = [
        answer(
            wide(
                "effect",
                {"x": [sign * rank for rank, sign in enumerate(signs, 1)]},
                design="one_sample",
            )
        )["effects"]["rank_biserial"]
        for signs in product((-1, 1), repeat=n)
    ]
    assert sum(x["low"] <= 0 <= x["high"] for x in intervals) / 2**n >= 0.93


def test_a_steady_group_is_not_rounded_to_nothing():
    columns = {"A": [0.011, 0.014, 0.012, 0.018, 0.013], "B": [120, 480, 300, 950, 610]}
    assert "A (M = 0.0136, SD = 0.0027," in answer(wide("effect", columns))["summary"]


def test_columns_that_look_paired_are_pointed_out():
    folds = [0.82, 0.79, 0.91, 0.85, 0.78, 0.88]
    together = {"A": folds, "B": [x + 0.02 for x in folds]}
    assert "paired" in answer(wide("effect", together))["notes"][0]
    assert answer(wide("effect", {name: sorted(x) for name, x in together.items()}))["notes"] == []


def test_a_difference_of_percentages_is_in_points():
    report = report_of(wide("effect", {"A (%)": [50, 52, 54], "B (%)": [20, 22, 24]}, unit="%"))
    assert report.meaning.startswith("On average, A is 30.0 percentage points higher than B")
    assert "= 52.0%" in report.summary
