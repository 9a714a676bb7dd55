# PyInstaller's recipe for all three platforms. `python tools/dev.py bundle` runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parents[1]
sys.path.insert(0, str(ROOT))

from effectlab import __version__
from effectlab.provenance import LIBRARIES
from tools import bundle

UNUSED_MODULES = [
    "distributed", "dask", "hypothesis", "IPython", "mypy", "openpyxl", "pytest", "_pytest",
    "psutil", "rich", "pygments", "setuptools", "tkinter", "tornado", "xarray", "yaml", "jinja2",
    "readline", "_curses", "sqlite3", "ssl", "_ssl", "dbm",  # readline and gdbm are under the GPL.
    "PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "lxml.objectify",
    "_hashlib", "scipy.signal", "scipy.odr", "lxml.html", "lxml.isoschematron",
    "PySide6.QtNetwork", "PySide6.QtOpenGL",
]
UNUSED_FILES = re.compile(
    r"Qt6?(Network|Qml|Quick|OpenGL|Pdf|VirtualKeyboard|Wayland|WlShell|EglF)|opengl32sw"
    r"|PySide6/(Qt/)?translations|plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland|xcbglint)"
    r"|plugins/platforms/.*(eglfs|linuxfb|minimal|vkkhr|vnc|wayland)|qgtk3|imageformats/(?!.*qsvg)"
    r"|fonts/ttf/(cm|STIX|DejaVuSerif|DejaVuSansMono|LICENSE_STIX)|mpl-data/(sample_data|images)|sklearn/datasets/(images|tests)|\.(pyx|pxd|pxi|pyi|tp|cpp|h)$"
)

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    binaries=[(str(path), ".") for path in bundle.libraries_a_bare_system_lacks()],
    datas=[
        *((str(path), f"resources/{path.name}") for path in (ROOT / "resources").iterdir() if path.is_dir() and path.name != "__pycache__"),
        *(entry for name in LIBRARIES for entry in copy_metadata(name)),
    ],
    hiddenimports=[module for package in ("effectlab", "experiments", "gui") for module in collect_submodules(package)],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf"]}},
)
datas = [entry for entry in analysis.datas if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
binaries = bundle.still_needed([entry for entry in analysis.binaries if not UNUSED_FILES.search(Path(entry[0]).as_posix())])
datas = bundle.without_dangling_links(datas, binaries)
bundle.write_notices([source for _, source, _ in (*analysis.pure, *binaries) if source])

modules = PYZ(analysis.pure)
icon, version = bundle.write_icon(), bundle.write_windows_version() if sys.platform == "win32" else None


def program(name, console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, version=version)


# A windowed Windows program has no stdout, so the command line gets a program of its own.
programs = [program("effectlab", True)] if sys.platform == "linux" else [program("EffectLab", False), program("effectlab-cli", True)]
folder = COLLECT(*programs, binaries, datas, name="EffectLab")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="EffectLab.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.effectlab.EffectLab",
        info_plist={
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [{"CFBundleTypeName": "EffectLab project", "CFBundleTypeExtensions": ["effectlab"], "CFBundleTypeRole": "Editor"}],
        },
    )
