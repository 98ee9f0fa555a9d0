"""How every process of ours uses the machine."""

import ctypes
import gc
import os
import sys

CORES = min(os.cpu_count() or 1, 4)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_process() -> None:
    """Call this before numpy is imported."""
    # Our matrices are tiny, and starting a pool of threads for them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports and batches make many objects, and hardly any cycles
    # Each heap keeps the memory that is freed in it. With fewer than the cores, buffers shuttle between their caches.
    _call_glibc("mallopt", _M_ARENA_MAX, CORES)


def keep_free_memory() -> None:
    """Reuse large buffers, which glibc would hand back and fault in again. The window cannot spare the memory."""
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 16_000_000)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 32_000_000)


def return_free_memory() -> None:
    """Hand freed memory back to the system, which glibc does not do by itself."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
