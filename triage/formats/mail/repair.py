"""What can still be read of a mail that breaks the rules."""

import binascii
import re

from fast_mail_parser import ParseError, PyLazyMail, PyLazyMimePart, PyMailMetadata, parse_email, parse_email_tree, walk

from triage.formats import limits
from triage.formats.charsets import encoding_of

_HEADER = rb"(?m)^[!-9;-~]+[ \t]*:.*\n?(?:[ \t].*\n?)*+"


def split_off_headers(source: bytes) -> tuple[bytes, bytes]:
    """Return the header block, and the rest from the blank line on."""
    blank = re.search(rb"\n\r?\n", source)
    end = blank.start() + 1 if blank else len(source)
    return source[:end], source[end:]


def without_stray_lines(source: bytes) -> bytes:
    """Drop the lines among the headers that are none, unless the body simply starts there."""
    head, body = split_off_headers(source)
    headers = re.findall(_HEADER, head)
    if headers and head.endswith(headers[-1]) and len(re.sub(_HEADER, b"", head).splitlines()) < len(headers):
        return b"".join(headers) + body
    return source


def headers_alone(source: bytes) -> PyMailMetadata:
    head = b"".join(re.findall(_HEADER, split_off_headers(source[: limits.MB])[0]))
    try:
        return parse_email(head, mode="metadata")
    except ParseError:
        return parse_email(b"", mode="metadata")


def has_known_charset(mail: PyLazyMail | PyMailMetadata, content_type: str) -> bool:
    warnings = mail.warnings if isinstance(mail, PyLazyMail) else []
    return "charset" in content_type and all(warning.kind != "charset-fallback" for warning in warnings)


def bodies(source: bytes) -> tuple[list[str], list[str]]:
    """Return the plain and the HTML bodies, forgiving broken base64, boundaries, types and charsets."""
    # Under another name the parser leaves the transfer encoding to us.
    source = re.sub(rb"(?i)\nContent-Transfer-Encoding:", b"\nx-undecoded:", b"\n" + source).lstrip()
    try:
        root = parse_email_tree(source, mode="lazy")
    except ParseError:
        root = None
    if root is None or (root.content_type.startswith("multipart") and not root.children):
        body = split_off_headers(source)[1][: limits.MB]
        return [body.decode(encoding_of(body), "replace")], []
    texts = [
        part
        for part in walk(root)
        if (part.content_type.startswith("text") or "/" not in part.content_type.strip("/"))
        and (part.disposition != "attachment" or part is root)
    ]
    plain = [_text(part) for part in texts if part.content_type != "text/html"]
    return plain, [_text(part) for part in texts if part.content_type == "text/html"]


def _text(part: PyLazyMimePart) -> str:
    content = part.content or b""
    encoding = part.headers.get("x-undecoded", [""])[0].lower()
    if "quoted-printable" in encoding:
        content = binascii.a2b_qp(content)
    elif "base64" in encoding:
        # The usual damage is a mailing list's footer after the encoded lines.
        encoded, footer = split_off_headers(content.strip())
        letters = re.sub(rb"[^A-Za-z0-9+/]", b"", encoded.partition(b"=")[0])
        content = binascii.a2b_base64((letters[:-1] if len(letters) % 4 == 1 else letters) + b"==") + footer
    if declared := re.search(r"(?i)charset=\"?([\w-]+)", str(part.headers), re.ASCII):
        alone = parse_email(f"Content-Type: text/plain; charset={declared[1]}\n\n".encode() + content, mode="lazy")
        if not alone.warnings:
            return "".join(alone.text_plain)
    return content.decode(encoding_of(content), "replace")
