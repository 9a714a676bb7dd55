"""Pages, laid out by Qt: for a PDF file or a printer. It needs no display."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QCoreApplication, QEventLoop, QIODevice, QMarginsF, QSizeF, QUrl
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPdfWriter,
    QTextDocument,
)

import resources
from effectlab import __version__, files
from effectlab.report.document import Element, Illustration
from effectlab.report.export.html import body_html
from effectlab.report.export.picture import MM_PER_INCH, PAGE_WIDTH_MM, picture

_DPI = 96
_STYLE = """
body { color: #000000; }
h1 { font-size: 20px; margin-top: 24px; }
h2 { font-size: 16px; margin-top: 20px; }
h3 { font-size: 13px; margin-top: 14px; margin-bottom: 4px; } p { margin: 5px 0; }
td, th, .note { font-size: 12px; }
"""


def save(elements: Sequence[Element], path: Path) -> None:
    _application()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator(f"EffectLab {__version__}")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    print_on(writer, elements)
    files.write(path, bytes(buffer.data().data()))


def print_on(device: QPagedPaintDevice, elements: Sequence[Element]) -> None:
    QEventLoop()  # It gives this thread the event dispatcher that the layout's timers ask for.
    device.setPageMargins(QMarginsF(20, 18, 20, 18), QPageLayout.Unit.Millimeter)
    page = device.pageLayout().paintRect(QPageLayout.Unit.Inch).size() * _DPI
    document, font = QTextDocument(), QFont(resources.FONT_FAMILY)
    font.setPixelSize(13)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDefaultStyleSheet(_STYLE)
    width = min(page.width() - 8, PAGE_WIDTH_MM / MM_PER_INCH * _DPI)

    def image(item: Illustration) -> str:
        drawn = QImage.fromData(picture(item.figure, "png"))
        document.addResource(
            QTextDocument.ResourceType.ImageResource, QUrl(f"figure{item.number}"), drawn
        )
        return (
            f'<img src="figure{item.number}" width="{width:.0f}" '
            f'height="{width * drawn.height() / drawn.width():.0f}">'
        )

    document.setHtml(f"<body>{body_html(elements, image)}</body>")
    document.setPageSize(QSizeF(page))
    document.print_(device)


@cache
def _application() -> QCoreApplication:
    """Fonts need an application. The command line has none yet, and perhaps no display."""
    if running := QGuiApplication.instance():
        return running
    application = QGuiApplication(["effectlab", "-platform", "offscreen"])
    for path in resources.font_files():
        QFontDatabase.addApplicationFont(str(path))
    return application
