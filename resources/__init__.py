"""Fonts, icons, worked examples, formulas and help pages."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONT_FAMILY = "Source Sans 3"


def font_files() -> list[Path]:
    return sorted((FOLDER / "fonts").glob("*.ttf"))
