"""The `triage` command: a subcommand if one is named, else the window."""

import gc
import multiprocessing
import os
import sys
from pathlib import Path

from triage.tuning import tune_process


def main() -> int:
    multiprocessing.freeze_support()
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115  (`triage-window` has no console on Windows)
    sys.stderr = sys.stderr or sys.stdout
    tune_process()
    from triage.cli import arguments

    options = arguments.parse(sys.argv[1:])
    if options.command:
        from triage.cli import commands

        status = commands.run(options)
        gc.freeze()  # so that leaving does not walk them all
        return status

    from triage.ui.launch import run

    return run(options.db, options.files)


if __name__ == "__main__":
    sys.exit(main())
