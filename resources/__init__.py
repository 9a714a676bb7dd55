"""Fonts, icons, worked examples, formulas and help pages."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONT_FAMILY = "Source Sans 3"
CJK_FONT_FAMILY = "Droid Sans Fallback"  # A workstation may have no font for Chinese or Japanese.


def font_files() -> list[Path]:
    return sorted((FOLDER / "fonts").glob("*.ttf"))
