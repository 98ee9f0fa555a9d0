import base64
import pickle
import threading
import time
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import CASES, mail, mbox, read, saved
from triage.formats import Link, links, parse_mail, pasted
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


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<p>One</p><p>&nbsp;</p><br><br><br><p>Two</p>", "One\n\nTwo"),
        ("<div><div>One</div></div><div>Two<br>Three<br><br>Four</div>", "One\nTwo\nThree\n\nFour"),
        ("<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>d", "a b\nc\nd"),
        ("<title>no</title>Fr<!-- x -->e<b>e</b><script>no()</script>\n  pi\u200blls", "Free pills"),
        ('<div style="display: none"><p>decoy</p></div>Buy', "Buy"),
        ("<pre>one\ntwo</pre>three", "one\ntwo\n\nthree"),
    ],
)
@pytest.mark.parametrize("padding", [0, 1_500])
def test_html_reads_as_it_is_shown(source, shown, padding):
    assert html(source + "<i></i>" * padding).text == shown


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
        (mail("Old Mac").replace(b"\n", b"\r"), "Old Mac"),
        (multipart("mixed", "Content-Type: message/rfc822\n\nSubject: Inner\n\nForwarded"), "Forwarded"),
    ],
)
def test_a_broken_mail_keeps_what_can_be_read(raw, text):
    message = parse_mail(raw)
    assert (message.text, message.subject, message.raw) == (text, "Beans", raw)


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
    claimed = "www.bank.example" if host else ""
    assert links(html(f'<a href="{url}">www.bank.example</a>')) == [Link(url, host, "www.bank.example", claimed)]


def test_links_are_found_in_plain_text():
    found = links(Message(Kind.SMS, "Ok.See toll.example/pay, or (https://a.example/b). Mail me@example.com"))
    assert [(link.url, link.host) for link in found] == [
        ("toll.example/pay", "toll.example"),
        ("https://a.example/b", "a.example"),
    ]


@pytest.mark.parametrize("name", ["some nesting", "deep nesting", "mail in mail"])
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
