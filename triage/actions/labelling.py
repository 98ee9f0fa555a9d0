"""The user's clicks and rules. Each edit returns the way back, so undo is exact."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from triage.actions.wording import counted
from triage.addresses import address_of
from triage.engine.core import Engine
from triage.engine.label_table import LABEL_OF
from triage.errors import TriageError
from triage.message import Label
from triage.model.scorer import Cutoffs
from triage.store import labels, meta
from triage.store.bulk import Ids, SomeIds
from triage.store.meta import Name

_MOST_STEPS = 1000


class Edit(NamedTuple):
    description: str
    ids: Ids
    apply: Callable[[Connection], None]
    revert: Callable[[Connection], None]


def label(engine: Engine, ids: SomeIds, new: Label | None, *, confirmed: bool = False) -> Edit:
    """Label messages, or with None clear their labels. A confirmed label is never listed as suspect."""
    ids = np.unique(np.asarray(ids, np.int64))
    many = f" {len(ids):,} messages" if len(ids) > 1 else ""
    description = f"Marked{many} as {new}" if new else f"Cleared the label{f's of{many}' if many else ''}"
    return _click(engine, description, {new: ids}, confirmed)


def confirm(engine: Engine, ids: SomeIds, *, flip: bool) -> Edit:
    """Keep or flip labels that looked wrong."""
    table = engine.snapshot().table
    rows = table.rows(ids)
    groups = {LABEL_OF[-sign if flip else sign]: table.ids[rows[table.labels[rows] == sign]] for sign in (1, -1)}
    return _click(engine, f"{'Flipped' if flip else 'Kept'} {counted(len(rows), 'label')}", groups, confirmed=True)


def _click(engine: Engine, description: str, groups: dict[Label | None, Ids], confirmed: bool) -> Edit:
    ids, now = np.concatenate(list(groups.values())), time.time()

    def apply(connection: Connection) -> None:
        for new, some in groups.items():
            labels.click(connection, some, new, confirmed, now)

    with engine.database.writing() as connection:
        if len(unknown := np.setdiff1d(ids, labels.existing(connection, ids))):
            raise TriageError(f"There is no message {unknown[0]}. Nothing was changed.")
        before = labels.clicks_on(connection, ids)
        apply(connection)
    return Edit(description, ids, apply, lambda connection: labels.restore(connection, ids, before))


def set_rule(engine: Engine, sender: str, new: Label | None) -> Edit:
    """Always sort one sender's messages as `new`, or with None remove that rule."""
    if not (address := address_of(sender)):
        raise TriageError("A rule needs a sender's address or number.")
    with engine.database.writing() as connection:
        before = labels.sender_rules(connection).get(address)
        if not (new or before):
            raise TriageError(f"There is no rule for {address}.")
        edit = Edit(
            f"Always {new} from {address}" if new else f"Removed the rule for {address}",
            np.zeros(0, np.int64),
            lambda connection: labels.set_rule(connection, address, new),
            lambda connection: labels.set_rule(connection, address, before),
        )
        edit.apply(connection)
    return edit


def rules(engine: Engine) -> dict[str, Label]:
    with engine.database.reading() as connection:
        return labels.sender_rules(connection)


def set_cutoffs(engine: Engine, cutoffs: Cutoffs) -> None:
    if not 0 < cutoffs.ham <= 0.5 <= cutoffs.spam < 1 or cutoffs.ham == cutoffs.spam:
        raise TriageError("The ham cut-off must lie between 0 and 0.5, and the spam cut-off between 0.5 and 1.")
    with engine.database.writing() as connection:
        meta.put(connection, Name.HAM_CUTOFF, cutoffs.ham)
        meta.put(connection, Name.SPAM_CUTOFF, cutoffs.spam)
        meta.bump(connection, Name.LABELS_REVISION)


@dataclass
class History:
    engine: Engine
    done: list[Edit] = field(default_factory=list)
    undone: list[Edit] = field(default_factory=list)

    def record(self, edit: Edit) -> Edit:
        self.done = [*self.done[1 - _MOST_STEPS :], edit]
        self.undone.clear()
        return edit

    def undo(self) -> Edit | None:
        if not self.done:
            return None
        with self.engine.database.writing() as connection:
            self.done[-1].revert(connection)
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> Edit | None:
        if not self.undone:
            return None
        with self.engine.database.writing() as connection:
            self.undone[-1].apply(connection)
        self.done.append(self.undone.pop())
        return self.done[-1]

    def clear(self) -> None:
        self.done, self.undone = [], []
