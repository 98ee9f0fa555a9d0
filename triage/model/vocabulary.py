"""What labels say about single words, in figures that a person can check by counting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triage.message import Message
from triage.model.arrays import Bools
from triage.model.evidence import excerpt
from triage.model.tokens import Texts

_FEWEST_MESSAGES = 3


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
    laid_out = Texts(texts)
    hashes, rows, starts, ends = laid_out.words
    once = np.unique(rows.astype(np.int64) << 32 | hashes, return_index=True)[1]
    _, first, word_of = np.unique(hashes[once], return_index=True, return_inverse=True)
    spam, ham = (np.bincount(word_of, side[rows[once]]) for side in (is_spam, ~is_spam))
    in_spam, in_ham = (spam + 0.5) / (np.sum(is_spam) + 1), (ham + 0.5) / (np.sum(~is_spam) + 1)
    # Telling means both lopsided and common.
    information = np.log(in_spam / in_ham) * np.sqrt(np.abs(in_spam - in_ham))
    information *= np.where(information > 0, spam, ham) >= _FEWEST_MESSAGES

    def strongest(sign: int) -> list[TellingWord]:
        found = []
        for word in np.argsort(-sign * information)[: 5 * count]:
            index = once[first[word]]
            origin = laid_out.origins[rows[index]]
            text = texts[rows[index]][starts[index] - origin : ends[index] - origin].lower()
            if sign * information[word] > 0 and text.isalnum():
                found.append(TellingWord(text, int(spam[word]), int(ham[word]), float(information[word])))
        return found[:count]

    return strongest(1) + strongest(-1)[::-1]
