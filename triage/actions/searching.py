"""Find the messages that match a search."""

import numpy as np

from triage.actions import visits
from triage.actions.search_language import Operator, Term, parse, start_of
from triage.addresses import address_of, is_phone_number
from triage.engine import search_index
from triage.engine.core import Engine
from triage.engine.label_table import LabelTable
from triage.engine.search_index import Field
from triage.engine.snapshot import Snapshot
from triage.message import Kind, clean_text
from triage.model.arrays import Bools
from triage.store import lookups
from triage.store.messages import UNDATED

_FIELDS: dict[Operator | None, Field] = {Operator.FROM: "sender", Operator.SUBJECT: "subject"}
_MOST_CACHED = 32


class Searcher:
    """Caches what it has asked the database, until the messages or their places change."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._cache: dict[tuple[tuple[int, int], Operator | None, str], Bools] = {}

    def matching(self, snapshot: Snapshot, search: str) -> Bools:
        found = np.ones(len(snapshot.table.ids), bool)
        for alternatives in parse(search):
            found &= np.any([self._matching(snapshot, term) != term.is_negated for term in alternatives], axis=0)
        return found

    def _matching(self, snapshot: Snapshot, term: Term) -> Bools:
        table = snapshot.table
        if term.operator is Operator.IS:
            return _in_state(snapshot, term.value)
        if term.operator is Operator.CATEGORY:
            return snapshot.categories.members_like(term.value.strip('"'))
        if term.operator in (Operator.BEFORE, Operator.AFTER):
            times = table.catalog.timestamps
            is_later: Bools = times >= (start_of(term.value) or 0)
            return is_later if term.operator is Operator.AFTER else ~is_later & (times != UNDATED)
        if (key := ((table.revision.messages, table.revision.places), term.operator, term.value)) not in self._cache:
            if len(self._cache) >= _MOST_CACHED:
                del self._cache[next(iter(self._cache))]
            self._cache[key] = self._look_up(table, term)
        if term.operator is Operator.IN and (view := term.value.lower()) in ("spam", "ham", "unsure"):
            return self._cache[key] | _in_state(snapshot, view)
        return self._cache[key]

    def _look_up(self, table: LabelTable, term: Term) -> Bools:
        value = clean_text(term.value.strip('"'))
        if term.operator is Operator.IN:
            with self._engine.database.reading() as connection:
                return table.mask(lookups.in_folder_or_source(connection, value))
        found = table.mask(search_index.find(self._engine, term.value, _FIELDS.get(term.operator)))
        if term.operator is Operator.FROM and is_phone_number(number := address_of(value)):
            with self._engine.database.reading() as connection:
                found |= table.mask(lookups.from_number(connection, number))
        return found


def _in_state(snapshot: Snapshot, state: str) -> Bools:
    table = snapshot.table
    states: dict[str, Bools] = {
        "spam": snapshot.sorted_as > 0,
        "ham": snapshot.sorted_as < 0,
        "unsure": snapshot.sorted_as == 0,
        "labelled": table.labels != 0,
        "new": visits.is_new(table),
        "sms": table.of_kind(Kind.SMS),
        "mail": table.of_kind(Kind.EMAIL),
    }
    return states[state]
