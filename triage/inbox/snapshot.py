"""Every label and verdict at one moment. A snapshot never changes, so any thread may hold one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triage.inbox.learning import Lesson
from triage.inbox.library import Library
from triage.inbox.state import LABEL_OF, VERDICT_OF, State
from triage.message import Kind, Label, Verdict
from triage.model.arrays import Signs, sigmoid
from triage.model.judge import Opinions
from triage.store.bulk import Ids, SomeIds
from triage.store.numbers import Revision


class Standing(NamedTuple):
    """Where one message stands."""

    label: Label | None
    is_click: bool
    verdict: Verdict
    log_odds: float
    probability: float


@dataclass(frozen=True)
class Judgement:
    """The outcome of one retraining, and the state that it was made from."""

    state: State
    library: Library
    lessons: dict[Kind, Lesson]
    opinions: Opinions
    suspects: dict[int, int]  # as `learning.suspects` gives them


@dataclass(frozen=True)
class Snapshot:
    """The newest labels, with the newest scores. While a retraining is due, the scores are older than the labels."""

    state: State
    judgement: Judgement | None

    @property
    def scores_revision(self) -> Revision | None:
        return self.judgement.state.revision if self.judgement else None

    @property
    def is_fresh(self) -> bool:
        return self.scores_revision == self.state.revision

    def merged(self, other: "Snapshot") -> "Snapshot":
        """Return the newer labels of the two, with the newer scores."""
        state = max(other.state, self.state, key=lambda state: state.revision)
        judgements = filter(None, (other.judgement, self.judgement))
        judgement = max(judgements, key=lambda judgement: judgement.state.revision, default=None)
        unchanged = (
            one for one in (other, self) if one.state.revision == state.revision and one.judgement is judgement
        )
        return next(unchanged, None) or Snapshot(state, judgement)

    @cached_property
    def opinions(self) -> Opinions:
        if self.judgement and self.judgement.state.catalog is self.state.catalog:
            return self.judgement.opinions
        opinions = Opinions(np.zeros(len(self.state.ids)), np.zeros(len(self.state.ids), bool))
        if self.judgement:
            here, there = self.state.shared_rows(self.judgement.state)
            for ours, judged in zip(opinions, self.judgement.opinions, strict=True):
                ours[here] = judged[there]
        return opinions

    @cached_property
    def verdicts(self) -> Signs:
        return self.opinions.verdicts(self.state.cutoffs)

    @cached_property
    def sorted_as(self) -> Signs:
        """The label where there is one, else the verdict."""
        return np.where(self.state.labels != 0, self.state.labels, self.verdicts)

    @cached_property
    def suspects(self) -> Ids:
        """The labels that all the others contradict, worst first, less those changed or confirmed since."""
        if not self.judgement:
            return self.state.ids[:0]
        judged = self.judgement.state
        here = self.state.rows(judged.ids[list(self.judgement.suspects)])
        there = judged.rows(ids := self.state.ids[here])
        return ids.compress((self.state.labels[here] == judged.labels[there]) & ~self.state.confirmed[here])

    def standing(self, message_id: int) -> Standing | None:
        if (row := self.state.row(message_id)) is None:
            return None
        label, log_odds = LABEL_OF[self.state.labels[row]], self.opinions.log_odds[row]
        is_click = bool(label and self.state.is_click[row])
        return Standing(label, is_click, VERDICT_OF[self.verdicts[row]], float(log_odds), float(sigmoid(log_odds)))

    def moved_since(self, earlier: "Snapshot", except_ids: SomeIds) -> Ids:
        """Return the unlabelled messages whose verdict has changed."""
        here, there = self.state.shared_rows(earlier.state)
        moved = here[(self.verdicts[here] != earlier.verdicts[there]) & (self.state.labels[here] == 0)]
        return np.setdiff1d(self.state.ids[moved], np.asarray(except_ids, np.int64), assume_unique=True)

    def still_needed(self) -> str:
        return " ".join(filter(None, map(self.state.still_needed, self.state.kinds)))
