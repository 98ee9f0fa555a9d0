"""The classic way from messages to the textbook models: nltk's words, lower case, no stop words, Laplace estimates."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from functools import cached_property

import numpy as np
from nltk.tokenize import RegexpTokenizer

from triage.message import Message
from triage.model.arrays import Bools, Floats
from triage.model.textbook import Model
from triage.model.textbook.family import Bernoulli, Gaussian, Multinomial, WordCounts

_LONGEST_TEXT = 20_000
_LINK = re.compile(r"https?://|\bwww\.", re.IGNORECASE)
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
        known, asked = self._words(self._known), self._words(self._asked)
        vocabulary = {word: column for column, word in enumerate(sorted(set().union(*known) - self._stop_words))}
        return _table(known, vocabulary), _table(asked, vocabulary)

    def _words(self, messages: Sequence[Message]) -> list[Counter[str]]:
        tokenizer = RegexpTokenizer(r"\w+")
        return [Counter(tokenizer.tokenize(_readable(message).lower())) for message in messages]


def signals(messages: Sequence[Message]) -> Floats:
    """Length, share of capitals, share of digits, links and hour. Logarithms make the counts nearer to normal."""
    rows = []
    for message in messages:
        text = _readable(message)
        shares = (sum(map(test, text)) / max(len(text), 1) for test in (str.isupper, str.isdigit))
        hour = message.date.hour if message.date else _NOON
        rows.append((np.log1p(len(text)), *shares, np.log1p(len(_LINK.findall(text))), hour))
    return np.array(rows, float).reshape(-1, 5)


def _readable(message: Message) -> str:
    return f"{message.subject or ''} {message.text[:_LONGEST_TEXT]}".strip()


def _table(documents: list[Counter[str]], vocabulary: dict[str, int]) -> WordCounts:
    cells = (
        (row, vocabulary[word], count)
        for row, document in enumerate(documents)
        for word, count in document.items()
        if word in vocabulary
    )
    rows, words, counts = np.fromiter(cells, np.dtype((np.intp, 3))).T
    return WordCounts(rows, words, counts, (len(documents), len(vocabulary)))
