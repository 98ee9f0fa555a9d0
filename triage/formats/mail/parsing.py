"""A mail's bytes as a Message."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from datetime import datetime

from fast_mail_parser import ParseError, PyLazyMail, PyMailMetadata, parse_email, parse_email_tree, walk

from triage.formats import limits, marks
from triage.formats.entries import RawMail
from triage.formats.mail import guards, repair
from triage.formats.mail.html_text import visible_text
from triage.message import Kind, Message, clean_text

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
    if not source.isascii():  # it has been decoded once already, whatever its headers say
        source = re.sub(r"(?i)(;\s*charset=)\"?[\w-]+\"?", r"\1utf-8", source)
    return parse_mail(source.encode())


def decode(entry: Message | RawMail) -> Message:
    """Parse a mail. A broken one is kept with what can be read."""
    return (
        _message(entry.raw, marks.Marks(entry.imported_label, entry.left_out)) if isinstance(entry, RawMail) else entry
    )


def parse_mail(raw: bytes) -> Message:
    return _message(raw, marks.UNMARKED)


def _message(raw: bytes, found: marks.Marks, depth: int = 0) -> Message:
    source = raw.removeprefix(BOM_UTF8).lstrip()
    if b"\n" not in source:  # the line ends of the classic Mac OS
        source = source.replace(b"\r", b"\n")
    source = guards.within_limits(source)
    mail: PyLazyMail | PyMailMetadata
    try:
        mail = parse_email(source, mode="lazy")
        if mail.warnings and any(warning.kind == "unterminated-header-block" for warning in mail.warnings):
            source = repair.without_stray_lines(source)
            mail = parse_email(source, mode="lazy")
        plain, html = mail.text_plain, mail.text_html
    except ParseError:
        mail, plain, html = repair.headers_alone(source), [], []

    headers = tuple([(name.lower(), value) for name, values in mail.headers.items() for value in values])
    fields = dict(headers)
    found = marks.of_headers(fields, found)
    content_type = fields.get("content-type", "").lower()

    part_types: tuple[str, ...]
    attachments: tuple[str, ...] = ()
    enclosed = None
    if (plain or html) and not content_type.startswith("multipart"):
        part_types = ("text/html",) if html else ("text/plain",)
        if not (html or plain)[0].isascii() and not repair.has_known_charset(mail, content_type):
            plain, html = repair.bodies(source)
    else:
        part_types, is_wrapper = _structure(mail, source)
        attachments = tuple([clean_text(part.filename) for part in mail.attachments if part.filename])
        if depth < limits.ENCLOSED_MAILS and (is_wrapper or not any(map(str.strip, plain + html))):
            enclosed = _enclosed(mail, depth)
        if enclosed and is_wrapper:
            return enclosed._replace(raw=raw, imported_label=found.imported_label, left_out=found.left_out)
        if not (plain or html or enclosed):
            plain, html = repair.bodies(source[: limits.UNFOLDED_BYTES])

    markup = "\n".join(html)
    return Message(
        Kind.EMAIL,
        enclosed.text if enclosed else _text(plain, markup, "multipart/alternative" in part_types),
        _sender(mail, fields),
        clean_text(mail.subject).strip() or None,
        _date(mail),
        found.imported_label,
        found.left_out,
        raw,
        clean_text(fields.get("message-id", "")).strip(),
        headers,
        markup,
        part_types,
        attachments,
    )


def _text(plain: list[str], html: str, are_alternatives: bool) -> str:
    if html and (shown := visible_text(html)):
        # Mail programs show the HTML, so spam can put anything in the plain alternative.
        plain = [shown] if are_alternatives else [*plain, shown]
    return clean_text("\n\n".join([text for part in plain if (text := part.strip())]))


def _structure(mail: PyLazyMail | PyMailMetadata, source: bytes) -> tuple[tuple[str, ...], bool]:
    """Return the types of all parts, and whether the mail is a spam filter's report around the original."""
    attached = tuple([part.mimetype for part in mail.attachments])
    if isinstance(mail, PyMailMetadata) or "message/rfc822" in attached:
        source = source[: limits.UNFOLDED_BYTES]
    try:
        root = parse_email_tree(source, mode="metadata")
    except ParseError:
        return attached, False
    is_wrapper = any(part.is_message and "x-spam-type=original" in str(part.headers) for part in root.children)
    return tuple([part.content_type for part in walk(root)]), is_wrapper


def _enclosed(mail: PyLazyMail | PyMailMetadata, depth: int) -> Message | None:
    for part in mail.attachments if isinstance(mail, PyLazyMail) else ():
        if part.mimetype == "message/rfc822":
            with suppress(ParseError):
                return _message(part.content, marks.UNMARKED, depth + 1)
    return None


def _sender(mail: PyLazyMail | PyMailMetadata, fields: dict[str, str]) -> str | None:
    if (mailbox := mail.from_) is None:
        sender = fields.get("from") or fields.get("sender", "")
    else:
        sender = f"{mailbox.display_name} <{mailbox.address}>" if mailbox.display_name else mailbox.address
    return clean_text(sender).strip() or None


def _date(mail: PyLazyMail | PyMailMetadata) -> datetime | None:
    try:
        return mail.date_parsed
    except (ValueError, OverflowError, OSError):  # a year that Python cannot hold
        return None
