"""Messages and file choosers."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gui.workspace import recent_files

_Button = QMessageBox.StandardButton


def message(
    parent: QWidget, text: str, detail: str = "", buttons: _Button = _Button.Ok
) -> QMessageBox:
    """It does not block: jobs and autosave carry on behind it."""
    box = QMessageBox(
        QMessageBox.Icon.NoIcon,
        "EffectLab",
        "\n\n".join(filter(None, [text, detail])),
        buttons,
        parent,
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.finished.connect(box.deleteLater)
    box.open()
    return box


def ask_what_to_open(parent: QWidget, title: str, kinds: str, extensions: list[str]) -> Path | None:
    patterns = f"{kinds} ({' '.join(f'*.{extension}' for extension in extensions)});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_usual_folder()), patterns)
    return Path(name) if name else None


def ask_where_to_save(
    parent: QWidget, title: str, name: Path, formats: Mapping[str, str]
) -> Path | None:
    """The chosen format's extension is added before the dialog asks about overwriting."""
    dialog = QFileDialog(parent, title, str(_usual_folder() / name.with_suffix("")))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    filters = {f"{kind} (*{extension})": extension for extension, kind in formats.items()}
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    if path and path.suffix.lower() not in formats:  # A name with a dot in it, such as “run 1.2”.
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if (
            path.exists()
            and QMessageBox.question(parent, title, "A file of that name exists. Replace it?")
            != _Button.Yes
        ):
            path = None
    dialog.deleteLater()
    return path


def _usual_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())
