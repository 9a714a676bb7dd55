from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import f_oneway, ttest_ind, tukey_hsd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway

from effectlab.report.figure import Caption
from effectlab.report.formats import P_VALUE
from effectlab.report.text import plain
from effectlab.self_test import look_up
from tests.support import answer, refusal, report_of, triple, wide

RANDOM = np.random.default_rng(2)
GROUPS = {
    name: RANDOM.normal(mean, sd, n).round(2).tolist()
    for name, mean, sd, n in (("A", 10, 1, 6), ("B", 11, 2, 9), ("C", 15, 3, 7))
}


def long(rows, names, **keys):
    return wide("anova", dict(zip(names, zip(*rows, strict=True), strict=True)), value="y", **keys)


def mixed_rows(seed):
    random = np.random.default_rng(seed)
    return [
        (f"s{s}", f"g{s % 3}", t, side, round(random.normal(s % 3), 2))
        for s, t, side in product(range(11), "xyz", "LR")
    ]


def sorted_p(result):
    pairs = {frozenset(pair["name"].split(" - ")): pair["p"] for pair in result["pairs"]}
    return {term["name"]: term["p"] for term in result["terms"]} | pairs


@given(
    st.integers(0, 99), st.randoms(use_true_random=False), st.sampled_from([2, 3]), st.booleans()
)
def test_the_order_of_rows_and_levels_changes_nothing(seed, random, sums, repeated):
    roles = (
        {"between": ["g"], "within": ["t", "side"], "subject": "id"}
        if repeated
        else {"between": ["g", "t"]}
    )
    rows = mixed_rows(seed)
    results = [
        answer(long(x, ["id", "g", "t", "side", "y"], sums_of_squares=sums, **roles))
        for x in (rows, random.sample(rows, len(rows)))
    ]
    assert sorted_p(results[1]) == pytest.approx(sorted_p(results[0]))


@given(
    st.permutations(list(GROUPS)),
    st.sampled_from(["games_howell", "tamhane", "tukey", "dunn", "dunnett", "dunnett_welch"]),
)
def test_the_order_of_groups_changes_nothing(order, posthoc):
    keys = {"posthoc": posthoc, "control": "B" if "dunnett" in posthoc else None}
    assert sorted_p(answer(wide("anova", GROUPS, columns=order, **keys))) == pytest.approx(
        sorted_p(answer(wide("anova", GROUPS, **keys)))
    )


def test_games_howell_is_scipys():
    expected = tukey_hsd(*GROUPS.values(), equal_var=False)
    low, high = expected.confidence_interval()
    for pair, at in zip(
        answer(wide("anova", GROUPS))["pairs"], combinations(range(3), 2), strict=True
    ):
        assert [pair["p"], *triple(pair["difference"])] == pytest.approx(
            [expected.pvalue[at], expected.statistic[at], low[at], high[at]], rel=1e-5
        )


def test_a_large_offset_costs_no_accuracy():
    whole = {name: [round(100 * x) for x in values] for name, values in GROUPS.items()}
    shifted = {name: [x + 1e13 for x in values] for name, values in whole.items()}
    assert answer(wide("anova", shifted))["terms"][0]["f"] == pytest.approx(
        f_oneway(*whole.values()).statistic, rel=1e-12
    )


def test_with_equal_sizes_and_spreads_the_unpooled_omega_squared_is_the_usual_one():
    result = answer(
        {"analysis": "anova", "summary": [{"mean": mean, "sd": 2, "n": 8} for mean in (1, 3, 6)]}
    )
    assert triple(result["terms"][0]["unpooled_omega_squared"]) == pytest.approx(
        triple(result["terms"][0]["omega_squared"])
    )


def test_welchs_test_of_a_between_term():
    rows = mixed_rows(0)
    frame = pd.DataFrame(rows, columns=(names := ["id", "g", "t", "side", "y"]))
    mixed = answer(long(rows, names, between=["g"], within=["t", "side"], subject="id"))
    averages = [group.groupby("id")["y"].mean() for _, group in frame.groupby("g")]
    assert look_up(mixed, "terms/g/welch/p") == pytest.approx(
        f_oneway(*averages, equal_var=False).pvalue
    )
    # With one df it is the Welch-Satterthwaite t test of the contrast.
    cells = frame.groupby(["side", "g"])["y"].agg(["mean", "sem", "count"])
    t = (cells["mean"]["L"].sum() - cells["mean"]["R"].sum()) / np.linalg.norm(cells["sem"])
    df = (cells["sem"] ** 2).sum() ** 2 / (cells["sem"] ** 4 / (cells["count"] - 1)).sum()
    found = look_up(answer(long(rows, names, between=["g", "side"])), "terms/side/welch")
    assert (found["statistic"], found["df2"]) == pytest.approx((t**2, df))


def test_with_groups_that_differ_only_by_a_shift_the_unpooled_tests_are_the_classical_ones():
    noise = RANDOM.normal(size=(6, 3)).cumsum(axis=1)
    rows = [
        (f"{g}{s}", g, t, noise[s, t] + g * t**2 / 3)
        for g in (0, 1)
        for s in range(6)
        for t in range(3)
    ]
    for term in answer(
        long(rows, ["id", "g", "t", "y"], between=["g"], within=["t"], subject="id")
    )["terms"]:
        assert term["welch"]["p"] == pytest.approx(
            term.get("sphericity", {}).get("p_gg", term["p"])
        )


def test_technical_replicates_count_once():
    rows = [
        (g, mouse, base + mouse * mouse + noise)
        for g, base in (("a", 0), ("b", 4))
        for mouse in (1, 2, 3)
        for noise in (-1, 1)
    ]
    result = answer(long(rows, ["g", "mouse", "y"], between=["g"], average_within="mouse"))
    assert (result["n"], result["replicates"]) == (6, 12)
    assert result["terms"][0]["p"] == pytest.approx(ttest_ind([1, 4, 9], [5, 8, 13]).pvalue)


def test_letters_are_shared_exactly_by_pairs_that_do_not_differ():
    result = answer(wide("anova", {f"G{i}": RANDOM.normal(i * 0.7, 1, 12) for i in range(8)}))
    letters = {mean["name"]: set(mean["letters"]) for mean in result["families"][0]["means"]}
    for pair in result["pairs"]:
        first, second = pair["name"].split(" - ")
        assert bool(letters[first] & letters[second]) == (pair["p"] >= 0.05)


@pytest.mark.parametrize("keys", [{}, {"posthoc": "tukey"}, {"posthoc": "dunn"}, {"control": "A"}])
def test_the_brackets_are_those_of_the_table(keys):
    request = wide("anova", GROUPS, **keys)
    figure = report_of(request).figures[0]
    drawn = [
        plain(mark.text).removeprefix("p ").removeprefix("= ")
        for mark in figure.panels[0].marks
        if isinstance(mark, Caption)
    ]
    assert sorted(drawn) == sorted(P_VALUE(pair["p"]) for pair in answer(request)["pairs"])
    assert "= 6, 9 and 7" in figure.legend


def test_a_figure_grows_with_its_tiers_of_brackets():
    def height(names):
        columns = {name: [i, i + 1, i + 3] for i, name in enumerate(names)}
        return report_of(wide("anova", columns)).figures[0].height

    assert height("AB") == height("ABC") < height("ABCD")


def test_the_sentence_of_a_within_term_has_the_corrected_p():
    steps = RANDOM.normal(0.5, [0.2, 0.2, 2, 0.2], (9, 4)).cumsum(axis=1)
    result = answer(wide("anova", dict(zip("ABCD", steps.T, strict=True)), repeated=True))
    corrected, uncorrected = (
        P_VALUE(look_up(result, f"terms/#0/{key}")) for key in ("sphericity/p_gg", "p")
    )
    assert corrected != uncorrected
    assert corrected in result["summary"].partition("Greenhouse")[2].partition("ω²")[0]


CELLS = [("a1", "b1", 1), ("a1", "b2", 2), ("a2", "b1", 4), ("a2", "b2", 7)]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (long(CELLS[:3] * 2, ["A", "B", "y"], between=["A", "B"]), ["a2, b2", "main effects only"]),
        (
            long(CELLS, ["A", "B", "y"], between=["A", "B"]),
            ["no error degrees of freedom", "main effects only"],
        ),
        (
            long([*CELLS, CELLS[0]], ["id", "t", "y"], within=["t"], subject="id"),
            ["“a1” has 2 rows for “b1”", "average"],
        ),
        (
            long(CELLS, ["id", "g", "y"], between=["g"], subject="id"),
            ["“a1” has 2 rows", "within factor"],
        ),
        (wide("anova", GROUPS, posthoc="dunnett", control="Vehicle"), ["“Vehicle”"]),
        (wide("anova", GROUPS, contrasts=[{"weights": {"A": 1, "B": 1}}]), ["add up to 0"]),
    ],
)
def test_an_impossible_design_names_the_cause_and_the_way_on(request_, words):
    message = refusal(request_).message
    assert [word for word in words if word not in message] == []


def test_no_spread_and_too_few_subjects_are_explained():
    flat = answer(wide("anova", {"A": [0.1] * 3, "B": [0.7] * 3}))
    assert flat["terms"][0]["f"] is None
    assert "no spread" in flat["notes"][0]
    few = answer(wide("anova", {name: RANDOM.normal(size=3) for name in "ABCDE"}, repeated=True))
    assert few["terms"][0]["sphericity"]["mauchly_w"] is None
    assert "more conditions than subjects" in few["notes"][0]


def test_a_control_normalised_to_one_can_still_be_compared():
    result = answer(wide("anova", {"Control": [1, 1, 1, 1]} | GROUPS, control="Control"))
    assert result["tests"]["welch"]["p"] is None
    assert all(pair["p"] < 0.001 for pair in result["pairs"])


def test_with_a_covariate_each_group_keeps_its_own_variance():
    """Against the sandwich estimate, written out on the rows."""
    random, sizes = np.random.default_rng(5), [5, 9, 14]
    group = np.repeat([0, 1, 2], sizes)
    x = random.normal(group)
    y = x + random.normal(group, np.array([4, 1, 2])[group])
    design = np.column_stack([np.eye(3)[group], x])
    solver = np.linalg.pinv(design)
    residuals, leverage = y - design @ solver @ y, np.diag(design @ solver)
    df = np.bincount(group, 1 - leverage)
    variances = np.bincount(group, residuals**2) / df
    result = answer(
        long(
            zip(group.tolist(), x, y, strict=True), ["g", "x", "y"], between=["g"], covariates=["x"]
        )
    )

    def welch(weights):
        parts = variances * np.bincount(group, (weights @ solver) ** 2)
        return weights @ solver @ y / parts.sum() ** 0.5, parts.sum() ** 2 / np.sum(parts**2 / df)

    pair, slope = look_up(result, "pairs/0 - 2"), look_up(result, "terms/x/welch")
    assert (pair["statistic"], pair["df"]) == pytest.approx(welch(np.array([1, 0, -1, 0])))
    t, df2 = welch(np.array([0, 0, 0, 1]))
    assert (slope["statistic"], slope["df2"]) == pytest.approx((t**2, df2))

    # Johansen (1980)
    rows = np.array([[1, -1, 0, 0], [1, 0, -1, 0]]) @ solver
    parts = [v * rows[:, group == g] @ rows[:, group == g].T for g, v in enumerate(variances)]
    shares = np.linalg.inv(sum(parts)) @ np.array(parts)
    a = sum((np.trace(s) ** 2 + np.trace(s @ s)) / f for s, f in zip(shares, df, strict=True)) / 2
    wald = rows @ y @ np.linalg.inv(sum(parts)) @ rows @ y
    term = look_up(result, "terms/g/welch")
    assert (term["statistic"], term["df2"]) == pytest.approx((wald / (2 + a / 2), 8 / (3 * a)))


def test_a_mixed_designs_conditions_are_compared_with_each_groups_own_variance():
    random = np.random.default_rng(6)
    changes = {"a": random.normal(2, 4, 5), "b": random.normal(1, 1, 12)}
    rows = [
        (f"{g}{s}", g, t, s + t * change)
        for g in changes
        for s, change in enumerate(changes[g])
        for t in (1, 0)
    ]
    result = answer(long(rows, ["id", "g", "t", "y"], between=["g"], within=["t"], subject="id"))
    expected = ttest_ind(changes["a"], -changes["b"], equal_var=False)  # The mean of two means.
    pair = look_up(result, "pairs/1 - 0")
    assert (pair["statistic"], pair["df"]) == pytest.approx((expected.statistic, expected.df))


def test_dashes_and_colons_in_names_are_left_alone():
    rows = [
        (g, side, i * i % 7 + len(g))
        for i, (g, side, _) in enumerate(product(["A - low", "B"], "LR", range(3)))
    ]
    summary = answer(long(rows, ["time: h", "side", "y"], between=["time: h", "side"]))["summary"]
    assert "A - low − B" in summary
    assert "time: h × side" in summary


def test_a_unit_moves_from_the_names_to_the_numbers():
    columns = {f"{name} (ng/mL)": values for name, values in GROUPS.items()}
    report = report_of(wide("anova", columns, unit="ng/mL", measure="IL-6", control="A (ng/mL)"))
    difference = np.mean(GROUPS["C"]) - np.mean(GROUPS["A"])
    assert report.headline.name.endswith("C − A")
    assert report.headline.value == f"{difference:.2f} ng/mL"
    assert report.figures[0].panels[0].y.label == "IL-6 (ng/mL)"
    assert "(ng/mL)" not in report.summary


@pytest.mark.parametrize(
    ("groups", "n", "leads"),
    [(4, 3, False), (5, 3, True), (5, 4, False), (6, 4, True), (9, 6, False), (10, 6, True)],
)
def test_many_small_groups_take_the_brown_forsythe_test(groups, n, leads):
    values = np.random.default_rng(n).normal(0, np.arange(1, groups + 1), (n, groups)).T
    result = answer(wide("anova", {f"G{i}": x for i, x in enumerate(values)}))
    assert ("Brown-Forsythe" in result["summary"]) == leads
    if leads:
        expected, found = (
            anova_oneway(list(values), use_var="bf"),
            result["tests"]["brown_forsythe"],
        )
        assert [found[key] for key in ("statistic", "df", "df2", "p")] == pytest.approx(
            [expected.statistic, *expected.df, expected.pvalue]
        )


def test_a_unit_leaves_the_levels_of_long_data_alone():
    rows = [(f"{name} (mg)", y) for name, values in GROUPS.items() for y in values]
    result = answer(long(rows, ["g", "y"], between=["g"], unit="mg", control="A (mg)"))
    assert result["pairs"][0]["name"] == "B (mg) - A (mg)"


def test_tamhanes_pairs_are_welchs_with_sidaks_adjustment():
    columns = {"A": [1, 2, 4, 3], "B": [4, 9, 6], "C": [10, 21, 14, 19, 12]}
    pairs = answer(wide("anova", columns, posthoc="tamhane"))["pairs"]
    tests = [ttest_ind(*pair, equal_var=False) for pair in combinations(columns.values(), 2)]
    adjusted = multipletests([test.pvalue for test in tests], method="sidak")[1]
    assert [pair["p"] for pair in pairs] == pytest.approx(adjusted)
    for pair, test in zip(pairs, tests, strict=True):
        limits = test.confidence_interval(0.95 ** (1 / 3))
        assert triple(pair["difference"])[1:] == pytest.approx(limits)


@pytest.mark.parametrize(("posthoc", "named"), [("games_howell", True), ("dunn", False)])
def test_the_notes_on_many_small_groups_follow_the_method(posthoc, named):
    columns = {name: [i, i + 1.5, 2 * i + 4] for i, name in enumerate("ABCDEF")}
    notes = " ".join(answer(wide("anova", columns, posthoc=posthoc))["notes"])
    assert ("Forsythe" in notes, "Tamhane" in notes) == (named, named)
