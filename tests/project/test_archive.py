import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.sources import as_columns
from effectlab.errors import InputError
from effectlab.project.archive import open_project, save
from effectlab.project.model import Project, StoredAnalysis, StoredData

ROOT = Path(__file__).parents[2]
TABLE = load(
    DataSource(
        text="Title\nid\tg\ty\tz\n007\t対照\t1.5\t1,250\n008\t=1+1\t3x\t\n009\t対照\t-2\t",
        exclude_rows=[2],
    )
)
PROJECT = Project(
    [StoredData("Mine", TABLE)], [StoredAnalysis("anova", "First", {"_notes": "half done"}, 0)]
)


def message_for(path):
    with pytest.raises(InputError) as caught:
        open_project(path)
    return caught.value.message


def test_a_table_comes_back_whole(tmp_path):
    save(PROJECT, path := tmp_path / "p.effectlab")
    opened = open_project(path)
    table = opened.data[0].table
    assert opened.analyses == PROJECT.analyses
    assert (as_columns(table), table.excluded, table.place(1)) == (
        as_columns(TABLE),
        {1},
        TABLE.place(1),
    )
    assert [column.kind for column in table.columns] == [column.kind for column in TABLE.columns]


def test_a_damaged_file_is_refused_or_whole_but_never_wrong(tmp_path):
    save(PROJECT, path := tmp_path / "p.effectlab")
    whole, messages = path.read_bytes(), []
    for position in range(0, len(whole), 7):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :])
        try:
            opened = open_project(path)
        except InputError as error:
            messages.append(error.message)
        else:
            assert as_columns(opened.data[0].table) == as_columns(TABLE)
    assert set(messages) == {"“p.effectlab” is damaged, or is not an EffectLab project."}


def test_a_newer_file_says_so(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "p.effectlab", "w") as archive:
        archive.writestr("project.json", json.dumps({"format": 99, "version": "9.0"}))
    assert "newer EffectLab (9.0)" in message_for(path)


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save(PROJECT, path := tmp_path / "p.effectlab")
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"the disk is full.*earlier file is unchanged"):
        save(Project(), path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


SAVER = """
import multiprocessing, sys
from pathlib import Path
import numpy as np
from effectlab.data.table import Column, Table, no_texts
from effectlab.project.archive import save
from effectlab.project.model import Project, StoredData

def keep_saving():
    for value in range(10**9):
        column = Column("y", np.full(200_000, float(value)), no_texts(200_000))
        save(Project([StoredData(str(value), Table((column,)))]), Path(sys.argv[1]))

for line in sys.stdin:
    saver = multiprocessing.get_context("fork").Process(target=keep_saving)
    saver.start()
    saver.join(float(line))
    saver.kill()
    saver.join()
    print(saver.exitcode, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It forks, to start 50 savers quickly.")
def test_fifty_kills_while_saving_never_leave_an_unreadable_project(tmp_path):
    path, moments = tmp_path / "p.effectlab", random.Random(0)
    with subprocess.Popen(
        [sys.executable, "-c", SAVER, path],
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as savers:
        kills = 0
        while kills < 50:
            print(moments.uniform(0.01, 0.06), file=savers.stdin, flush=True)
            assert savers.stdout.readline() == "-9\n"
            if kills := kills + path.exists():
                (data,) = open_project(path).data
                assert set(data.table.columns[0].numbers) == {float(data.name)}
    assert list(tmp_path.glob(".*.tmp")), "No kill came in the middle of a save"
