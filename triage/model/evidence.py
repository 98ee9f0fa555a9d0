"""What the filter looks at. Scoring and highlighting both start from `feature_spans`, so they cannot disagree."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from triage.message import Kind, Message
from triage.model.arrays import Hashes
from triage.model.tokens import Spans, Texts, mix

# Raise this when any hash changes, and build the starter model again. Stored features are then rebuilt.
VERSION = 1
BUCKET_BITS = 21
BUCKETS = 2**BUCKET_BITS

# The end of a long text is read too: that is where an offer hides behind padding.
HEAD, TAIL = 2000, 1000
SHORT_FIELD, _SMS_RUNS, _MAIL_RUNS, _HEADER_VALUE, _MOST_HEADERS = 200, 1000, 100, 100, 60

# Other filters' verdicts and mail programs' bookkeeping give the label away, and new mail lacks them.
_IGNORED_HEADER = re.compile(
    r"spam|junk|bogosity|-scl$|forefront|^(subject|(x-)?status|content-length|lines)$"
    r"|^x-(gmail|gm-thrid|mozilla|keywords|uid|imap|label|folder|evolution|account-key|kmail|message-delivery)"
)

Field = Literal["text", "subject", "sender", "headers", "length"]


class Group(Enum):
    """Each group is scored apart, so that a wordy kind of evidence cannot drown a terse one."""

    WORDS = auto()
    PAIRS = auto()
    LETTER_RUNS = auto()
    SENDER = auto()
    SHAPES = auto()
    SHAPE_RUNS = auto()
    EXACT_RUNS = auto()
    LENGTH = auto()
    SUBJECT = auto()
    HEADERS = auto()


_COMMON = Group.WORDS, Group.PAIRS, Group.LETTER_RUNS, Group.SENDER
GROUPS = {
    Kind.SMS: (*_COMMON, Group.SHAPES, Group.SHAPE_RUNS, Group.EXACT_RUNS, Group.LENGTH),
    Kind.EMAIL: (*_COMMON, Group.SUBJECT, Group.HEADERS),
}


class FeatureSpans(NamedTuple):
    """Features of one group, found in one field of a batch of messages."""

    group: Group
    field: Field
    spans: Spans

    def buckets(self) -> Hashes:
        """Return each feature's index in the table of counts."""
        salted = mix(self.spans.hashes, np.uint32(self.group.value * 0x632BE5AB % 2**32))
        return salted * np.uint32(0x85EBCA6B) >> (32 - BUCKET_BITS)


def feature_spans(messages: Sequence[Message], kind: Kind) -> Iterator[FeatureSpans]:
    text = Texts([excerpt(message.text) for message in messages])
    yield FeatureSpans(Group.WORDS, "text", text.words)
    yield FeatureSpans(Group.PAIRS, "text", text.pairs())
    yield FeatureSpans(Group.PAIRS, "text", text.endings())
    sender = Texts([(message.sender or "")[:SHORT_FIELD] for message in messages])
    yield FeatureSpans(Group.SENDER, "sender", sender.words)
    if kind is Kind.SMS:
        opening = Texts([message.text[:_SMS_RUNS] for message in messages])
        yield FeatureSpans(Group.SENDER, "sender", sender.shapes())  # a short code, a long number or a name
        yield FeatureSpans(Group.SHAPES, "text", text.shapes())
        yield FeatureSpans(Group.SHAPE_RUNS, "text", opening.shape_runs())
        yield FeatureSpans(Group.EXACT_RUNS, "text", opening.exact_runs())
        yield FeatureSpans(Group.LENGTH, "length", Texts([_length_band(message) for message in messages]).words)
    else:
        opening = Texts([message.text[:_MAIL_RUNS] for message in messages])
        subject = Texts([(message.subject or "")[:SHORT_FIELD] for message in messages])
        yield FeatureSpans(Group.SUBJECT, "subject", subject.words)
        yield FeatureSpans(Group.WORDS, "subject", subject.words)
        yield FeatureSpans(Group.LETTER_RUNS, "subject", subject.letter_runs())
        yield FeatureSpans(
            Group.HEADERS, "headers", Texts(["\n".join(header_lines(message)) for message in messages]).words
        )
    yield FeatureSpans(Group.LETTER_RUNS, "text", opening.letter_runs())


def excerpt(text: str) -> str:
    return text if len(text) <= HEAD + TAIL else f"{text[:HEAD]}\n{text[-TAIL:]}"


def header_lines(message: Message) -> list[str]:
    lines = [f"{name}:{value[:_HEADER_VALUE]}" for name, value in message.headers if _counts(name)]
    return [*lines[-_MOST_HEADERS:], "content-type:" + " ".join(message.part_types[:20])]


@lru_cache(maxsize=4096)
def _counts(header: str) -> bool:
    return len(header) <= _HEADER_VALUE and not _IGNORED_HEADER.search(header)


def _length_band(message: Message) -> str:
    return str(((len(message.text) + 1) ** 2).bit_length())  # two bands to each doubling
