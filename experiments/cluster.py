"""The same work on a Dask cluster that the user names. Its workers need EffectLab installed."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from distributed import Client, KilledWorker
from threadpoolctl import threadpool_limits

from experiments.datasets import Dataset
from experiments.fitting import fit_and_score
from experiments.pool import Outcomes
from experiments.tasks import Failure, Outcome, Task

_CONNECT_SECONDS = 5
_TASKS_A_THREAD = 4
_POLL_SECONDS = 0.01


class ClusterPool:
    """Raises OSError when the cluster cannot be reached, has no workers, or goes away."""

    def __init__(self, address: str) -> None:
        self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)

    def run(self, dataset: Dataset, tasks: Iterator[Task]) -> Outcomes:
        if not (threads := sum(self._client.nthreads().values())):
            raise ConnectionError("it has no workers")
        # As a task's result, unlike scattered data, it is made again if its worker dies.
        shared = self._client.submit(_same, dataset, pure=False)
        running: dict[Any, Task] = {}
        try:
            while True:
                for task in islice(tasks, _TASKS_A_THREAD * threads - len(running)):
                    running[self._client.submit(_on_one_thread, shared, task, pure=False)] = task
                if not running:
                    return
                time.sleep(_POLL_SECONDS)
                for future in [future for future in running if future.done()]:
                    yield running.pop(future), _outcome(future)
                yield None
        finally:
            if self._client.status == "running":
                self._client.cancel([*running, shared])

    def close(self) -> None:
        self._client.close()


def _same(dataset: Dataset) -> Dataset:
    return dataset


def _on_one_thread(dataset: Dataset, task: Task) -> Outcome:
    with threadpool_limits(1):
        return fit_and_score(dataset, task)


def _outcome(future: Any) -> Outcome:
    if future.cancelled():
        raise ConnectionError("it dropped the work")
    try:
        return future.result()
    except KilledWorker:
        return Failure("its worker died repeatedly, perhaps for lack of memory")
