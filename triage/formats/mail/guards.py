"""Telling a mail that nests deeper than the limit, without parsing it."""

import re

from triage.formats import limits

_HARMLESS_BYTES = 8_192
_TYPE_HEADER = re.compile(rb":(?<=[pP][eE]:)")  # led by the colon, which is quick to search for
_CONTAINER_OR_BOUNDARY = rb"(?im)^(?:content-type:\s{0,20}(?:(multipart)|(message))/|--\S.{0,200}?(--)?[ \t\r]{0,9}$)"


def nests_too_deep(raw: bytes) -> bool:
    if len(raw) < _HARMLESS_BYTES or len(_TYPE_HEADER.findall(raw)) <= limits.MIME_DEPTH:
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
