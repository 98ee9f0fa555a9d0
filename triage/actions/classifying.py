"""Judge messages without storing them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from triage.actions.categories.records import Guesser
from triage.actions.records import Record, record
from triage.addresses import address_of, list_of
from triage.engine.batches import prepared
from triage.engine.core import Engine
from triage.engine.label_table import SIGN_OF, VERDICT_OF, read_cutoffs
from triage.engine.scorer_cache import TrainedScorer
from triage.engine.snapshot import MessageStatus
from triage.formats import Entry, Problem, Skipped
from triage.message import Kind, Message
from triage.model.arrays import Signs, sigmoid
from triage.model.scorer import Scorer, Scores
from triage.store import meta
from triage.store import rules as store_rules


class Classifier:
    """Trains once for each kind of message, when it first meets one."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._trained: dict[Kind, TrainedScorer] = {}
        self._guesser = Guesser(engine)
        with engine.database.reading() as connection:
            self.revision = meta.revision(connection)
            self._rules, self._cutoffs = store_rules.matcher(connection), read_cutoffs(connection)

    def scorer_for(self, kind: Kind) -> Scorer:
        if kind not in self._trained:
            self._trained[kind] = self._engine.scorer_for(kind)
        return self._trained[kind].scorer

    def still_needed(self) -> list[str]:
        """Say what must be labelled before the kinds of message met so far can be sorted."""
        return [trained.still_needed for trained in self._trained.values() if trained.still_needed]

    def rules_on(self, messages: list[Message]) -> Signs:
        if not self._rules:
            return np.zeros(len(messages), np.int8)
        return np.array(
            [SIGN_OF[self._rules.match(address_of(message.sender), list_of(message))] for message in messages], np.int8
        )

    def statuses(self, scores: Scores) -> list[MessageStatus]:
        verdicts = map(VERDICT_OF.__getitem__, scores.verdicts(self._cutoffs).tolist())
        probabilities = sigmoid(scores.log_odds).tolist()
        rows = zip(verdicts, scores.log_odds.tolist(), probabilities, scores.has_support.tolist(), strict=True)
        return [MessageStatus(None, False, *row) for row in rows]

    def records(
        self, source: str, entries: Iterable[Entry], note: Callable[[Skipped | Problem], None]
    ) -> Iterator[Record]:
        """Yield a record for every message, in order. Its label is the file's own mark."""
        position = 0
        for messages, _, found in prepared(entries, note, for_storing=False):
            log_odds, has_support = scores = Scores(np.zeros(len(messages)), np.zeros(len(messages), bool))
            rules = self.rules_on(messages)
            for indexes, features in found:
                log_odds[indexes], has_support[indexes] = self.scorer_for(features.kind).scores(
                    features, rules[indexes]
                )
            for message, status, keys in zip(
                messages, self.statuses(scores), self._guesser.keys(messages, found), strict=True
            ):
                yield record(None, source, position, message, status, keys) | {"label": message.imported_label}
                position += 1
