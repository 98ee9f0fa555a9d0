"""An import in a process of its own. On a thread, it would compete with the window's painting for the GIL."""

import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from triage.actions import importing
from triage.actions.importing import ProgressCallback, Request, Summary
from triage.engine.core import Engine
from triage.engine.workers import SPAWN, WorkerDied, init_worker
from triage.errors import Cancelled
from triage.files import remove_leftovers

_POLL_SECONDS, _GRACE_SECONDS = 0.05, 1


def run(engine: Engine, requests: Sequence[Request], watch: ProgressCallback) -> Summary:
    """Do as `importing.run` does."""
    ours, theirs = SPAWN.Pipe()
    child = SPAWN.Process(target=_serve, args=(engine.path, requests, theirs))
    with theirs:
        child.start()
    try:
        while not engine.closing.is_set():
            match ours.recv() if ours.poll(_POLL_SECONDS) else None:
                case (share, summary):
                    ours.send(watch(share, summary))
                case Summary() as summary:
                    return summary
                case Exception() as error:
                    raise error
        raise Cancelled
    except (EOFError, ConnectionError) as error:
        raise WorkerDied from error
    finally:
        # The child stops when it finds the pipe closed. A signal would skip its clean-up on Windows.
        ours.close()
        child.join(_GRACE_SECONDS)
        child.kill()
        child.join()
        remove_leftovers()


def _serve(database: Path, requests: Sequence[Request], parent: Connection) -> None:
    def watch(share: float, summary: Summary) -> bool:
        parent.send((share, summary))
        return bool(parent.recv())

    init_worker()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwinding removes temporary files
    outcome: Summary | Exception
    try:
        with Engine(database, create=False) as engine:
            outcome = importing.run(engine, requests, watch)
    except Exception as error:
        vars(error)["frames_elsewhere"] = traceback.format_tb(error.__traceback__)  # for errors.log
        outcome = error
    with suppress(OSError):  # the parent has stopped listening
        parent.send(outcome)
