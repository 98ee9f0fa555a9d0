"""Worker processes, which never outlive the one that started them."""

import multiprocessing
import os
import signal
import threading

from triage.errors import TriageError
from triage.tuning import tune_process

SPAWN = multiprocessing.get_context("spawn")  # a fork would copy Qt's and SQLite's locks


class WorkerDied(TriageError):
    def __init__(self, text: str = "Reading stopped unexpectedly, perhaps for lack of memory. Try again.") -> None:
        super().__init__(text)


def init_worker() -> None:
    """Call this first in every worker process."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    threading.Thread(target=exit_with_parent, daemon=True).start()
