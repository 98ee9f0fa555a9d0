"""Review for spam and ham: what to ask, and whether asking still pays."""

import numpy as np

from triage.actions import visits
from triage.actions.review import questions
from triage.actions.review.question_queue import QUEUED, RECENT, QuestionQueue, Questions, with_sketches
from triage.engine.snapshot import Snapshot
from triage.message import Label
from triage.store.bulk import Ids, SomeIds

_FEWEST_OF_EACH = 10
_OFTEN_RIGHT, _FEW_UNSURE, _FEW_OTHERS_SETTLED = 0.9, 0.02, 0.5


def upcoming(snapshot: Snapshot, skipped: SomeIds) -> Questions:
    if (trained := snapshot.trained) is None:
        return {}
    ids = questions.next_questions(trained, QUEUED, skipped, preferred=new_and_unsure(snapshot))
    return with_sketches(trained, ids)


def new_and_unsure(snapshot: Snapshot) -> Ids:
    return snapshot.table.ids.compress(visits.is_new(snapshot.table) & (snapshot.sorted_as == 0))


class ReviewSession(QuestionQueue):
    def is_open(self, message_id: int, snapshot: Snapshot) -> bool:
        return bool((status := snapshot.status_of(message_id)) and not status.label)

    def unsure_count(self, snapshot: Snapshot) -> int:
        return int(np.count_nonzero(snapshot.sorted_as == 0))

    def answer(self, label: Label, snapshot: Snapshot) -> None:
        if self.current is not None and (status := snapshot.status_of(self.current)):
            self.record((status.log_odds > 0) == (label is Label.SPAM) if status.log_odds else None, snapshot)

    def has_stopped_paying(self, snapshot: Snapshot) -> bool:
        """True when few messages are unsure, and recent answers either confirmed its guesses or settled few others."""
        guesses, unsure, table = self.recent_guesses(), self.unsure_count(snapshot), snapshot.table
        # With few labels, an empty unsure pile may only mean that the filter has yet to meet the spam.
        if not unsure and all(min(table.label_counts(kind)) >= _FEWEST_OF_EACH for kind in table.kinds):
            return True
        if len(guesses) < RECENT or unsure > _FEW_UNSURE * len(snapshot.table.ids):
            return False
        others_settled = (list(self.answers.values())[-RECENT].unsure_before - unsure) / RECENT - 1
        return sum(guesses) / RECENT >= _OFTEN_RIGHT or others_settled < _FEW_OTHERS_SETTLED
