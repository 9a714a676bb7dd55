import threading

import openpyxl
import pytest
from PySide6.QtCore import QLocale, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from effectlab.project.archive import open_project
from gui.data import panel
from gui.data.reading_dialog import ReadingDialog
from gui.workspace import recent_files

TWO = "A\tB\n1\t4\n2\t6\n3\t9"
PLAIN = Qt.KeyboardModifier.NoModifier


def test_typing_into_a_blank_grid(app):
    app.click("Clear").select(0, 0).type_cells("1", "2,5", "4").select(0, 1).type_cells("3", "5")
    assert app.cells() == {"A": [1, 2.5, 4], "B": [3, 5, None]}
    assert app.result.effects["mean_difference"].value == pytest.approx(-1.5)


def test_columns_pasted_one_by_one_bring_their_names(app):
    app.go_to("anova").paste("Ctrl\n1\n2\n4\n").paste("Drug\n5\n7\n", (0, 1)).paste("9\n8", (2, 1))
    assert app.cells() == {"Ctrl": [1, 2, 4, None], "Drug": [5, 7, 9, 8]}
    assert [group.name for group in app.result.groups] == ["Ctrl", "Drug"]


def test_every_edit_can_be_undone_and_redone(app):
    states = [app.paste(TWO).cells()]
    for command in (
        "Insert rows above",
        "Insert column before",
        "Delete columns",
        "Delete rows",
        "Cut",
        "Delete rows",
        "Delete columns",
    ):
        states.append(app.select(1, 0).choose(command, app.grid).cells())
    assert states[1] == {"A": [1, None, 2, 3], "B": [4, None, 6, 9]}
    assert states[-1] == {"B": [4, 9]}
    for state in reversed(states[:-1]):
        assert app.press(Qt.Key.Key_Z).cells() == state
    for state in states[1:]:
        assert app.press(Qt.Key.Key_Y).cells() == state


def test_settings_are_undone_too(app):
    app.set("design", "Paired").go_to("anova").choose("Undo")
    assert (app.window.current_name, app.tab.form["design"]) == ("effect", "independent")


def test_renaming_and_copying(app):
    app.paste(TWO).select(0, 1).choose("Rename", app.grid)
    app.qtbot.keyClicks(app.grid.findChild(QLineEdit), "<b>Drug")
    app.press(Qt.Key.Key_Return, PLAIN)
    assert "A − <b>Drug" in app.text()
    app.press(Qt.Key.Key_A).press(Qt.Key.Key_C)
    assert QApplication.clipboard().text() == "A\t<b>Drug\n1\t4\n2\t6\n3\t9\n"


def test_a_row_is_left_out_without_being_deleted(app):
    app.paste(TWO).select(2, 0).press(Qt.Key.Key_L)
    assert (app.result.n, app.cells()["A"]) == (4, [1, 2, 3])
    assert "1 row left out by choice: 3" in app.text()
    assert app.press(Qt.Key.Key_L).result.n == 6


def test_an_ambiguous_mark_is_asked_about(app):
    app.paste("A\tB\n1,250\t3,500\n2,750\t4,125")
    assert "1,250 could mean 1.25 or 1250" in app.tab.data.trouble.message.text()
    assert app.click("It means 1.25").cells()["B"] == [3.5, 4.125]
    assert app.choose("Undo").click("It means 1250").cells()["B"] == [3500, 4125]


def test_a_user_of_decimal_commas(app):
    QLocale.setDefault(QLocale("de_DE"))
    app.paste("A\tB\n1.250\t3.500\n2.750\t4.125")
    assert "could mean" in app.tab.data.trouble.message.text()
    app.click("It means 1250").select(0, 0).type_cells("1,250")
    assert app.grid.model().index(0, 0).data() == "1,25"
    assert app.set("smallest_effect", "1,500").result.verdict.smallest_effect == 1.5


def test_text_among_numbers_is_pointed_out_and_can_be_cleared(app):
    app.paste("A\tB\n1\t4\n2\t6x\n3\t9\n5\t7")
    assert "“6x” in row 2" in app.tab.data.trouble.message.text()
    app.click("Show the cell")
    assert app.grid.currentIndex().data() == "6x"
    assert app.click("Treat text as missing").result.dropped == 1


def test_a_dropped_file_is_remembered_and_offered_to_every_tab(app, tmp_path):
    (path := tmp_path / "run 4.csv").write_text("Plate 4\n\nA;B;C\n1,5;2;3\n2;4;7\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, PLAIN)
    )
    assert (
        app.settle().tab.data.account.text()
        == "2 groups, n = 2, 2; semicolon-separated; decimal comma; 1 title row skipped"
    )
    assert recent_files() == [path]
    selector = app.go_to("anova").tab.data.selector
    selector.activated.emit(selector.findText("run 4.csv"))
    assert len(app.settle().result.groups) == 3


def test_a_broken_file_leaves_the_data_untouched(app, tmp_path):
    (path := tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 and nothing more")
    before = app.paste(TWO).cells()
    app.window.open_file(path)
    assert "“broken.xlsx” is damaged" in app.settle().tab.data.trouble.message.text()
    assert app.cells() == before
    assert app.tab.answer is not None


def test_the_reading_can_be_overridden_with_a_preview(app, tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Doses")):
        for row in ([1, 2], [3, 5], [4, 9]):
            sheet.append([x * len(book.sheetnames) ** book.index(sheet) for x in row])
    book.save(path := tmp_path / "book.xlsx")
    app.window.open_file(path)
    dialog = app.settle().click("Change how the data are read").window.findChild(ReadingDialog)
    assert "no header" in dialog.account.text()
    app.qtbot.keyClicks(dialog.form.fields["sheet"].box, "D")
    app.qtbot.keyClicks(dialog.form.fields["header_row"].line, "1")
    assert app.settle().click("Use these settings", dialog).cells() == {"2": [6, 8], "4": [10, 18]}


def test_a_slow_load_shows_progress_and_can_be_cancelled(app, tmp_path, monkeypatch):
    released, real = threading.Event(), panel.load
    monkeypatch.setattr(panel, "load", lambda *arguments: released.wait(60) and real(*arguments))
    (path := tmp_path / "slow.csv").write_text(TWO)
    before = app.cells()
    app.window.open_file(path)
    app.qtbot.waitUntil(app.tab.data.loading.isVisible)
    app.click("Cancel", settle=False)
    released.set()
    assert app.settle().cells() == before
    assert not app.tab.data.loading.isVisible()


def test_the_order_of_groups_can_be_changed(app):
    app.go_to("anova").click("Groups and their order")
    app.tab.form.fields["columns"].list.setCurrentRow(2)
    app.click("Move up in Columns to compare")
    assert [group.name for group in app.result.groups] == ["A", "C", "B"]


def test_groups_in_rows_are_pointed_out_and_can_be_swapped(app):
    app.go_to("anova").paste("Control\t1.1\t1.2\t1.3\nLow\t2.1\t2.2\t2.4")
    assert "swap the rows and columns" in app.text()
    assert app.choose("Swap rows", app.grid).cells() == {
        "Control": [1.1, 1.2, 1.3],
        "Low": [2.1, 2.2, 2.4],
    }


def test_typing_by_rows_under_typed_headings(app):
    app.click("Clear").type_cells("Ctrl\tDrug", "1\t4", "2\t6", "3\t9")
    assert app.click("Use row 1 as names").cells() == {"Ctrl": [1, 2, 3], "Drug": [4, 6, 9]}
    assert "Drug − Ctrl" in app.text()  # The control is known by its name.


def test_a_third_group_leads_on_to_anova(app):
    app.paste("A\tB\tC\n1\t2\t3\n2\t4\t7").click("Two of 3 groups are used. Compare all in ANOVA")
    assert (app.window.current_name, len(app.result.groups), app.result.n) == ("anova", 3, 6)


@pytest.mark.parametrize("tab", ["effect", "anova"])
@pytest.mark.parametrize("sign", ["", "%"])
def test_percentages_under_a_percent_header_stay_percentages(app, tab, sign):
    text = "A (%)\tB (%)\n85#\t61#\n90#\t66#\n88#\t58#\n92#\t70#".replace("#", sign)
    app.go_to(tab).paste(text).set("smallest_effect", "30%")
    assert [group.mean.value for group in app.result.groups] == [88.75, 63.75]
    assert app.tab.answer.request.smallest_effect == 30
    assert not any("fractions" in note for note in app.result.notes)


@pytest.mark.parametrize("cells", ["85 90 88 <5%", "85 90 88 9%", "85% 90% 88% 9%"])
def test_each_cell_in_percent_counts_as_it_reads(app, cells):
    app.go_to("anova").paste(
        "A (%)\tB (%)\n" + "".join(f"{x}\t{60 + i}\n" for i, x in enumerate(cells.split()))
    )
    assert app.select(3, 0).type_cells("93").result.groups[0].mean.value == 89


@pytest.mark.parametrize(("scale", "unit"), [(0.01, ""), (1, "%")])
def test_a_workbooks_fractions_are_not_called_percentages(app, tmp_path, scale, unit):
    book = openpyxl.Workbook()
    book.active.append(["A (%)", "B (%)"])
    for row in ([85, 61], [90, 66], [88, 58]):
        book.active.append([scale * value for value in row])
    book.save(path := tmp_path / "viability.xlsx")
    app.window.open_file(path)
    assert app.settle().tab.form["unit"] == unit
    assert any("shows 85% as 0.85" in note for note in app.result.notes) == (not unit)


LONG = "A\tB\n" + "".join(f"{i}\t{i % 7}\n" for i in range(300))


def test_edits_of_a_long_table_keep_their_order(app):
    grid = app.paste(LONG).select(0, 0).grid
    grid.delete_rows()
    assert grid.dataset.table.rows == 300  # The window has not waited for it.
    grid.delete_rows()
    grid.dataset.setData(grid.dataset.index(0, 0), "-1")
    grid.insert_rows()
    app.window.workspace.history.undo()
    assert app.settle().cells()["A"] == [-1, *range(3, 300)]
    assert app.choose("Undo").choose("Undo").choose("Undo").cells()["A"] == list(range(300))
    assert app.result.n == 600


def test_a_copy_and_a_save_hold_the_edit_just_made(app, tmp_path):
    grid = app.paste(LONG).select(0, 0).grid
    grid.delete_rows()
    grid.copy()
    grid.delete_rows()
    app.window.project.save_to(path := tmp_path / "long.effectlab")
    assert not app.settle().window.project.is_modified
    assert QApplication.clipboard().text() == "1\n"
    assert open_project(path).data[0].table.rows == 298


def test_an_edit_under_way_is_undone_after_what_followed_it(app):
    app.paste(LONG).select(0, 0).grid.delete_rows()
    app.tab.clear()
    assert len(app.settle().choose("Undo").cells()["A"]) == 299
    assert len(app.choose("Undo").cells()["A"]) == 300
