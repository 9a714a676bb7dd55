"""Builds the self-contained app for this platform into `dist/`. The spec calls its helpers."""

import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImageReader

import resources
from effectlab import __version__

ROOT = Path(__file__).resolve().parents[1]
PACKAGING = ROOT / "tools" / "packaging"
BUILD = ROOT / "build"
DIST = ROOT / "dist"
NOTICES = BUILD / "THIRD-PARTY-NOTICES.txt"
ICON = resources.FOLDER / "icons" / "effectlab.svg"

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, the kind.

# PyInstaller leaves these to the system for the sake of graphics drivers. Qt links to them, but
# EffectLab draws without OpenGL, so the plain loaders will do, and then it runs anywhere.
_ASSUMED_PRESENT = ("libGL.so.1", "libEGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.I)


def libraries_a_bare_system_lacks() -> list[Path]:
    if sys.platform != "linux":
        return []
    known = dict(re.findall(r"(\S+) \(.*\) => (\S+)", _output("/sbin/ldconfig", "-p")))
    return [Path(known[name]) for name in _ASSUMED_PRESENT]


def still_needed(binaries: Sequence[Entry]) -> list[Entry]:
    """Drop the Linux libraries that only a dropped Qt plugin linked to, such as all of GTK."""
    if sys.platform != "linux":
        return list(binaries)
    roots = [
        source
        for name, source, kind in binaries
        if kind == "EXTENSION" or re.search("plugins/|libpython", name)
    ]
    # A machine that can print has its own CUPS.
    linking = (source for source in roots if "printsupport/" not in source)
    linked = {*re.findall(r"^\s+(\S+) =>", _output("ldd", *linking), re.M), *_ASSUMED_PRESENT}
    return [entry for entry in binaries if entry[1] in roots or Path(entry[0]).name in linked]


def without_dangling_links(datas: Sequence[Entry], binaries: Sequence[Entry]) -> list[Entry]:
    present = {name for name, _, _ in binaries}
    return [
        entry
        for entry in datas
        if sys.platform != "linux" or entry[2] != "SYMLINK" or entry[1] in present
    ]


def write_icon() -> str:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(reader.size() * 8)
    reader.read().save(str(BUILD / "effectlab.png"))
    with Image.open(BUILD / "effectlab.png") as image:
        image.save(
            icon := BUILD / ("effectlab.icns" if sys.platform == "darwin" else "effectlab.ico")
        )
    return str(icon)


def write_windows_version() -> str:
    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    texts = {
        "ProductName": "EffectLab",
        "FileDescription": "EffectLab",
        "ProductVersion": __version__,
        "FileVersion": __version__,
    }
    strings = ", ".join(f"StringStruct({key!r}, {value!r})" for key, value in texts.items())
    (path := BUILD / "version.txt").write_text(
        f"VSVersionInfo(ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}), "
        f"kids=[StringFileInfo([StringTable('040904B0', [{strings}])]), "
        "VarFileInfo([VarStruct('Translation', [1033, 1200])])])"
    )
    return str(path)


def write_notices(sources: Sequence[str]) -> None:
    """The licence of every package, system library and font that a bundled file came from."""
    bundled = {Path(source).resolve() for source in sources}
    parts = {
        "About Qt": (PACKAGING / "qt-notice.txt").read_text("utf-8"),
        f"Python {platform.python_version()}": _python_licence(),
    }
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = (Path(str(file.locate())).resolve() for file in package.files or ())
        if package.name != "effectlab" and not bundled.isdisjoint(files):
            parts[f"{package.name} {package.version}"] = _licence_of(package)
    parts |= {
        path.stem: path.read_text("utf-8") for path in (resources.FOLDER / "fonts").glob("*.txt")
    }
    parts |= _debian_licences(
        [source for source in sources if source.startswith(("/lib/", "/usr/lib/"))]
    )
    NOTICES.write_text(
        "\n\n".join(f"{'=' * 78}\n{name}\n{'=' * 78}\n\n{text}" for name, text in parts.items()),
        "utf-8",
    )


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    _run(
        sys.executable,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--log-level",
        "WARN",
        "--distpath",
        DIST,
        "--workpath",
        BUILD,
        PACKAGING / "effectlab.spec",
    )
    folder = DIST / "EffectLab"
    name = DIST / f"EffectLab-{__version__}-{platform.system().lower()}-{platform.machine()}"
    if sys.platform == "linux":
        _strip_debug_information(folder)
    if sys.platform == "darwin":
        shutil.rmtree(folder)
        shutil.copytree(DIST / "EffectLab.app", folder / "EffectLab.app", symlinks=True)
    for path in (
        ROOT / "LICENSE",
        NOTICES,
        *([PACKAGING / "menu-entry.sh", ICON] if sys.platform == "linux" else []),
    ):
        shutil.copy(path, folder)
    if sys.platform == "darwin":
        _run(
            "hdiutil", "create", "-ov", "-volname", "EffectLab", "-srcfolder", folder, f"{name}.dmg"
        )
    else:
        shutil.make_archive(
            str(name), "xztar" if sys.platform == "linux" else "zip", DIST, folder.name
        )
    if sys.platform == "win32" and shutil.which("iscc"):
        _run("iscc", f"/DVersion={__version__}", PACKAGING / "effectlab.iss")
    unpacked = sum(path.lstat().st_size for path in folder.rglob("*"))
    for path in DIST.glob(f"EffectLab-{__version__}-*"):
        print(f"{path.name}: {path.stat().st_size / 1e6:.0f} MB; {unpacked / 1e6:.0f} MB unpacked")


def _strip_debug_information(folder: Path) -> None:
    """Only where there is some: `strip` can break a library that a wheel's build has patched."""
    for library in folder.rglob("*.so*"):
        headers = "" if library.is_symlink() else _output("readelf", "-Sd", str(library))
        if ".debug_info" in headers and not re.search(r"\[lib\S+-[0-9a-f]{8}\.so", headers):
            _run("strip", "--strip-debug", library)


def _licence_of(package: Distribution) -> str:
    files = (
        file
        for file in package.files or ()
        if "dist-info" in str(file) and _LICENCE_FILE.search(str(file))
    )
    stated = (
        package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    )
    return "\n\n".join(file.read_text("utf-8") for file in files) or " ".join(stated)


def _python_licence() -> str:
    places = (Path(shutil.__file__).with_name("LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    return next(path for path in places if path.exists()).read_text("utf-8")


def _debian_licences(libraries: Sequence[str]) -> dict[str, str]:
    if not (libraries and shutil.which("dpkg")):
        return {}
    owners = _output("dpkg", "-S", *(f"*/{Path(library).name}" for library in libraries))
    packages = sorted(set(re.findall(r"^([\w.+-]+):", owners, re.M)))
    paths = {package: Path("/usr/share/doc", package, "copyright") for package in packages}
    paths |= {
        name: Path("/usr/share/common-licenses", name) for name in ("LGPL-2.1", "LGPL-3", "GPL-3")
    }
    return {
        name: path.read_text("utf-8", "replace") for name, path in paths.items() if path.exists()
    }


def _output(*words: str) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout


def _run(*words: str | Path) -> None:
    subprocess.run(words, check=True)


if __name__ == "__main__":
    main()
