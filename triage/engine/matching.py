"""Tell which of some messages are already stored."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection

from triage import formats
from triage.addresses import address_of, is_same_address
from triage.identity import wall_clock
from triage.message import Identity, Kind, Message, has_assumed_zone
from triage.store import messages
from triage.store.messages import Head

# Spam reuses Message-IDs. These bound the work for mails that share one, and also a date, sender and subject.
_MOST_CONSIDERED, _MOST_COMPARED = 200, 5
_FEWEST_SHARED_CHARACTERS = 12


class Matcher:
    """Finds the stored message, or the earlier one of its batch, that a message is a copy of."""

    def __init__(self, connection: Connection, batch: Sequence[Message]) -> None:
        self._connection = connection
        self._exact: dict[Identity, Head] = {}
        self._by_key: dict[int, list[Head]] = defaultdict(list)
        self._unsaved: dict[int, Message] = {}
        for head in messages.heads_by_key(connection, [_identity(message).key for message in batch]):
            self._index(head)
        self._originals = self._originals_of_rows(batch)

    def find(self, message: Message) -> Head | None:
        identity = _identity(message)
        if head := self._exact.get(identity):
            return head
        if candidates := self._by_key.get(identity.key):
            if message.raw is not None:
                return self._same_mail(message, candidates)
            if head := next((head for head in candidates if _is_same_text(message, head)), None):
                return head
        return self._original_of_row(message) if self._originals else None

    def misread(self, batch: Sequence[Message], source_id: int) -> dict[int, Head]:
        """Find, by index in the batch, the messages of which an older reader stored another text from this source."""
        matches = [self.find(message) for message in batch]
        claimed = {head.id for head in matches if head}
        # A time that was written without a zone is looked up by its wall clock, as if that were UTC.
        times = {
            index: int((date.replace(tzinfo=UTC) if has_assumed_zone(date) else date).timestamp())
            for index, message in enumerate(batch)
            if (date := message.date) and not (matches[index] or message.left_out)
        }
        by_time, found = defaultdict(list), {}
        for head in messages.outdated_heads_at(self._connection, source_id, list(times.values()), formats.VERSION):
            if head.date and not head.has_raw:
                for date in {head.date, head.date.replace(tzinfo=UTC)}:
                    by_time[int(date.timestamp())].append(head)
        for index, time in times.items():
            candidates = (head for head in by_time[time] if head.id not in claimed)
            if same := next((head for head in candidates if self._is_misreading(head, batch[index])), None):
                claimed.add(same.id)
                found[index] = same
        return found

    def _is_misreading(self, head: Head, message: Message) -> bool:
        if not (_is_same_time(message.date, head) and is_same_address(address_of(message.sender), head.address)):
            return False
        if head.date and head.date.second:  # a time to the second settles it
            return True
        old, new = ("".join(one.text.split()) for one in (self._load(head), message))
        return new == old or (len(new) >= _FEWEST_SHARED_CHARACTERS and new in old)

    def add(self, message_id: int, message: Message) -> None:
        """Note a message that is about to be stored."""
        self._unsaved[message_id] = message
        fields = message.kind, message.date, address_of(message.sender), message.subject, message.raw is not None
        self._index(Head(message_id, _identity(message), formats.VERSION, *fields))

    def _index(self, head: Head) -> None:
        self._exact[head.identity] = head
        self._by_key[head.identity.key].append(head)

    def _load(self, head: Head) -> Message:
        return self._unsaved.get(head.id) or messages.load(self._connection, [head.id], with_raw=True)[0].message

    def _same_mail(self, message: Message, candidates: list[Head]) -> Head | None:
        """Servers and Outlook encode a mail anew. With the same Message-ID, it is the same if it reads the same."""
        address, subject = address_of(message.sender), message.subject
        likely = [head for head in candidates[-_MOST_CONSIDERED:] if (head.address, head.subject) == (address, subject)]
        likely = [head for head in likely if head.date == message.date][:_MOST_COMPARED]
        ours = _content(message) if likely else None
        return next((head for head in likely if _content(self._load(head)) == ours), None)

    def _originals_of_rows(self, batch: Sequence[Message]) -> dict[tuple[object, ...], list[Head]]:
        """Index the stored mails that rows of a table, such as an export without its ids, may stand for."""
        rows = [message for message in batch if _is_mail_row(message) and _identity(message) not in self._exact]
        originals: dict[tuple[object, ...], list[Head]] = defaultdict(list)
        if rows:
            timestamps = [int(row.date.timestamp()) for row in rows if row.date]
            for head in messages.mail_heads_at(self._connection, timestamps, with_undated=len(timestamps) < len(rows)):
                if head.has_raw:
                    originals[head.date, head.address, head.subject].append(head)
        return dict(originals)

    def _original_of_row(self, row: Message) -> Head | None:
        heads = self._originals.get((row.date, address_of(row.sender), row.subject), []) if _is_mail_row(row) else []
        # A time to the second settles it, even if the text was read differently or cut short.
        is_precise = row.date and row.date.second
        return next((head for head in heads if is_precise or self._load(head).text == row.text), None)


def tells_more(message: Message, head: Head) -> bool:
    """Say whether a mail has what its stored copy lacks: its bytes, or a date from its mailbox."""
    return message.raw is not None and (not head.has_raw or (head.date is None and message.date is not None))


def _identity(message: Message) -> Identity:
    assert message.identity, "`prepared` gives every message its identity"
    return message.identity


def _is_mail_row(message: Message) -> bool:
    return message.kind is Kind.EMAIL and message.raw is None


def _content(message: Message) -> tuple[object, ...]:
    mail = message if message.raw is None else formats.parse_mail(message.raw)
    return mail.text.split(), mail.attachments, [link.url for link in formats.links(mail)]


def _is_same_text(message: Message, head: Head) -> bool:
    """Compare what the identity key of a text or a table's row leaves out."""
    return (
        _is_same_time(message.date, head)
        and (message.kind, message.subject) == (head.kind, head.subject)
        and is_same_address(address_of(message.sender), head.address)
    )


def _is_same_time(date: datetime | None, head: Head) -> bool:
    if date is None or head.date is None:
        return date is head.date
    # Times that were written without a zone go by the clock. Schema 0001 did not record which those were.
    if has_assumed_zone(date) and (has_assumed_zone(head.date) or head.reader_version == 0):
        if wall_clock(date) == wall_clock(head.date):
            return True
        if has_assumed_zone(head.date):
            return False
    return int(date.timestamp()) == int(head.date.timestamp())
