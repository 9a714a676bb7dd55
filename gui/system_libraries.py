"""On Linux, Qt needs libraries that pip cannot bring. Without one it aborts and names none."""

import ctypes
import os
import shutil
import sys

# Each library, and its package on Debian, Fedora and Arch.
_ALWAYS = {
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
}
_INSTALLERS = ("apt-get install", "dnf install", "pacman -S")


def obstacle() -> str | None:
    """What keeps Qt from starting here, with the command that mends it."""
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    wanted = _ALWAYS | (_FOR_X11 if x11 else {})
    if missing := [packages for library, packages in wanted.items() if not _loads(library)]:
        system = next((i for i, x in enumerate(_INSTALLERS) if shutil.which(x.split()[0])), 0)
        packages = " ".join(dict.fromkeys(names[system] for names in missing))
        return (
            "Qt needs system libraries that are missing. Install them with:\n\n    sudo "
            f"{_INSTALLERS[system]} {packages}"
        )
    if x11 and not os.environ.get("DISPLAY"):
        return (
            "There is no display to open a window on. `effectlab run --help` shows how to work "
            "without one."
        )
    return None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(obstacle())
