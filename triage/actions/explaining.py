"""Why a message got its verdict, and what its words are known for."""

from typing import NamedTuple

import numpy as np

from triage import formats
from triage.actions import browsing
from triage.actions.browsing import Listing
from triage.actions.categories.explaining import ExplainedCategory, explain_category
from triage.actions.classifying import Classifier
from triage.actions.reasons import Reasons, reasons_for, sentence
from triage.actions.unsubscribing import unsubscribe_address
from triage.addresses import address_of
from triage.engine import search_index
from triage.engine.batches import as_imported
from triage.engine.categories.snapshot import CategoryStatus
from triage.engine.core import Engine
from triage.engine.label_table import LABEL_OF, LabelTable
from triage.engine.snapshot import MessageStatus, Snapshot
from triage.message import Kind, Label, Message, Verdict
from triage.model import minhash
from triage.model.arrays import Floats, Ints
from triage.model.explanation import Explanation, Word, deciding_words, explain, explain_by
from triage.model.features import extract
from triage.model.scorer import Scorer
from triage.model.vocabulary import SpamRate, spam_rate
from triage.store import lookups
from triage.store.bulk import Ids

_MOST_NEIGHBOURS = 3
_LEAST_SIMILARITY = 0.12


class ExplainedMessage(NamedTuple):
    """A message, its verdict, and the sum behind it."""

    id: int | None
    message: Message
    status: MessageStatus
    still_needed: str | None
    explanation: Explanation | None = None  # None until the first scores are in
    reasons: Reasons | None = None  # the same sum, in phrases
    leave_one_out: tuple[Explanation, Reasons] | None = None  # if its label looks wrong: by the other labels alone
    category_status: CategoryStatus | None = None  # None while there are no categories
    category: ExplainedCategory | None = None

    @property
    def shows_leave_one_out(self) -> bool:
        return self.leave_one_out is not None and self.explanation is self.leave_one_out[0]

    @property
    def lead(self) -> str:
        """One sentence on what decided. There is none while only the starter model has a say."""
        if self.reasons is None or (self.still_needed and not self.reasons.corrections):
            return ""
        return sentence(self.reasons, is_sure=self.status.verdict is not Verdict.UNSURE or self.shows_leave_one_out)

    @property
    def note(self) -> str | None:
        if self.reasons and self.shows_leave_one_out:
            return (
                f"Leaving its own label aside, your other labels suggest {self.reasons.side_of(self.reasons.log_odds)}."
            )
        return self.still_needed

    @property
    def link_warning(self) -> str:
        links = self.message.misleading_links[:1]
        return "".join(f"A link shows {shown[-60:]} but leads to {real[-60:]}." for shown, real in links)

    @property
    def unsubscribe_address(self) -> str | None:
        return unsubscribe_address(self.message, self.status.sorted_as)

    def without_own_label(self) -> "ExplainedMessage":
        explanation, reasons = self.leave_one_out or (self.explanation, self.reasons)
        return self._replace(explanation=explanation, reasons=reasons)


class Neighbour(NamedTuple):
    listing: Listing
    label: Label | None
    similarity: float


class MessageDetails(NamedTuple):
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


def explain_stored(engine: Engine, snapshot: Snapshot, message_id: int) -> ExplainedMessage | None:
    stored, status = next(browsing.load(engine, [message_id], with_raw=True), None), snapshot.status_of(message_id)
    if stored is None or status is None:
        return None
    message, trained = as_imported(stored.message), snapshot.trained
    about = ExplainedMessage(message_id, message, status, snapshot.table.still_needed(message.kind))
    about = about._replace(
        category_status=snapshot.categories.status_of(message_id),
        category=explain_category(snapshot.categories, message_id, message),
    )
    if not trained or (row := trained.table.row(message_id)) is None:
        return about
    model = trained.models[message.kind]
    if model.suspects and row in trained.suspects:
        others = model.suspects.filter_without(trained.suspects[row])
        by_others = explain_by(others, message, extract([message], message.kind))
        about = about._replace(leave_one_out=(by_others, reasons_for(message, by_others)))
    explanation = explain(model.scorer, message, int(trained.table.rules[row]), message_id)
    with engine.database.reading() as connection:
        is_new_sender = not lookups.has_other_from(connection, address_of(message.sender), message_id)
    reasons = reasons_for(message, explanation, is_new_sender=is_new_sender)
    return about._replace(explanation=explanation, reasons=reasons)


def explain_pasted(classifier: Classifier, text: str) -> ExplainedMessage:
    message = formats.pasted(text)
    scorer, rules = classifier.scorer_for(message.kind), classifier.rules_on([message])
    (status,) = classifier.statuses(scorer.scores(extract([message], message.kind), rules))
    explanation = explain(scorer, message, int(rules[0]), None)
    still_needed = " ".join(classifier.still_needed()) if not status.has_support else None
    return ExplainedMessage(None, message, status, still_needed, explanation, reasons_for(message, explanation))


def load_details(engine: Engine, snapshot: Snapshot, about: ExplainedMessage) -> MessageDetails:
    message, table = about.message, snapshot.table
    scorer, links = _scorer(snapshot, message.kind), formats.links(message)
    if not (scorer and about.explanation):
        return MessageDetails(None, [], table.ids[:0], links)
    rows, similarity = _similar_rows(snapshot, message, about.id)
    labelled = np.flatnonzero(table.labels[rows])[:_MOST_NEIGHBOURS]
    listed = _listed(engine, table, table.ids[rows[labelled]])
    neighbours = [Neighbour(*pair, float(share)) for pair, share in zip(listed, similarity[labelled], strict=False)]
    deciding = None
    if about.reasons and about.lead and not about.shows_leave_one_out:
        by_phrase = about.explanation._replace(words=_phrases(about.reasons))
        deciding = deciding_words(scorer, message, by_phrase, table.cutoffs)
    return MessageDetails(deciding, neighbours, _near_copies(table, message.kind, rows, similarity), links)


def with_near_copies(engine: Engine, snapshot: Snapshot, ids: Ids) -> Ids:
    """Add to one message its near-copies that have no label."""
    if len(ids) == 1 and (stored := next(browsing.load(engine, ids), None)):
        alike = _similar_rows(snapshot, stored.message, stored.id)
        return np.append(ids, _near_copies(snapshot.table, stored.message.kind, *alike))
    return ids


def about_word(engine: Engine, snapshot: Snapshot, kind: Kind, word: str) -> WordReport:
    table = snapshot.table
    rows = table.rows(search_index.find(engine, f'"{word}"'))
    rows = rows[table.of_kind(kind)[rows]]
    spam, ham = int(np.sum(table.labels[rows] > 0)), int(np.sum(table.labels[rows] < 0))
    ids = table.ids[rows[np.argsort(table.labels[rows] == 0, kind="stable")]]
    return WordReport(word, spam, ham, spam_rate(spam, ham), ids, _listed(engine, table, ids[:6]))


def _phrases(reasons: Reasons) -> list[Word]:
    return [Word(one.field, one.start, one.end, one.text, one.weight) for one in reasons.highlights if not one.is_minor]


def _scorer(snapshot: Snapshot, kind: Kind) -> Scorer | None:
    model = snapshot.trained and snapshot.trained.models.get(kind)
    return model.scorer if model else None


def _listed(engine: Engine, table: LabelTable, ids: Ids) -> list[tuple[Listing, Label | None]]:
    found = browsing.listings(engine, ids)
    labels = map(LABEL_OF.__getitem__, table.labels[table.rows(ids)].tolist())
    return [(found[number], label) for number, label in zip(ids.tolist(), labels, strict=True) if number in found]


def _similar_rows(snapshot: Snapshot, message: Message, message_id: int | None) -> tuple[Ints, Floats]:
    """Return the rows of the other messages that resemble one, the most similar first, and their similarity."""
    if snapshot.trained is None:
        return np.zeros(0, np.intp), np.zeros(0)
    trained_on = snapshot.trained.table
    alike = snapshot.trained.feature_cache.similarity(message.kind, extract([message], message.kind).sketches[0])
    close = np.flatnonzero((alike >= _LEAST_SIMILARITY) & (trained_on.ids != (message_id or 0)))
    rows = snapshot.table.rows(trained_on.ids[close[np.argsort(-alike[close], kind="stable")]])
    return rows, alike[trained_on.rows(snapshot.table.ids[rows])]


def _near_copies(table: LabelTable, kind: Kind, rows: Ints, similarity: Floats) -> Ids:
    return table.ids[rows].compress((similarity >= minhash.NEAR_COPY[kind]) & (table.labels[rows] == 0))
