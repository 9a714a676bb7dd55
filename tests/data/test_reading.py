import csv
import io
from itertools import zip_longest

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.sources import as_columns
from effectlab.data.units import units_of
from tests.support import answer, refusal

CLEAN = {"dose": ["None", "None", "Low", "Low"], "y": [1.5, 2.0, -3.25, 1200.0]}


def pasted(text, **options):
    return as_columns(load(DataSource(text=text, **options)))


def describe(text, **options):
    return {"analysis": "describe", "data": {"text": text, **options}}


@pytest.mark.parametrize(
    "text",
    [
        "dose,y\nNone,1.5\nNone,2\nLow,-3.25\nLow,1200",
        "dose;y\r\nNone;1,5\r\nNone;2\r\nLow;−3,25\r\nLow;1.200\r\n",
        'dose,y\nNone,"1,5"\nNone,2\nLow,"-3,25"\nLow,1 200\n',
        "dose\ty\n None \t 1.5\nNone\u00a0\t+2\nLow\t-3.25\nLow\t1,200.00\n",
        "dose y\nNone 1.5\nNone   2\nLow -3.25\nLow 1.2e3",
        "\ufeffsep=|\ndose|y\nNone|1.5\nNone|2\nLow|-3.25\nLow|1'200",
        "Study 4, second run\n\n,dose,,y\n\n,None,,1.5\n,None,,2\n,,,\n,Low,,-3.25\n,Low,,1200\n",
        "Operator:,Ann\nGain,25\ndose,y\nNone,1.5\nNone,2\nLow,-3.25\nLow,1200\n\nSource: book 3",
        "dose,y\n,(mg)\nNone,1.5\nNone,2\nLow,-3.25\nLow,1200\n* measured twice",
        "dose,y\nNone,1.5\nNone,2\nLow,-3.25\nLow,1200\nMean,300.06\nSD,599.96",
        "dose,y,\rNone,1.5,\rNone,2,\rLow,-3.25,\rLow,1200,\r",
    ],
)
def test_a_table_as_people_write_it_reads_as_the_clean_one(text):
    assert pasted(text) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5\n2,25\n", {"Column 1": [1.5, 2.25]}),
        ("x\n0,900\n1,250", {"x": [0.9, 1.25]}),
        ("A,B\n1,5\n2,5", {"A": [1, 2], "B": [5, 5]}),
        ("A\tB\n1,250\t0,5\n2,500\t1", {"A": [1.25, 2.5], "B": [0.5, 1]}),
        ("A\tB\n1.250\t2.125", {"A": [1.25], "B": [2.125]}),
        ("A\tB\n1,5\t2.5", {"A": [1.5], "B": [2.5]}),
        ("A\tA\t\n1\t2\t3", {"A": [1], "A (2)": [2], "Column 3": [3]}),
        (
            "m\tA\nm1\t1\nm2\t2\nm3\t6\nn\t3\nMean\t3\n%CV\t88",
            {"m": ["m1", "m2", "m3"], "A": [1, 2, 6]},
        ),
        ("A\tB\n1\t4\n2\t5\n4\t8\n\n2.33\t5.67\n1.53\t2.08", {"A": [1, 2, 4], "B": [4, 5, 8]}),
        ("\t0\t1\na\t10\t20\nb\t5\t25", {"Column 1": ["a", "b"], "0": [10, 5], "1": [20, 25]}),
        (
            '"A" "B"\n"r1" 1 4\n"r2" 2 5\n"r3" 3 6\n"r4" 4 7',
            {"Column 1": ["r1", "r2", "r3", "r4"], "A": [1, 2, 3, 4], "B": [4, 5, 6, 7]},
        ),
        (
            "0\t50\n98.1\t55.2\n94.4\t66.3\n96.5\t61.9",
            {"0": [98.1, 94.4, 96.5], "50": [55.2, 66.3, 61.9]},
        ),
        ("2019\t2020\n41\t52\n44\t51\n39\t55", {"2019": [41, 44, 39], "2020": [52, 51, 55]}),
        (
            "id\tv\ns1\t1\n\ns2\tspilt\ns3\t2\ns4\t3",
            {"id": ["s1", "s2", "s3", "s4"], "v": [1, "spilt", 2, 3]},
        ),
        (
            "id\tCt\nNTC\tUndetermined\na\t25\nb\t27",
            {"id": ["NTC", "a", "b"], "Ct": ["Undetermined", 25, 27]},
        ),
        ("Ctrl\n1\n2\n\nDrug\n3\n4\n5", {"Ctrl": [1, 2, "Drug", 3, 4, 5]}),
        (
            "id\tg\tnote\np1\ta\trash\np2\tb\t\np3\ta\t\n\np4\tb\t",
            {"id": ["p1", "p2", "p3", "p4"], "g": ["a", "b", "a", "b"], "note": ["rash"]},
        ),
        *(
            (
                "Mouse\tA\tB\n1\t10.2\t14.3\n2\t11.4\t15.9\n3\t10.9\t15.2\n"
                f"\t10.8333\t15.1333\n\t0.6028\t0.8021{more}",
                {"Mouse": [1, 2, 3], "A": [10.2, 11.4, 10.9], "B": [14.3, 15.9, 15.2]},
            )
            for more in ("", "\n\t3\t3", "\nWeighed on day 3")
        ),
        (
            "A\tB\n1.2\t2.3\n1.4\t2.1\n1.3\t2.2\n\n1.3\t2.2\n1.5\t2.4",
            {"A": [1.2, 1.4, 1.3, 1.3, 1.5], "B": [2.3, 2.1, 2.2, 2.2, 2.4]},
        ),
        ("id,w,h\nno.,kg,cm\n1,70,180\n2,60,170", {"id": [1, 2], "w": [70, 60], "h": [180, 170]}),
        ("g,w,s\ntext,(kg),points\na,7,1\nb,6,2", {"g": ["a", "b"], "w": [7, 6], "s": [1, 2]}),
        ("Study,Growth\nday,w\n1,7\n2,9", {"day": [1, 2], "w": [7, 9]}),
        (
            "Gain:,25\nBy:,Ann\n\nWell,mV,ms\na,1,2\nb,3,5",
            {"Well": ["a", "b"], "mV": [1, 3], "ms": [2, 5]},
        ),
        ("Subject,S01\ngroup,ng/mL\na,1\nb,3", {"group": ["a", "b"], "ng/mL": [1, 3]}),
        (
            "Ctrl,,Drug,\n1,2,1,2\n7,8,3,4.5",
            {"Ctrl 1": [7], "Ctrl 2": [8], "Drug 1": [3], "Drug 2": [4.5]},
        ),
        (
            "A,,B,\n1,*,3,odd\n2,,5,",
            {"A": [1, 2], "Column 2": ["*"], "B": [3, 5], "Column 4": ["odd"]},
        ),
        *(
            (
                f"A,B\n10,14\n11,15\n13,18\n12,17\n\n11.5,16\n{last}",
                {"A": [10, 11, 13, 12], "B": [14, 15, 18, 17]},
            )
            for last in (",0.006", "p,0.006", "1,1.39", "100,140")
        ),
        (
            "Ctrl,,Drug,\n1,2,3,4\n2,1,5,3",
            {"Ctrl 1": [1, 2], "Ctrl 2": [2, 1], "Drug 1": [3, 5], "Drug 2": [4, 3]},
        ),
        (
            "id,Ctrl,,Drug,\na,1,2,3,4",
            {"id": ["a"], "Ctrl 1": [1], "Ctrl 2": [2], "Drug 1": [3], "Drug 2": [4]},
        ),
        (
            ",Male,,Female,\nid,A,B,A,B\na,1,2,3,4",
            {"id": ["a"], "Male A": [1], "Male B": [2], "Female A": [3], "Female B": [4]},
        ),
        (
            "id,Male,,Female,\n,A,B,A,B\na,1,2,3,4",
            {"id": ["a"], "Male A": [1], "Male B": [2], "Female A": [3], "Female B": [4]},
        ),
        ("Ctrl,,Drug,\n1,,3,\n2,,5,", {"Ctrl": [1, 2], "Drug": [3, 5]}),
        ("Growth,,\nA,A,B\n1,2,3", {"A": [1], "A (2)": [2], "B": [3]}),
        ("Ctrl:\tDrug:\n1\t4\n2\t5", {"Ctrl:": [1, 2], "Drug:": [4, 5]}),
        (
            "id\tw\tage\n-\tkg\tyears\na\t1\t4\nb\t2\t5",
            {"id": ["a", "b"], "w": [1, 2], "age": [4, 5]},
        ),
        ("1\t2\n3\t4", {"Column 1": [1, 3], "Column 2": [2, 4]}),
        ("Ctrl\t10\t100\n1\t2\t3\n2\t3\t4", {"Ctrl": [1, 2], "10": [2, 3], "100": [3, 4]}),
        ("10\t100\n1.5\t2.2\n1.7\t2.3\n1.6\t2.5", {"10": [1.5, 1.7, 1.6], "100": [2.2, 2.3, 2.5]}),
        (
            "ion,y\nNa,NA\nNull,#N/A\nK,n/a\nK,2",
            {"ion": ["Na", "Null", "K", "K"], "y": [None, None, None, 2]},
        ),
        ("g\ty\nPoor\t1\nGood\t9\nAverage\t4", {"g": ["Poor", "Good", "Average"], "y": [1, 9, 4]}),
        (
            "a,yes\na,no\nb,yes\nb,no",
            {"Column 1": ["a", "a", "b", "b"], "Column 2": ["yes", "no", "yes", "no"]},
        ),
    ],
)
def test_what_the_cells_show_settles_how_they_are_read(text, expected):
    assert pasted(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A\tB\n1,250\t3\n2,500\t4", ["1,250", "1.25 or 1250", "decimal mark"]),
        ("A;B\n1.250;3\n2.500;4", ["1.250", "decimal mark"]),
        ("g,y\na,1,5\nb,2,5", ["line 2", "semicolons"]),
        ('g,y\n"a,1\nb,2\n', ["line 2", "quotation mark"]),
        ("A\tB\n", ["no rows"]),
        ("A\n1.250\n980\n1.100", ["1.250", "decimal mark"]),
        ("Ctrl Drug\n120 135\n118 140", ["120 135", "one number or two"]),
        ("Ctrl, Drug\n12,15\n13,18", ["12,15", "one number or two"]),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cause(text, words):
    message = refusal(describe(text)).message
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("stray", ["3x", "n.d.", "<0.5", "below LOD", "error", "-", "2,5", "inf"])
@pytest.mark.parametrize("row", [0, 2, 4])
def test_text_among_numbers_is_pointed_out_wherever_it_stands(stray, row):
    lines = [f"{i + 1}.5\t{i + 2}.25" if i < 4 else "7.5\t" for i in range(5)]
    lines[row] = stray + lines[row][3:]
    error = refusal({"analysis": "anova", "data": {"text": "\n".join(["A\tB", *lines])}})
    assert f"“{stray}” in row {row + 1} (line {row + 2}" in error.message


def test_overrides():
    assert pasted("A\n1,250", decimal=",") == {"A": [1.25]}
    assert pasted("A\n1,250", decimal=".") == {"A": [1250]}
    assert pasted("1\t2\n3\t4", header_row=1) == {"1": [3], "2": [4]}
    assert pasted("a\tb\nc\td", header_row=0) == {"Column 1": ["a", "c"], "Column 2": ["b", "d"]}
    assert pasted("1,5\n2,5", separator=",") == {"Column 1": [1, 2], "Column 2": [5, 5]}
    assert pasted("A\n-99\nn.d.\n4", missing=["-99", "n.d."]) == {"A": [None, None, 4]}
    assert "could mean" in refusal(describe("A\n1.250", assume_point=False)).message


def test_percentages_are_fractions_and_keep_their_spelling_as_labels():
    text = "dose\ty\n5%\t10 %\n5%\t12,5%\n10%\t30%\n10%\t31%"
    result = answer({"analysis": "effect", "data": {"text": text}, "value": "y", "group": "dose"})
    assert [(g["name"], g["mean"]["value"]) for g in result["groups"]] == [
        ("5%", pytest.approx(0.1125)),
        ("10%", pytest.approx(0.305)),
    ]


def test_the_account_says_what_was_read():
    result = answer(describe("Title\nBy me\nA\tB\n1,5\t2\n3\t4"))
    assert result["summary"] == "2 rows, 2 columns; decimal comma; 2 title rows skipped."


LABELS = st.sampled_from(
    ["None", "Bär", "–/–", "é b", "Ünï", "5 µM", "x, y", 'say "a"', "a;b", "Øl"]
)
AMOUNTS = st.integers(-(10**9), 10**9).map(lambda hundredths: hundredths / 100)
ROWS = st.lists(st.tuples(LABELS, AMOUNTS, AMOUNTS | st.none()), min_size=2, max_size=12)


@given(
    rows=ROWS,
    separator=st.sampled_from(",;\t"),
    marks=st.sampled_from(
        [(".", ""), (".", ","), (".", "’"), (",", ""), (",", "."), (",", "\u00a0")]
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    gap=st.sampled_from(["", "NA", "#N/A"]),
    above=st.sampled_from([[], [["My study"]], [["Run 2, plate 1"], []], [["Date:", "2 May"], []]]),
    below=st.sampled_from([[], [[], ["Exported by the reader"]]]),
    indent=st.integers(0, 2),
)
def test_any_convention_reads_back_the_same(
    tmp_path_factory, rows, separator, marks, encoding, newline, gap, above, below, indent
):
    def spelt(number):
        return gap if number is None else f"{number:_.2f}".translate({46: marks[0], 95: marks[1]})

    lines = [
        *above,
        ["group", "x", "y"],
        *([label, spelt(x), spelt(y)] for label, x, y in rows),
        *below,
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(
        [""] * indent + line for line in lines
    )
    path = tmp_path_factory.getbasetemp() / "convention.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    table = load(DataSource(file=str(path)))
    assert table.names == ["group", "x", "y"]
    assert [
        tuple(column.cell(row) for column in table.columns) for row in range(table.rows)
    ] == rows


@given(rows=ROWS, top=st.integers(0, 3), left=st.integers(0, 3), as_text=st.booleans())
def test_a_sheet_reads_back_the_same_wherever_the_table_stands(
    tmp_path_factory, rows, top, left, as_text
):
    book = openpyxl.Workbook()
    for line in [
        ["Results"],
        *[[]] * top,
        *([None] * left + list(row) for row in [("g", "x", "y"), *rows]),
    ]:
        book.active.append([str(x) if as_text and isinstance(x, float) else x for x in line])
    book.save(path := tmp_path_factory.getbasetemp() / "offset.xlsx")
    table = load(DataSource(file=str(path)))
    assert [
        tuple(column.cell(row) for column in table.columns) for row in range(table.rows)
    ] == rows


@pytest.mark.parametrize(
    ("separator", "mark", "encoding"),
    [(",", ".", "utf-8"), (";", ",", "cp1252"), ("\t", ",", "utf-16")],
)
def test_a_long_file_follows_the_same_rules_to_its_last_line(tmp_path, separator, mark, encoding):
    values = np.random.default_rng(0).normal(size=9000).round(3)
    lines = [["Title"], [], ["id", "g", "y", "z"]]
    lines += [
        [f"{i:05}", "None" if i < 8000 else "Bär", str(y).replace(".", mark), "7"]
        for i, y in enumerate(values)
    ]
    lines[7003][3], lines[7500][3], lines[7501][3] = "3x", "NA", "–2"
    lines[6000:6000] = [[]]
    path = tmp_path / "long.csv"
    path.write_text(
        "\n".join(separator.join(line) for line in [*lines, [], ["End of run"]]), encoding
    )
    table = load(DataSource(file=str(path)))
    ids, groups, y, z = table.columns
    assert y.numbers.tolist() == values.tolist()
    assert (ids.label(7), groups.label(0), groups.label(8999)) == ("00007", "None", "Bär")
    assert [z.cell(row) for row in (7000, 7497, 7498)] == ["3x", None, -2]
    assert table.place(7000) == "row 7,001 (line 7,005 of the source)"


def test_a_long_paste_settles_a_column_by_the_others_as_a_short_one_does():
    assert pasted("A\tB\n" + "500\t2,5\n" * 6000 + "1.250\t3,5")["A"][-1] == 1250


def test_a_typographic_minus_in_a_short_file(tmp_path):
    (path := tmp_path / "minus.csv").write_text("A,B\n1.5,−2.5\n2.5,3.5\n3.5,4.5\n", "utf-8")
    assert load(DataSource(file=str(path))).columns[1].cell(0) == -2.5


@pytest.mark.parametrize("litters", [2, 600])
def test_the_tenth_pup_is_not_the_first(tmp_path, litters):
    pups = [f"{litter}.{pup}" for litter in range(1, litters + 1) for pup in range(1, 11)]
    (path := tmp_path / "pups.csv").write_text("pup,y\n" + "".join(f"{x},2.5\n" for x in pups))
    column = load(DataSource(file=str(path))).columns[0]
    assert [column.label(row) for row in range(len(pups))] == pups


def test_a_padded_dose_is_the_same_dose():
    assert pasted("dose\ty\n0.5\t1\n0.50\t2\n")["dose"] == [0.5, 0.5]


@pytest.mark.parametrize("separator", ["\t", ";"])
@pytest.mark.parametrize(
    "cells",
    [
        ["007", "7"],
        ["1.250", "980"],
        ["1,250", "2,500"],
        ["1.250", "2.500"],
        ["1.250,5", "3"],
        ["True", "False"],
        ["inf", "1"],
        ["5%", "10%"],
        ["12345678901234567", "12345678901234568"],
    ],
)
def test_a_long_text_reads_as_a_short_one(cells, separator):
    def read(copies):
        lines = [f"x{separator}group", *(f"{cell}{separator}a" for cell in cells * copies)]
        column = load(DataSource(text="\n".join(lines))).columns[0]
        return column.kind, column.cell(0), column.cell(1)

    assert read(3000) == read(3)


def test_an_accent_typed_apart_from_its_letter_is_the_same_label():
    assert pasted("g\ty\ntrait\u00e9\t1\ntraite\u0301\t2")["g"] == ["trait\u00e9"] * 2


MICE = "10.1,12.4\n9.5,13.1\n10.8,12.2\n9.9,12.9\n"


@pytest.mark.parametrize(
    "text",
    [
        "A,B\n" + MICE + "10.075,12.65,Mean\n0.544,0.42,SD",
        "A,B\n" + MICE + "10.075,12.65\n0.544,0.42",
        "A,B\n" + MICE + "10.1,12.7\n0.3,0.2",
        "A,B\n" + MICE + "10.075,12.65",
        *(
            "id,A,B\n" + "".join(f"m{i},{line}\n" for i, line in enumerate(MICE.split())) + footer
            for footer in (
                "Mean (n=4),10.075,12.65\nSD,0.544,0.42",
                "Mean (g),10.075,12.65\nSD (g),0.544,0.42",
                "Group mean,10.075,12.65",
            )
        ),
    ],
)
def test_rows_of_means_and_sds_are_no_data(text):
    assert pasted(text.replace("A,B\n10.1,12.4\n", "A,B,\n10.1,12.4\n"))["A"] == [
        10.1,
        9.5,
        10.8,
        9.9,
    ]


def test_a_value_that_happens_to_be_the_mean_is_data():
    assert pasted("A,B\n10.1,5.5\n9.9,5.7\n10.0,5.6\n10.0,5.6")["A"] == [10.1, 9.9, 10.0, 10.0]


def test_a_ragged_csv_without_trailing_commas():
    assert pasted("A,B,C\n1,2,3\n2,3,4\n4\n5") == {"A": [1, 2, 4, 5], "B": [2, 3], "C": [3, 4]}


def test_a_row_of_units_is_kept_for_the_report():
    table = load(
        DataSource(text="id;Weight;Cells;Dose (mg)\n;[kg];10^3/µL;-\n1;70,5;1,2;3\n2;80,1;1,3;4")
    )
    assert table.rows == 2
    assert units_of(table) == {"Weight": "kg", "Cells": "10^3/µL", "Dose (mg)": "mg"}


@pytest.mark.parametrize(("width", "decimals"), [(1, 1), (1, 2), (2, 0), (2, 1), (3, 1)])
def test_real_rows_are_not_taken_for_means(width, decimals):
    random = np.random.default_rng(width + decimals)
    for _ in range(300):
        columns = [
            random.normal(5, 0.5, random.integers(4, 13)).round(decimals) for _ in range(width)
        ]
        lines = ["\t".join(map(format_cell, row)) for row in zip_longest(*columns)]
        table = load(DataSource(text="\n".join(["\t".join("ABC"[:width]), *lines])))
        assert table.rows == len(lines), lines


def format_cell(number):
    return "" if number is None else f"{number:g}"


def test_a_bracket_is_not_always_a_unit():
    assert (
        units_of(load(DataSource(text="id,Control (M),24 (h)\na,1,2\nb,3,4", header_row=1))) == {}
    )
    assert pasted("Geno,Sex,Y\nG/A,M,\nA/G,F,3\nG/A,F,4")["Geno"] == ["G/A", "A/G", "G/A"]


def test_a_full_line_of_titles_does_not_group_the_columns_under_it():
    data = {"text": "By,Ann,Plate,X\nA,A,B,B\n1,2,3,4", "header_row": 2}
    columns = answer({"analysis": "describe", "data": data})["columns"]
    assert [column["name"] for column in columns] == ["A", "A (2)", "B", "B (2)"]
