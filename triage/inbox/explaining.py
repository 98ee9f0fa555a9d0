"""Why a message got its verdict, and what its words are known for."""

from typing import NamedTuple

import numpy as np

from triage import formats
from triage.inbox import browsing, searching
from triage.inbox.browsing import Listing
from triage.inbox.classifying import Classifier
from triage.inbox.preparing import as_imported
from triage.inbox.service import Inbox
from triage.inbox.snapshot import Snapshot, Standing
from triage.inbox.state import LABEL_OF, State
from triage.message import Kind, Label, Message, Verdict
from triage.model import likeness
from triage.model.arrays import Floats, Ints
from triage.model.explanation import Explanation, deciding_words, explain, explain_by
from triage.model.features import extract
from triage.model.judge import Judge
from triage.model.vocabulary import SpamRate, spam_rate
from triage.store.bulk import Ids

_MOST_NEIGHBOURS = 3
_NEIGHBOURLY = 0.12


class Account(NamedTuple):
    """A message, its verdict, and the sum behind it."""

    id: int | None
    message: Message
    standing: Standing
    explanation: Explanation | None  # None until the first scores are in
    still_needed: str | None
    dissent: Explanation | None = None  # if its label looks wrong, what the other labels make of it

    @property
    def shows_dissent(self) -> bool:
        return self.dissent is not None and self.explanation is self.dissent

    def as_others_see_it(self) -> "Account":
        return self._replace(explanation=self.dissent or self.explanation)


class Neighbour(NamedTuple):
    listing: Listing
    label: Label | None
    similarity: float


class Depth(NamedTuple):
    """What takes longer to find out about a message."""

    deciding: tuple[list[str], Verdict] | None
    neighbours: list[Neighbour]  # the most similar labelled messages
    near_copies: Ids  # those with no label yet
    links: list[formats.Link]


class WordReport(NamedTuple):
    word: str
    spam: int
    ham: int
    rate: SpamRate
    ids: Ids  # every message of the kind that holds it, labelled ones first
    first: list[tuple[Listing, Label | None]]


def account(inbox: Inbox, snapshot: Snapshot, message_id: int) -> Account | None:
    stored, standing = next(browsing.load(inbox, [message_id], with_raw=True), None), snapshot.standing(message_id)
    if stored is None or standing is None:
        return None
    message, judgement, explanation, dissent = as_imported(stored.message), snapshot.judgement, None, None
    if judgement and (row := judgement.state.row(message_id)) is not None:
        lesson = judgement.lessons[message.kind]
        explanation = explain(lesson.judge, message, int(judgement.state.rules[row]), message_id)
        if lesson.doubts and row in judgement.suspects:
            others = lesson.doubts.filter_without(judgement.suspects[row])
            dissent = explain_by(others, message, extract([message], message.kind))
    return Account(message_id, message, standing, explanation, snapshot.state.still_needed(message.kind), dissent)


def account_of_pasted(classifier: Classifier, text: str) -> Account:
    message = formats.pasted(text)
    judge, rules = classifier.judge_for(message.kind), classifier.rules_on([message])
    (standing,) = classifier.standings(judge.opinions(extract([message], message.kind), rules))
    explanation = explain(judge, message, int(rules[0]), None)
    return Account(None, message, standing, explanation, classifier.state.still_needed(message.kind))


def depth(inbox: Inbox, snapshot: Snapshot, about: Account) -> Depth:
    message, state = about.message, snapshot.state
    judge, links = _judge(snapshot, message.kind), formats.links(message)
    if not (judge and about.explanation):
        return Depth(None, [], state.ids[:0], links)
    rows, similarity = _alike(snapshot, message, about.id)
    labelled = np.flatnonzero(state.labels[rows])[:_MOST_NEIGHBOURS]
    listed = _listed(inbox, state, state.ids[rows[labelled]])
    neighbours = [Neighbour(*pair, float(share)) for pair, share in zip(listed, similarity[labelled], strict=False)]
    deciding = None if about.shows_dissent else deciding_words(judge, message, about.explanation, state.cutoffs)
    return Depth(deciding, neighbours, _near_copies(state, message.kind, rows, similarity), links)


def with_near_copies(inbox: Inbox, snapshot: Snapshot, ids: Ids) -> Ids:
    """Add to one message its near-copies that have no label."""
    if len(ids) == 1 and (stored := next(browsing.load(inbox, ids), None)):
        alike = _alike(snapshot, stored.message, stored.id)
        return np.append(ids, _near_copies(snapshot.state, stored.message.kind, *alike))
    return ids


def about_word(inbox: Inbox, snapshot: Snapshot, kind: Kind, word: str) -> WordReport:
    state = snapshot.state
    rows = state.rows(searching.find(inbox, f'"{word}"'))
    rows = rows[state.of_kind(kind)[rows]]
    spam, ham = int(np.sum(state.labels[rows] > 0)), int(np.sum(state.labels[rows] < 0))
    ids = state.ids[rows[np.argsort(state.labels[rows] == 0, kind="stable")]]
    return WordReport(word, spam, ham, spam_rate(spam, ham), ids, _listed(inbox, state, ids[:6]))


def _judge(snapshot: Snapshot, kind: Kind) -> Judge | None:
    lesson = snapshot.judgement and snapshot.judgement.lessons.get(kind)
    return lesson.judge if lesson else None


def _listed(inbox: Inbox, state: State, ids: Ids) -> list[tuple[Listing, Label | None]]:
    found = browsing.listings(inbox, ids)
    labels = map(LABEL_OF.__getitem__, state.labels[state.rows(ids)].tolist())
    return [(found[number], label) for number, label in zip(ids.tolist(), labels, strict=True) if number in found]


def _alike(snapshot: Snapshot, message: Message, message_id: int | None) -> tuple[Ints, Floats]:
    """Return the rows of the other messages that resemble one, the most similar first, and their similarity."""
    if snapshot.judgement is None:
        return np.zeros(0, np.intp), np.zeros(0)
    judged = snapshot.judgement.state
    alike = snapshot.judgement.library.similarity(message.kind, extract([message], message.kind).sketches[0])
    close = np.flatnonzero((alike >= _NEIGHBOURLY) & (judged.ids != (message_id or 0)))
    rows = snapshot.state.rows(judged.ids[close[np.argsort(-alike[close], kind="stable")]])
    return rows, alike[judged.rows(snapshot.state.ids[rows])]


def _near_copies(state: State, kind: Kind, rows: Ints, similarity: Floats) -> Ids:
    return state.ids[rows].compress((similarity >= likeness.NEAR_COPY[kind]) & (state.labels[rows] == 0))
