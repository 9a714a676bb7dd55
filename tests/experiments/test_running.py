"""The faults are real: processes are killed, and the cluster runs on loopback."""

import multiprocessing
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

from effectlab import analyses
from effectlab.analyses.experiment.bench import Bench
from effectlab.analyses.experiment.run import review
from effectlab.analyses.experiment.study import prepare
from effectlab.errors import InputError
from effectlab.progress import CancelledError, unwatched

MODELS = [{"name": "kNN", "kind": "knn"}, {"name": "Forest", "kind": "random_forest", "trees": 40}]
ENDLESS = {
    "analysis": "experiment",
    "dataset": "digits",
    "models": [{"kind": "random_forest", "trees": 9000 + i} for i in range(2)],
}


def request(**keys):
    return analyses.parse({"analysis": "experiment", "models": MODELS, "splits": [30], **keys})


def scores(bench, progress=unwatched, **keys):
    return {
        name: x.tolist()
        for name, x in analyses.run(request(**keys), progress, bench=bench).scores.items()
    }


def once_past(share, act):
    pending = [act]

    def progress(done):
        if done >= share and pending:
            pending.pop()()

    return progress


def cancel():
    raise CancelledError


@pytest.fixture(scope="module")
def expected():
    with closing(Bench(workers=1)) as bench:
        return scores(bench)


def test_the_number_of_workers_changes_no_score(bench, expected):
    assert scores(bench) == expected


def test_a_cancelled_run_keeps_its_splits_and_can_be_resumed_and_extended(bench, expected):
    with pytest.raises(CancelledError):
        scores(bench, once_past(0.5, cancel), splits=[20])
    kept = review(request(), prepare(request(), unwatched), bench.ledger)
    assert 2 < kept.finished_splits < 20
    assert "provisional" in kept.notes[0]
    first_fit = bench.ledger.fits(study := prepare(request(), unwatched).study, study.models[1])[0]
    assert scores(bench) == expected
    assert bench.ledger.fits(study, study.models[1])[0] is first_fit


def test_another_metric_or_alpha_needs_no_refit(bench):
    scores(bench)
    assert len(scores(bench, lambda _: cancel(), metric="log_loss", alpha=0.01)["kNN"]) == 30


def test_cancel_does_not_wait_for_a_fit():
    others = set(multiprocessing.active_children())
    with closing(Bench(workers=2)) as bench:
        with pytest.raises(CancelledError):
            analyses.run(analyses.parse(ENDLESS), lambda _: cancel(), bench=bench)
        assert set(multiprocessing.active_children()) == others


def test_a_model_that_fails_spares_the_rest(bench, expected):
    result = analyses.run(
        request(models=[*MODELS, {"name": "Greedy", "kind": "knn", "neighbors": 500}]), bench=bench
    )
    assert {name: x.tolist() for name, x in result.scores.items()} == expected
    assert "“Greedy” failed" in result.notes[0]


def test_killed_workers_are_replaced(bench, expected):
    def kill_all():
        for process in multiprocessing.active_children():
            process.kill()

    assert scores(bench, once_past(0.3, kill_all)) == expected


def test_workers_do_not_outlive_a_killed_parent(tmp_path):
    (path := tmp_path / "endless.json").write_text(str(ENDLESS).replace("'", '"'))
    main = Path(__file__).parents[2] / "main.py"
    with subprocess.Popen([sys.executable, main, "run", path, "--workers", "2"]) as parent:
        while (
            len(workers := psutil.Process(parent.pid).children()) < 3
        ):  # And the resource tracker.
            assert parent.poll() is None
            time.sleep(0.05)
        parent.kill()
    _, alive = psutil.wait_procs(workers, timeout=20)
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.filterwarnings("ignore")  # Dask's own, about the worker that is killed.
def test_a_cluster_gives_the_same_scores_though_a_worker_is_killed(expected):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        address, victim = cluster.scheduler_address, psutil.Process(cluster.workers[0].pid)
        assert scores(Bench(cluster=address), once_past(0.3, victim.kill)) == expected
        assert not victim.is_running()
    with pytest.raises(InputError, match="cannot be used"):
        scores(Bench(cluster=address))
