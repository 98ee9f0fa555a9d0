import base64
import email.policy
import pickle
import threading
import time
from datetime import UTC, datetime, timedelta, timezone
from email.headerregistry import Address
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import CASES, mail, mbox, read, saved
from triage.formats import Link, RawMail, decode, links, parse_mail, pasted
from triage.message import Kind, Message, clean_text


def html(body):
    return parse_mail(mail(body, "Content-Type: text/html; charset=utf-8"))


def multipart(subtype, *parts):
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    return mail(body, f"Content-Type: multipart/{subtype}; boundary=b")


def test_every_field_is_filled():
    raw = b"Date: Tue, 12 Mar 2024 10:00:00 +0100\nMessage-ID: <1@example.com>\n" + multipart(
        "mixed",
        "Content-Type: text/html\n\n<p>Hello</p>",
        'Content-Type: image/png\nContent-Disposition: attachment; filename="pier.png"\n\nx',
    )
    message = pickle.loads(pickle.dumps(parse_mail(raw)))
    assert message[:5] == (
        Kind.EMAIL,
        "Hello",
        "Ines <ines@example.com>",
        "Beans",
        datetime(2024, 3, 12, 9, tzinfo=UTC),
    )
    assert (message.raw, message.message_id, message.html.strip()) == (raw, "<1@example.com>", "<p>Hello</p>")
    assert (message.part_types, message.attachments) == (("multipart/mixed", "text/html", "image/png"), ("pier.png",))
    assert ("subject", "Beans") in message.headers


def test_the_shown_alternative_wins_but_separate_parts_are_all_kept():
    parts = ("Content-Type: text/plain\n\nplain", "Content-Type: text/html\n\nrich")
    assert parse_mail(multipart("alternative", *parts)).text == "rich"
    assert parse_mail(multipart("mixed", *parts)).text == "plain\n\nrich"


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (
            mail(base64.b64encode(b"Cheap toner").decode() + "\n\n-- a list!", "Content-Transfer-Encoding: base64"),
            "Cheap toner\n-- a list!",
        ),
        (mail("No parts here", "Content-Type: multipart/mixed; boundary=gone"), "No parts here"),
        (mail("No subtype", "Content-Type: text"), "No subtype"),
        (mail("Grüße"), "Grüße"),
        (mail("Grüße", "Content-Type: text/plain; charset=unknown-8bit"), "Grüße"),
        (mail("Body", "To: robin@example.com", "a stray line"), "Body"),
        (mail("Body").replace(b"Beans\n", b"Beans\nand a stray last line\n"), "Body"),
        (mail("Bob").replace(b"Beans\n", b"Beans\nNo blank line above\n"), "No blank line above\n\nBob"),
        (mail("Old Mac").replace(b"\n", b"\r"), "Old Mac"),
        (multipart("mixed", "Content-Type: message/rfc822\n\nSubject: Inner\n\nForwarded"), "Forwarded"),
    ],
)
def test_a_broken_mail_keeps_what_can_be_read(raw, text):
    message = parse_mail(raw)
    assert (message.text, message.subject, message.raw) == (text, "Beans", raw)


words = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="=\ufffd"), min_size=1, max_size=12)
phrases = st.lists(words, min_size=1, max_size=12).map(" ".join)
zones = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
ALPHABETS = {
    "iso-8859-1": "aéüß£",
    "koi8-r": "посылка",
    "gb2312": "本周酒店",
    "iso-2022-jp": "明日の会議",
    "big5": "恭喜您",
}
bodies = st.tuples(st.just("utf-8"), st.lists(phrases, min_size=1, max_size=4).map("\n".join)) | st.sampled_from(
    [(charset, f"{letters} {letters[::-1]}, 12") for charset, letters in ALPHABETS.items()]
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    phrases,
    st.lists(st.text(st.characters(categories=["L"]), min_size=1, max_size=4), min_size=1, max_size=3).map(", ".join),
    st.datetimes(datetime(1990, 1, 1), datetime(2025, 1, 1), timezones=zones),
    bodies,
    st.sampled_from(["8bit", "base64", "quoted-printable"]),
    st.none() | phrases,
    st.sampled_from([email.policy.default, email.policy.SMTP, email.policy.SMTPUTF8]),
)
def test_generated_mail_reads_as_the_standard_library_reads_it(subject, name, date, body, encoding, file_name, policy):
    made = EmailMessage(policy)
    made["Subject"], made["From"], made["Date"] = subject, Address(name, "ines", "example.com"), date
    made.set_content(body[1], charset=body[0], cte=encoding)
    if file_name:
        made.add_attachment(b"x", "image", "png", filename=f"a{file_name}.png")
    ours = parse_mail(raw := made.as_bytes())
    # The standard library takes raw UTF-8 in an address header only from text.
    theirs = email.message_from_bytes(raw, policy=policy)
    author = email.message_from_string(raw.decode(errors="replace"), policy=policy)["From"].addresses[0]
    assert (ours.subject, ours.date) == (theirs["Subject"].strip(), theirs["Date"].datetime)
    assert ours.sender.split() == f"{author.display_name} <{author.addr_spec}>".split()
    assert ours.text == clean_text(theirs.get_body().get_content()).strip()
    assert ours.attachments == ((f"a{file_name}.png",) if file_name else ())


ARRIVED = datetime(2024, 3, 14, 10, 30, tzinfo=UTC)
RECEIVED = "Received: by mx.example; Thu, 14 Mar 2024 11:30:00 +0100"


@pytest.mark.parametrize(
    ("lines", "arrived"),
    [
        (["Date: Thu,\t14 Mar 2024\t11:30 +0100"], None),
        (["Date: Do, 14 Mar 2024 11.30.00 +0100 (MEZ)"], None),
        (["Date: Thu, 14 Mar 2024 5:30:00 +-0500"], None),
        (["Date: Thursday, March 14, 2024 7:30 PM JST"], None),
        (["Date: 14 Mar 2024 10:30:00 -0000"], datetime(2004, 1, 1, tzinfo=UTC)),
        (["Date: Thu, 14 Mar 2024 11:30:00 GMT +0100"], None),
        (["Date: Thu, 14 Mar 2024 11:30:00 W. Europe Standard Time"], None),
        (["Date: Thu, 14 Mar 0124 12:30:00 cest"], None),
        ([RECEIVED], None),
        ([RECEIVED, "Date: soon"], None),
        ([RECEIVED, "Date: Thu, 1 Jan 1970 00:00:00 +0000"], None),
        ([RECEIVED, "Date: 1 Jun 2025 10:00:00 +0000"], None),
        (["Date: 1 Jan 2999 10:00:00 +0000"], ARRIVED),
        ([], ARRIVED),
    ],
)
def test_the_date_is_the_senders_unless_it_is_missing_or_impossible(lines, arrived):
    assert decode(RawMail(mail("Hello", *lines), arrived=arrived)).date == ARRIVED


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("Content-Type: text/plain; charset=utf-8\n\nGrüße aus Köln".encode("cp1252"), "Grüße aus Köln"),
        ("Content-Type: text/plain; charset=iso-8859-1\n\nGrüße".encode(), "Grüße"),
        ("Content-Type: text/plain; charset=iso-8859-1\n\nВаша посылка ждёт".encode("cp1251"), "Ваша посылка ждёт"),
        ("Content-Type: text/html\n\n<meta charset=koi8-r>Да".encode("koi8-r"), "Да"),
        ("Content-Type: text/plain; charset=utf-8\n\nПосылка".encode()[:-1], "Посылк\ufffd"),
        (b"Content-Type: text/plain; charset=hex\n\n\xa35", "£5"),
        (b"Content-Transfer-Encoding: base64\n\nT25lIA==\nVHdv", "One Two"),
        (b"Content-Type: text/plain; format=flowed\n\n> a \n> b\nc \nd\n-- \ne", "> a b\nc d\n-- \ne"),
    ],
)
def test_a_part_is_read_whatever_it_declares(part, text):
    assert parse_mail(multipart("mixed", "PART").replace(b"PART", part)).text == text


@pytest.mark.parametrize(
    ("parameter", "name"),
    [
        ('filename="invoice.pdf;.exe"', "invoice.pdf;.exe"),
        ("filename*0*=utf-8''K%C3; filename*1*=%B6ln.pdf", "Köln.pdf"),
        ('filename="=?utf-8?B?S8O2bG4ucGRm?="', "Köln.pdf"),
        ("filename=Köln 2.pdf", "Köln 2.pdf"),
    ],
)
def test_an_attachment_is_listed_by_its_whole_name(parameter, name):
    assert parse_mail(multipart("mixed", f"Content-Disposition: attachment; {parameter}\n\nx")).attachments == (name,)


@pytest.mark.parametrize(("kind", "word"), [("signed-data", "signed"), ("enveloped-data", "encrypted")])
def test_mail_that_is_only_smime_says_so(kind, word):
    message = parse_mail(mail("MIAG", f"Content-Type: application/pkcs7-mime; smime-type={kind}; name=smime.p7m"))
    assert (word in message.text, message.attachments) == (True, ("smime.p7m",))


def test_an_attached_mail_is_listed_by_its_subject():
    attached = "Content-Type: message/rfc822\nContent-Disposition: attachment\n\nSubject: Funds\n\nPay"
    message = parse_mail(multipart("mixed", "\nIs this real?", attached))
    assert (message.text, message.attachments) == ("Is this real?", ("Funds.eml",))


def test_headers_keep_the_order_of_the_file():
    lines = "Received: a", "Authentication-Results: ours", "Received: b", "Authentication-Results:\n forged"
    assert [value for _, value in parse_mail(mail("Hello", *lines)).headers[:4]] == ["a", "ours", "b", "forged"]


def nested(levels):
    return mail("", "Content-Type: multipart/mixed; boundary=0x") + b"".join(
        b"--%dx\nContent-Type:multipart/a;boundary=%dx\n\n" % (level, level + 1) for level in range(levels)
    )


HOSTILE = {
    "some nesting": lambda: nested(600),
    "deep nesting": lambda: nested(50_000),
    "mail in mail": lambda: mail("Content-Type: message/rfc822\n\n" * 5_000, "Content-Type: message/rfc822"),
    "deep html": lambda: mail("<div>" * 60_000, "Content-Type: text/html"),
    "open styles": lambda: mail(
        "<p>" + "".join(f'<b x="<{n}">' for n in range(2_400)) + "<p>x" * 4_900, "Content-Type: text/html"
    ),
    "attributes": lambda: mail("<a " + " ".join(f"a{n}=1" for n in range(100_000)) + ">", "Content-Type: text/html"),
    "quoted brackets": lambda: mail("<a " + " ".join(f'a{n}=">"' for n in range(80_000)), "Content-Type: text/html"),
    "selectors": lambda: mail(
        "<style>x div div div div, div:has(x div div), :is(x div div div), x ~ p ~ p{opacity:0}</style>"
        + "<div>" * 3_000
        + "<p>" * 3_000,
        "Content-Type: text/html",
    ),
    "capitals": lambda: nested(5_000).replace(b"Content-Type", b"CONTENT-TYPE"),
    "comments": lambda: mail("Hello", "From: " + "(" * 5_000),
    "encoded words": lambda: mail("Hello", "To: " + "=?" * 100_000),
    "no space": lambda: mail("a" * 1_000_000),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_mail_is_quick_even_on_a_small_stack(name):
    raw, found = HOSTILE[name](), []
    usual = threading.stack_size(512 * 1024)  # what macOS gives a thread
    worker = threading.Thread(target=lambda: found.append(parse_mail(raw)))
    started = time.process_time()
    worker.start()
    threading.stack_size(usual)
    worker.join()
    assert (found[0].subject, found[0].raw) == ("Beans", raw)
    assert time.process_time() - started < 3


SAMPLES = [path.read_bytes() for path in sorted((CASES / "eml").rglob("*.eml"))]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(SAMPLES), st.integers(0, 900), st.integers(0, 900), st.binary(max_size=20))
def test_damage_anywhere_still_gives_a_tidy_message(sample, start, length, noise):
    raw = sample[:start] + noise + sample[start + length :]
    message = parse_mail(raw)
    assert message.raw == raw
    assert all(clean_text(field) == field for field in (message.text, message.sender or "", message.subject or ""))


def test_pasted_text_is_a_mail_only_with_real_headers():
    assert pasted("Subject: dinner at six?") == Message(Kind.SMS, "Subject: dinner at six?")
    assert pasted("URGENT: call now\r\nCode: 1234") == Message(Kind.SMS, "URGENT: call now\nCode: 1234")
    message = pasted(mail("Grüße", "Content-Type: text/plain; charset=iso-8859-1").decode())
    assert (message.kind, message.text, message.subject) == (Kind.EMAIL, "Grüße", "Beans")


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://bank.example@evil.example:8080/x", "evil.example"),
        ("https://evil.example\\@bank.example", "evil.example"),
        ("http://аpple.example/", "xn--pple-43d.example"),
        ("HTTP://%65vil.Example", "evil.example"),
        ("mailto:desk@evil.example?subject=a@b", "evil.example"),
        ("javascript:go()", ""),
        ("http://[broken", ""),
    ],
)
def test_a_link_shows_its_real_host(url, host):
    assert links(html(f'<a href="{url}">www.bank.example</a>')) == [Link(url, host, "www.bank.example")]


def test_links_are_found_in_plain_text():
    found = links(Message(Kind.SMS, "Ok.See toll.example/pay, or (https://a.example/b). Mail me@example.com"))
    assert [(link.url, link.host) for link in found] == [
        ("toll.example/pay", "toll.example"),
        ("https://a.example/b", "a.example"),
    ]


@pytest.mark.parametrize("name", ["some nesting", "capitals", "mail in mail"])
def test_a_mail_nested_past_the_limit_is_refused_by_its_number(tmp_path, name):
    messages, (problem,) = read(saved(tmp_path / "a.mbox", mbox(mail("First"), HOSTILE[name](), mail("Third"))))
    assert [message.text for message in messages] == ["First", "Third"]
    assert problem.startswith("Message 2 of") and "nested more than 100 deep" in problem


def test_a_long_digest_is_not_taken_for_deep(tmp_path):
    post = "--d\nContent-Type: message/rfc822\n\nContent-Type: multipart/alternative; boundary=a\n\n"
    post += "--a\nContent-Type: text/plain\n\nHello\n--a--\n"
    digest = mail(f"--d\n\nTopics\n{post * 300}--d--", "Content-Type: multipart/mixed; boundary=d")
    (message,), problems = read(saved(tmp_path / "a.eml", digest))
    assert (message.raw, message.text[:13], problems) == (digest, "Topics\n\nHello", [])


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("bo.b+x@post.example", "bo.b+x@post.example"),
        ("bo@post.example (Bo B. Berg)", "Bo B. Berg <bo@post.example>"),
        ("bo@post.example (Berg, Bo)", "Berg, Bo <bo@post.example>"),
    ],
)
def test_a_sender_without_brackets(header, sender):
    assert parse_mail(mail("Hello", f"From: {header}")).sender == sender


def test_a_links_host_has_no_port_and_no_capitals():
    text = "HTTP://Shop.Example:8080/a, https://shop.example/b and http://bank.example:1@thief.example/"
    assert parse_mail(mail(text)).link_hosts == ("shop.example", "thief.example")
