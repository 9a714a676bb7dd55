"""One self-contained HTML file."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path

from effectlab import files
from effectlab.report.document import Element, Heading, Illustration
from effectlab.report.export.html import body_html
from effectlab.report.export.picture import Styling, picture
from effectlab.report.text import plain

_STYLE = """
body { font: 16px/1.45 "Source Sans 3", "Segoe UI", system-ui, sans-serif; color: #1b2430;
       background: #fff; max-width: 54em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.6em; margin-top: 1.6em; } h2 { font-size: 1.25em; margin-top: 1.8em; }
h3 { font-size: 1em; margin-bottom: .4em; } img { width: 100%; max-width: 46em; }
table { font-variant-numeric: tabular-nums; } .note { color: #5d6878; font-size: .9em; }
"""


def save(elements: Sequence[Element], path: Path) -> None:
    title = next((item.text for item in elements if isinstance(item, Heading)), "")
    files.write(
        path,
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(plain(title))}</title>'
        f"<style>{_STYLE}</style></head><body>\n{body_html(elements, _image)}\n</body></html>\n",
    )


def _image(item: Illustration) -> str:
    content = base64.b64encode(picture(item.figure, "png", Styling(dpi=220))).decode()
    return f'<img src="data:image/png;base64,{content}" alt="{escape(item.figure.name)}">'
