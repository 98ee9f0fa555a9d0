"""What real mailboxes have and clean corpora lack: misfiled labels, several accounts and disguised spam."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from triage.model.features import extract
from triage.model.scorer import DEFAULT_CUTOFFS, Scores
from triage.model.training import examples_among, train

LOOK_ALIKES = str.maketrans("aeoicpAEOHTMK", "аеοісрΑЕОНΤМК")  # Cyrillic and Greek
ACCENTS = str.maketrans("aeiouncAEO", "àêíõüñçÅÈØ")


def unchanged(message, is_spam):
    return message


class Trouble(NamedTuple):
    judged: Callable = unchanged
    learned: Callable = unchanged
    misfiled: tuple[float, float] = 0, 0  # shares of ham and of spam


def disguised(disguise):
    return Trouble(lambda message, is_spam: message._replace(text=disguise(message.text)) if is_spam else message)


def delivered(message, at_work):
    account = "office" if at_work else "home"
    stamps = [(f"x-{account}-{step}", f"{account}{step}.{account}.example") for step in ("relay", "queue", "scan")]
    return message._replace(headers=(("delivered-to", f"me@{account}.example"), *stamps, *message.headers))


def of(corpus):
    troubles = {
        "none": Trouble(),
        "10% of spam and 1% of ham misfiled": Trouble(misfiled=(0.01, 0.1)),
        "look-alike letters": disguised(lambda text: text.translate(LOOK_ALIKES)),
        "accents": disguised(lambda text: text.translate(ACCENTS)),
        "zero-width characters": disguised("\u200c".join),
    }
    if corpus.is_mail:
        ham = [one.text[:1000] for one, spam in zip(corpus.messages, corpus.is_spam, strict=True) if not spam]

        def prose(text):
            return " ".join(ham[row] for row in np.random.default_rng(len(text)).integers(len(ham), size=5))

        troubles["junk from one account, ham from another"] = Trouble(
            lambda one, spam: delivered(one, not spam), delivered
        )
        troubles["good prose after the offer"] = disguised(lambda text: f"{text[:600]} {prose(text)}")
        troubles["good prose before the offer"] = disguised(lambda text: f"{prose(text)} {text[:600]}")
    return troubles


def verdicts(corpus, trouble):
    """Return the truth and the verdicts of one half of a corpus, after learning from the other."""
    random, kind = np.random.default_rng(0), corpus.messages[0].kind
    known, asked = np.array_split(random.permutation(len(corpus)), 2)
    learned, judged = (
        extract([change(corpus.messages[row], corpus.is_spam[row]) for row in rows], kind)
        for change, rows in ((trouble.learned, known), (trouble.judged, asked))
    )
    labels = corpus.is_spam[known] ^ (random.random(len(known)) < np.take(trouble.misfiled, corpus.is_spam[known]))
    rows = examples_among(np.arange(len(known)), learned.copy_keys, labels)
    log_odds = train(learned.take(rows), labels[rows], is_imported=np.ones(len(rows), bool)).filter.log_odds(judged)
    return corpus.is_spam[asked], Scores(log_odds, np.ones(len(asked), bool)).verdicts(DEFAULT_CUTOFFS)
