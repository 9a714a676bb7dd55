"""Runs the reading of a file or a paste, and shows its progress once it takes a while."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from effectlab.data.table import Table
from effectlab.errors import InputError
from effectlab.progress import Progress
from gui import widgets
from gui.jobs import Channel

_TICK_MILLISECONDS = 100


class LoadingBar(QWidget):
    def __init__(self, parent: QWidget, channel: Channel) -> None:
        super().__init__(parent)
        self._channel = channel
        self._bar = QProgressBar(self, textVisible=False)
        self._bar.setAccessibleName("Reading")
        self.cancel = widgets.button(self, "Cancel", channel.cancel, "quiet")
        widgets.row(widgets.label(self, "Reading…", "label"), self._bar, self.cancel, on=self)
        self._ticker = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticker.timeout.connect(self._tick)
        self.hide()

    def read(
        self,
        work: Callable[[Progress], Table],
        done: Callable[[Table], object],
        failed: Callable[[InputError], object],
    ) -> None:
        def finish(table: Table) -> None:
            self._stop()
            done(table)

        def fail(error: InputError) -> None:
            self._stop()
            failed(error)

        self._channel.submit(work, finish, fail, self._stop)
        self._ticker.start()

    def _tick(self) -> None:
        share = self._channel.share
        self._bar.setMaximum(100 if share else 0)
        self._bar.setValue(round(100 * share))
        self.show()

    def _stop(self) -> None:
        self._ticker.stop()
        self.hide()
