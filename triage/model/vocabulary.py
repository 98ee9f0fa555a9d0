"""What labels say about single words, in figures that a person can check by counting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triage.message import Message
from triage.model.arrays import Bools
from triage.model.evidence import excerpt
from triage.model.tokens import Spans, Texts

_FEWEST_MESSAGES = 3
_BATCH = 50


class SpamRate(NamedTuple):
    """The mean of a Beta posterior from a flat prior, and its central 90% credible interval."""

    estimate: float
    low: float
    high: float


class TellingWord(NamedTuple):
    text: str
    spam: int
    ham: int
    information: float  # positive toward spam


def spam_rate(spam: int, ham: int) -> SpamRate:
    rates = np.linspace(0, 1, 20_001)[1:-1]
    log_density = spam * np.log(rates) + ham * np.log1p(-rates)
    below = np.cumsum(np.exp(log_density - log_density.max()))
    low, high = rates[below.searchsorted(below[-1] * np.array([0.05, 0.95]))].tolist()
    return SpamRate((spam + 1) / (spam + ham + 2), low, high)


def telling_words(messages: Sequence[Message], is_spam: Bools, count: int) -> list[TellingWord]:
    """Return up to `count` words each way, from the most spam-like to the most ham-like."""
    texts = [excerpt(f"{message.subject or ''} {message.text}") for message in messages]
    batches = (_words_once(texts[first : first + _BATCH], first) for first in range(0, len(texts), _BATCH))
    hashes, rows, starts, ends = map(np.concatenate, zip(*batches, strict=True))
    _, example, word_of = np.unique(hashes, return_index=True, return_inverse=True)
    spam, ham = (np.bincount(word_of, side[rows]) for side in (is_spam, ~is_spam))
    in_spam, in_ham = (spam + 0.5) / (np.sum(is_spam) + 1), (ham + 0.5) / (np.sum(~is_spam) + 1)
    # Telling means both lopsided and common.
    information = np.log(in_spam / in_ham) * np.sqrt(np.abs(in_spam - in_ham))
    information *= np.where(information > 0, spam, ham) >= _FEWEST_MESSAGES

    def strongest(sign: int) -> list[TellingWord]:
        found = []
        for word in np.argsort(-sign * information)[: 5 * count]:
            index = example[word]
            text = texts[rows[index]][starts[index] : ends[index]].lower()
            if sign * information[word] > 0 and text.isalnum():
                found.append(TellingWord(text, int(spam[word]), int(ham[word]), float(information[word])))
        return found[:count]

    return strongest(1) + strongest(-1)[::-1]


def _words_once(texts: Sequence[str], first_row: int) -> Spans:
    """Return the first occurrence of each word in each text, with offsets in that text."""
    laid_out = Texts(texts)
    words = laid_out.words
    once = np.unique(words.rows.astype(np.int64) << 32 | words.hashes, return_index=True)[1]
    hashes, rows, starts, ends = (column[once] for column in words)
    return Spans(hashes, rows + first_row, starts - laid_out.origins[rows], ends - laid_out.origins[rows])
