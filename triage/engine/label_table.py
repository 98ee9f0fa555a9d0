"""The stored truth at one moment, as arrays with one row for each message."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from triage.message import Kind, Label, Verdict
from triage.model.arrays import Bools, Ints, Signs
from triage.model.scorer import DEFAULT_CUTOFFS, Cutoffs
from triage.store import blocks, labels, messages, meta
from triage.store.bulk import Ids, SomeIds
from triage.store.messages import Catalog
from triage.store.meta import Name, Revision

LABEL_OF = {1: Label.SPAM, 0: None, -1: Label.HAM}
VERDICT_OF = {1: Verdict.SPAM, 0: Verdict.UNSURE, -1: Verdict.HAM}
SIGN_OF = {label: sign for sign, label in LABEL_OF.items()}


@dataclass(frozen=True)
class LabelTable:
    revision: Revision
    catalog: Catalog
    block_ids: list[int]
    marks: Signs
    labels: Signs  # the click if there is one, else the file's mark
    is_user_label: Bools
    confirmed: Bools
    rules: Signs
    cutoffs: Cutoffs

    @classmethod
    def read(cls, connection: Connection, earlier: "LabelTable | None") -> "LabelTable":
        revision, block_ids = meta.revision(connection), blocks.numbers(connection)
        if earlier and (earlier.revision, earlier.block_ids) == (revision, block_ids):
            return earlier
        if earlier and earlier.revision.messages == revision.messages:
            catalog, marks = earlier.catalog, earlier.marks
        else:
            catalog = messages.catalog(connection)
            marks = labels.marks(connection, catalog.ids)
        is_user_label, clicks, confirmed = labels.clicked(connection, catalog.ids)
        cutoffs = Cutoffs(
            meta.get(connection, Name.HAM_CUTOFF, DEFAULT_CUTOFFS.ham),
            meta.get(connection, Name.SPAM_CUTOFF, DEFAULT_CUTOFFS.spam),
        )
        signs, rules = np.where(is_user_label, clicks, marks), labels.ruled(connection, catalog.ids)
        return cls(revision, catalog, block_ids, marks, signs, is_user_label, confirmed, rules, cutoffs)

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
