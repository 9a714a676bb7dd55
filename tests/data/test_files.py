import random
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from effectlab.data import labelled, limits
from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.sources import as_columns
from effectlab.errors import InputError
from effectlab.progress import CancelledError
from tests.support import answer


def read(path, **options):
    return as_columns(load(DataSource(file=str(path), **options)))


def message_for(path, **options):
    with pytest.raises(InputError) as caught:
        read(path, **options)
    assert path.name in caught.value.message
    return caught.value.message


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Read me"
    book.active.append(["About this file"])
    book.active.append(["See the next sheet"])
    sheet = book.create_sheet("Data")
    for row in (["g", "y"], ["a", 1], [None, 2], ["b", "#DIV/0!"], ["b", 4]):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    book.save(path := tmp_path / "book.xlsx")
    return path


@pytest.fixture
def spss(tmp_path):
    frame = pd.DataFrame({"arm": [1.0, 2, 9, 2], "score": [3.5, -99, 4, 5]})
    labels = {"arm": {1: "Drug", 2: "Placebo", 9: "Unknown"}}
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "trial.sav",
        variable_value_labels=labels,
        missing_ranges={"arm": [9], "score": [-99]},
    )
    return path


def test_the_first_sheet_with_a_table_is_read_with_its_merged_labels(workbook):
    assert read(workbook) == {"g": ["a", "a", "b", "b"], "y": [1, 2, None, 4]}
    assert "“Read me” and “Data”" in message_for(workbook, sheet="Results")


def test_a_format_is_known_by_its_content(tmp_path, workbook):
    (text := tmp_path / "export.xls").write_text("A\tB\n1\t2\n")
    assert read(text) == {"A": [1], "B": [2]}
    assert read(workbook.rename(tmp_path / "book.csv"))["y"] == [1, 2, None, 4]


def test_opendocument(tmp_path):
    cell = (
        '<table:table-cell office:value-type="{}" '
        'office:value="{}"><text:p>{}</text:p></table:table-cell>'
    )
    rows = [
        '<table:table-cell office:value-type="string"><text:p>y</text:p></table:table-cell>',
        *(cell.format("float", x, x) for x in (1.5, 2)),
    ]
    with zipfile.ZipFile(path := tmp_path / "sheet.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:document-content>",
        )
    assert read(path) == {"y": [1.5, 2]}


def test_spss_labels_and_missing_codes(spss):
    assert read(spss) == {"arm": ["Drug", "Placebo", None, "Placebo"], "score": [3.5, None, 4, 5]}


def test_stata_labels(tmp_path):
    frame = pd.DataFrame({"arm": pd.Categorical(["Drug", "Placebo"]), "y": [1.5, None]})
    frame.to_stata(path := tmp_path / "trial.dta", write_index=False)
    assert read(path) == {"arm": ["Drug", "Placebo"], "y": [1.5]}


def test_an_encoding_can_be_chosen(tmp_path):
    (path := tmp_path / "j.csv").write_text("群,y\n対照,1\n", "cp932")
    assert read(path, encoding="cp932") == {"群": ["対照"], "y": [1]}
    assert "Choose another" in message_for(path, encoding="utf-8")


def test_a_damaged_file_is_read_or_refused_by_name(workbook, spss):
    generator, refused = random.Random(1), 0
    for path in (workbook, spss):
        whole = path.read_bytes()
        for _ in range(60):
            damaged = bytearray(
                whole[: generator.choice([len(whole), generator.randrange(8, len(whole))])]
            )
            damaged[generator.randrange(5, len(damaged))] = generator.randrange(256)
            path.write_bytes(damaged)
            try:
                read(path)
            except InputError as error:
                refused += path.name in error.message or pytest.fail(error.message)
    assert refused > 50


def test_a_missing_or_binary_file_is_named(tmp_path):
    assert "no file" in message_for(tmp_path / "gone.csv")
    (path := tmp_path / "photo.csv").write_bytes(bytes(range(256)) * 20)
    assert "encoding" in message_for(path)


def test_input_past_the_limits_is_refused_before_it_is_read(tmp_path):
    (path := tmp_path / "long.csv").write_bytes(b"1\n" * 5_100_000)
    assert "5 million" in message_for(path)
    (path := tmp_path / "wide.csv").write_bytes(b"1," * 999 + b"1\n" + b"1,1\n" * 60_000)
    assert "50 million cells" in message_for(path)
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    assert "1 GB" in message_for(path)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(path := tmp_path / "corner.xlsx")
    assert "50 million cells" in message_for(path)


def test_reading_can_be_cancelled(workbook):
    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        load(DataSource(file=str(workbook)), cancel)


def test_error_values_at_the_end_of_a_column_count_as_missing(tmp_path):
    book = openpyxl.Workbook()
    for row in (["A", "B"], [1, 2], [2, 4], ["#DIV/0!", 5], ["#N/A", 7]):
        book.active.append(row)
    book.save(path := tmp_path / "errors.xlsx")
    assert answer({"analysis": "effect", "data": {"file": str(path)}})["dropped"] == 2


@pytest.mark.parametrize(
    ("name", "keys"),
    [("a.dta", {}), ("a.sav", {"row_compress": True}), ("a.zsav", {"compress": True})],
)
@pytest.mark.parametrize("rows", [40, 41])
def test_a_labelled_file_is_read_whole_in_steps(tmp_path, monkeypatch, name, keys, rows):
    monkeypatch.setattr(labelled, "_CELLS_A_STEP", 20)
    frame = pd.DataFrame(
        {"arm": [1 + i % 2 for i in range(rows)], "y": [i / 4 for i in range(rows)]}
    )
    write = pyreadstat.write_dta if name.endswith("dta") else pyreadstat.write_sav
    write(frame, tmp_path / name, variable_value_labels={"arm": {1: "Drug", 2: "Sham"}}, **keys)
    assert read(tmp_path / name) == {
        "arm": [["Drug", "Sham"][i % 2] for i in range(rows)],
        "y": list(frame["y"]),
    }
