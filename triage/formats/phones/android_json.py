"""The JSON of the Android app "SMS Import / Export": one object a line, or one array in its first version."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from triage.formats import limits
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile
from triage.formats.phones import android


def keys_of_first_records(source: InputFile) -> set[str]:
    is_records = re.match(r"\s*\[?\s*\{", source.opening)
    return set(re.findall(r'"(\w+)"\s*:', source.opening[:8192])) if is_records else set()


def recognises(source: InputFile) -> bool:
    keys = keys_of_first_records(source)
    return keys >= {"address", "body"} or keys >= {"m_type", "msg_box"} or keys >= {"thread_id", "date", "body"}


def read(source: InputFile) -> Iterator[Entry]:
    source.record_format("Android SMS export")
    with source.text_file() as file:
        for number, record in enumerate(_records(file), 1):
            where = f"record {number} of {source.name}"
            if isinstance(record, dict):
                parts = _objects(record.get("__parts") or record.get("parts"))
                sender = _objects([record.get("__sender_address") or record.get("sender_address")])
                yield android.entry(record, parts, [{**party, "type": 137} for party in sender], where)
            else:
                yield Problem(
                    f"Could not read {where}: it is cut short, damaged or too large. Export the messages again."
                )


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _records(file: TextIO) -> Iterator[object]:
    """Yield each record, or None for a damaged one, holding little more than one in memory."""
    decoder, between = json.JSONDecoder(), re.compile(r"[\s,\[\]]*")
    text, place, ended, lost = "", 0, False, False
    while True:
        if lost:  # look for the next record: it opens a line, indented at most once
            following = re.compile(r"\n {0,2}\{").search(text, place)
            place, lost = (following.start(), False) if following else (max(place, len(text) - 3), True)
        if not lost:
            place = gap.end() if (gap := between.match(text, place)) else place
            try:
                record, place = decoder.raw_decode(text, place)
                yield record
                continue
            except (ValueError, RecursionError) as error:
                # No token spans lines, so a fault before a line end is not for want of more text.
                is_damaged = text.find("\n", getattr(error, "pos", place)) >= 0
                if is_damaged or len(text) - place > limits.MESSAGE_BYTES or (ended and place < len(text)):
                    yield None
                    lost = True
                    continue
        if ended:
            return
        chunk = file.read(min(max(limits.MB, len(text) - place), 16 * limits.MB))
        text, place, ended = text[place:] + chunk, 0, not chunk
