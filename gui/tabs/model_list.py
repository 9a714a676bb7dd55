"""The field that lists an experiment's models and their settings."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QWidget

from effectlab.errors import InputError
from experiments.models import KINDS
from gui import widgets
from gui.form.choices import Choice
from gui.form.fields import Field, Number, Text, Toggle
from gui.form.form import Form

_DEFAULT = [{"kind": "knn", "name": "kNN"}, {"kind": "random_forest", "name": "Forest"}]
_MOST_MODELS = 12


class _ModelCard(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("card", "floating")
        self.form = form = Form(self)
        form.add(
            Choice("kind", "Model", {kind: entry.title for kind, entry in KINDS.items()}),
            Text("name", "Name", "Optional"),
        )
        settings = [
            Number("neighbors", "Neighbours", default=5, whole=True),
            Number("trees", "Trees", default=100, whole=True),
            Number("c", "C", default=1),
            Choice("kernel", "Kernel", {"rbf": "RBF", "linear": "Linear"}),
            Number("learning_rate", "Rate", default=0.1),
            Number("max_depth", "Depth", "No limit", whole=True),
        ]
        scale = Toggle("scale", "Scale features")
        scale.setContentsMargins(0, 24, 0, 0)
        form.add(*(field.when(partial(self._has, field.key)) for field in settings), scale)
        self.remove = widgets.icon_button(self, "remove", "Remove this model", None)
        widgets.row(
            form,
            widgets.column(self.remove, widgets.STRETCH),
            spacing=0,
            on=self,
            margins=(widgets.GAP, widgets.GAP),
        )

    def _has(self, key: str) -> bool:
        return key in KINDS[self.form["kind"]].settings


class ModelList(Field):
    def __init__(self, key: str) -> None:
        super().__init__(key, "")
        self.title = "Models"
        self._pool: list[_ModelCard] = []
        self.cards: list[_ModelCard] = []
        self._cards_layout = widgets.column()
        self.add_button = widgets.button(self, "Add a model", self._add, "quiet", "add")
        self._layout.addLayout(self._cards_layout)
        self._layout.addLayout(widgets.row(self.add_button, widgets.STRETCH))
        self.restore(_DEFAULT)

    def state(self) -> list[dict[str, Any]]:
        return [card.form.state() for card in self.cards]

    def restore(self, state: Any) -> None:
        self.cards = widgets.pooled(self._pool, len(state), self._cards_layout, self._new_card)
        for card, settings in zip(self.cards, state, strict=True):
            card.form.restore(settings)
            card.form.update_rows()
            card.remove.setEnabled(len(state) > 2)
        self.add_button.setEnabled(len(state) < _MOST_MODELS)

    def value(self) -> Any:
        models = []
        for index, card in enumerate(self.cards):
            try:
                models.append(card.form.request())
            except InputError as error:
                raise InputError(f"{self.key}.{index}.{error.field}", error.message) from error
        return models

    def _new_card(self) -> _ModelCard:
        card = _ModelCard(self)
        card.form.edited.connect(partial(self._on_edit, card))
        card.remove.clicked.connect(lambda: self._remove(card))
        return card

    def _on_edit(self, card: _ModelCard, key: str) -> None:
        name = card.form.fields["name"]
        if key == "kind" and name.state() in [model["name"] for model in _DEFAULT]:
            name.restore("")  # A forest must not go on being called kNN.
        card.form.update_rows()
        self.edited.emit()

    def _add(self) -> None:
        used = {card.form["kind"] for card in self.cards}
        self.restore(
            [*self.state(), {"kind": next((kind for kind in KINDS if kind not in used), "knn")}]
        )
        self.edited.emit()

    def _remove(self, card: _ModelCard) -> None:
        self.restore([other.form.state() for other in self.cards if other is not card])
        self.edited.emit()
