"""One run of Review: what has been asked, and what comes next."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from triage.engine.snapshot import Snapshot, TrainingResult
from triage.model import minhash
from triage.store.bulk import Ids, SomeIds
from triage.store.messages import Catalog

RECENT, QUEUED = 30, 12

Questions = dict[int, minhash.Sketches]  # by id, the best first


class Answer(NamedTuple):
    guessed_right: bool | None  # None when there was no guess
    unsure_before: int


def with_sketches(trained: TrainingResult, ids: Ids) -> Questions:
    return dict(zip(ids.tolist(), trained.feature_cache.sketches(trained.table.rows(ids)), strict=True))


class QuestionQueue(ABC):
    """Queues a few questions, so that the next is there before the retraining has finished."""

    def __init__(self) -> None:
        self.current: int | None = None
        self.skipped: list[int] = []
        self.answers: dict[int, Answer] = {}
        self.first_unsure = 0
        self._history: list[int] = []
        self._forward: list[int] = []  # questions left by going back
        self._questions: Questions = {}
        self._catalog: Catalog | None = None
        self._last_sketch = np.zeros(minhash.SKETCH_SIZE, np.uint8)

    @abstractmethod
    def is_open(self, message_id: int, snapshot: Snapshot) -> bool:
        """Say whether a message still needs an answer."""

    @abstractmethod
    def unsure_count(self, snapshot: Snapshot) -> int: ...

    def refill(self, questions: Questions, snapshot: Snapshot) -> None:
        self._questions = questions
        self._forget_removed(snapshot)
        self.first_unsure = max(self.first_unsure, self.unsure_count(snapshot))
        if self.current is None:
            self._advance(snapshot)

    def resume(self, snapshot: Snapshot) -> None:
        """Start from the best question again, skipped ones included, since labels may have changed meanwhile."""
        self.current, self._forward, self.skipped = None, [], []
        self._forget_removed(snapshot)
        self._advance(snapshot)

    def waiting(self, snapshot: Snapshot) -> list[int]:
        """List the queued questions. A near-copy of the last one goes to the back."""
        passed = {self.current, *list(self.answers)[-QUEUED:], *self.skipped}  # recent answers may not be saved yet
        open_ids = [n for n in self._questions if n not in passed and self.is_open(n, snapshot)]
        return sorted(open_ids, key=lambda n: bool(minhash.similarity(self._questions[n], self._last_sketch) >= 0.5))

    def record(self, guessed_right: bool | None, snapshot: Snapshot) -> None:
        """Note that the current question has been answered, and go on."""
        if self.current is not None:
            self.answers.setdefault(self.current, Answer(guessed_right, self.unsure_count(snapshot)))
            self._advance(snapshot)

    def skip(self, snapshot: Snapshot) -> None:
        if self.current is not None:
            self.skipped.append(self.current)
            self._advance(snapshot)

    @property
    def can_go_back(self) -> bool:
        return bool(self._history)

    def go_back(self) -> None:
        if self._history:
            self._forward += [] if self.current is None else [self.current]
            self.current = self._history.pop()

    def take_back(self, ids: SomeIds) -> None:
        """Forget the answers that were undone, and ask the last of them again."""
        undone = np.intersect1d(list(self.answers), ids).tolist()
        for message_id in undone:
            del self.answers[message_id]
        while self.current not in undone and any(message_id in self._history for message_id in undone):
            self.go_back()

    def recent_guesses(self) -> list[bool]:
        guesses = [answer.guessed_right for answer in self.answers.values() if answer.guessed_right is not None]
        return guesses[-RECENT:]

    def _forget_removed(self, snapshot: Snapshot) -> None:
        """Start afresh if a source has been removed, since the figures so far counted its messages."""
        table = snapshot.table
        if table.catalog is not self._catalog:
            if self._catalog and len(table.rows(self._catalog.ids)) < len(self._catalog.ids):
                self.current, self.first_unsure = None, 0
                self.answers, self.skipped, self._history, self._forward = {}, [], [], []
            self._catalog = table.catalog

    def _advance(self, snapshot: Snapshot) -> None:
        following = self._forward.pop() if self._forward else next(iter(self.waiting(snapshot)), None)
        self._history += [] if self.current is None else [self.current]
        self.current = following
        if following in self._questions:
            self._last_sketch = self._questions[following]
