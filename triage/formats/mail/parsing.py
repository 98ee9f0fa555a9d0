"""A mail's bytes as a Message."""

import re
import time
from codecs import BOM_UTF8
from datetime import datetime, timedelta
from functools import lru_cache

from triage.formats import hyperlinks
from triage.formats.dates import parse_mail_date
from triage.formats.entries import RawMail
from triage.formats.mail import headers
from triage.formats.mail.body import Body
from triage.formats.mail.mime import Part
from triage.formats.senders import name_and_address
from triage.message import Kind, Message, clean_text

_DAY, _YEAR = timedelta(days=1), timedelta(days=365)
_FIRST_PLAUSIBLE_YEAR = 1981  # a clock that was never set says 1970 or 1980
_WELL_KNOWN_HEADER = (
    r"(?im)^(from|to|cc|subject|date|received|return-path|delivered-to|reply-to|message-id|mime-version"
    r"|content-type|content-transfer-encoding|dkim-signature|x-[\w-]+)[ \t]*:"
)


def well_known_headers(text: str) -> int:
    """Count the different mail headers that a text starts with."""
    block = re.split(r"\n\r?\n", text.lstrip()[:65_536], maxsplit=1)[0]
    if not re.match(r"[!-9;-~]+[ \t]*:", block):
        return 0
    names = {name.lower() for name in re.findall(_WELL_KNOWN_HEADER, block)}
    # Address cards and calendars also have dates and "X-" fields.
    return len(names) if any(name != "date" and not name.startswith("x-") for name in names) else 0


def pasted(text: str) -> Message:
    """Take text from the clipboard as a mail if it starts with mail headers, else as an SMS."""
    text = clean_text(text)
    source = re.sub(r"\AFrom .*\n", "", text.lstrip())
    if well_known_headers(source) < 2:
        return Message(Kind.SMS, text)
    return parse_mail(source.encode())


def decode(entry: Message | RawMail) -> Message:
    """Parse a mail. Its marks are the entry's, never its headers'."""
    if isinstance(entry, Message):
        return entry
    return parse_mail(entry.raw, entry.arrived)._replace(
        imported_label=entry.imported_label, left_out=entry.left_out, folder=entry.folder, tags=entry.tags
    )


def parse_mail(raw: bytes, arrived: datetime | None = None) -> Message:
    """A broken mail is kept with what can be read."""
    source = raw.removeprefix(BOM_UTF8).lstrip()
    if b"\n" not in source:  # the line ends of the classic Mac OS
        source = source.replace(b"\r", b"\n")
    has_separator = source.startswith((b"From ", b">From ")) and not re.match(rb"From\s*:", source)
    outer = mail = Part(source, source.find(b"\n") + 1 if has_separator else 0, len(source))
    body = Body(mail)
    if body.original:
        mail, body = body.original, Body(body.original)

    first, charset, fields = mail.first, body.charset, mail.fields
    if not mail.is_plain_ascii:
        fields = [(name, headers.decoded(value, charset)) for name, value in fields]
    sender = (first.get("from") or first.get("sender", "")).strip()
    texts, plain, html, hidden, anchors, images = [], [], [], [], [], 0
    for text, markup, page in body.shown:
        texts.append(text)
        if page:
            html.append(markup)
            hidden.append(page.hidden_text)
            anchors += page.anchors
            images += page.images
        else:
            plain.append(text)
    link_hosts, misleading_links = hyperlinks.hosts(anchors, "\n".join(plain))
    names = [clean_text(name) for part in body.attached if (name := part.file_name(charset))] if body.attached else ()
    return Message(
        Kind.EMAIL,
        clean_text("\n\n".join(filter(None, texts))),
        _sender(sender[:2000], charset),
        clean_text(headers.decoded(first.get("subject", ""), charset)).strip() or None,
        _date(first.get("date", ""), first.get("received") or outer.first.get("received", ""), arrived),
        raw=raw,
        message_id=clean_text(first.get("message-id", "")).strip(),
        headers=tuple(fields),
        html="\n".join(html),
        part_types=tuple(body.part_types),
        attachments=tuple(names),
        hidden_text=clean_text("\n".join(filter(None, hidden))) if hidden else "",
        images=images,
        link_hosts=link_hosts,
        misleading_links=misleading_links,
    )


@lru_cache(maxsize=4096)
def _sender(header: str, charset: str) -> str | None:
    return name_and_address(*headers.name_and_address(header, charset))


def _date(written: str, received: str, arrived: datetime | None) -> datetime | None:
    """Return the sender's date, unless it is missing or cannot be true. Then go by the mail's arrival."""
    date, stamp = parse_mail_date(written) if written else None, received.rpartition(";")[2]
    if date is None or date.year < _FIRST_PLAUSIBLE_YEAR:
        return parse_mail_date(stamp) or arrived or date
    if date.timestamp() > time.time():
        arrival = parse_mail_date(stamp) or arrived
        return arrival if arrival and date - arrival > _DAY else date
    # A mailbox's own record is not enough here: many programs write one fixed time for every mail.
    arrival = parse_mail_date(stamp) if stamp and str(date.year) not in stamp else None
    return arrival if arrival and date - arrival > _YEAR and arrival.year >= _FIRST_PLAUSIBLE_YEAR else date
