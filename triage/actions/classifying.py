"""Judge messages without storing them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np

from triage.actions.records import Record, record
from triage.addresses import address_of, list_of
from triage.engine.batches import prepared
from triage.engine.core import Engine
from triage.engine.label_table import SIGN_OF, VERDICT_OF
from triage.engine.snapshot import MessageStatus
from triage.formats import Entry, Problem, Skipped
from triage.message import Kind, Message
from triage.model.arrays import Signs, sigmoid
from triage.model.scorer import Scores
from triage.store import rules as store_rules


class Classifier:
    """Trains once for each kind of message, when it first meets one."""

    def __init__(self, engine: Engine) -> None:
        self.scorer_for = cache(engine.scorer_for)
        self.table = engine.snapshot().table
        self.kinds_met: set[Kind] = set()
        with engine.database.reading() as connection:
            self._rules = store_rules.matcher(connection)

    def rules_on(self, messages: list[Message]) -> Signs:
        if not self._rules:
            return np.zeros(len(messages), np.int8)
        return np.array(
            [SIGN_OF[self._rules.match(address_of(message.sender), list_of(message))] for message in messages], np.int8
        )

    def statuses(self, scores: Scores) -> list[MessageStatus]:
        verdicts = map(VERDICT_OF.__getitem__, scores.verdicts(self.table.cutoffs).tolist())
        probabilities = sigmoid(scores.log_odds).tolist()
        rows = zip(verdicts, scores.log_odds.tolist(), probabilities, scores.has_support.tolist(), strict=True)
        return [MessageStatus(None, False, *row) for row in rows]

    def records(
        self, source: str, entries: Iterable[Entry], note: Callable[[Skipped | Problem], None]
    ) -> Iterator[Record]:
        """Yield a record for every message, in order. Its label is the file's own mark."""
        position = 0
        for messages, _, found in prepared(entries, note):
            log_odds, has_support = scores = Scores(np.zeros(len(messages)), np.zeros(len(messages), bool))
            rules = self.rules_on(messages)
            for indexes, features in found:
                self.kinds_met.add(features.kind)
                log_odds[indexes], has_support[indexes] = self.scorer_for(features.kind).scores(
                    features, rules[indexes]
                )
            for message, status in zip(messages, self.statuses(scores), strict=True):
                yield record(None, source, position, message, status) | {"label": message.imported_label}
                position += 1
