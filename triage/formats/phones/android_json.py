"""The JSON backups of Android apps: SMS Import / Export, QKSMS and Fossify Messages.

Each has a record for each message: one a line, in an array, or in an array under "messages".
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from triage.formats import limits
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile
from triage.formats.phones import android

_TELLING_KEYS = (
    {"address", "body"},
    {"m_type", "msg_box"},
    {"thread_id", "date", "body"},
    {"messageType", "messageBox"},
)
_WRAPPER = r'\s*\{[^{}\[\]]*"messages"\s*:\s*\['


def keys_of_first_records(source: InputFile) -> set[str]:
    is_records = re.match(r"[\s\[]*\{", source.head_text)
    return set(re.findall(r'"(\w+)"\s*:', source.head_text[:8192])) if is_records else set()


def recognises(source: InputFile) -> bool:
    keys = keys_of_first_records(source)
    return any(keys >= telling for telling in _TELLING_KEYS)


def read(source: InputFile) -> Iterator[Entry]:
    source.record_format("Android SMS export")
    with source.text_file() as file:
        for number, record in enumerate(_messages(_records(file)), 1):
            where = f"record {number} of {source.name}"
            if isinstance(record, dict):
                parts = _objects(record.get("__parts") or record.get("parts"))
                sender = _objects([record.get("__sender_address") or record.get("sender_address")])
                parties = [{**party, "type": android.SENDER} for party in sender] or _objects(record.get("addresses"))
                yield android.entry(record, parts, parties, where)
            else:
                yield Problem(
                    f"Could not read {where}: it is cut short, damaged or too large. Export the messages again."
                )


def _messages(records: Iterator[object]) -> Iterator[object]:
    """Older Fossify backups have a record for each conversation, with its messages inside."""
    for record in records:
        if isinstance(record, dict) and record.keys() & {"sms", "mms"}:
            yield from _objects(record.get("sms")) + _objects(record.get("mms"))
        else:
            yield record


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _records(file: TextIO) -> Iterator[object]:
    """Yield each record, or None for a damaged one, holding little more than one in memory."""
    text = file.read(limits.MB)
    wrapper = re.match(_WRAPPER, text)
    decoder, between = json.JSONDecoder(), re.compile(r"[\s,]*" if wrapper else r"[\s,\[\]]*")
    record_start = re.compile(r"\n {0,8}\{" if wrapper else r"\n {0,2}\{")
    place, ended, lost = wrapper.end() if wrapper else 0, False, False
    while True:
        if lost:  # look for the next record: it opens a line, and is indented less than what is inside it
            following = record_start.search(text, place)
            place, lost = (following.start(), False) if following else (max(place, len(text) - 3), True)
        if not lost:
            place = gap.end() if (gap := between.match(text, place)) else place
            if wrapper and text.startswith("]", place):
                return
            try:
                record, place = decoder.raw_decode(text, place)
                yield record
                continue
            except (ValueError, RecursionError) as error:
                # No JSON token spans lines, so an error with a line end after it is damage, not a short read.
                is_damaged = text.find("\n", getattr(error, "pos", place)) >= 0
                if is_damaged or len(text) - place > limits.MESSAGE_BYTES or (ended and place < len(text)):
                    yield None
                    lost = True
                    continue
        if ended:
            return
        chunk = file.read(min(max(limits.MB, len(text) - place), 16 * limits.MB))
        text, place, ended = text[place:] + chunk, 0, not chunk
