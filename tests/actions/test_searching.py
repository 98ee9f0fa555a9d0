import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import store, store_texts, write_mbox
from triage.actions import labelling
from triage.actions.browsing import Browser, Query
from triage.message import Label

FOUND_BY = {
    "Don't be late :-)": ["don't", "don’t", "LAT", ":-)"],
    "mail a@b.example OR NOT": ["a@b.example", "OR", "NOT OR"],
    "明天去车站": ["车站"],
    "ok 🎉 ❤️": ["ok", "🎉", "ok 🎉", "❤", "❤️"],
    "Café near NEAR(x)": ["cafe", "CAFÉ", "cafe\u0301", "NEAR("],
    'say "hi" 100% (-:': ["%", '"say hi"', "“say hi”"],
    "🥳Congratulations🫨winner": ["congratulations", "winner", "🥳", "🫨"],
    "Кредит ₽5000": ["5000", "₽5000", "кредит", "₽"],
    "मेरी किताब": ["किताब"],
    "कुतुब मीनार": ["कुतुब"],
    "Straße 𝐅𝐑𝐄𝐄 vou\u00adcher": ["strasse", "free", "voucher"],
    "ไม่ได้": ["ได้"],
}


def search(engine, text):
    return Browser(engine).select(engine.retrain(), Query(search=text)).tolist()


def test_search_finds_what_people_type(engine, tmp_path):
    ids = store_texts(engine, tmp_path, *FOUND_BY)
    wanted = {typed: [number] for number, ways in zip(ids, FOUND_BY.values(), strict=True) for typed in ways}
    assert {typed: search(engine, typed) for typed in wanted} == wanted


def test_operators(engine, tmp_path):
    def mail(sender, subject, date, body):
        return f"From: {sender}\nSubject: {subject}\nDate: {date} 12:00:00 +0000\n\n{body}\n".encode()

    mails = [
        mail("Ann Lee <ann@shop.example>", "Your invoice", "10 Jan 2024", "thanks bob"),
        mail("Bob <bob@home.example>", "Lunch today", "10 Mar 2024", "ann sent an invoice"),
        mail("Cy <cy@shop.example>", "Receipt", "10 Jun 2025", "is:odd after:lunch"),
    ]
    store(engine, write_mbox(tmp_path / "Work mail.mbox", mails))
    store_texts(engine, tmp_path, "lunch?", sender="+447700900123")
    labelling.label(engine, [3], Label.SPAM)
    wanted = {
        "from:ann": [1],
        'FROM:"ann lee"': [1],
        "from:shop.example": [1, 3],
        "from:@shop.example -from:cy": [1],
        "from:+447700900123": [4],
        "subject:invoice": [1],
        "invoice -subject:invoice": [2],
        '-"an invoice" invoice': [1],
        "receipt OR invoice": [1, 2, 3],
        "from:shop receipt OR lunch": [3],
        "receipt or invoice": [],
        "after:2024/03": [2, 3],
        "before:2024-03-01": [1],
        "after:2024 before:2025": [1, 2],
        "in:work": [1, 2, 3],
        'in:"work mail" -is:labelled': [1, 2],
        "is:spam": [3],
        "in:spam": [3],
        "is:sms OR is:labeled": [3, 4],
        "is:mail is:unsure": [1, 2],
        "is:odd": [3],
        "after:lunch": [3],
        "lunch from:": [2, 3, 4],
    }
    assert {typed: search(engine, typed) for typed in wanted} == wanted


PIECES = [*"\"*^:-+(){} '\\\0\ud800a中_\u0301§/", " OR ", "NOT", "from:", "is:", "in:", "after:", "0000", "2024", "13"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_search_is_an_error(taught, typed):
    assert set(search(taught, typed)) <= set(range(1, 121))


@pytest.mark.parametrize("typed", ["a " * 5000, "a." * 5000, "中" * 5000])
def test_a_pasted_essay_is_a_search_too(taught, typed):
    assert len(search(taught, typed)) <= 120
