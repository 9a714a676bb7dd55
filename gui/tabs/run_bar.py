"""Run and Cancel, with the progress and the time left."""

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from gui import widgets
from gui.jobs import Channel

_TICK_MILLISECONDS = 400


class RunBar(QFrame):
    ticked = Signal()

    def __init__(self, parent: QWidget, channel: Channel) -> None:
        super().__init__(parent)
        self.setObjectName("footer")
        self._channel = channel
        self._first_progress: tuple[float, float] | None = None
        self.button = widgets.button(self, "Run", None, "primary")
        self.button.setShortcut("Ctrl+Return")
        self.status = widgets.label(self, role="label", wrap=True)
        self.bar = QProgressBar(self, textVisible=False, maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.bar.hide()
        layout = widgets.row(
            widgets.column(self.status, self.bar, spacing=widgets.TIGHT),
            self.button,
            spacing=widgets.WIDE,
            on=self,
            margins=(widgets.WIDE, widgets.GAP),
        )
        layout.setStretch(0, 1)
        self._ticker = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticker.timeout.connect(self._tick)

    @property
    def running(self) -> bool:
        return self._ticker.isActive()

    def start(self) -> None:
        self._first_progress = None
        self._ticker.start()
        self.bar.setValue(0)
        self.bar.show()
        self.button.setText("Cancel")
        self.status.setText("Starting…")

    def stop(self) -> None:
        self._ticker.stop()
        self.bar.hide()

    def rest(self, finished: int, wanted: int) -> None:
        if not self.running:
            self.button.setText("Resume" if 0 < finished < wanted else "Run")
            self.status.setText(f"{finished:,} of {wanted:,} splits fitted" if wanted else "")

    def _tick(self) -> None:
        now, share = time.monotonic(), self._channel.share
        self.bar.setValue(round(1000 * share))
        if self._first_progress and share > self._first_progress[1]:
            # From the first finished fit on, so that starting the workers does not count.
            started, start_share = self._first_progress
            left = (now - started) * (1 - share) / (share - start_share)
            self.status.setText(
                f"About {left / 60:.0f} min left"
                if left > 100
                else f"About {max(left, 1):.0f} s left"
            )
        elif share and not self._first_progress:
            self._first_progress = now, share
        self.ticked.emit()
