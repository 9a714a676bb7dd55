"""One figure for a journal: always on white, at a real size, with its text kept as text."""

import io
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from PIL import Image

from effectlab import files
from effectlab.errors import InputError
from effectlab.report.document import Illustration
from effectlab.report.drawing import drawn
from effectlab.report.export import PICTURES
from effectlab.report.figure import Figure
from effectlab.report.palette import GREY, LIGHT

MM_PER_INCH = 25.4
PAGE_WIDTH_MM = 160.0
_MOST_PIXELS = 80_000_000


@dataclass(frozen=True)
class Styling:
    width_mm: float = PAGE_WIDTH_MM
    dpi: float = 300
    greyscale: bool = False
    title: str = ""
    labels: dict[tuple[int, str], str] = field(default_factory=dict)  # By panel and axis.

    def __post_init__(self) -> None:
        if not 30 <= self.width_mm <= 1000:
            raise InputError("width_mm", f"The width must be 30 to 1000 mm, not {self.width_mm:g}.")
        if not 50 <= self.dpi <= 2400:
            raise InputError("dpi", f"The resolution must be 50 to 2400 dpi, not {self.dpi:g}.")

    def height_mm(self, figure: Figure) -> float:
        return min(215, figure.height * max(0.48 * self.width_mm, min(0.8 * self.width_mm, 68)))


def picture(figure: Figure, kind: str, styling: Styling | None = None) -> bytes:
    """`kind` is png, tiff, svg or pdf."""
    if f".{kind}" not in PICTURES:
        raise InputError("output", f"A figure is saved as png, tiff, svg or pdf, not as “{kind}”.")
    styling = styling or Styling()
    inches = styling.width_mm / MM_PER_INCH, styling.height_mm(figure) / MM_PER_INCH
    raster = kind not in ("svg", "pdf")
    if raster and inches[0] * inches[1] * styling.dpi**2 > _MOST_PIXELS:
        raise InputError("dpi", "That is more than 80 million pixels. Lower the width or the dpi.")
    panels = [
        replace(
            panel,
            **{
                axis: replace(getattr(panel, axis), label=text)
                for (at, axis), text in styling.labels.items()
                if at == index
            },
        )
        for index, panel in enumerate(figure.panels)
    ]
    palette = GREY if styling.greyscale else LIGHT
    points = 8 if styling.width_mm < 120 else 9
    content = io.BytesIO()
    with drawn(replace(figure, panels=panels), palette, inches, styling.dpi, points) as canvas:
        if styling.title:
            canvas.suptitle(styling.title, x=0.01, ha="left", fontweight="semibold")
        canvas.savefig(content, format="png" if raster else kind, dpi=styling.dpi)
    return _for_print(content, kind, styling) if raster else content.getvalue()


def save_beside(document: Path, item: Illustration, kind: str) -> str:
    """Write a document's figure next to it, under a name that needs no escaping."""
    name = f"{re.sub('[^A-Za-z0-9]+', '-', document.stem)}-figure-{item.number}.{kind}"
    files.write(document.with_name(name), picture(item.figure, kind))
    return name


def _for_print(png: io.BytesIO, kind: str, styling: Styling) -> bytes:
    """Journals refuse an alpha channel, and want TIFFs compressed by LZW."""
    content = io.BytesIO()
    with Image.open(png) as image:
        flat = image.convert("L" if styling.greyscale else "RGB")
    flat.save(
        content, "png" if kind == "png" else "tiff", dpi=(styling.dpi,) * 2, compression="tiff_lzw"
    )
    return content.getvalue()
