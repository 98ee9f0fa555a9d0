"""The `triage` command: a subcommand if one is named, else the window."""

import gc
import os
import signal
import sys


def main() -> int:
    try:
        return _run()
    except KeyboardInterrupt:
        print("Stopped. What was saved before is kept.", file=sys.stderr)
        return 130


def _run() -> int:
    # Everything is imported in here, so that Ctrl+C during start-up is handled like any other.
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115  (`triage-window` has no console on Windows)
    sys.stderr = sys.stderr or sys.stdout
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            # Unwinding the stack removes temporary files.
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    from triage.tuning import keep_free_memory, tune_process

    tune_process()
    from triage.cli import arguments
    from triage.files import remove_leftovers

    gc.disable()  # parsing imports the command, which makes many objects and no garbage
    options = arguments.parse(sys.argv[1:])
    gc.freeze()
    gc.enable()
    remove_leftovers()
    if options.command:
        from triage.cli.main import run

        keep_free_memory()
        status = run(options)
        gc.freeze()  # skips the last collection, which would only slow the exit
        return status

    from triage.ui import launch

    return launch.run(options.db, options.files)


if __name__ == "__main__":
    sys.exit(main())
