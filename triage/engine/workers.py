"""Worker processes, which never outlive the one that started them."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor

from triage.errors import TriageError
from triage.tuning import CORES, keep_free_memory, tune_process

SPAWN = multiprocessing.get_context("spawn")


def can_fork() -> bool:
    """A fork starts in a hundredth of the time. It is safe only where no other thread may be holding a lock."""
    return sys.platform == "linux" and threading.active_count() == 1 and "PySide6" not in sys.modules


def start_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(CORES, multiprocessing.get_context("fork") if can_fork() else SPAWN, init_worker)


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
    keep_free_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    threading.Thread(target=exit_with_parent, daemon=True).start()
