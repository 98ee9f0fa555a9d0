"""What the filter looks at. Scoring and highlighting both start from `feature_spans`, so they cannot disagree."""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from enum import Enum, IntEnum, auto
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from triage.hosts import host_of, urls_in
from triage.message import Kind, Message
from triage.model.arrays import Hashes
from triage.model.letters import as_seen, seen_offsets
from triage.model.signals import signals_of
from triage.model.tokens import Spans, Texts, mix

# Raise this when any hash changes, and build the starter model again. Stored features are then rebuilt.
VERSION = 4
BUCKET_BITS = 21
BUCKETS = 2**BUCKET_BITS

# The end of a long text is read too: that is where an offer hides behind padding.
HEAD, TAIL = 2000, 1000
_SHORT_FIELD, _SMS_RUNS, _MAIL_RUNS, _HEADER_VALUE, _MOST_HEADERS = 200, 1000, 100, 60, 60
_MOST_NAMES = 100
_PASSAGE, _MAIL_SHAPES = 350, 300

# Other filters' verdicts and mail programs' bookkeeping give the label away, and new mail lacks them.
_IGNORED_HEADER = re.compile(
    r"spam|junk|bogosity|authentication-results|received-spf|-scl$|forefront|^(subject|(x-)?status|content-length|lines)$"
    r"|^x-(gmail|gm-thrid|mozilla|keywords|uid|imap|label|folder|evolution|account-key|kmail|message-delivery)"
)
_ADDRESS = re.compile(r"(?<![\w.'+-])[\w.'+-]++@[\w.-]+")

Field = Literal["text", "subject", "sender", "headers", "signals", "links", "people"]


class Group(Enum):
    """Each group is scored apart, so that a wordy kind of evidence cannot drown a terse one."""

    WORDS = auto()
    PAIRS = auto()
    LETTER_RUNS = auto()
    SENDER = auto()
    SHAPES = auto()
    SHAPE_RUNS = auto()
    EXACT_RUNS = auto()
    SIGNALS = auto()
    SUBJECT = auto()
    HEADERS = auto()
    LINKS = auto()
    PEOPLE = auto()


class Passage(IntEnum):
    """The ends of a mail's text, which are also scored alone. The values are bit flags."""

    OPENING = 1
    CLOSING = 2


_COMMON = Group.WORDS, Group.PAIRS, Group.LETTER_RUNS, Group.SENDER, Group.SIGNALS, Group.LINKS
GROUPS = {
    Kind.SMS: (*_COMMON, Group.SHAPES, Group.SHAPE_RUNS, Group.EXACT_RUNS),
    Kind.EMAIL: (*_COMMON, Group.SUBJECT, Group.HEADERS, Group.PEOPLE, Group.SHAPE_RUNS),
}


class FeatureSpans(NamedTuple):
    """Features of one group, found in one field of a batch of messages."""

    group: Group
    field: Field
    spans: Spans
    passages: Hashes | None = None  # the `Passage` flags of each span

    def buckets(self) -> Hashes:
        """Return each feature's index in the table of counts."""
        buckets = mix(self.spans.hashes, np.uint32(self.group.value * 0x632BE5AB % 2**32))
        buckets *= np.uint32(0x85EBCA6B)
        buckets >>= 32 - BUCKET_BITS
        return buckets


def feature_spans(messages: Sequence[Message], kind: Kind) -> Iterator[FeatureSpans]:
    """Spans count the characters of `as_seen`."""
    seen = [as_seen(message.text) for message in messages]
    text = Texts([excerpt(one) for one in seen])
    passages = _passages(text) if kind is Kind.EMAIL else None
    yield FeatureSpans(Group.WORDS, "text", text.words, passages)
    yield FeatureSpans(Group.WORDS, "text", text.accents())
    yield FeatureSpans(Group.PAIRS, "text", text.pairs(), passages)
    yield FeatureSpans(Group.PAIRS, "text", text.endings())
    sender = Texts([without_brackets(short_field(message.sender)) for message in messages])
    yield FeatureSpans(Group.SENDER, "sender", sender.words)
    yield FeatureSpans(Group.SIGNALS, "signals", hashed_names([signal_names(message) for message in messages]))
    yield FeatureSpans(Group.LINKS, "links", hashed_names([link_hosts(message) for message in messages]))
    if kind is Kind.SMS:
        opening = Texts([one[:_SMS_RUNS] for one in seen])
        yield FeatureSpans(Group.SENDER, "sender", sender.shapes())  # a short code, a long number or a name
        yield FeatureSpans(Group.SHAPES, "text", text.shapes())
        yield FeatureSpans(Group.SHAPE_RUNS, "text", opening.shape_runs())
        yield FeatureSpans(Group.EXACT_RUNS, "text", opening.exact_runs())
    else:
        opening = Texts([one[:_MAIL_RUNS] for one in seen])
        subject = Texts([short_field(message.subject) for message in messages])
        yield FeatureSpans(Group.PEOPLE, "people", hashed_names([addresses(message) for message in messages]))
        yield FeatureSpans(Group.SHAPE_RUNS, "text", Texts([one[:_MAIL_SHAPES] for one in seen]).shape_runs())
        yield FeatureSpans(Group.SUBJECT, "subject", subject.words)
        yield FeatureSpans(Group.WORDS, "subject", subject.words)
        yield FeatureSpans(Group.LETTER_RUNS, "subject", subject.letter_runs())
        yield FeatureSpans(Group.SHAPE_RUNS, "subject", subject.shape_runs())
        yield FeatureSpans(Group.SENDER, "sender", sender.letter_runs())
        headers = Texts(["\n".join(header_lines(message)) for message in messages])
        yield FeatureSpans(Group.HEADERS, "headers", headers.words_without_marks())
    yield FeatureSpans(Group.LETTER_RUNS, "text", opening.letter_runs())


def _passages(text: Texts) -> Hashes:
    """Return the `Passage` flags of each word."""
    openings_end = np.minimum(_PASSAGE, text.lengths - 2)
    closings_start = np.clip(text.lengths - _PASSAGE, 0, text.lengths - 2)
    first, second = np.minimum(openings_end, closings_start), np.maximum(openings_end, closings_start)
    # Each text is three stretches: only opening, both or neither, and only closing.
    edges = text.origins[:, None] + np.column_stack([0 * first, first, second, text.lengths - 2])
    flags = np.tile(np.array([Passage.OPENING, 0, Passage.CLOSING], np.uint32), (len(edges), 1))
    flags[closings_start < openings_end, 1] = Passage.OPENING | Passage.CLOSING
    return flags.ravel().repeat(np.diff(text.words.starts.searchsorted(edges)).ravel())


def hashed_names(names: Sequence[Sequence[str]]) -> Spans:
    """Hash each message's names whole. They lie nowhere in its text, so their spans are empty."""
    hashes = np.array([*map(zlib.crc32, map(str.encode, chain.from_iterable(names)))], np.uint32)
    nowhere = np.zeros(len(hashes), np.intp)
    return Spans(hashes, np.arange(len(names), dtype=np.uint32).repeat([len(some) for some in names]), nowhere, nowhere)


def signal_names(message: Message) -> list[str]:
    return [*signals_of(message), *([_length_band(message)] if message.kind is Kind.SMS else [])]


def link_hosts(message: Message) -> list[str]:
    hosts = message.link_hosts if message.kind is Kind.EMAIL else [*map(host_of, urls_in(as_seen(message.text[:HEAD])))]
    return [host.removeprefix("www.") for host in hosts[:_MOST_NAMES]]


def addresses(message: Message) -> list[str]:
    people = " ".join([value[:HEAD] for name, value in message.headers if name in ("from", "to", "cc")])
    return _ADDRESS.findall(people.lower())[:_MOST_NAMES]


def short_field(value: str | None) -> str:
    return as_seen(value or "")[:_SHORT_FIELD]


def without_brackets(sender: str) -> str:
    """The brackets in "Name <address>" are our own, and no evidence."""
    return sender.replace("<", " ").replace(">", " ")


def excerpt(text: str) -> str:
    return text if len(text) <= HEAD + TAIL else f"{text[:HEAD]}\n{text[-TAIL:]}"


def unread_span(text: str) -> tuple[int, int] | None:
    """Return the offsets of the middle of a long text, which the filter does not read."""
    if len(as_seen(text)) <= HEAD + TAIL:
        return None
    offsets = seen_offsets(text)
    return int(offsets[HEAD]), int(offsets[-TAIL - 1])


def header_lines(message: Message) -> list[str]:
    lines = [f"{name}:{value[:_HEADER_VALUE]}" for name, value in message.headers if _counts(name)]
    return [*lines[-_MOST_HEADERS:], "content-type:" + " ".join(message.part_types[:20])]


@lru_cache(maxsize=4096)
def _counts(header: str) -> bool:
    return len(header) <= _SHORT_FIELD and not _IGNORED_HEADER.search(header)


def _length_band(message: Message) -> str:
    band = ((len(as_seen(message.text)) + 1) ** 2).bit_length()  # two bands to each doubling
    shortest, too_long = (math.ceil(2 ** (edge / 2)) - 1 for edge in (band - 1, band))
    return f"Its length, {shortest:,} to {too_long - 1:,} characters"
