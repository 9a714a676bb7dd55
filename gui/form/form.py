"""Rows of fields that show when they apply, and give a request, a state, and places for errors."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from effectlab.errors import InputError
from gui import widgets
from gui.form.fields import Field, Number

Condition = Callable[[], object]
F = TypeVar("F", bound=Field)


@dataclass(frozen=True)
class _Row:
    widget: QWidget
    fields: tuple[Field, ...]
    applies: Condition
    message: QLabel
    section: QWidget | None


class Form(QWidget):
    edited = Signal(str)  # The key of the field.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.fields: dict[str, Field] = {}
        self._defaults: dict[str, Any] = {}
        self._rows: list[_Row] = []
        self._outer = self._layout = widgets.column(spacing=widgets.GAP, on=self)
        self._section: QWidget | None = None
        self._active: list[Field] = []

    def __getitem__(self, key: str) -> Any:
        """What is entered in a field."""
        return self.fields[key].state()

    def field(self, key: str, kind: type[F]) -> F:
        if not isinstance(found := self.fields[key], kind):
            raise TypeError(f"{key} is no {kind.__name__}")
        return found

    def section(self, title: str, folded: bool = False) -> None:
        """The rows that follow go under this heading."""
        if folded:
            self._section = fold = widgets.Fold(self, title)
            self._layout = widgets.column(on=fold.body)
        else:
            self._section = section = QWidget(self)
            self._layout = widgets.column(widgets.label(section, title, "heading"), on=section)
            self._layout.setContentsMargins(0, widgets.GAP, 0, 0)
        self._outer.addWidget(self._section)

    def add(self, *items: QWidget, when: Condition = lambda: True) -> None:
        """One row, of fields or any other widgets."""
        holder = QWidget(self)
        message = widgets.label(holder, role="error", wrap=True)
        line: QBoxLayout = widgets.row()
        for item in items:
            line.addWidget(item, 1)
        widgets.column(line, message, spacing=2, on=holder)
        message.hide()
        self._layout.addWidget(holder)
        fields = tuple(item for item in items if isinstance(item, Field))
        self._rows.append(_Row(holder, fields, when, message, self._section))
        for field in fields:
            self.fields[field.key], self._defaults[field.key] = field, field.state()
            field.edited.connect(lambda field=field: self._on_edit(field))
            if isinstance(field, Number):
                field.unit = lambda: self["unit"].strip()

    def update_rows(self) -> None:
        self._active, sections = [], dict[QWidget, bool]()
        for row in self._rows:
            applying = [field for field in row.fields if field.applies()] if row.applies() else []
            shown = bool(applying or (row.applies() and not row.fields))
            for field in row.fields:
                field.setVisible(field in applying)
            row.widget.setVisible(shown)
            self._active += applying
            if row.section:
                sections[row.section] = sections.get(row.section, False) or shown
        for section, shown in sections.items():
            section.setVisible(shown)

    def request(self) -> dict[str, Any]:
        """The fields that apply, nested by their keys. A step that is a number makes a list."""
        nested: dict[str, Any] = {}
        for field in self._active:
            if field.key.startswith("_"):
                continue
            *path, last = field.key.split(".")
            node = nested
            for step in path:
                node = node.setdefault(step, {})
            if (value := field.value()) is not None:
                node[last] = value
        return _with_lists(nested)

    def state(self) -> dict[str, Any]:
        """What the user has set. The rest is a default, or follows from the data."""
        return {
            key: field.state() for key, field in self.fields.items() if field.chosen and field.saved
        }

    def settings(self) -> dict[str, Any]:
        """The part of the state that names nothing in the data."""
        return {key: x for key, x in self.state().items() if not self.fields[key].follows_data}

    def restore(self, state: Mapping[str, Any]) -> None:
        for key, field in self.fields.items():
            if field.saved:
                field.chosen = key in state
                field.restore(state.get(key, self._defaults[key]))

    def show_error(self, error: InputError) -> QLabel | None:
        """Put it under its field, if that is in view, and return the label that it is in."""
        self.clear_errors()
        path = error.field.split(".")
        keys = [".".join(path[:end]) for end in range(len(path), 0, -1)]
        matches = [field for key in keys for field in self._active if field.key == key]
        matches += [field for field in self._active if field.key.startswith(f"{error.field}.")]
        if not matches:
            return None
        field = matches[0]
        row = next(row for row in self._rows if field in row.fields)
        blank = field.state() == ""
        row.message.setText(self.in_own_words(error))
        widgets.restyle(row.message, "role", "label" if blank else "error")
        widgets.restyle(field.editor, "invalid", not blank)
        row.message.show()
        if isinstance(row.section, widgets.Fold):
            row.section.set_open(True)
        return row.message

    def clear_errors(self) -> None:
        for row in self._rows:
            if not row.message.isHidden():
                row.message.hide()
                for field in row.fields:
                    widgets.restyle(field.editor, "invalid", False)

    def in_own_words(self, error: InputError) -> str:
        """A message that starts with a request's key starts with its field's title instead."""
        titles = {field.key.rpartition(".")[2]: field.title for field in self._active}
        return re.sub(
            r"^“(\w+)”(?= (is needed|must|does not apply))",
            lambda key: f"“{titles.get(key[1]) or key[1]}”",
            error.message,
        )

    def _on_edit(self, field: Field) -> None:
        field.chosen = True
        self.edited.emit(field.key)


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() for key in node):
        return [_with_lists(item) for item in node.values()]
    return {key: item if key == "levels" else _with_lists(item) for key, item in node.items()}
