"""The `triage` command: a subcommand if one is named, else the window."""

import gc
import multiprocessing
import sys

from triage.tuning import tune_process


def main() -> int:
    multiprocessing.freeze_support()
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
