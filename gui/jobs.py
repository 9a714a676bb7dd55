"""Work off the window's thread. A job ends as exactly one of done, failed or cancelled."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from effectlab.errors import InputError
from effectlab.progress import CancelledError, Progress

T = TypeVar("T")

# Thousands of small numpy calls drop and retake Python's lock faster than the window can wake to
# claim it, so a job pauses now and then.
_TURN_SECONDS, _PAUSE_SECONDS = 0.001, 0.00005


class Jobs(QObject):
    """The threads, and the one long-lived relay that brings their results to the window."""

    _relay = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads = ThreadPoolExecutor(6, "job")
        self._drawing_thread = ThreadPoolExecutor(1, "drawing")  # matplotlib is not thread-safe.
        self._busy: set[Channel] = set()
        self._closed = False
        self._relay.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def channel(self, owner: QObject | None = None, drawing: bool = False) -> "Channel":
        """Its jobs are cancelled when `owner` is destroyed."""
        threads = self._drawing_thread if drawing else self._threads
        channel = Channel(threads, self._relay.emit, self._busy, keep_pace=drawing)
        if owner:
            owner.destroyed.connect(lambda: channel.cancel())
        return channel

    @property
    def idle(self) -> bool:
        return not self._busy

    def close(self) -> None:
        self._closed = True
        for channel in list(self._busy):
            channel.cancel(quietly=True)
        for threads in (self._threads, self._drawing_thread):
            threads.shutdown(cancel_futures=True)

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[InputError], object] | None
    cancelled: Callable[[], object] | None
    stop: threading.Event = field(default_factory=threading.Event)
    share: float = 0.0
    paused_at: float = 0.0

    def report(self, share: float) -> None:
        self.share = share
        if self.stop.is_set():
            raise CancelledError
        if time.perf_counter() - self.paused_at > _TURN_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            self.paused_at = time.perf_counter()

    def cancel(self) -> None:
        if not self.stop.is_set():
            self.stop.set()
            if self.cancelled:
                self.cancelled()


class Channel:
    """One line of work, in which the newest job wins. One runs at a time, so none pile up.

    With `keep_pace` the running job is let finish, so that a figure follows a dragged slider.
    """

    def __init__(
        self,
        threads: ThreadPoolExecutor,
        relay: Callable[[object], None],
        busy: set["Channel"],
        keep_pace: bool,
    ) -> None:
        self._threads, self._relay, self._keep_pace = threads, relay, keep_pace
        self._busy = busy
        self._running: _Job | None = None
        self._waiting: _Job | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def share(self) -> float:
        return self._running.share if self._running and not self._waiting else 0.0

    def submit(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        """The three callbacks run on the window's thread."""
        self._cancel(self._waiting, None if self._keep_pace else self._running)
        self._waiting = _Job(work, done, failed, cancelled)
        self._start_next()

    def cancel(self, quietly: bool = False) -> None:
        for job in filter(None, (self._waiting, self._running)) if quietly else ():
            job.stop.set()
        self._cancel(self._waiting, self._running)

    def _cancel(self, *jobs: _Job | None) -> None:
        self._waiting = None
        for job in filter(None, jobs):
            job.cancel()

    def _start_next(self) -> None:
        if self._running is None and (job := self._waiting):
            self._running, self._waiting = job, None
            self._busy.add(self)
            future = self._threads.submit(job.work, job.report)
            future.add_done_callback(lambda _: self._relay(partial(self._finish, job, future)))

    def _finish(self, job: _Job, future: Future[Any]) -> None:
        self._running = None
        self._busy.discard(self)
        self._start_next()
        if job.stop.is_set():
            return
        if (error := future.exception()) is None:
            job.done(future.result())
            return
        if not (isinstance(error, InputError) and job.failed):
            sys.excepthook(type(error), error, error.__traceback__)
            error = InputError("", "Something went wrong inside EffectLab.")
        if job.failed:
            job.failed(error)
