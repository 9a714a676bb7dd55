"""The loop of a worker process. It imports little itself, so that workers can start early."""

import gc
import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from experiments.datasets import Dataset


def send_dataset(connection: "Connection[object, object]", dataset: "Dataset") -> None:
    """The features go as they lie in memory. Packing a copy would hold up the window."""
    connection.send(replace(dataset, features=dataset.features[:0]))
    connection.send_bytes(dataset.features.astype(float, order="C", copy=False).data.cast("B"))


def serve(connection: "Connection[object, object]") -> None:
    """Answer each task with its outcome. A data set that arrives stays for the tasks after it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # The window comes first.

    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.

    import numpy as np
    from threadpoolctl import threadpool_limits

    from experiments.datasets import Dataset
    from experiments.fitting import fit_and_score
    from experiments.tasks import Task

    # One thread each: the processes fill the cores, and sums keep one order at any worker count.
    with threadpool_limits(1), suppress(EOFError, OSError):
        while True:
            message = connection.recv()
            if isinstance(message, Dataset):
                features = np.frombuffer(connection.recv_bytes()).reshape(len(message.target), -1)
                dataset = replace(message, features=features)
            elif isinstance(message, Task):
                connection.send(fit_and_score(dataset, message))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
