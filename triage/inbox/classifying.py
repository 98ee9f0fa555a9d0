"""Judge messages without storing them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np

from triage.formats import Entry, Problem, Skipped
from triage.inbox import labelling
from triage.inbox.preparing import prepared
from triage.inbox.records import Record, record
from triage.inbox.service import Inbox
from triage.inbox.snapshot import Standing
from triage.inbox.state import SIGN_OF, VERDICT_OF
from triage.message import Kind, Message, address_of
from triage.model.arrays import Signs, sigmoid
from triage.model.judge import Opinions


class Classifier:
    """Trains once for each kind of message, when it first meets one."""

    def __init__(self, inbox: Inbox) -> None:
        self.judge_for = cache(inbox.judge_for)
        self.state = inbox.snapshot().state
        self.kinds_met: set[Kind] = set()
        self._rules = labelling.rules(inbox)

    def rules_on(self, messages: list[Message]) -> Signs:
        if not self._rules:
            return np.zeros(len(messages), np.int8)
        return np.array([SIGN_OF[self._rules.get(address_of(message.sender))] for message in messages], np.int8)

    def standings(self, opinions: Opinions) -> list[Standing]:
        verdicts = map(VERDICT_OF.__getitem__, opinions.verdicts(self.state.cutoffs).tolist())
        scores = zip(verdicts, opinions.log_odds.tolist(), sigmoid(opinions.log_odds).tolist(), strict=True)
        return [Standing(None, False, *score) for score in scores]

    def records(
        self, source: str, entries: Iterable[Entry], note: Callable[[Skipped | Problem], None]
    ) -> Iterator[Record]:
        """Yield a record for every message, in order. Its label is the file's own mark."""
        position = 0
        for _, (messages, _, found) in prepared(entries, note):
            log_odds, grounded = opinions = Opinions(np.zeros(len(messages)), np.zeros(len(messages), bool))
            rules = self.rules_on(messages)
            for places, features in found:
                self.kinds_met.add(features.kind)
                log_odds[places], grounded[places] = self.judge_for(features.kind).opinions(features, rules[places])
            for message, standing in zip(messages, self.standings(opinions), strict=True):
                yield record(None, source, position, message, standing) | {"label": message.mark}
                position += 1
