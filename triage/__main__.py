"""The `triage` command: a subcommand if one is named, else the window."""

import gc
import multiprocessing
import os
import sys


def main() -> int:
    multiprocessing.freeze_support()
    # Our matrices are tiny, and starting a pool of threads for them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports and batches make many objects, and hardly any cycles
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
