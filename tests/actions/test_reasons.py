import re

import pytest

from triage.actions import explaining, importing
from triage.actions.highlights import Form
from triage.actions.reasons import reasons_for, sentence
from triage.actions.unsubscribing import unsubscribe_address
from triage.message import Kind, Message, Verdict
from triage.model.explanation import Explanation, Signal, Word


def reasons(text, weights, *signals, sender=None, **options):
    """Weigh each token as given, and the others faintly toward spam."""
    message = Message(Kind.SMS, text, sender)
    words = [
        Word(field, *found.span(), found[0], weights.get(found[0], 0.01))
        for field in ("sender", "text")
        for found in re.finditer(r"[一-鿿]|\w+|\S", getattr(message, field) or "")
    ]
    total = sum(part.weight for part in (*words, *signals))
    return reasons_for(message, Explanation(total, 0, words, list(signals)), **options)


def tinted(found):
    return [highlight.text for highlight in found.highlights if highlight.strength]


def test_neighbouring_words_make_a_phrase_and_the_sentence_names_it():
    weights = {"claim": 1, "prize": 1, "0906": 1.2, "Lotto": 0.9, "dinner": -0.5}
    text = "Hi, claim your prize: 0906 170 1461 before dinner"
    found = reasons(text, weights, sender="Lotto <win@lotto.example>", is_new_sender=True)
    assert tinted(found) == ["win@lotto.example", "claim your prize", "0906 170 1461", "dinner"]
    assert sentence(found, is_sure=True) == (
        "Spam mostly for “claim your prize”, the number 0906 170 1461 and a sender new to you."
    )
    assert sentence(found, is_sure=False).endswith("and the number 0906 170 1461, despite “dinner”.")


@pytest.mark.parametrize(
    ("item", "form"),
    [
        ("https://win.example/a?b=1", Form.LINK),
        ("bit.ly/x7", Form.LINK),
        ("ann.lee@shop.example", Form.ADDRESS),
        ("+44 (0)7700 900123", Form.NUMBER),
        ("£1,000.50", Form.WORDS),
        ("e-mail", Form.WORDS),
    ],
)
def test_an_item_of_many_tokens_is_one_highlight(item, form):
    assert [(one.text, one.form) for one in reasons(f"at {item}.", {}).highlights][1] == (item, form)


def test_a_link_is_not_said_to_lead_where_it_only_pretends_to():
    message = Message(Kind.EMAIL, "www.bank.example", misleading_links=(("www.bank.example", "thief.example"),))
    found = reasons_for(message, Explanation(1, 0, [Word("text", 0, 3, "www", 1)], []))
    assert sentence(found, is_sure=True) == "Spam mostly for a link shown as bank.example."


def test_marks_and_filler_are_folded_into_other():
    found = reasons("< the : offer", {"<": 3, "the": 2, ":": 1, "offer": 0.5})
    assert ([reason.name for reason in found.named], found.other) == (["offer"], 6)


def test_unspaced_characters_join():
    assert tinted(reasons("请你明天领取奖品好吗", dict.fromkeys("领取奖品", 1))) == ["领取奖品"]


def test_a_correction_speaks_for_itself():
    found = reasons("hello", {}, Signal("Your rule: always spam from this sender", 9, is_correction=True))
    assert sentence(found, is_sure=True) == "Your rule: always spam from this sender."


def test_on_real_scores_the_sum_is_exact_and_little_is_tinted(engine):
    importing.add_samples(engine)
    snapshot, shares = engine.retrain(), []
    for number in snapshot.table.ids[::2].tolist():
        about = explaining.explain_stored(engine, snapshot, number)
        found = about.reasons
        total = found.baseline + found.other + sum(reason.weight for reason in found.named)
        assert total == pytest.approx(about.status.log_odds, abs=1e-3)
        assert all(getattr(about.message, one.field)[one.start : one.end] == one.text for one in found.highlights)
        shares.append(len(tinted(found)) / max(len(found.highlights), 1))
    assert 0.1 < sum(shares) / len(shares) < 0.4


def test_only_ham_gives_its_address_to_unsubscribe():
    header = "list-unsubscribe", "<mailto:out@shop.example>,\n <https://shop.example/out?\n id=1>, <javascript:x>"
    message = Message(Kind.EMAIL, "", headers=(header,))
    assert [unsubscribe_address(message, verdict) for verdict in Verdict] == [
        None,
        None,
        "https://shop.example/out?id=1",
    ]
