"""How every process of ours uses the machine."""

import gc
import os
import sys

CORES = min(os.cpu_count() or 1, 4)


def tune_process() -> None:
    """Call this before numpy is imported."""
    # Our matrices are tiny, and starting a pool of threads for them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports and batches make many objects, and hardly any cycles


def return_free_memory() -> None:
    """Hand freed memory back to the system, which glibc does not do by itself."""
    gc.collect()
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
