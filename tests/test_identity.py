from datetime import UTC, datetime

import pytest

from tests.support import mail
from triage.identity import identify, numbered
from triage.message import Kind, Message

RAW = mail("Plans", "Hello,\nFrom here on it is easy.", headers="Message-ID: <1@example.com>\n")


def of_mail(raw):
    return identify(Message(Kind.EMAIL, "whatever a parser made of it", raw=raw))[0]


def test_identities_never_change():
    """Stored databases hold these. Changing one needs a migration."""
    text = identify(Message(Kind.SMS, "Hi", "+447700900123", date=datetime(2024, 3, 14, 10, 30, 5, tzinfo=UTC)))[0]
    assert list(map(str, (of_mail(RAW), text, numbered(text, 2)))) == [
        "id72107cb5a7083976e5da70ed19c40e13",
        "id4c4fb8a03647e499012a770e0118effa",
        "id045ab83f511350dfa888018a7131484f",
    ]


@pytest.mark.parametrize(
    "copy",
    [
        RAW.replace(b"\n", b"\r\n"),
        RAW.replace(b"\n", b"\r"),
        RAW.replace(b"\nFrom here", b"\n>From here"),
        RAW.replace(b"Subject: Plans", b"SUBJECT:\n\tPlans"),
        b"\xef\xbb\xbfX-Mozilla-Status: 0001\nReceived: by mx.example.com\n" + RAW + b"\n\n",
        b"From ann@example.com Tue Mar 12 09:30:00 2024\n" + RAW,
    ],
)
def test_a_mail_is_itself_however_it_was_copied(copy):
    assert of_mail(copy) == of_mail(RAW)


@pytest.mark.parametrize(
    ("old", "new"), [(b"Plans", b"plans"), (b"easy", b"hard"), (b"<1@", b"<2@"), (b"09:30", b"09:31")]
)
def test_any_other_difference_makes_another_mail(old, new):
    assert of_mail(RAW.replace(old, new)) != of_mail(RAW)
