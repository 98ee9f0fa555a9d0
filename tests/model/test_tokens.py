import re
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import RegexpTokenizer

from triage.message import UNSPACED, Kind, Message
from triage.model import evidence
from triage.model.evidence import GROUPS, Group
from triage.model.features import Features, extract
from triage.model.tokens import Texts

REFERENCE = RegexpTokenizer(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+|\S")
TEXTS = st.lists(st.text("abcXYZ019ßЖжאب中文のก _-.,!£$🎉\n\t\u00a0", max_size=40), min_size=1, max_size=5)


def hashes(text):
    return Texts([text]).words.hashes.tolist()


@given(TEXTS)
def test_words_are_those_that_nltk_finds(texts):
    laid_out = Texts(texts)
    _, rows, starts, ends = laid_out.words
    found = list(zip(rows, starts - laid_out.origins[rows], ends - laid_out.origins[rows], strict=True))
    assert found == [(row, *span) for row, text in enumerate(texts) for span in REFERENCE.span_tokenize(text)]


@given(TEXTS)
def test_words_hash_alike_just_when_they_are_alike(texts):
    words = [word.lower() for text in texts for word in REFERENCE.tokenize(text)]
    pairs = set(zip(words, Texts(texts).words.hashes.tolist(), strict=True))
    assert len(pairs) == len(set(words)) == len({hashed for _, hashed in pairs})


def test_look_alike_letters_are_the_plain_ones():
    assert hashes("𝐅𝐑𝐄𝐄") == hashes("ＦＲＥＥ") == hashes("free") != hashes("reef")


def test_a_vowel_sign_stays_in_its_word():
    assert len(hashes("नमस्ते दुनिया")) == 2


@given(TEXTS, st.sampled_from(Kind))
def test_features_do_not_depend_on_the_batch(texts, kind):
    messages = [Message(kind, text, sender=text[:5], subject=text[5:12]) for text in texts]
    together = extract(messages, kind)
    alone = Features.gather(kind, ((extract([message], kind), together.bounds[:1]) for message in messages))
    assert together.sizes.shape == (len(texts), len(GROUPS[kind]))
    for part in ("packed", "sizes", "copy_keys", "sketches"):
        assert getattr(together, part).tolist() == getattr(alone, part).tolist()


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("added", [(), (Group.HEADERS,)])
def test_full_batches_do_not_overflow_even_with_another_group(monkeypatch, kind, added):
    monkeypatch.setitem(GROUPS, kind, GROUPS[kind] + added)
    messages = [Message(kind, f"text number {number}", sender="ann") for number in range(600)]
    alone = [extract([message], kind).buckets().tolist() for message in messages]
    assert extract(messages, kind).buckets().tolist() == [bucket for one in alone for bucket in one]


@given(st.lists(st.integers(0, 5)))
def test_taken_rows_have_the_features_of_their_messages(rows):
    messages = [Message(Kind.EMAIL, "word " * number + str(number), f"sender {number}") for number in range(6)]
    taken = extract(messages, Kind.EMAIL).take(np.array(rows, np.intp))
    assert taken.packed.tolist() == extract([messages[row] for row in rows], Kind.EMAIL).packed.tolist()


@given(st.integers(0, 900))
def test_a_word_lies_in_the_passages_that_hold_its_start(length):
    text = ("ab c " * 200)[:length]
    words = next(evidence.feature_spans([Message(Kind.EMAIL, "first"), Message(Kind.EMAIL, text)], Kind.EMAIL))
    starts = [found.start() for found in re.finditer(r"\w+", text)]
    assert words.passages.tolist() == [3, *((start < 350) + 2 * (length + 2 - start <= 350) for start in starts)]


def test_the_hashes_are_those_of_this_version():
    """When this fails, raise `evidence.VERSION`, build the starter model again, and pin the new checksum."""
    text = "WIN £500 now! Call 09061701461, or see http://prize.example/x. Привет, 你好 café"
    headers = (("list-id", "club"), ("received", "from a.example by b.example"))
    found = [extract([Message(kind, text, "Ann <ann@example.com>", "Hi", headers=headers)], kind) for kind in Kind]
    parts = (part for one in found for part in (one.packed, one.sizes, one.copy_keys, one.sketches))
    assert (evidence.VERSION, zlib.crc32(b"".join(part.tobytes() for part in parts))) == (4, 2941221404)


def test_other_filters_verdicts_and_bookkeeping_are_no_evidence():
    def buckets(*headers):
        return extract([Message(Kind.EMAIL, "hello", headers=headers)], Kind.EMAIL).buckets().tolist()

    leaks = "x-spam-flag x-gmail-labels x-mozilla-status status x-keywords x-bogosity x-ms-exchange-organization-scl"
    assert buckets(*((name, "Spam") for name in leaks.split())) == buckets() != buckets(("list-id", "club"))
