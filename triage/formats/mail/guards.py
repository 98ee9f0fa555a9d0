"""Cutting a hostile mail down to what the parser can take. The stored bytes stay whole.

The parser overflows its stack on very deep nesting, and takes quadratic time over encoded words.
"""

import re
from itertools import islice

from triage.formats import limits
from triage.formats.mail.repair import split_off_headers

_HARMLESS_BYTES = 8_192
_CONTAINER_OR_BOUNDARY = rb"(?im)^(?:content-type:\s{0,20}(?:(multipart)|(message))/|--\S.{0,200}?(--)?[ \t\r]{0,9}$)"


def nests_too_deep(raw: bytes) -> bool:
    if len(raw) < _HARMLESS_BYTES or raw.count(b"ype:") <= limits.MIME_DEPTH:
        return False
    is_multipart: list[bool] = []  # for each part that is open
    for found in re.finditer(_CONTAINER_OR_BOUNDARY, raw):
        if found[1] or found[2]:
            is_multipart.append(bool(found[1]))
            if len(is_multipart) > limits.MIME_DEPTH:
                return True
        else:  # a boundary ends the enclosed mails before it, and the last one ends their container too
            while is_multipart[-1:] == [False]:
                is_multipart.pop()
            if found[3] and is_multipart:
                is_multipart.pop()
    return False


def within_limits(source: bytes) -> bytes:
    if len(source) < _HARMLESS_BYTES or (len(source) < 32_768 and source.count(b"\n--") < limits.MIME_PARTS):
        return source  # too small to do harm, as most mail is

    head, body = split_off_headers(source[: limits.HEADER_BYTES])
    if not body and len(source) > limits.HEADER_BYTES:
        head = head[: head.rfind(b"\n") + 1] or head + b"\n"
        source = head + (split_off_headers(source)[1] or b"\n" + source[len(head) :])

    # Each level of nesting needs a type, and each part a boundary line.
    for sign, most in ((rb"(?i)\ncontent-type", limits.MIME_PARTS), (rb"\n--", 200 * limits.MIME_PARTS)):
        if excess := next(islice(re.finditer(sign, source), most, None), None):
            source = source[: excess.start()]

    most = min(2_000, 50 + 10**9 // len(source))
    if source.count(b"=?") > most:
        *decoded, rest = source.split(b"=?", most)
        source = b"=?".join([*decoded, rest.replace(b"=?", b"= ?")])
    return source
