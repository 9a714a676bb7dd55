"""What is wrong with the data, with a button for each way on where the cause is known."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from effectlab.data import editing
from effectlab.data.picker import DECIMAL_ADVICE
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from gui import widgets
from gui.data.grid import Grid
from gui.workspace import own_mark

Remedies = Mapping[str, Callable[[], object]]


class Trouble(QWidget):
    def __init__(self, parent: QWidget, grid: Grid) -> None:
        super().__init__(parent)
        self._grid = grid
        self._remedies: list[Callable[[], object]] = []
        self.message = widgets.label(self, role="error", wrap=True)
        self._buttons = [widgets.button(self, "", partial(self._remedy, i)) for i in range(2)]
        widgets.column(self.message, widgets.row(*self._buttons), spacing=widgets.TIGHT, on=self)
        self.hide()

    def explain(self, error: InputError) -> None:
        if error.field == "data.decimal":
            self.say(error.message.removesuffix(DECIMAL_ADVICE), self._decimal_marks())
        else:
            self.say(error.message, self._for_stray_text() if "holds text" in error.message else {})

    def say(self, message: str, remedies: Remedies | None = None) -> None:
        self.message.setText(message)
        self.setVisible(bool(message))
        titles, self._remedies = list(remedies or {}), list((remedies or {}).values())
        for index, button in enumerate(self._buttons):
            button.setText(titles[index] if index < len(titles) else "")
            button.setVisible(index < len(titles))

    def _remedy(self, index: int) -> None:
        self._remedies[index]()

    def _decimal_marks(self) -> Remedies:
        dataset = self._grid.dataset
        doubt = (dataset.profile and dataset.profile.doubt) or {}
        return {
            f"It means {as_typed(meaning).replace('.', own_mark())}": partial(
                dataset.edit, "the decimal mark", partial(editing.with_decimal, mark=mark)
            )
            for mark, meaning in doubt.items()
        }

    def _for_stray_text(self) -> Remedies:
        dataset = self._grid.dataset
        if not (dataset.profile and (stray := dataset.profile.first_stray)):
            return {}
        clear = partial(dataset.edit, "clearing text", editing.without_strays)
        name = partial(dataset.edit, "naming columns", editing.with_first_row_as_names)
        if stray[0] == 0:
            return {"Treat text as missing": clear, "Use row 1 as names": name}
        return {"Show the cell": partial(self._grid.go_to, *stray), "Treat text as missing": clear}
