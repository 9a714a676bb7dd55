import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chi2_contingency
from scipy.stats.contingency import odds_ratio

from tests.support import answer, refusal, report_of, triple


def table(counts, **keys):
    return answer({"analysis": "contingency", "counts": np.asarray(counts).tolist(), **keys})


def tables(shape):
    return arrays(int, shape, elements=st.integers(0, 9), fill=st.nothing()).filter(
        lambda x: x.sum(axis=0).all() and x.sum(axis=1).all()
    )


@given(tables((2, 2)))
def test_swapping_the_groups_inverts_the_ratios(counts):
    forward, back = table(counts)["effects"], table(counts[::-1])["effects"]
    value, low, high = triple(forward["risk_difference"])
    assert triple(back["risk_difference"]) == pytest.approx([-value, -high, -low])
    for key in ("risk_ratio", "odds_ratio", "conditional_odds_ratio"):
        with np.errstate(divide="ignore"):
            value, low, high = 1 / np.array(triple(forward[key]), float)
        assert np.array(triple(back[key]), float) == pytest.approx([value, high, low])


@given(tables((2, 2)))
def test_the_conditional_odds_ratio_is_scipys(counts):
    expected = odds_ratio(counts)
    found = np.array(triple(table(counts)["effects"]["conditional_odds_ratio"]), float)
    assert found == pytest.approx([expected.statistic, *expected.confidence_interval()])


@given(tables((3, 4)))
def test_the_order_of_levels_changes_no_test(counts):
    results = [table(x) for x in (counts, counts[::-1, [2, 0, 3, 1]], counts.T)]
    assert [result["tests"]["fisher"]["p"] for result in results] == pytest.approx(
        [results[0]["tests"]["fisher"]["p"]] * 3
    )
    assert results[1]["tests"]["chi_square"]["p"] == pytest.approx(chi2_contingency(counts).pvalue)


def test_a_large_table_is_simulated_with_a_seed_and_says_so():
    counts = np.random.default_rng(3).integers(200, 260, (4, 4))
    result = table(counts)
    assert result["tests"]["fisher"]["exact"] is False
    assert result["tests"]["fisher"]["p"] == pytest.approx(
        chi2_contingency(counts).pvalue, abs=0.01
    )
    assert "Monte Carlo" in result["notes"][0]
    assert table(counts) == result


@pytest.mark.parametrize(
    "data",
    [
        {
            "data": {
                "text": (
                    "\tYes\tNo\tTotal\nDrug\t50\t50\t100\nSham\t30\t70\t100\nTotal\t80\t120\t200"
                )
            }
        },
        {"data": {"text": "\tYes\tNo\t\nDrug\t50\t50\t100\nSham\t30\t70\t100\n\t80\t120\t200"}},
        {"data": {"text": "\tYes\tNo\tN\nDrug\t50\t50\t100\nSham\t30\t70\t100"}},
        {"data": {"text": "Dose\tYes\tNo\n10\t50\t50\n0\t30\t70"}},
        {"data": {"text": "Yes\tNo\nDrug\t50\t50\nSham\t30\t70"}},
        {"data": {"text": "50\t50\t100\n30\t70\t100\n80\t120\t200"}},
        {
            "data": {"text": "\tNo\tYes\nSham\t70\t30\nDrug\t50\t50"},
            "event": "Yes",
            "reference": "Sham",
        },
        {
            "data": {"text": "g,o,n\nDrug,Yes,50\nDrug,No,50\nSham,No,70\nSham,Yes,30"},
            "row": "g",
            "column": "o",
            "count": "n",
        },
    ],
)
def test_every_way_to_give_a_table(data):
    assert answer({"analysis": "contingency", **data})["counts"] == [[50, 50], [30, 70]]


def test_paired_cases_put_agreement_on_the_diagonal():
    columns = {"before": ["no", "yes", "yes", "yes"], "after": ["YES", "yes", "no", "no"]}
    result = answer(
        {
            "analysis": "contingency",
            "data": {"columns": columns},
            "row": "before",
            "column": "after",
            "paired": True,
        }
    )
    assert result["counts"] == [[0, 1], [2, 1]]


def test_a_case_control_study_has_no_risks():
    result = table([[50, 50], [30, 70]], case_control=True)
    assert not {"risk_ratio", "risk_difference", "number_needed"} & result["effects"].keys()
    assert "withheld" in result["notes"][0]
    assert "odds ratio = 2.33" in result["summary"]


def test_the_exact_test_leads_on_small_counts():
    assert "Fisher's exact test, p = .011" in table([[7, 0], [3, 6]])["summary"]
    assert "χ²(1, N = 200) = 8.33, p = .004" in table([[50, 50], [30, 70]])["summary"]


def test_no_events_at_all_still_bound_the_difference():
    result = table([[0, 10], [0, 20]])
    # Wilson's upper limit for 0 of n is z² / (n + z²).
    assert triple(result["effects"]["risk_difference"]) == pytest.approx(
        [0, -3.8415 / 23.8415, 3.8415 / 13.8415], abs=1e-4
    )
    assert result["tests"]["chi_square"]["p"] is None
    assert "“Column 1” is empty" in result["notes"][0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"counts": [[1, 2.5], [3, 4]]}, "2.5"),
        ({"counts": [[1, 2], [3]]}, "same number"),
        ({"data": {"text": "g\ta\tb\nx\t1\t\ny\t3\t4"}}, "“b”, row 1"),
    ],
)
def test_a_bad_count_is_named(data, words):
    assert words in refusal({"analysis": "contingency", **data}).message


def pasted(text, **keys):
    return answer({"analysis": "contingency", "data": {"text": text}, **keys})


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Arm,Event,N\nDrug,12,50\nPlacebo,25,50", [[12, 38], [25, 25]]),
        ("Arm,Total,Died\nDrug,50,12\nPlacebo,50,25", [[12, 38], [25, 25]]),
        ("Sex,Patients,Controls\nMale,30,28\nFemale,25,22", [[30, 28], [25, 22]]),
        *(
            (f"Arm,{heads}\nDrug,12,50\nPlacebo,25,50", [[12, 38], [25, 25]])
            for heads in ("Positive,N", "Postoperative,N", "n,N", "x,n", "Yes,Total", "n,Total")
        ),
        ("Type,Count,Count (%)\nA,10,20\nB,40,80", [[10, 40]]),
        ("Arm,+,N\nDrug,12,50\nPlacebo,25,50", [[12, 50], [25, 50]]),
        ("Arm,N,Died,Lived\nDrug,50,12,38\nPlacebo,50,25,25", [[12, 38], [25, 25]]),
        ("Arm,Died n (%),Lived n (%)\nDrug,12,38\nPlacebo,25,25", [[12, 38], [25, 25]]),
        ("G,Yes,No,Total\nA,10,12,22\nB,7,40,27", [[10, 12], [7, 40]]),
        ("Arm,Below 10th percentile,Above\nA,5,42\nB,17,40", [[5, 42], [17, 40]]),
        ("Age,Yes,No\n<18,1,5\n18,4,6\n>18,7,2", [[1, 5], [4, 6], [7, 2]]),
        ("Rating,Count\nPoor,10\nFair,20\nAbove average,15\nGood,22", [[10, 20, 15, 22]]),
        ("Arm,Y,N\nDrug,12,50\nPlacebo,25,50", [[12, 50], [25, 50]]),
        ("Arm,Yes,N\nDrug,12,50\nPlacebo,25,50", [[12, 50], [25, 50]]),
        ("Arm,Yes,No,% yes\nDrug,12,38,24\nPlacebo,25,25,50", [[12, 38], [25, 25]]),
        ("Arm,5% saline,9 % saline\nDrug,12,38\nPlacebo,25,25", [[12, 38], [25, 25]]),
        (
            "Surgery,Back,Free\nPartial,12,30\nSubtotal,8,33\nTotal,3,40",
            [[12, 30], [8, 33], [3, 40]],
        ),
        ("Arm,Yes,No\nDrug,13,38\nPlacebo,25,25\nTotal,37,63", [[13, 38], [25, 25]]),
    ],
)
def test_totals_and_percentages_are_told_from_counts(text, counts):
    assert pasted(text)["counts"] == counts


@pytest.mark.parametrize(("event", "keys"), [("Yes", {}), ("Died", {"event": "N"})])
def test_n_as_an_outcome_is_pointed_out(event, keys):
    result = pasted(f"Arm,N,{event}\nDrug,50,12\nPlacebo,50,25", **keys)
    assert result["counts"] == [[50, 12], [50, 25]]
    assert "“N” is counted as an outcome" in result["notes"][0]


def test_a_table_of_percentages_alone_is_refused_as_such():
    data = {"text": "Arm,Yes (%),No (%)\nDrug,24,76\nPlacebo,50,50"}
    assert "percentages" in refusal({"analysis": "contingency", "data": data}).message


@pytest.mark.parametrize("unit", ["", " mg"])
def test_the_trend_follows_the_dose_and_not_the_order_of_the_rows(unit):
    dead = {10: 5, 0: 1, 100: 9}
    text = "dose,out,n\n" + "".join(
        f"{x}{unit},dead,{k}\n{x}{unit},alive,{10 - k}\n" for x, k in dead.items()
    )
    result = pasted(text, row="dose", column="out", count="n", ordered=True)
    assert result["tests"]["trend"]["statistic"] == pytest.approx(12.8)  # R's prop.trend.test


def test_an_outcome_is_called_rare_only_if_it_is_in_both_groups():
    report = report_of({"analysis": "contingency", "counts": [[8, 2], [10, 9990]]})
    assert "The outcome is common" in report.sections[0].blocks[2].text


def test_one_in_a_million_is_not_printed_as_none():
    assert "(< 0.001%)" in table([[1, 999_999], [10, 999_990]])["summary"]


def test_a_table_of_counts_keeps_its_own_order_in_the_trend_test():
    counts = [[1, 9], [3, 7], [6, 4], [9, 1]]
    months = table(counts, ordered=True, row_names=["11", "12", "1", "2"])
    x, y = (
        np.repeat(np.repeat(range(4), 2), np.ravel(counts)),
        np.repeat([0, 1] * 4, np.ravel(counts)),
    )
    assert months["tests"]["trend"]["statistic"] == pytest.approx(40 * np.corrcoef(x, y)[0, 1] ** 2)
