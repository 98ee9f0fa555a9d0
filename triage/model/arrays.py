"""Array types, and the few operations on them that several modules share."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from triage.tuning import CORES

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Hashes = NDArray[np.integer[Any]]  # always uint32, which the type checker loses in a shift
Signs = NDArray[np.int8]  # 1 for spam, -1 for ham, 0 for neither

_Value = TypeVar("_Value", bound=np.generic)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_this_thread = threading.local()
_threads = ThreadPoolExecutor(CORES, initializer=lambda: setattr(_this_thread, "is_in_pool", True))


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Map over several cores, which numpy frees from the interpreter's lock. A nested call runs in place."""
    items = list(items)
    if len(items) < 2 or hasattr(_this_thread, "is_in_pool"):
        return list(map(work, items))
    return list(_threads.map(work, items))


def look_up(table: NDArray[_Value], indices: Ints) -> NDArray[_Value]:
    return table.take(indices, axis=0, mode="wrap")  # the mode that spends least on checking


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


class Runs:
    """Adds up consecutive runs of values, of the given lengths. A run may be empty."""

    def __init__(self, lengths: Ints) -> None:
        self._filled = lengths > 0
        self._starts = (np.cumsum(lengths, dtype=np.intp) - lengths.ravel()).compress(self._filled.ravel())

    def sums(self, values: NDArray[_Value]) -> NDArray[_Value]:
        """Return the sums in the shape of the lengths."""
        sums = np.zeros(self._filled.shape, values.dtype)
        sums[self._filled] = np.add.reduceat(values, self._starts)
        return sums
