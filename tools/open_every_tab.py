"""Opens the installed app's window, and exits with 0 once every tab has drawn its example."""

import os
import sys
import traceback

from gui.application import Application
from gui.tabs import TITLES
from gui.window import Window


def main() -> int:
    def fail(_: object, error: BaseException, __: object) -> None:
        traceback.print_exception(error)
        os._exit(1)

    sys.excepthook = fail
    application, window = Application(), Window()
    window.show()
    for name in TITLES:
        window.show_tab(name)
        while (
            name not in window.tabs or window.tabs[name].report_view.figures.canvas.image.isNull()
        ):
            application.processEvents()
        window.show_help()
    window.close_now()
    print(f"All {len(TITLES)} tabs were drawn.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
