import pytest

from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.roles import propose
from tests.support import answer, refusal

LONG = "g\ty\nCtrl\t1\nctrl\t2\nDrug\t4\nDrug\t6\nctrl\t3\nSham\t9\nSham\t8\n\t5\nCtrl\t7"


def groups(data=None, **keys):
    result = answer(
        {
            "analysis": "anova",
            "data": {"text": LONG, **(data or {})},
            "value": "y",
            "between": ["g"],
            **keys,
        }
    )
    return (
        [(group["name"], group["n"]) for group in result["groups"]],
        result["dropped"],
        " ".join(result["notes"]),
    )


def test_letter_case_makes_one_group_with_a_note():
    found, dropped, notes = groups()
    assert (found, dropped) == ([("Ctrl", 4), ("Drug", 2), ("Sham", 2)], 1)
    assert "“Ctrl” = “ctrl”" in notes
    assert groups({"keep_case": True})[0] == [("Ctrl", 2), ("ctrl", 2), ("Drug", 2), ("Sham", 2)]


def test_levels_can_be_ordered_and_left_out():
    found, dropped, notes = groups(levels={"g": ["Sham", "Ctrl"]})
    assert (found, dropped) == ([("Sham", 2), ("Ctrl", 4)], 1)
    assert "“Drug”" in notes


def test_a_row_that_is_left_out_is_reported():
    found, _, notes = groups({"exclude_rows": [9]})
    assert found[0] == ("Ctrl", 3)
    assert "1 row left out by choice: 9" in notes


def test_padding_under_a_short_column_is_not_a_gap():
    assert (
        answer({"analysis": "effect", "data": {"text": "A\tB\n1\t2\n2\t\n4\t5\n5\t\n7\t"}})[
            "dropped"
        ]
        == 1
    )


def test_a_misspelt_column_gets_a_suggestion():
    error = refusal(
        {"analysis": "effect", "data": {"text": "weight\tB\n1\t2"}, "columns": ["wieght", "B"]}
    )
    assert error.message == "There is no column “wieght”. Did you mean “weight”?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\tB\n1\t2\n1\t3\n2\t3\n2\t2", ("wide", ["A", "B"], [], [], None)),
        (
            "Group 1\tGroup 2\n1\t2\n1\t3\n2\t3\n2\t2",
            ("wide", ["Group 1", "Group 2"], [], [], None),
        ),
        (
            "Group A\tGroup B\n1\t2\n1\t3\n2\t3\n2\t2",
            ("wide", ["Group A", "Group B"], [], [], None),
        ),
        ("Mouse\tPre\tPost\n1\t2\t3\n2\t4\t6", ("wide", ["Pre", "Post"], [], [], "Mouse")),
        ("dose\ty\n0\t1.5\n0\t2\n10\t3\n10\t4", ("long", ["y"], ["dose"], [], None)),
        (
            "id\tarm\tt\ty\n1\ta\tx\t1\n1\ta\tz\t2\n2\tb\tx\t3\n2\tb\tz\t5",
            ("long", ["y"], ["arm"], ["t"], "id"),
        ),
    ],
)
def test_the_proposed_layout(text, expected):
    roles = propose(load(DataSource(text=text)))
    assert (roles.layout, roles.measures, roles.between, roles.within, roles.subject) == expected


def test_a_label_written_once_holds_for_its_block():
    found, dropped, notes = groups({"text": "g\ty\nCtrl\t1\n\t2\n\t4\nDrug\t5\n\t7"})
    assert (found, dropped) == ([("Ctrl", 3), ("Drug", 2)], 0)
    assert "written once" in notes


@pytest.mark.parametrize("mark", ["<0.5", "ND", "(3.1)", "3*", "OOM"])
def test_a_group_of_mostly_failed_measurements_does_not_vanish(mark):
    text = f"Ctrl,Low,High\n1,2,{mark}\n2,3,{mark}\n3,4,6\n2,5,{mark}"
    assert f"“{mark}” in row 1" in refusal({"analysis": "anova", "data": {"text": text}}).message


def test_a_column_that_is_left_out_is_named():
    text = "Ctrl,Low,High\n1,2,none\n2,3,none\n3,5,none"
    assert "“High”" in answer({"analysis": "anova", "data": {"text": text}})["notes"][0]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mouse,Ctrl,Low\n1,3,4\n2,4,5\n3,3.5,7", ["Ctrl", "Low"]),
        ("Case,Control\n12,3\n14,4\n17,3", ["Case", "Control"]),
        ("Case,Control\n14,3\n12,4\n17,3", ["Case", "Control"]),
        (
            "Control,Patient,Carrier\n12,15,11\n14,18,13\n11,22,17",
            ["Control", "Patient", "Carrier"],
        ),
        (
            "Control,Patient,Carrier\n12,19,11\n14,18,13\n11,22,17",
            ["Control", "Patient", "Carrier"],
        ),
        ("Walk,Run,Rest\n101,150,61\n96,158,72\n110,171,66", ["Walk", "Run", "Rest"]),
        ("Patient,Healthy\n15,11\n18,13\n22,17", ["Patient", "Healthy"]),
        ("Patient,Before,After\n101,120,111\n105,141,128\n112,133,130", ["Before", "After"]),
        ("Before,After,Patient\n7.1,6,1001\n8,7.4,1005\n6.6,6.1,1012", ["Before", "After"]),
        ("Drug,Drug + NO\n3,5\n4,8\n2,11", ["Drug", "Drug + NO"]),
        ("Patient,Before,After\n3,120,111\n7,141,128\n12,133,130", ["Before", "After"]),
        ("Before,After,Patient\n12,11,1\n14,12,2\n13,13,3", ["Before", "After"]),
    ],
)
def test_a_column_that_numbers_the_rows_is_no_group(text, names):
    result = answer({"analysis": "anova", "data": {"text": text}})
    assert [group["name"] for group in result["groups"]] == names
    assert propose(load(DataSource(text=text))).measures == names


def test_units_in_the_cells_are_named_as_the_cause():
    text = "A,B\n10.1 g,12 g\n9.5 g,13.1 g\n9 g,14 g"
    assert (
        "its unit in every cell" in refusal({"analysis": "anova", "data": {"text": text}}).message
    )


def test_unsorted_ids_beside_a_control_are_no_group():
    text = "Subject,Control,Drug\n104,3.1,4\n101,5.2,6.6\n107,7.7,8.1"
    assert propose(load(DataSource(text=text))).measures == ["Control", "Drug"]


@pytest.mark.parametrize(
    "text",
    [
        "Fold,Run,A,B\n1,1,.9,.8\n2,1,.7,.6\n1,2,.8,.9\n2,2,.6,.5",
        "Bio rep,Tech rep,A,B\n1,1,3,4\n1,2,2,6\n2,1,5,7\n2,2,4,5",
        "Patient,A,B\n3,2,4\n1,3,5\n2,2,7",
        "A,B,Patient\n2,4,3\n3,5,1\n2,7,2",
        "A,B,Cage No\n2,4,7\n3,5,4\n2,7,9",
    ],
)
def test_ids_in_any_order_are_no_groups(text):
    assert propose(load(DataSource(text=text))).measures == ["A", "B"]
