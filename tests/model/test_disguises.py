import re

import numpy as np
import pytest

from triage.message import Kind, Message
from triage.model import evidence
from triage.model.evidence import Group, Passage
from triage.model.features import extract
from triage.model.signals import Signal, signals_of
from triage.model.tokens import Texts

OFFER = "Claim your FREE prize now, Happy winner! Text WIN to 80082"


def buckets(text, *groups, kind=Kind.SMS, **fields):
    features = extract([Message(kind, text, **fields)], kind)
    return [features.group(group, np.array([0]))[1].tolist() for group in groups]


def swapped(plain, disguised):
    return OFFER.translate(str.maketrans(plain, disguised))


@pytest.mark.parametrize(
    "disguised",
    [
        swapped("aeopcxyiEHTC", "аеорсхуіЕНТС"),  # Cyrillic
        swapped("oiaEHTINnu", "οιαΕΗΤΙΝηυ"),  # Greek
        swapped("onu", "օոս"),  # Armenian
        swapped("CEHTWR", "ᏟᎬᎻᎢᎳᏒ"),  # Cherokee
        swapped("aeiouEl", "áéïøúÉł"),
        swapped("aeFR", "𝐚ｅ𝐅Ⓡ").replace("Ⓡ", "Ｒ"),
        OFFER.replace("e", "e\u0301\u0323"),
        *(re.sub(r"(?<=\w)(?=\w)", nothing, OFFER) for nothing in ("\u200b", "\u00ad", "\u2060\u200d", "\U000e0041")),
        "\u200c" * 5000 + OFFER + "\u200c" * 5000,
    ],
)
def test_a_disguised_text_has_the_features_of_the_plain_one(disguised):
    groups = Group.PAIRS, Group.LETTER_RUNS, Group.EXACT_RUNS, Group.SHAPES, Group.SHAPE_RUNS
    assert buckets(disguised, *groups) == buckets(OFFER, *groups)
    assert set(*buckets(disguised, Group.WORDS)) >= set(*buckets(OFFER, Group.WORDS))


@pytest.mark.parametrize(
    "words",
    [
        "вот нот кот рот тот мот сор сыр бор вор нос нас наш ваш",
        "ναι και μια για την τον του τους νους",
        "ma má mà mả mã mạ ban bán bàn bạn",
        "می\u200cروم می\u200cرود بروم برود",
    ],
)
def test_the_words_of_other_languages_stay_apart_and_raise_no_signal(words):
    assert len({tuple(*buckets(word, Group.WORDS)) for word in words.split()}) == len(words.split())
    assert signals_of(Message(Kind.SMS, f"{words} iPhone 5 μm")) == []


def test_case_does_not_matter_in_other_alphabets():
    for word in ("внимание", "μήνυμα", "khuyến"):
        assert Texts([word]).words.hashes == Texts([word.upper()]).words.hashes


@pytest.mark.parametrize(
    ("fields", "signal"),
    [
        ({"text": "Your pаypаl account"}, Signal.MIXED_ALPHABETS),
        ({"text": "fr\u200bee pr\u200biz\u200be"}, Signal.SPLIT_WORDS),
        ({"hidden_text": "This week's offers" + "\u200c" * 500}, Signal.HIDDEN_LINE),
        ({"hidden_text": "good prose " * 100}, Signal.HIDDEN_TEXT),
        ({"images": 1}, Signal.PICTURES_ONLY),
        ({"misleading_links": (("bank.example", "evil.example"),)}, Signal.MISLEADING_LINK),
    ],
)
def test_tricks_are_signals(fields, signal):
    message = Message(Kind.EMAIL, **{"text": "Hello"} | fields)
    assert signals_of(message) == [signal]
    assert extract([message], Kind.EMAIL).have(signal, np.array([0])).all()


@pytest.mark.parametrize(
    ("reports", "has_failed"),
    [
        (["mx.post.example; spf=pass; dmarc=fail header.from=a.example"], True),
        (["spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=a.example;dmarc=FAIL action=none"], True),
        (["bimi.post.example; bimi=skipped", "dmarc.post.example; dmarc=fail"], True),
        (["mx.post.example; dmarc=fail", "mx.post.example; dmarc=pass"], True),
        (["mx.post.example; arc=pass (i=1; dmarc=pass); dmarc=fail"], True),
        (['mx.post.example; spf=pass smtp.mailfrom="x; dmarc=pass"@a.example; dmarc=fail'], True),
        (["mx.post.example; dmarc=pass", "mx.post.example; dmarc=fail"], False),
        (["mx.post.example; spf=pass", "relay.other.example; dmarc=fail"], False),
    ],
)
def test_only_the_receivers_own_check_is_believed(reports, has_failed):
    headers = tuple(("authentication-results", report) for report in reports)
    assert (Signal.DMARC_FAILED in signals_of(Message(Kind.EMAIL, "", headers=headers))) == has_failed


def test_a_claim_to_have_passed_is_no_evidence():
    claim = (("authentication-results", "mx.post.example; dkim=pass; dmarc=pass"),)
    groups = evidence.GROUPS[Kind.EMAIL]
    assert buckets("Hi", *groups, kind=Kind.EMAIL, headers=claim) == buckets("Hi", *groups, kind=Kind.EMAIL)


def test_our_brackets_around_an_address_are_no_evidence():
    bracketed, bare = (buckets("", Group.SENDER, sender=one) for one in ("Ann <a@b.example>", "Ann a@b.example"))
    assert bracketed == bare


def test_a_feature_knows_every_passage_that_it_occurs_in():
    features = extract(
        [Message(Kind.EMAIL, f"first both {'filler ' * 100} middle {'filler ' * 100} both last")], Kind.EMAIL
    )
    for word, expected in {"first": [1, 0], "both": [1, 1], "middle": [0, 0], "last": [0, 1]}.items():
        is_word = features.buckets() == buckets(word, Group.WORDS)[0][0]
        assert [features.lie_in(passage)[is_word].item() for passage in Passage] == expected
