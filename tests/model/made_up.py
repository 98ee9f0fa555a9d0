"""Made-up texts whose classes overlap."""

import numpy as np

from tests.bench import synthetic
from triage.message import Kind, Message
from triage.model.features import extract


def overlapping_texts(count, seed, length):
    """Each class has 400 words of its own, which make up a tenth to two fifths of a text."""
    random = np.random.default_rng(seed)
    is_spam, ranks = random.random(count) < 0.3, (400 * random.random((count, length)) ** 2).astype(int) + 100
    is_own = random.random((count, length)) < random.uniform(0.1, 0.4, (count, 1))
    ranks += is_own * np.where(is_spam, 1000, 2000)[:, None]
    return [" ".join(map(synthetic.word, row)) for row in ranks.tolist()], is_spam


def overlapping(count, seed, length):
    texts, is_spam = overlapping_texts(count, seed, length)
    return extract([Message(Kind.SMS, text) for text in texts], Kind.SMS), is_spam
