"""Proton Mail's export: all mail in one folder, and each mail's labels in a JSON file beside it."""

import json
import re
from datetime import datetime
from typing import Any

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.dates import from_unix
from triage.formats.input_file import InputFile
from triage.message import clean_text

_SYSTEM_LABELS = {"0": "Inbox", "3": "Trash", "4": "Spam", "6": "Archive", "7": "Sent", "8": "Drafts", "9": "Outbox"}
_ALSO_FILED_ELSEWHERE = {"1": "Drafts", "2": "Sent"}  # these stay on a mail that is moved to another folder


def holds(source: InputFile) -> bool:
    is_in_export = any(re.fullmatch(r"mail_\d{8}_\d{6}", part) for part in source.path_parts[-2:-1])
    return source.suffix == ".eml" and (is_in_export or b"\nx-pm-internal-id:" in source.head.lower())


def labels_and_arrival(source: InputFile) -> tuple[tuple[str, ...], datetime | None]:
    metadata = _payload(source, source.path_parts[-1][: -len(".eml")] + ".metadata.json")
    if not isinstance(metadata, dict) or not isinstance(ids := metadata.get("LabelIDs"), list):
        return (), None
    source.record_format("Proton Mail")
    names = _SYSTEM_LABELS | _ALSO_FILED_ELSEWHERE
    if not all(str(one).isdecimal() for one in ids) and isinstance(own := _payload(source, "labels.json"), list):
        labels = (label for label in own if isinstance(label, dict) and not str(label.get("ID")).isdecimal())
        names |= {str(label.get("ID")): clean_text(str(label.get("Path") or label.get("Name"))) for label in labels}
    seconds = metadata.get("Time")
    found = dict.fromkeys(names[one] for one in map(str, ids) if one in names)
    return tuple(found), from_unix(seconds) if isinstance(seconds, int) else None


def _payload(source: InputFile, name: str) -> Any:
    if (file := source.open_sibling(name)) is None:
        return None
    with file:
        try:
            document = json.loads(file.read(limits.MESSAGE_BYTES))
        except (ValueError, RecursionError) as error:
            raise TriageError(f"{source.name} was left out, because {name} is damaged. Export it again.") from error
    return document.get("Payload", document) if isinstance(document, dict) else document
