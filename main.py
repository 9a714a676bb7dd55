"""Starts the window, or the command line when given a subcommand."""

import atexit
import gc
import multiprocessing
import os
import sys


def main() -> int:
    multiprocessing.freeze_support()
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    atexit.register(gc.freeze)  # Nor need the exit wait for them to be swept.
    if getattr(sys, "frozen", False):
        # PyInstaller points it at a new folder on every start, and matplotlib then scans all fonts.
        os.environ.pop("MPLCONFIGDIR", None)
    from effectlab import cli

    arguments = cli.parse_arguments(sys.argv[1:])
    if arguments.command != "open":
        return cli.run(arguments)
    from gui.launch import launch

    return launch(arguments.file)


if __name__ == "__main__":
    sys.exit(main())
