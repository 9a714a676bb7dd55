import numpy as np
import pytest
from scipy.stats import binomtest, bootstrap, t, ttest_1samp
from sklearn.metrics import matthews_corrcoef

from effectlab.report.figure import Line
from tests.support import answer, report_of, triple, wide

RANDOM = np.random.default_rng(4)
BASE, NOISE = RANDOM.normal(0.8, 0.03, 20), RANDOM.normal(0, 0.01, 20)
NOISE -= NOISE.mean()


def pair_with(gain, **keys):
    columns = {"B": BASE + gain + NOISE, "A": BASE}
    return answer(wide("scores", columns, across="splits", test_to_train=0.25, **keys))["pairs"][0]


def test_the_corrected_test_and_its_posterior():
    pair = pair_with(0.015, smallest_effect=0.01)
    naive = ttest_1samp(0.015 + NOISE, 0).statistic
    assert pair["corrected"]["statistic"] == pytest.approx(naive / np.sqrt(1 + 20 * 0.25))
    posterior = t(19, 0.015, 0.015 / pair["corrected"]["statistic"])
    expected = {
        "worse": posterior.cdf(-0.01),
        "equivalent": posterior.cdf(0.01) - posterior.cdf(-0.01),
        "better": posterior.sf(0.01),
    }
    assert pair["posterior"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("gain", "keys", "verdict"),
    [
        (0.06, {}, "better"),
        (-0.06, {}, "worse"),
        (0.06, {"higher_is_better": False}, "worse"),
        (0.001, {}, "equivalent"),
        (0.022, {}, "undecided"),
    ],
)
def test_verdicts(gain, keys, verdict):
    assert pair_with(gain, smallest_effect=0.02, **keys)["verdict"] == verdict


def test_more_splits_help_only_above_the_floor():
    floor = 1.96 * NOISE.std(ddof=1) * np.sqrt(0.25)
    assert "splits_to_decide" not in pair_with(0.95 * floor)
    assert pair_with(1.05 * floor)["splits_to_decide"] > 20


def test_three_models_are_adjusted_by_holm():
    columns = {"A": BASE, "B": BASE + 0.02 + NOISE, "C": BASE + 0.05 + NOISE[::-1]}
    pairs = sorted(
        answer(wide("scores", columns, across="splits", test_to_train=0.25))["pairs"],
        key=lambda pair: pair["corrected"]["p"],
    )
    expected = np.maximum.accumulate(
        [pair["corrected"]["p"] * times for pair, times in zip(pairs, (3, 2, 1), strict=True)]
    )
    assert [pair["p_holm"] for pair in pairs] == pytest.approx(expected)


def test_the_diagram_joins_exactly_the_models_that_the_text_does_not_part():
    request = wide(
        "scores",
        {name: RANDOM.normal(i * 0.8, 1, 14) for i, name in enumerate("ABCDE")},
        across="datasets",
    )
    result = answer(request)
    ranks = {model["name"]: model["mean_rank"] for model in result["models"]}
    bars = [
        mark.x
        for mark in report_of(request).figures[0].panels[0].marks
        if isinstance(mark, Line) and mark.width == 4
    ]
    assert {pair["differs"] for pair in result["pairs"]} == {True, False}
    for pair in result["pairs"]:
        best, worst = sorted(pair["name"].split(" - "), key=ranks.get)
        assert (
            any(low <= ranks[best] and ranks[worst] <= high for low, high in bars)
            != pair["differs"]
        )
        assert (f"{best} ranked better than {worst}" in result["summary"]) == pair["differs"]


def test_predictions_on_one_test_set():
    truth = RANDOM.integers(3, size=400)
    first, second = (
        np.where(RANDOM.random(400) < right, truth, RANDOM.integers(3, size=400))
        for right in (0.8, 0.7)
    )
    columns = {"truth": truth.tolist(), "A": first.tolist(), "B": second.tolist()}
    result = answer(wide("scores", columns, across="cases", truth="truth"))
    gaps = (first == truth).astype(int) - (second == truth)
    assert result["tests"]["mcnemar"]["p"] == pytest.approx(
        binomtest(np.sum(gaps > 0), np.sum(gaps != 0)).pvalue
    )
    expected = bootstrap((gaps,), np.mean, method="percentile", rng=0).confidence_interval
    assert triple(result["pairs"][0]["difference"]) == pytest.approx(
        [gaps.mean(), *expected], abs=0.003
    )
    by_mcc = answer(wide("scores", columns, across="cases", truth="truth", metric="mcc"))
    assert by_mcc["models"][1]["score"]["value"] == pytest.approx(matthews_corrcoef(truth, second))


def test_two_models_over_data_sets_take_the_exact_sign_test():
    result = answer(wide("scores", {"A": [5, 6, 7, 8], "B": [1, 2, 3, 4]}, across="datasets"))
    assert result["tests"]["sign"]["p"] == pytest.approx(binomtest(4, 4).pvalue)
    assert result["tests"]["friedman"]["p"] < 0.05
    assert not result["pairs"][0]["differs"]


@pytest.mark.parametrize(("wins", "ties"), [(10, 20), (5, 0), (6, 0), (0, 8)])
def test_two_models_are_told_apart_by_the_sign_test_alone(wins, ties):
    columns = {"A": [0.9] * (wins + ties), "B": [0.8] * wins + [0.9] * ties}
    report = report_of(wide("scores", columns, across="datasets"))
    assert ("A ranked better than B" in report.summary) == (2 * 0.5**wins < 0.05)
    assert "Nemenyi" not in report.summary


def test_errors_that_both_models_make_do_not_move_a_verdict_on_its_threshold():
    truth, verdicts = [0, 1] * 50, set()
    for shared in (0, 5, 10):
        said = [1 - label for label in truth[:shared]] + truth[shared:]
        columns = {"truth": truth, "A": said, "B": said}
        keys = {"truth": "truth", "metric": "accuracy", "smallest_effect": 0.03}
        verdicts.add(answer(wide("scores", columns, across="cases", **keys))["pairs"][0]["verdict"])
    assert verdicts == {"undecided"}


def test_four_disagreements_do_not_make_a_winner():
    truth = [0, 1] * 50
    columns = {"truth": truth, "A": truth, "B": [1, 0, 1, 0, *truth[4:]]}
    pair = answer(wide("scores", columns, across="cases", truth="truth"))["pairs"][0]
    assert pair["verdict"] == "undecided"  # McNemar's exact p is .125.


def test_the_verdict_reads_from_the_better_models_side():
    columns = {"A": BASE, "B": BASE + 0.05 + NOISE}
    report = report_of(
        wide("scores", columns, across="splits", test_to_train=0.25, smallest_effect=0.02)
    )
    assert report.verdict.title == "B is better than A, by enough to matter"
    assert "−" not in report.verdict.text
    assert report.summary.endswith(report.verdict.text)


def test_the_classic_test_is_said_to_overstate_only_where_it_does():
    columns = {"A": BASE, "B": BASE + 0.01 + NOISE / 10}
    report = report_of(wide("scores", columns, across="splits", test_to_train=0.25))
    assert report.highlights[1].detail == "ignores the pairing"
