"""Made-up messages in any number. As in real mail, the vocabulary keeps growing and the classes overlap."""

import csv
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import lru_cache

import numpy as np

SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in "aeiou"]
START = datetime(2015, 1, 1, tzinfo=UTC)
MAIL = """From MAILER-DAEMON Thu Jan  1 00:00:00 2015
X-Keywords: {keyword}
Return-Path: <{user}@{host}.example>
Delivered-To: you@post.example
Received: from mx.post.example (localhost [127.0.0.1]) by inbox.post.example with LMTP id {number:X}
\tfor <you@post.example>; {date}
Received: from relay.{host}.example (relay.{host}.example [192.0.2.{octet}]) by mx.post.example with ESMTPS
\tid {token:X} for <you@post.example>; {date}
Authentication-Results: mx.post.example; spf=pass smtp.mailfrom={host}.example; dkim=pass
DKIM-Signature: v=1; a=rsa-sha256; d={host}.example; s=mail; h=from:to:subject; b={signature}
From: {user} <{user}@{host}.example>
To: you@post.example
Subject: {subject}
Date: {date}
Message-ID: <{number}.{token:x}@{host}.example>
MIME-Version: 1.0
Content-Type: text/{subtype}; charset=utf-8

{body}

"""
NEWSLETTER_ROW = """<table role="presentation" width="100%" cellpadding="0" cellspacing="0" bgcolor="#f4f4f4">
<tr><td align="center" style="font-size:0;padding:0 12px;mso-line-height-rule:exactly">
<table width="600" cellpadding="0" cellspacing="0" style="border-collapse:collapse;background:#ffffff">
<tr><td class="wide" width="200" valign="top" style="padding:16px;line-height:0">
<a href="{link}"><img src="https://img.shop.example/{style}.png" width="180" alt="" style="display:block"></a>
</td><td class="c{style}" style="font-family:Helvetica,Arial,sans-serif;font-size:16px;line-height:24px;color:#222222">
<p style="margin:0 0 12px 0">{text}</p><table role="presentation"><tr><td bgcolor="#0055aa" style="border-radius:4px">
<a href="{link}" style="color:#ffffff;text-decoration:none;padding:10px 18px;display:inline-block">Read more</a>
</td></tr></table></td></tr></table></td></tr></table>"""


@lru_cache(maxsize=200_000)
def word(rank):
    return SYLLABLES[rank % 80] + (word(rank // 80) if rank >= 80 else "")


def words(random, count, is_spam):
    """Draw by Zipf's law, with no last word. A few come from the message's topic, and a few from its class."""
    ranks = (random.pareto(0.22, count) * 4).clip(max=1e11).astype(np.int64)
    source = random.random(count)
    ranks[source < 0.15] += 3000 + 40 * random.integers(200)
    ranks[source > 1 - 0.25 * random.random()] += 20_000 if is_spam else 40_000
    return list(map(word, ranks.tolist()))


def people(random, number):
    is_spam = random.random() < 0.3
    return is_spam, int(random.pareto(0.5) * 50) % 10**6 * 2 + is_spam, START + timedelta(minutes=3 * number)


def newsletter(random, lines):
    """Lay some text out as shops do: 50 to 150 KB of nested tables, inline styles, a style sheet and tracked links."""
    rules = (f".c{n} {{ font-size: {12 + n % 9}px; padding: {n % 20}px; color: #333; }}" for n in range(120))
    parts = ["<html><head><style>", *rules, "@media (max-width: 600px) { .wide { display: none; } }</style></head>"]
    parts.append(f'<body><div style="display:none;max-height:0;overflow:hidden">{lines[0]}</div>')
    for row in range(random.integers(40, 120)):
        link = f"https://click.shop.example/{random.bytes(60).hex()}"
        parts.append(NEWSLETTER_ROW.format(style=row, link=link, text=lines[row % len(lines)]))
    return [*parts, "</body></html>"]


def mail(random, number, is_newsletter=False):
    is_spam, person, date = people(random, number)
    text = words(random, int(min(random.lognormal(5, 0.9), 5000)) + 5, is_spam)
    lines = [" ".join(text[start : start + 12]).capitalize() + "." for start in range(0, len(text), 12)]
    is_html = random.random() < 0.25 or is_newsletter
    if is_newsletter:
        lines = newsletter(random, lines)
    elif is_html:
        cells = (f'<tr><td style="padding:4px;color:#333"><p>{line}</p></td></tr>' for line in lines)
        lines = ["<html><body><table>", *cells, "</table></body></html>"]
    return is_spam, MAIL.format(
        user=word(person),
        host=word(person // 7 + 90),
        number=number,
        token=random.integers(2**40),
        octet=person % 250,
        signature=random.bytes(100).hex(),
        subject=" ".join(words(random, 6, is_spam)),
        date=format_datetime(date),
        subtype="html" if is_html else "plain",
        keyword="Junk" if is_spam else "NotJunk",
        body="\n".join(lines),
    )


def write(stem, kind, numbers, only_spam=None):
    """Write labelled messages to a file, and return its path."""
    random, path = np.random.default_rng(numbers.start), stem.with_suffix(".csv" if kind == "sms" else ".mbox")
    with path.open("w", encoding="utf-8", newline="") as out:
        if kind != "sms":
            mails = (mail(random, number, kind == "newsletter") for number in numbers)
            out.writelines(text for is_spam, text in mails if only_spam in (None, is_spam))
        else:
            table = csv.writer(out)
            table.writerow(["label", "sender", "date", "text"])
            for number in numbers:
                is_spam, person, date = people(random, number)
                text = " ".join(words(random, random.integers(3, 28), is_spam)).capitalize()
                table.writerow(["spam" if is_spam else "ham", f"+4477{person:08}", date.isoformat(), text])
    return path
