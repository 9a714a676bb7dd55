import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from effectlab import __version__

MAIN = Path(__file__).parents[1] / "main.py"


def effectlab(*words):
    return subprocess.run(
        [sys.executable, MAIN, *words], capture_output=True, encoding="utf-8", check=False
    )


@pytest.fixture
def requests(tmp_path):
    (tmp_path / "données.csv").write_text("A;B\n1;2,5\n2;4\n3;7\n")
    contents = [
        '{"analysis": "effect", "data": {"file": "données.csv"}}',
        '{"analysis": "power", "desing": 1}',
        "{oops",
    ]
    paths = [tmp_path / f"{index}.json" for index in range(3)]
    for path, content in zip(paths, contents, strict=True):
        path.write_text(content, "utf-8-sig")
    return paths


def test_a_refusal_takes_its_line_and_the_others_still_run(requests):
    done = effectlab("run", *requests[::-1], "--format", "json")
    broken, misspelt, result = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, done.stderr) == (1, "")
    assert "not valid JSON" in broken["error"]["message"]
    assert misspelt["error"]["field"] == "desing"
    assert result["effects"]["mean_difference"]["value"] == pytest.approx(-2.5)


def test_the_default_is_a_report_to_read(requests):
    done = effectlab("run", requests[0])
    assert done.returncode == 0
    assert "Mean difference, A − B: −2.5" in done.stdout


def test_version_and_help():
    assert effectlab("--version").stdout == f"EffectLab {__version__}\n"
    assert "run" in effectlab("--help").stdout


def test_an_output_takes_its_format_from_its_name(requests, tmp_path):
    for name, signature in (("r.docx", b"PK"), ("r.pdf", b"%PDF"), ("r.png", b"\x89PNG")):
        done = effectlab("run", requests[0], "--output", tmp_path / name)
        assert (done.returncode, done.stdout) == (0, "")
        assert (tmp_path / name).read_bytes().startswith(signature)
    assert "ends in none of" in effectlab("run", requests[0], "--output", "r.odt").stderr


def test_an_output_never_overwrites_an_input(requests, tmp_path):
    for path in (requests[0], tmp_path / "données.csv"):
        before = path.read_bytes()
        assert "is an input" in effectlab("run", requests[0], "--output", path).stderr
        assert path.read_bytes() == before


def test_the_self_test_passes_and_is_dated():
    done = effectlab("self-test")
    assert done.returncode == 0
    assert done.stdout.endswith(" 0 failed\n")
    assert f"Date: {date.today().year}" in done.stdout
