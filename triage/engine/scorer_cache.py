"""The trained filter, kept in the database so that judging one message needs no training."""

import os
import sys
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from triage.engine import serializing, training
from triage.message import Kind
from triage.model.scorer import Scorer
from triage.store import caches, meta
from triage.store.database import Database
from triage.store.failures import StoreError
from triage.store.meta import Revision


class TrainedScorer(NamedTuple):
    scorer: Scorer
    still_needed: str | None


def load(database: Database, kind: Kind) -> TrainedScorer | None:
    """Return the scorer of the current labels, if it has been saved."""
    with database.reading() as connection:
        data = caches.get(connection, f"{kind} scorer", _key(meta.revision(connection)))
    parts = data and serializing.loads(data)
    return TrainedScorer(*parts) if parts else None


def save(database: Database, kind: Kind, revision: Revision, trained: TrainedScorer) -> None:
    data = serializing.dumps(tuple(trained))
    with suppress(StoreError), database.writing(derived=True) as connection:  # a full disk only costs time here
        if _key(meta.revision(connection)) == _key(revision):  # else it may know of messages removed since
            caches.put(connection, f"{kind} scorer", _key(revision), data)


def _key(revision: Revision) -> str:
    counters = revision.messages, revision.places, revision.labels, revision.rules
    return repr((counters, training.uses_starter(), _code_stamp()))


@cache
def _code_stamp() -> tuple[str, int]:
    """Return something that changes with the code. A bundle has no source files, and goes by its program."""
    package = Path(__file__).parents[1]
    paths = [sys.executable, str(files("triage.resources") / "starter.npz")]
    paths += [str(path) for folder in ("model", "engine") for path in package.glob(f"{folder}/*.py")]
    return np.__version__, sum(status.st_mtime_ns + status.st_size for status in map(os.stat, paths))
