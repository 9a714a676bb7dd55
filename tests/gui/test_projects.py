import json
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import pypdf
import pytest
from PIL import Image
from PySide6.QtCore import QLocale
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication, QMessageBox

from effectlab.analyses.result import as_json
from effectlab.data.roles import Roles
from effectlab.project.archive import open_project
from gui import recovery
from gui.analysis import Shelf
from gui.exports import Exports
from gui.report.figure_dialog import FigureDialog
from gui.tabs import TITLES
from tests.gui.driver import Driver
from tests.support import answer

ROOT = Path(__file__).parents[2]
FORMAT_1 = Path(__file__).with_name("format-1.effectlab")
TWO = "A\tB\n1\t4\n2\t6\n3\t9"


@pytest.fixture
def second(qtbot):
    """Opens more windows."""
    opened = []
    yield lambda recovered=None: opened.append(Driver(qtbot, recovered)) or opened[-1]
    for driver in opened:
        driver.close()


def fill(app):
    """Work in every tab, with an undefined value, an infinite one and a half-filled form."""
    app.paste("Before\tAfter\n0.8\t0.9\n0.7\t0.8\n0.5\t0.6").set("design", "Paired").click(
        "Notes"
    ).set("_notes", "Constant shift")
    app.tab.bar.rename("Shift")
    app.choose("New analysis", app.tab).set("_input", "Mean and SD").set("summary.0.mean", "1,2x")
    app.go_to("anova").choose("two arms", app.tab).select(0, 3).choose("Leave rows out", app.grid)
    app.go_to("contingency").paste("\tYes\tNo\n対照\t7\t0\n=1+1\t3\t6").set("event", "No")
    app.go_to("power").set("sd", "0.05").set("dropout", "10")
    return (
        app.go_to("experiment").choose("k-NN against", app.tab).set("splits", "3, 6").click("Run")
    )


def all_work(app):
    found = {}
    for name in TITLES:
        for analysis in app.go_to(name).tab.shelf.analyses:
            app.tab.show_shelf(Shelf(app.tab.shelf.analyses, analysis))
            result = app.settle().tab.answer and as_json(app.result)
            form = app.tab.form
            shown = {
                key: form[key]
                for key, x in form.fields.items()
                if not (x.isHidden() or x.parentWidget().isHidden())
            }
            found[name, analysis.name] = form.settings() | shown, app.cells(), result
    return found


def effectlab(*words):
    return subprocess.run(
        [sys.executable, ROOT / "main.py", *words],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def test_every_analysis_survives_save_and_open_without_refitting(app, second, tmp_path):
    fill(app).window.project.save_to(path := tmp_path / "all.effectlab")
    assert app.settle().window.windowTitle() == "all – EffectLab"
    before = all_work(app)
    assert before["effect", "Shift"][2]["tests"]["t"]["p"] is None
    assert before["contingency", "Analysis 1"][2]["effects"]["odds_ratio"]["high"] < 1
    assert "Infinity" in json.dumps(before["effect", "Shift"][2])
    (other := second()).window.open_file(path)
    assert other.settle().window.current_name == "experiment"
    assert all_work(other) == before
    assert not other.window.project.is_modified


def test_a_project_of_format_1_opens_whole(app):
    app.window.open_file(FORMAT_1)
    work = all_work(app.settle())
    assert work["effect", "Shift"][0]["_notes"] == "Constant shift"
    assert work["effect", "Analysis 2"][0]["summary.0.mean"] == "1,2x"
    assert work["anova", "Analysis 1"][2]["dropped"] == 1
    assert work["contingency", "Analysis 1"][2]["counts"] == [[0, 7], [6, 3]]
    assert work["power", "Analysis 1"][2]["enrol"] == 112  # R's pwr gives 100 a group; 100 / 0.9.
    assert work["experiment", "Analysis 1"][2]["finished_splits"] == 6


def test_a_rerun_says_whether_a_number_has_changed(app, tmp_path):
    fill(app).window.project.save_to(saved := tmp_path / "all.effectlab")
    app.settle()
    done = effectlab("run", saved, "--output", tmp_path / "all.pdf")
    assert (done.returncode, done.stderr.count("no number has changed")) == (0, 5)
    assert len(pypdf.PdfReader(tmp_path / "all.pdf").pages) > 5
    with (
        zipfile.ZipFile(saved) as old,
        zipfile.ZipFile(path := tmp_path / "odd.effectlab", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"enrol": 112', b'"enrol": 111'))
    done = effectlab("run", path, "--format", "json")
    assert done.returncode == 3
    assert [
        change for line in done.stdout.splitlines() for change in json.loads(line)["changed"]
    ] == [{"path": "enrol", "saved": 111, "now": 112}]


def test_a_typed_number_means_the_same_in_another_country(app, second, tmp_path):
    app.paste(TWO).set("smallest_effect", "1,500").window.project.save_to(
        path := tmp_path / "p.effectlab"
    )
    app.settle()
    QLocale.setDefault(QLocale("de_DE"))
    (other := second()).window.open_file(path)
    assert other.settle().result.verdict.smallest_effect == 1500


def test_closing_with_unsaved_work_asks(app):
    app.paste(TWO).window.close()
    assert app.window.isVisible()
    app.window.findChild(QMessageBox).button(QMessageBox.StandardButton.Discard).click()
    app.qtbot.waitUntil(app.window.isHidden)


def test_a_cell_that_is_still_being_typed_is_saved(app, tmp_path):
    app.paste(TWO).select(0, 0)
    app.qtbot.keyClick(app.grid, "5")
    app.window.project.save_to(path := tmp_path / "p.effectlab")
    app.settle()
    assert open_project(path).data[0].table.columns[0].cell(0) == 5


def test_a_save_that_fails_says_why_and_the_work_stays_unsaved(app, tmp_path):
    app.paste(TWO).window.project.save_to(tmp_path / "gone" / "p.effectlab")
    assert "folder does not exist" in app.settle().window.findChild(QMessageBox).text()
    assert app.window.project.is_modified


DOOMED = """
import sys
from PySide6.QtWidgets import QApplication
from gui.window import Window

application = QApplication([])
window = Window()
application.clipboard().setText("A\\tB\\n1\\t4\\n2\\t" + sys.argv[1])
window.with_tab("effect", lambda tab: tab.paste_data())
application.exec()
"""


def test_autosave_brings_back_each_killed_window_and_leaves_a_living_one_alone(app, second):
    folder = recovery.RecoveryFile().path.parent
    app.paste(TWO)
    doomed = [subprocess.Popen([sys.executable, "-c", DOOMED, value], cwd=ROOT) for value in "78"]
    try:
        app.qtbot.waitUntil(lambda: len(list(folder.glob("*.effectlab"))) == 3, timeout=120_000)
        assert recovery.orphans() == []
    finally:
        for process in doomed:
            process.kill()
            process.wait()
    recovered = [second(orphan) for orphan in recovery.orphans()]
    assert sorted(window.cells()["B"] for window in recovered) == [[4, 7], [4, 8]]
    assert all(window.window.project.is_modified for window in recovered)


def test_copy_as_request_reruns_the_analysis(app):
    app.paste(TWO + "\n7\t1").select(0, 0).type_cells("0.5").select(3, 0).choose(
        "Leave rows out", app.grid
    ).set("smallest_effect", "1")
    app.choose("Copy as a JSON request")
    assert answer(json.loads(QApplication.clipboard().text())) == as_json(app.result)


def test_a_copied_table_has_real_cells(app):
    app.paste("=A\tB\n1\t4\n2\t6\n3\t9").click("Copy Groups")
    content = QApplication.clipboard().mimeData()
    assert "'=A\t3\t2.0\t-0.5" in content.text()
    assert "border-top:1px solid #000000" in content.html()


def test_exporting_and_printing_from_the_window(app, tmp_path):
    app.paste(TWO).go_to("anova").go_to("power")
    Exports(app.window).export_project(path := tmp_path / "all.docx")
    app.settle()
    titles = [p.text for p in docx.Document(path).paragraphs if p.style.name == "Heading 1"]
    assert [title.partition(":")[0] for title in titles] == ["Effect size", "Power"]
    printer = QPrinter()
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    Exports(app.window).print_on(printer)
    app.settle()
    assert "91" in pypdf.PdfReader(tmp_path / "printed.pdf").pages[0].extract_text()


def test_a_figure_is_saved_light_at_a_journals_width(app, tmp_path):
    dialog = (
        app.click("Switch between light and dark", app.window)
        .click("Save")
        .window.findChild(FigureDialog)
    )
    app.qtbot.keyClicks(dialog.form.fields["_preset"].box, "N")
    dialog.save_to(path := tmp_path / "figure.tiff")
    app.settle()
    with Image.open(path) as image:
        assert (image.width, image.getpixel((0, 0))) == (1051, (255, 255, 255))


@pytest.mark.parametrize("name", ["effect", "anova"])
def test_a_saved_analysis_keeps_its_columns_when_the_proposals_change(
    app, second, tmp_path, monkeypatch, name
):
    app.go_to(name).paste("Sham (g)\tDrug (g)\tExtra (g)\n1\t4\t9\n2\t6\t8\n3\t9\t6")
    app.window.project.save_to(path := tmp_path / "p.effectlab")
    before = as_json(app.settle().result)
    other_roles = Roles("long", ["Extra (g)", "Drug (g)"], ["Sham (g)"], [], None, None)
    monkeypatch.setattr("effectlab.data.profile.propose", lambda _, _progress: other_roles)
    later = second()
    later.window.open_file(path)
    assert as_json(later.settle().settle().result) == before
