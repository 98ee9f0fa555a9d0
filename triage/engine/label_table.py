"""The stored truth at one moment, as arrays with one row for each message."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from triage.engine.categories.table import CategoryTable
from triage.message import Kind, Label, Verdict
from triage.model.arrays import Bools, Ints, Signs
from triage.model.scorer import DEFAULT_CUTOFFS, Cutoffs
from triage.store import blocks, labels, messages, meta, places, rules
from triage.store.bulk import Ids, SomeIds
from triage.store.messages import Catalog
from triage.store.meta import Change, Name, Revision

LABEL_OF = {1: Label.SPAM, 0: None, -1: Label.HAM}
VERDICT_OF = {1: Verdict.SPAM, 0: Verdict.UNSURE, -1: Verdict.HAM}
SIGN_OF = {label: sign for sign, label in LABEL_OF.items()}


def read_cutoffs(connection: Connection) -> Cutoffs:
    return Cutoffs(
        meta.get(connection, Name.HAM_CUTOFF, DEFAULT_CUTOFFS.ham),
        meta.get(connection, Name.SPAM_CUTOFF, DEFAULT_CUTOFFS.spam),
    )


@dataclass(frozen=True)
class LabelTable:
    revision: Revision
    catalog: Catalog
    block_ids: list[int]
    imported_labels: Signs
    labels: Signs  # the user's label if there is one, else the imported one
    is_user_label: Bools
    confirmed: Bools
    rules: Signs
    cutoffs: Cutoffs
    last_seen_id: int  # messages above it came since the user's last visit
    categories: CategoryTable

    @classmethod
    def read(cls, connection: Connection, earlier: "LabelTable | None") -> "LabelTable":
        """Read the table, taking from an earlier one whatever has not changed."""
        revision, block_ids = meta.revision(connection), blocks.ids(connection)
        changed = revision.changes_since(earlier.revision) if earlier else ~Change(0)
        if earlier and not changed and earlier.block_ids == block_ids:
            return earlier

        def unless_changed(causes: Change) -> "LabelTable | None":
            return None if changed & (causes | Change.MESSAGES) else earlier

        catalog = same.catalog if (same := unless_changed(Change.MESSAGES)) else messages.catalog(connection)
        ids = catalog.ids
        imported = same.imported_labels if (same := unless_changed(Change.PLACES)) else places.labels(connection, ids)
        rule_signs = same.rules if (same := unless_changed(Change.RULES)) else rules.signs(connection, ids)
        is_user_label, user_signs, confirmed = labels.columns(connection, ids)
        cutoffs = read_cutoffs(connection)
        signs, last_seen_id = (
            np.where(is_user_label, user_signs, imported),
            int(meta.get(connection, Name.LAST_SEEN_ID)),
        )
        filing = CategoryTable.read(connection, ids, earlier.categories if earlier else None, changed)
        columns = imported, signs, is_user_label, confirmed, rule_signs
        return cls(revision, catalog, block_ids, *columns, cutoffs, last_seen_id, filing)

    def trains_like(self, other: "LabelTable") -> bool:
        """Say whether both give the spam filter the same messages, labels and rules."""
        columns = "labels", "is_user_label", "confirmed", "rules"
        return self is other or (
            self.revision.messages == other.revision.messages
            and all(np.array_equal(getattr(self, column), getattr(other, column)) for column in columns)
        )

    @property
    def ids(self) -> Ids:
        return self.catalog.ids

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in Kind if self.of_kind(kind).any()]

    def of_kind(self, kind: Kind) -> Bools:
        return self.catalog.is_email if kind is Kind.EMAIL else ~self.catalog.is_email

    def rows(self, ids: SomeIds) -> Ints:
        """Return the rows of those of the messages that exist."""
        rows = self.ids.searchsorted(ids)
        inside = rows < len(self.ids)
        found: Ints = rows[inside][self.ids[rows[inside]] == np.asarray(ids)[inside]]
        return found

    def shared_rows(self, other: "LabelTable") -> tuple[Ints, Ints]:
        """Return the rows, here and there, of the messages that both hold."""
        if other.catalog is self.catalog:
            return (np.arange(len(self.ids)),) * 2
        return self.rows(other.ids), other.rows(self.ids)

    def mask(self, ids: SomeIds) -> Bools:
        chosen = np.zeros(len(self.ids), bool)
        chosen[self.rows(ids)] = True
        return chosen

    def row(self, message_id: int) -> int | None:
        row = int(self.ids.searchsorted(message_id))
        return row if row < len(self.ids) and self.ids[row] == message_id else None

    def label_counts(self, kind: Kind) -> tuple[int, int]:
        """Count the labels of one kind: spam, then ham."""
        signs = self.labels[self.of_kind(kind)]
        return int(np.sum(signs > 0)), int(np.sum(signs < 0))

    def still_needed(self, kind: Kind) -> str | None:
        """Say what must be labelled before messages of one kind can be sorted."""
        missing = [label for label, count in zip(Label, self.label_counts(kind), strict=True) if not count]
        if not missing:
            return None
        noun = "SMS" if kind is Kind.SMS else "mail"
        return f"To sort {noun}, Triage needs at least one {noun} marked as {' and one as '.join(missing)}."
