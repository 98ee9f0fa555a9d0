"""Every label and verdict at one moment. A snapshot never changes, so any thread may hold one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triage.engine.categories.snapshot import CategorySnapshot
from triage.engine.categories.training import CategoryResult
from triage.engine.feature_cache import FeatureCache
from triage.engine.label_table import LABEL_OF, VERDICT_OF, LabelTable
from triage.engine.training import TrainedModel
from triage.message import Kind, Label, Verdict
from triage.model.arrays import Signs, sigmoid
from triage.model.scorer import Scores
from triage.store.bulk import Ids, SomeIds
from triage.store.meta import Revision


class MessageStatus(NamedTuple):
    """The label and the verdict of one message."""

    label: Label | None
    is_user_label: bool
    verdict: Verdict
    log_odds: float
    probability: float
    has_support: bool  # whether the user's own labels allow a verdict

    @property
    def sorted_as(self) -> Verdict:
        return Verdict(self.label or self.verdict)


@dataclass(frozen=True)
class TrainingResult:
    """The outcome of one retraining, and the labels that it was made from."""

    table: LabelTable
    feature_cache: FeatureCache
    models: dict[Kind, TrainedModel]
    scores: Scores
    suspects: dict[int, int]  # as `training.suspects` gives them
    revision: Revision  # when it was trained; `table` may be a later one that trains alike
    categories: CategoryResult | None


@dataclass(frozen=True)
class Snapshot:
    """The newest labels, with the newest scores. While a retraining is due, the scores are older than the labels."""

    table: LabelTable
    trained: TrainingResult | None

    @property
    def scores_revision(self) -> Revision | None:
        return self.trained.revision if self.trained else None

    @cached_property
    def is_fresh(self) -> bool:
        return self.trained is not None and self.table.trains_like(self.trained.table)

    def merged(self, other: "Snapshot") -> "Snapshot":
        """Return the newer labels of the two, with the newer scores."""
        table = max(other.table, self.table, key=lambda table: table.revision)
        results = filter(None, (other.trained, self.trained))
        trained = max(results, key=lambda trained: trained.table.revision, default=None)
        unchanged = (one for one in (other, self) if one.table.revision == table.revision and one.trained is trained)
        return next(unchanged, None) or Snapshot(table, trained)

    @cached_property
    def scores(self) -> Scores:
        if self.trained and self.trained.table.catalog is self.table.catalog:
            return self.trained.scores
        scores = Scores(np.zeros(len(self.table.ids)), np.zeros(len(self.table.ids), bool))
        if self.trained:
            here, there = self.table.shared_rows(self.trained.table)
            for ours, earlier in zip(scores, self.trained.scores, strict=True):
                ours[here] = earlier[there]
        return scores

    @cached_property
    def verdicts(self) -> Signs:
        return self.scores.verdicts(self.table.cutoffs)

    @cached_property
    def sorted_as(self) -> Signs:
        """The label where there is one, else the verdict."""
        return np.where(self.table.labels != 0, self.table.labels, self.verdicts)

    @cached_property
    def categories(self) -> CategorySnapshot:
        result, trained_on = (self.trained.categories, self.trained.table) if self.trained else (None, None)
        return CategorySnapshot(self.table, self.sorted_as > 0, result, trained_on)

    @cached_property
    def suspects(self) -> Ids:
        """The labels that all the others contradict, worst first, less those changed or confirmed since."""
        if not self.trained:
            return self.table.ids[:0]
        earlier = self.trained.table
        here = self.table.rows(earlier.ids[list(self.trained.suspects)])
        there = earlier.rows(ids := self.table.ids[here])
        return ids.compress((self.table.labels[here] == earlier.labels[there]) & ~self.table.confirmed[here])

    def status_of(self, message_id: int) -> MessageStatus | None:
        if (row := self.table.row(message_id)) is None:
            return None
        label, log_odds = LABEL_OF[self.table.labels[row]], self.scores.log_odds[row]
        is_user_label = bool(label and self.table.is_user_label[row])
        return MessageStatus(
            label,
            is_user_label,
            VERDICT_OF[self.verdicts[row]],
            float(log_odds),
            float(sigmoid(log_odds)),
            bool(self.scores.has_support[row]),
        )

    def moved_since(self, earlier: "Snapshot", except_ids: SomeIds) -> Ids:
        """Return the unlabelled messages whose verdict has changed."""
        here, there = self.table.shared_rows(earlier.table)
        moved = here[(self.verdicts[here] != earlier.verdicts[there]) & (self.table.labels[here] == 0)]
        return np.setdiff1d(self.table.ids[moved], np.asarray(except_ids, np.int64), assume_unique=True)

    def still_needed(self) -> str:
        return " ".join(filter(None, map(self.table.still_needed, self.table.kinds)))
