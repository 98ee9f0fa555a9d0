"""The user's labels, rules and cut-offs."""

import time
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from triage.actions.history import Edit, reversible
from triage.actions.wording import counted
from triage.addresses import Patterns, Value, address_of
from triage.engine.core import Engine
from triage.engine.label_table import LABEL_OF
from triage.errors import TriageError
from triage.message import Label
from triage.model.scorer import Cutoffs
from triage.store import labels, messages, meta
from triage.store import rules as stored_rules
from triage.store.bulk import Ids, SomeIds
from triage.store.meta import Change, Name


def label(engine: Engine, ids: SomeIds, new: Label | None, *, confirmed: bool = False) -> Edit:
    """Label messages, or with None clear their labels. A confirmed label is never listed as suspect."""
    ids = np.unique(np.asarray(ids, np.int64))
    many = f" {len(ids):,} messages" if len(ids) > 1 else ""
    description = f"Marked{many} as {new}" if new else f"Cleared the label{f's of{many}' if many else ''}"
    return give(engine, description, {new: ids}, confirmed)


def confirm(engine: Engine, ids: SomeIds, *, flip: bool) -> Edit:
    """Keep or flip labels that looked wrong."""
    table = engine.snapshot().table
    rows = table.rows(ids)
    groups = {LABEL_OF[-sign if flip else sign]: table.ids[rows[table.labels[rows] == sign]] for sign in (1, -1)}
    return give(engine, f"{'Flipped' if flip else 'Kept'} {counted(len(rows), 'label')}", groups, confirmed=True)


def give(engine: Engine, description: str, groups: dict[Label | None, Ids], confirmed: bool = False) -> Edit:
    """Give each group of messages its label, as one edit."""
    ids, now = np.concatenate(list(groups.values())), time.time()
    read = partial(labels.of_messages, ids=ids)
    with engine.database.writing() as connection:
        if len(unknown := np.setdiff1d(ids, messages.existing(connection, ids))):
            raise TriageError(f"There is no message {unknown[0]}. Nothing was changed.")
        before = read(connection)
        for new, some in groups.items():
            labels.give(connection, some, new, now, confirmed=confirmed)
        after = read(connection)
    return Edit(description, ids, *reversible(read, labels.write, before, after), Change.LABELS)


def set_rule(engine: Engine, sender: str, new: Label | None) -> Edit:
    return set_rules(engine, [sender], new)


def set_rules(engine: Engine, senders: Iterable[str], new: Label | None) -> Edit:
    """Always sort the messages of some senders, "@domain"s or "list:ID"s as `new`. None removes their rules."""
    with engine.database.writing() as connection:
        before = stored_rules.every(connection)
        changes, description = rule_changes(before, senders, new, str(new))
        stored_rules.write(connection, changes)
        after = stored_rules.every(connection)
    steps = reversible(stored_rules.every, stored_rules.write, before, after)
    return Edit(description, np.zeros(0, np.int64), *steps, Change.RULES)


def rule_changes(
    existing: Mapping[str, Value], senders: Iterable[str], new: Value | None, name: str
) -> tuple[dict[str, Value | None], str]:
    """Return the patterns to set, with None for those to remove, and a description. `name` is that of `new`."""
    patterns, known = list(dict.fromkeys(map(address_of, senders))), Patterns(existing)
    if not patterns or {"", "@", "list:"} & set(patterns):
        raise TriageError("A rule needs a sender's address or number.")
    replaced = [spelling for pattern in patterns for spelling in known.spellings_of(pattern)]
    whom = patterns[0] if len(patterns) == 1 else counted(len(patterns), "sender")
    if not (new or replaced):
        raise TriageError(f"There is no rule for {whom}.")
    description = f"Always {name} from {whom}" if new else f"Removed the rule for {whom}"
    return dict.fromkeys(replaced) | dict.fromkeys(patterns, new), description


def rules(engine: Engine) -> dict[str, Label]:
    with engine.database.reading() as connection:
        return stored_rules.every(connection)


def set_cutoffs(engine: Engine, cutoffs: Cutoffs) -> Change:
    if not 0 < cutoffs.ham <= 0.5 <= cutoffs.spam < 1 or cutoffs.ham == cutoffs.spam:
        raise TriageError("The ham cut-off must lie between 0 and 0.5, and the spam cut-off between 0.5 and 1.")
    with engine.database.writing() as connection:
        meta.put(connection, Name.HAM_CUTOFF, cutoffs.ham)
        meta.put(connection, Name.SPAM_CUTOFF, cutoffs.spam)
        meta.bump(connection, Change.SETTINGS)
    return Change.SETTINGS
