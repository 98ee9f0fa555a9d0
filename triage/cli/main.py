"""Run a subcommand, and turn its failures into a sentence and an exit status."""

import errno
import io
import os
import sys
from argparse import Namespace

from triage.cli import commands
from triage.cli.printing import tell
from triage.errors import TriageError


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        failed = commands.load(options.command).run(options)
        sys.stdout.flush()
    except TriageError as error:
        tell(f"triage: {error}")
        return 1
    except OSError as error:
        if not _is_closed_pipe(error):
            tell(f"triage: {error.strerror}.")
            return 1
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader, such as `head`, has seen enough
        return 0
    return int(bool(failed))


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows
