"""How every process of ours uses the machine."""

import gc
import os

CORES = min(os.cpu_count() or 1, 4)


def tune_process() -> None:
    """Call this before numpy is imported."""
    # Our matrices are tiny, and starting a pool of threads for them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports and batches make many objects, and hardly any cycles
