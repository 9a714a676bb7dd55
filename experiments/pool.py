"""Worker processes that can be stopped mid-fit, and replaced when one dies.

`ProcessPoolExecutor` can do neither: it has no way to end a running task, and one dead worker
breaks it for good. Spawn is the start method that also works in a frozen app.
"""

import multiprocessing
import os
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import wait
from typing import TYPE_CHECKING, Protocol

from experiments.tasks import Failure, Outcome, Task
from experiments.worker import send_dataset, serve

if TYPE_CHECKING:  # Workers start before this process has paid for importing scikit-learn.
    from experiments.datasets import Dataset

POLL_SECONDS = 0.05

# Finished tasks in any order, with None at least every POLL_SECONDS so that the caller can stop.
Outcomes = Generator[tuple[Task, Outcome] | None, None, None]


class Pool(Protocol):
    def run(self, dataset: "Dataset", tasks: Iterator[Task]) -> Outcomes:
        """Closing the generator abandons the tasks that are under way."""

    def close(self) -> None: ...


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self.task: Task | None = None
        self._dataset = ""
        # A large message blocks until the worker has started and read it; the supervisor must not.
        self._sender = ThreadPoolExecutor(1, "sender")

    def give(self, dataset: "Dataset", task: Task) -> None:
        if self._dataset != dataset.fingerprint:
            self._sender.submit(send_dataset, self.connection, dataset)
        self._sender.submit(self.connection.send, task)
        self._dataset, self.task = dataset.fingerprint, task

    def answer(self) -> Outcome | None:
        """None if the process has died."""
        with suppress(EOFError, OSError):
            return self.connection.recv()
        return None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._sender.shutdown(cancel_futures=True)
        self.connection.close()


class LocalPool:
    """Workers stay warm between runs. Use it from one thread at a time."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or available_cores()
        self._workers: list[_Worker] = []

    def warm_up(self) -> None:
        self._workers += [_Worker() for _ in range(self.size - len(self._workers))]

    def run(self, dataset: "Dataset", tasks: Iterator[Task]) -> Outcomes:
        again, tried = list[Task](), set[Task]()
        try:
            while busy := self._hand_out(dataset, again, tasks):
                answered = wait([worker.connection for worker in busy], POLL_SECONDS)
                for worker in (worker for worker in busy if worker.connection in answered):
                    task, outcome, worker.task = worker.task, worker.answer(), None
                    if outcome is None:
                        self._retire(worker)
                    if task and outcome is None and task not in tried:
                        tried.add(task)
                        again.append(task)
                    elif task:
                        yield (
                            task,
                            outcome
                            or Failure("its process died twice, perhaps for lack of memory"),
                        )
                yield None
        finally:
            for worker in [worker for worker in self._workers if worker.task]:
                self._retire(worker)

    def close(self) -> None:
        while self._workers:
            self._retire(self._workers[-1])

    def _hand_out(
        self, dataset: "Dataset", again: list[Task], tasks: Iterator[Task]
    ) -> list[_Worker]:
        for worker in [w for w in self._workers if not (w.task or w.process.is_alive())]:
            self._retire(worker)
        while sum(worker.task is not None for worker in self._workers) < self.size:
            if (task := again.pop() if again else next(tasks, None)) is None:
                break
            if all(worker.task for worker in self._workers):
                self._workers.append(_Worker())
            next(worker for worker in self._workers if not worker.task).give(dataset, task)
        return [worker for worker in self._workers if worker.task]

    def _retire(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.stop()
