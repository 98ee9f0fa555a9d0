"""Trained models, kept in the database so that judging one message needs no training."""

import os
import sys
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triage.engine import serializing, training
from triage.message import Kind
from triage.model.scorer import Scorer
from triage.store import caches, meta
from triage.store.database import Database
from triage.store.failures import StoreError
from triage.store.meta import Change, Revision

_SCORER_INPUTS = Change.MESSAGES | Change.PLACES | Change.LABELS | Change.RULES


class TrainedScorer(NamedTuple):
    scorer: Scorer
    still_needed: str | None


def load(database: Database, kind: Kind) -> TrainedScorer | None:
    """Return the scorer of the current labels, if it has been saved."""
    parts = load_parts(database, f"{kind} scorer", _SCORER_INPUTS)
    return TrainedScorer(*parts) if parts else None


def save(database: Database, kind: Kind, revision: Revision, trained: TrainedScorer) -> None:
    save_parts(database, f"{kind} scorer", _SCORER_INPUTS, revision, tuple(trained))


def load_parts(database: Database, name: str, inputs: Change) -> tuple[Any, ...] | None:
    """Return what was saved under a name, unless one of its inputs has changed since."""
    with database.reading() as connection:
        data = caches.get(connection, name, _key(meta.revision(connection), inputs))
    parts: tuple[Any, ...] | None = serializing.loads(data) if data else None
    return parts


def save_parts(database: Database, name: str, inputs: Change, revision: Revision, parts: tuple[Any, ...]) -> None:
    data, key = serializing.dumps(parts), _key(revision, inputs)
    with suppress(StoreError), database.writing(derived=True) as connection:  # a full disk only costs time here
        if _key(meta.revision(connection), inputs) == key:  # else it may know of messages removed since
            caches.put(connection, name, key, data)


def _key(revision: Revision, inputs: Change) -> str:
    counters = [counter for change, counter in zip(Change, revision, strict=True) if change in inputs]
    return repr((counters, training.uses_starter(), _code_stamp()))


@cache
def _code_stamp() -> tuple[str, int]:
    """Return something that changes with the code. A bundle has no source files, and goes by its program."""
    package = Path(__file__).parents[1]
    paths = [sys.executable, str(files("triage.resources") / "starter.npz")]
    paths += [str(path) for folder in ("model", "engine") for path in package.glob(f"{folder}/**/*.py")]
    return np.__version__, sum(status.st_mtime_ns + status.st_size for status in map(os.stat, paths))
