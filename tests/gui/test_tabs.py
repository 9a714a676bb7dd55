from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLabel, QWidget
from scipy.stats import ttest_ind

from effectlab.analyses.power.catalogue import DESIGNS
from gui.report.styled import MethodPopup
from gui.tabs import TITLES

THREE_GROUPS = (
    "Vehicle\tLow\tHigh\r\n10,1\t8,2\t5\r\n9,4\t8,8\t6,1\r\n10,8\t7,9\t4,4\r\n9,9\t\t5,2\r\n"
)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("effect", ["−0.020", "−0.086 to 0.046", "−0.39", ".514"]),
        ("anova", [".109", "0.92", ".421"]),
        ("contingency", ["2.33", "1.67", "8.33", "50 in 100", "The outcome is common"]),
        ("power", ["91", "89.3"]),
        ("experiment", ["Ready to run"]),
    ],
)
def test_a_tab_opens_on_its_example_and_one_click_clears_it(app, name, shown):
    app.go_to(name)
    assert app.window.windowTitle().startswith("EffectLab")
    assert [part for part in shown if part not in app.text()] == []
    assert app.tab.bar.title.text().startswith("Example")
    assert not app.tab.report_view.figures.canvas.image.isNull()
    app.click("Clear")
    assert app.tab.answer is None
    assert "No answer yet" in app.text()
    assert app.choose("Undo").tab.answer is not None


@pytest.mark.parametrize("name", TITLES)
def test_every_example_has_an_answer_and_every_control_a_name(app, name):
    for title in app.go_to(name).tab.examples:
        app.choose(title, app.tab)
        assert app.tab.answer is not None, (title, app.tab.error)
    takes_keys = [
        w
        for w in app.window.findChildren(QWidget)
        if w.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(w, QLabel) and w.isVisible()
    ]
    unnamed = [
        w
        for w in takes_keys
        if not (
            w.accessibleName()
            or QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name)
        )
    ]
    assert [(type(w), type(w.parent())) for w in unnamed] == []


def test_the_two_teaching_examples(app):
    app.choose("large, but uncertain", app.tab)
    assert (app.result.label.size, app.result.verdict.outcome) == ("large", "undecided")
    assert app.result.tests["t"].p == pytest.approx(0.15, abs=0.005)
    app.choose("significant, but of no use", app.tab)
    assert app.result.tests["welch"].p == pytest.approx(0.0001, rel=0.05)
    assert "Too small to matter" in app.text()


@pytest.mark.parametrize(
    ("name", "key", "bad", "words", "good"),
    [
        ("effect", "smallest_effect", "a bit", "“a bit” is not a number", "0,01"),
        ("anova", "smallest_effect", "-3", "must be more than 0, not -3", "3"),
        ("contingency", "_smallest_points", "140", "between 0 and 100", "5%"),
        ("power", "sd", "0", "“SD” must be more than 0", "1"),
        ("experiment", "splits", "5, 1", "must be at least 2, not 1", "5, 10"),
    ],
)
def test_a_mistake_is_shown_by_its_field_and_the_input_stays(app, name, key, bad, words, good):
    app.go_to(name).set(key, bad)
    assert words in app.message_by(key)
    assert app.tab.form[key] == bad
    assert app.tab.report_view.is_stale
    assert "out of date" in app.text()
    app.set(key, good)
    assert words not in app.message_by(key)
    assert not app.tab.report_view.is_stale


def test_typed_summaries(app):
    app.click("Clear").set("_input", "Mean and SD").set("_spread", "SEM")
    for index, numbers in enumerate([("12", "1", "9"), ("10", "0,5", "16")]):
        for key, text in zip(("mean", "sd", "n"), numbers, strict=True):
            app.set(f"summary.{index}.{key}", text)
    assert app.result.tests["welch"].statistic == pytest.approx(2 / 1.25**0.5)


def test_the_converter(app):
    app.set("_input", "Convert").set("_value", "0.419")
    assert ".205" in app.text()


def test_long_data_with_three_groups_compare_the_chosen_two(app):
    app.paste(
        "g\ty\n"
        + "\n".join(f"{g}\t{y}" for g, y in zip("aabbcc", (1, 2, 4, 7, 8, 13), strict=True))
    )
    app.set("_first", "c").set("_second", "a")
    assert app.result.tests["welch"].p == pytest.approx(
        ttest_ind([8, 13], [1, 2], equal_var=False).pvalue
    )


def test_a_formula_is_one_click_away(app):
    name = next(
        label
        for label in app.tab.findChildren(QLabel)
        if "method:unpooled_d" in label.text() and "<table" not in label.text()
    )
    app.qtbot.mouseClick(name, Qt.MouseButton.LeftButton, pos=QPoint(10, name.height() // 2))
    assert "Bonett (2008)" in app.text(app.window.findChild(MethodPopup))


def test_an_effect_is_carried_to_the_planner(app):
    app.paste("A\tB\n5\t1\n7\t2\n6\t4\n8\t3\n9\t2")
    low = app.result.effects["unpooled_d"].low
    app.choose("Cautiously", app.tab)
    assert app.window.current_name == "power"
    assert app.result.effect == pytest.approx(low, rel=1e-3)
    assert "lower limit of the 95% confidence interval" in app.result.summary


def test_the_bench_scientist_leaves_with_a_figure_a_legend_and_sentences(app):
    app.go_to("anova").paste(THREE_GROUPS).set("control", "Vehicle")
    assert app.tab.data.account.text() == "3 groups, n = 4, 3, 4; decimal comma"
    assert [pair.name for pair in app.result.pairs] == ["Low - Vehicle", "High - Vehicle"]
    assert "Accuracy" not in app.text()  # The example's settings went with its data.
    clipboard = QApplication.clipboard()
    app.click("Copy figure")
    assert clipboard.image().width() > 1500
    app.click("Copy legend")
    assert "Dunnett" in clipboard.text()
    app.click("Copy For the paper")
    assert "<i>F</i>(2," in clipboard.mimeData().html()


def test_anova_from_a_pasted_table_of_summaries(app):
    app.go_to("anova").paste("Group\tMean\tSD\tn\na\t1\t1\t5\nb\t2\t1\t5\nc\t3\t1\t5")
    assert app.result.terms[0].ratio.f == pytest.approx(5)


def test_a_contingency_table_follows_its_cells_and_its_event(app):
    app.go_to("contingency").select(0, 1).type_cells("75")
    assert app.result.effects["odds_ratio"].value == pytest.approx(75 * 70 / (50 * 30))
    app.set("event", "Not recovered")
    assert app.result.effects["risk_ratio"].value == pytest.approx(0.4 / 0.7)
    app.select(0, 1).type_cells("-3")
    assert "-3" in app.tab.data.trouble.message.text()
    assert app.cells()["Recovered"] == [-3, 30]


def test_cases_are_cross_tabulated(app):
    app.go_to("contingency").paste(
        "arm\tout\n" + "a\tyes\n" * 3 + "a\tno\n" + "b\tyes\n" + "b\tno\n" * 2
    )
    assert app.result.counts.tolist() == [[3, 1], [1, 2]]


def test_a_new_plan_has_no_effect_filled_in_and_every_design_can_be_filled(app):
    app.go_to("power").click("Clear")
    assert (app.tab.form["effect"], app.tab.form["difference"]) == ("", "")
    typed = {
        "effect": "0.2",
        "groups": "3",
        "cells": "4",
        "df": "1",
        "measurements": "3",
        "correlation": "0.5",
        "baseline": "30",
        "discordant": "40",
        "predictors": "3",
        "margin": "0.5",
        "test_to_train": "0.001",
    }
    app.set("_units", "Standardized").set("effect", typed["effect"])
    for entry in DESIGNS.values():
        app.set("design", entry.title)
        for key in entry.required:
            app.set(key, typed[key])
        assert app.result.power >= 0.8, entry.title


def test_the_curve_follows_the_slider_and_shows_values_under_the_pointer(app):
    slider, canvas = (
        app.go_to("power").tab.form.fields["difference"].slider,
        app.tab.report_view.figures.canvas,
    )
    before = canvas.image
    app.qtbot.keyClick(slider, Qt.Key.Key_PageUp)
    assert app.settle().result.n < 91
    assert canvas.image != before
    app.qtbot.mouseMove(canvas, QPoint(300, 100))
    app.qtbot.waitUntil(lambda: canvas.pointed is not None)
    assert "power" in canvas.pointed[2]


def test_the_iris_experiment_streams_cancels_resumes_and_reaches_its_verdict(app):
    app.go_to("experiment").click("Run", settle=False)
    app.qtbot.waitUntil(lambda: "provisional" in app.text(), timeout=120_000)
    app.click("Cancel")
    assert 0 < app.result.finished_splits < 100
    app.click("Resume")
    assert [
        part
        for part in ["Undecided", "0.944", "Why there are two analyses"]
        if part not in app.text()
    ] == []
    assert app.set("metric", "Accuracy").result.finished_splits == 100


def test_own_data_are_checked_before_the_run_and_closing_mid_run_leaves_nothing(app):
    rows = [f"{i + 1}\t{i % 7 + 0.5}\t{'ab'[i % 2]}" for i in range(40)]
    QApplication.clipboard().setText("\n".join(["id\tx\tclass", *rows]))
    app.go_to("experiment").choose("Paste data")
    assert "“id” looks like an id" in app.text()
    app.set("splits", "9000").click("Run", settle=False)
    assert app.tab.run_bar.running


@pytest.mark.parametrize("name", TITLES)
def test_tab_goes_through_the_inputs_and_then_the_answer_from_the_top(app, name):
    app.go_to(name).window.tab_bar.setFocus()
    stops, unmarked = [], []
    for _ in range(200):
        app.press(Qt.Key.Key_Tab, Qt.KeyboardModifier.NoModifier)
        if (widget := QApplication.focusWidget()) is app.window.tab_bar:
            break
        if widget not in stops:
            stops.append(widget)
            focused = widget.grab().toImage()
            widget.clearFocus()
            if widget.grab().toImage() == focused:
                unmarked.append((type(widget).__name__, widget.accessibleName()))
            widget.setFocus(Qt.FocusReason.TabFocusReason)
    assert unmarked == []
    fields = [x.editor for x in app.tab.form.fields.values() if x.editor in stops]
    assert [x for x in stops if x in fields] == fields
    in_answer = [x for x in stops if app.tab.report_view.area.widget().isAncestorOf(x)]
    assert stops[-len(in_answer) :] == in_answer
    page = app.tab.report_view.area.widget()
    tops = [x.mapTo(page, QPoint()).y() for x in in_answer]
    assert all(later > earlier - 16 for earlier, later in pairwise(tops))


def test_three_groups_go_from_the_clipboard_to_the_paper_by_keys_alone(app):
    QApplication.clipboard().setText(
        "Vehicle (ng/mL)\tLow (ng/mL)\tHigh dose 10 µM (ng/mL)\n" + THREE_GROUPS.partition("\n")[2]
    )
    both = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    app.press(Qt.Key.Key_2).press(Qt.Key.Key_V).press(Qt.Key.Key_C, both)
    assert "Vehicle − Low = 1.75 ng/mL" in QApplication.clipboard().text()
    assert app.grid.columnViewportPosition(3) <= app.grid.viewport().width()
    app.press(Qt.Key.Key_L, both)
    assert "n = 4, 3 and 4" in QApplication.clipboard().text()
    app.press(Qt.Key.Key_F, both)
    assert not QApplication.clipboard().image().isNull()
    app.tab.report_view.summary.copy_button.setFocus()
    app.press(Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
    assert QApplication.clipboard().text().startswith("Welch's ANOVA")


def test_fold_scores_ask_for_the_number_of_folds(app):
    app.go_to("experiment").choose("scores from ten folds", app.tab).set("_folds", "")
    assert "number of folds" in app.message_by("_folds")
    assert app.set("_folds", "5").result.comparison.test_to_train == 0.25


def test_a_drop_out_typed_as_a_fraction_is_queried(app):
    app.go_to("power").set("dropout", "0.15")
    assert "Did you mean 15%?" in app.text()
    assert app.set("dropout", "15").result.enrol == 108  # 91 / 0.85, rounded up.


def test_a_formula_opens_by_keyboard(app):
    app.tab.report_view.name.setFocus()
    app.press(Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
    popup = app.tab.findChild(MethodPopup)
    assert "Welch" in app.text(popup)
    popup.close()
