from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support import WORDS, rows, sentence
from triage.message import Kind, Message, Verdict
from triage.model.arrays import logit
from triage.model.explanation import deciding_words, explain
from triage.model.features import extract
from triage.model.fitting import Labels, Mailbox, fit_scorer
from triage.model.scorer import DEFAULT_CUTOFFS

PIECES = st.sampled_from(
    [
        *WORDS["spam"].split(),
        *WORDS["ham"].split(),
        " ",
        " ",
        "\n",
        "🎉",
        "中文",
        "!",
        "\x1b",
        "\u200d",
        "é",
        "\u0301",
        "<",
    ]
)
TEXT = st.lists(PIECES, max_size=25).map("".join)


@cache
def scorer(kind):
    table = rows(90)
    headers = {"spam": (("x-mailer", "blaster"),), "ham": (("list-id", "club"),)}
    features = extract(
        [
            Message(kind, text, sender, text[:20], headers=headers[label] * (len(text) % 5 == 0))
            for label, sender, text in table
        ],
        kind,
    )
    is_spam = np.array([label == "spam" for label, _, _ in table])
    labels = Labels(np.arange(90), is_spam, np.arange(90) == 1)
    return fit_scorer(features, labels, Mailbox(extract([], kind), np.zeros(0, int)), None)[0]


@given(TEXT, TEXT, st.sampled_from(Kind), st.sampled_from([-1, 0, 1]))
@example("claim now " * 150 + "🎉 x" * 2000 + " dinner tonight" * 60, "WIN " * 100, Kind.EMAIL, 0)
@example("FREE" * 3000, "", Kind.SMS, 0)
def test_the_parts_add_up_to_the_score_and_lie_on_their_words(text, subject, kind, rule):
    message = Message(kind, text, subject or None, subject or None, headers=(("list-id", "club"), ("x-new", "a\nb")))
    why = explain(scorer(kind), message, rule, None)
    (score,), _ = scorer(kind).scores(extract([message], kind), np.array([rule], np.int8))
    assert why.baseline + sum(part.weight for part in why.words + why.signals) == pytest.approx(score, abs=1e-4)
    assert why.log_odds == pytest.approx(score)
    assert all(getattr(message, word.field)[word.start : word.end] == word.text for word in why.words)


def test_words_and_headers_lean_their_own_way():
    message = Message(Kind.EMAIL, "claim prize and dinner tonight", headers=(("list-id", "club"),))
    why = explain(scorer(Kind.EMAIL), message, 0, None)
    weights = dict(why.by_word())
    assert weights["claim"] > 0 > weights["dinner"]
    assert {signal.name: signal.weight for signal in why.signals}["Its mailing-list headers"] < 0


def test_a_correction_is_named_and_a_rule_outranks_it():
    copy = Message(Kind.SMS, sentence("ham", 1) + " today")
    followed, ruled = (explain(scorer(Kind.SMS), copy, rule, 99) for rule in (0, 1))
    assert followed.signals[0].name == "Nearly the same as a message you marked as ham" and followed.log_odds <= -7
    assert ruled.signals[0].name == "Your rule: always spam from this sender"
    assert ruled.log_odds >= 14


def test_the_deciding_words_really_decide():
    message = Message(Kind.SMS, "dinner tonight WIN FREE prize claim cash")
    why = explain(scorer(Kind.SMS), message, 0, None)
    words, verdict = deciding_words(scorer(Kind.SMS), message, why, DEFAULT_CUTOFFS)
    rest = " ".join(word for word in message.text.split() if word.lower() not in words)
    assert why.log_odds > 0 and verdict is Verdict.HAM
    assert explain(scorer(Kind.SMS), Message(Kind.SMS, rest), 0, None).log_odds <= logit(DEFAULT_CUTOFFS.ham)
