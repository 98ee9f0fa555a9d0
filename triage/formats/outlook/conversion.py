"""An Outlook item as an ordinary mail. The same item must always give the same bytes, or it is imported twice."""

import base64
import re
from urllib.parse import quote

from triage.formats import limits
from triage.formats.outlook import rtf
from triage.formats.outlook.items import BINARY, Item, Property, charset_of

_FIELD = r"(?m)^([!-9;-~]+):.*(?:\n[ \t].*)*"
_TO, _CC = 1, 2


class TooLarge(Exception):
    """The mail would pass the limit for one message."""


def to_mail(item: Item, depth: int = 0) -> bytes:
    return "".join(f"{field}\n" for field in _headers(item)).encode() + _content(item, depth)


def _headers(item: Item) -> list[str]:
    """Keep the headers that the mail arrived with, and make the main ones from properties where it has none."""
    from email.utils import format_datetime

    block = item.text(Property.TRANSPORT_HEADERS).replace("\r", "").strip().partition("\n\n")[0]
    fields = [(found[1].lower(), found[0]) for found in re.finditer(_FIELD, block)]
    date = item.time(Property.SUBMIT_TIME, Property.DELIVERY_TIME, Property.CREATION_TIME)
    made = {
        "From": _author(item),
        "To": _recipients(item, _TO),
        "Cc": _recipients(item, _CC),
        # In a data file, two control characters in front give the length of a prefix such as "Re: ".
        "Subject": _encoded(re.sub(r"(?s)^\x01.", "", item.text(Property.SUBJECT))),
        "Date": format_datetime(date) if date else "",
        "Message-ID": _one_line(item.text(Property.MESSAGE_ID)),
        "In-Reply-To": _one_line(item.text(Property.IN_REPLY_TO)),
        "References": "\n ".join(item.text(Property.REFERENCES).split()),
    }
    # Outlook garbles raw 8-bit text in the headers that it keeps, but not in its properties.
    replaced = {name.lower() for name, value in made.items() if value}
    kept = [
        (name, field)
        for name, field in fields
        if not name.startswith(("content-", "mime-version")) and (field.isascii() or name not in replaced)
    ]
    present = {name for name, _ in kept}
    added = [f"{name}: {value}" for name, value in made.items() if value and name.lower() not in present]
    return [*(field for _, field in kept), *added, "MIME-Version: 1.0"]


def _author(item: Item) -> str:
    address = _address(
        item,
        *(Property.AUTHOR_SMTP_ADDRESS, Property.AUTHOR_ADDRESS, Property.SENDER_SMTP_ADDRESS, Property.SENDER_ADDRESS),
    )
    return _mailbox(item.text(Property.AUTHOR_NAME, Property.SENDER_NAME), address)


def _recipients(item: Item, kind: int) -> str:
    mailboxes = (
        _mailbox(one.text(Property.DISPLAY_NAME, charset=item.charset), address)
        for one in item.recipients
        if one.number(Property.RECIPIENT_TYPE) & 0xF == kind
        and (address := _address(one, Property.SMTP_ADDRESS, Property.ADDRESS))
    )
    return ",\n ".join(mailboxes)


def _address(item: Item, *names: Property) -> str:
    """Inside a company, an address may be a path in Exchange's directory, which is of no use outside it."""
    return next((text for name in names if re.fullmatch(r"[^\s<>/]+@[^\s<>]+", text := item.text(name).strip())), "")


def _mailbox(name: str, address: str) -> str:
    name = _one_line(name)
    if name.isascii() and re.search(r"[^\w '-]", name):
        name = '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", name))
    return f"{_encoded(name)} <{address}>".strip() if address else _encoded(name)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _encoded(text: str) -> str:
    from email.header import Header

    text = _one_line(text)
    return text if text.isascii() and "=?" not in text and len(text) < 900 else Header(text, "utf-8").encode()


def _content(item: Item, depth: int) -> bytes:
    parts, size = [], 0
    for attachment in item.attachments:
        if "multipartsigned" in item.message_class and attachment.data(Property.ATTACHMENT_DATA):
            return attachment.data(Property.ATTACHMENT_DATA)  # the signed content, which is MIME already
        parts.append(_attachment(attachment, item.charset, depth))
        if (size := size + len(parts[-1])) > limits.MESSAGE_BYTES:
            raise TooLarge
    return _multipart("mixed", [*_bodies(item, depth), *parts], depth)


def _bodies(item: Item, depth: int) -> list[bytes]:
    is_bytes = item.values.get(Property.HTML, (0,))[0] == BINARY
    html = item.text(Property.HTML, charset=charset_of(item.number(Property.INTERNET_CODE_PAGE)) if is_bytes else "")
    text = item.text(Property.BODY)
    if not (html or text.strip()) and item.data(Property.COMPRESSED_RTF):
        text, html = rtf.text_and_html(item.data(Property.COMPRESSED_RTF))
    plain, rich = _leaf("text/plain; charset=utf-8", text.encode()), _leaf("text/html; charset=utf-8", html.encode())
    if not (html and text.strip()):
        return [rich if html else plain]
    return [_multipart("alternative", [plain, rich], depth)] if _is_made_from(text, html) else [plain, rich]


def _is_made_from(text: str, html: str) -> bool:
    """Outlook derives the plain body from the HTML. Other programs that write these files may put anything there."""
    from html import unescape

    words = re.findall(r"[^\W\d_]{3,}", re.sub(r"<[^<>]*>|\[[^][]*]|\S*[:@/]\S*", " ", text[:1000]))[:3]
    missing = [word for word in words if word not in html]
    bare = unescape(re.sub(r"<[^<>]*>", "", html)).casefold() if missing else ""
    return all(word.casefold() in bare for word in missing)


def _attachment(attachment: Item, charset: str, depth: int) -> bytes:
    name = attachment.text(Property.FILE_NAME, Property.SHORT_FILE_NAME, Property.DISPLAY_NAME, charset=charset)
    lines = "Content-Disposition: attachment" + (f";\n filename*=utf-8''{quote(name[:255], safe='')}" if name else "")
    if attachment.enclosed:
        return f"Content-Type: message/rfc822\n{lines}\n\n".encode() + to_mail(attachment.enclosed, depth + 1)
    if content_id := _one_line(attachment.text(Property.CONTENT_ID)).strip("<>"):
        lines += f"\nContent-ID: <{content_id}>"
    declared = attachment.text(Property.MIME_TYPE).lower()
    is_usable = re.fullmatch(r"(?!multipart|message)[\w.+-]+/[\w.+-]+", declared, re.ASCII)
    content_type = declared if is_usable else "application/octet-stream"
    return _leaf(f"{content_type}\n{lines}", attachment.data(Property.ATTACHMENT_DATA))


def _leaf(content_type: str, content: bytes) -> bytes:
    return f"Content-Type: {content_type}\nContent-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(content)


def _multipart(subtype: str, parts: list[bytes], depth: int) -> bytes:
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{subtype}_{depth}_=".encode()  # no line of base64 can look like it
    head = b'Content-Type: multipart/%s; boundary="%s"\n' % (subtype.encode(), boundary)
    return head + b"".join(b"\n--%s\n%s" % (boundary, part) for part in parts) + b"\n--%s--\n" % boundary
