"""Which messages to ask about, and one run of Review for categories."""

from itertools import zip_longest

import numpy as np

from triage.actions.review.question_queue import QUEUED, QuestionQueue, Questions, with_sketches
from triage.engine.snapshot import Snapshot
from triage.model import questions
from triage.model.arrays import Bools
from triage.store.bulk import Ids, SomeIds

_CANDIDATES, _MOST_VARIED = 3000, 200
_UNFAMILIAR_WORTH = 0.3  # such a message may open a new subject, or need a new category


def next_questions(snapshot: Snapshot, count: int, passed_over: SomeIds = ()) -> Ids:
    """Return the messages whose categories would teach the most: those between two, and those like none."""
    if snapshot.trained is None:
        return snapshot.table.ids[:0]
    snapshot = (
        snapshot if snapshot.trained.table is snapshot.table else Snapshot(snapshot.trained.table, snapshot.trained)
    )
    table, is_open = snapshot.table, _is_open(snapshot) & ~snapshot.table.mask(passed_over)
    kinds = sorted(table.kinds, key=lambda kind: -np.count_nonzero(is_open & table.of_kind(kind)))
    of_kinds = [_ask(snapshot, is_open & table.of_kind(kind), count) for kind in kinds]
    rows = [row for turn in zip_longest(*of_kinds) for row in turn if row is not None]
    return table.ids[rows[:count]]


def upcoming(snapshot: Snapshot, skipped: SomeIds) -> Questions:
    return with_sketches(snapshot.trained, next_questions(snapshot, QUEUED, skipped)) if snapshot.trained else {}


def _is_open(snapshot: Snapshot) -> Bools:
    categories = snapshot.table.categories
    is_open: Bools = (categories.filed == 0) & (categories.by_rule == 0) & (snapshot.sorted_as <= 0)
    return is_open


def _ask(snapshot: Snapshot, is_open: Bools, count: int) -> list[int]:
    assert snapshot.trained
    feature_cache, is_filed = snapshot.trained.feature_cache, snapshot.table.categories.filed != 0
    keys = feature_cache.copy_keys
    rows = feature_cache.distinct(is_open)[: max(_CANDIDATES, count)]
    rows = rows[~np.isin(keys[rows], keys[is_filed])]
    guesses = snapshot.categories.guesses.take(rows)
    worth = 1 - guesses.margins + _UNFAMILIAR_WORTH * ~guesses.is_familiar
    sketches, at_random = feature_cache.sketches(rows), np.ones(len(rows), bool)
    picked = questions.choose(worth, sketches, at_random, min(count, _MOST_VARIED), int(np.count_nonzero(is_filed)))
    # Copies teach nothing new, and come only when all else has been asked.
    in_order = np.concatenate(
        [rows[picked], rows[np.argsort(-worth)[: 2 * count]], np.flatnonzero(is_open)[: 3 * count]]
    )
    return list(dict.fromkeys(in_order.tolist()))[:count]


class CategoryQueue(QuestionQueue):
    def is_open(self, message_id: int, snapshot: Snapshot) -> bool:
        row, categories = snapshot.table.row(message_id), snapshot.table.categories
        return row is not None and not (categories.filed[row] or categories.by_rule[row] or snapshot.sorted_as[row] > 0)

    def unsure_count(self, snapshot: Snapshot) -> int:
        return snapshot.categories.counts.get(0, 0)

    def answer(self, category_id: int | None, snapshot: Snapshot) -> None:
        """Record the answer, which is None for no category."""
        status = snapshot.categories.status_of(self.current) if self.current is not None else None
        guess = status and status.likely
        self.record(guess.id == category_id if guess and category_id else None, snapshot)
