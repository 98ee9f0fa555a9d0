"""The classic way from messages to the textbook models: nltk's words, lower case, no stop words, Laplace estimates."""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cached_property
from itertools import count
from math import log1p

import numpy as np
from nltk.tokenize import RegexpTokenizer
from numpy.strings import isdigit, isupper

from triage.message import Message
from triage.model.arrays import Bools, Floats, Ints
from triage.model.textbook import Model
from triage.model.textbook.family import Bernoulli, Gaussian, Multinomial, WordCounts

_LONGEST_TEXT = 20_000
_NOON = 12


class Classic:
    """Learns from some messages, and gives each model's log odds of spam for some others."""

    def __init__(
        self, known: Sequence[Message], is_spam: Bools, asked: Sequence[Message], stop_words: Set[str]
    ) -> None:
        self._known, self._is_spam, self._asked, self._stop_words = known, is_spam, asked, stop_words

    def log_odds(self, model: Model) -> Floats:
        if model is Model.GAUSSIAN:
            posterior = Gaussian().fit(signals(self._known), self._is_spam).log_posterior(signals(self._asked))
        else:
            known, asked = self._word_counts
            learner = Multinomial() if model is Model.MULTINOMIAL else Bernoulli()
            posterior = learner.fit(known, self._is_spam).log_posterior(asked)
        return posterior[:, 1] - posterior[:, 0]

    @cached_property
    def _word_counts(self) -> tuple[WordCounts, WordCounts]:
        """The vocabulary is the words of the known messages."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        known = _words(self._known, numbers)
        is_counted = ~np.fromiter(map(self._stop_words.__contains__, numbers), bool, len(numbers))
        return _table(known, is_counted), _table(_words(self._asked, numbers), is_counted)


def signals(messages: Sequence[Message]) -> Floats:
    """Length, share of capitals, share of digits, links and hour. Logarithms make the counts nearer to normal."""
    rows = []
    for message in messages:
        text = _readable(message)
        characters, lowered = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<U1"), text.lower()
        shares = (np.count_nonzero(test(characters)) / max(len(text), 1) for test in (isupper, isdigit))
        links = lowered.count("://") + lowered.count("www.")
        rows.append((log1p(len(text)), *shares, log1p(links), message.date.hour if message.date else _NOON))
    return np.array(rows, float).reshape(-1, 5)


def _readable(message: Message) -> str:
    return f"{message.subject or ''} {message.text[:_LONGEST_TEXT]}".strip()


def _words(messages: Sequence[Message], numbers: dict[str, int]) -> list[Ints]:
    """Return each message's words by their numbers. `numbers` gives a new word the next one."""
    tokenize = RegexpTokenizer(r"\w+").tokenize
    return [np.fromiter(map(numbers.__getitem__, tokenize(_readable(one).lower())), np.int64) for one in messages]


def _table(documents: list[Ints], is_counted: Bools) -> WordCounts:
    words, rows = np.concatenate(documents), np.arange(len(documents)).repeat(list(map(len, documents)))
    columns = np.where(is_counted, is_counted.cumsum() - 1, -1)
    columns = np.append(columns, -1).take(words, mode="clip")  # a later word is in no known message
    cells, counts = np.unique((rows << 32 | columns)[columns >= 0], return_counts=True)
    return WordCounts(cells >> 32, cells & 0xFFFFFFFF, counts, (len(documents), int(is_counted.sum())))
