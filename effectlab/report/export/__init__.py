"""Each module renders any report, and does its own escaping.

A document exporter is `save(elements, path)`. Those with figures must run on matplotlib's thread.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from effectlab.report.document import Element

# By extension: the module and the format's name.
DOCUMENTS = {
    ".docx": ("word", "Word"),
    ".pdf": ("pdf", "PDF"),
    ".html": ("web_page", "Web page"),
    ".md": ("markdown", "Markdown"),
    ".tex": ("latex", "LaTeX"),
    ".xlsx": ("spreadsheet", "Excel"),
    ".csv": ("delimited", "CSV"),
}
PICTURES = {".png": "PNG", ".tiff": "TIFF", ".tif": "TIFF", ".svg": "SVG", ".pdf": "PDF"}


def save_document(elements: Sequence[Element], path: Path) -> None:
    import_module(f"{__name__}.{DOCUMENTS[path.suffix.lower()][0]}").save(elements, path)
