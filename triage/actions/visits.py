"""What has come since the user's last visit. Ids only grow, so one number records a visit."""

import numpy as np

from triage.engine.core import Engine
from triage.engine.label_table import LabelTable
from triage.engine.snapshot import Snapshot
from triage.model.arrays import Bools
from triage.store import meta
from triage.store.meta import Change, Name


def has_seen_any(table: LabelTable) -> bool:
    return bool(len(table.ids) and table.ids[0] <= table.last_seen_id)


def is_new(table: LabelTable) -> Bools:
    """On a first visit nothing is new, since everything would be."""
    return (table.ids > table.last_seen_id) & has_seen_any(table)


def mark_seen(engine: Engine, last_id: int) -> None:
    with engine.database.writing() as connection:
        meta.put(connection, Name.LAST_SEEN_ID, last_id)
        meta.bump(connection, Change.SETTINGS)


def summary(snapshot: Snapshot) -> str:
    """Return a line such as "300 new: 104 spam, 9 need you.", or nothing if nothing is new."""
    signs = snapshot.sorted_as[is_new(snapshot.table)]
    spam, unsure = np.count_nonzero(signs > 0), np.count_nonzero(signs == 0)
    needs = f"{unsure:,} need you" if unsure > 1 else f"{unsure or 'none'} needs you"
    return f"{len(signs):,} new: {f'{spam:,}' if spam else 'no'} spam, {needs}." if len(signs) else ""
