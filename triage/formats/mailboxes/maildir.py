"""What the name of a Maildir file says: its flags, and when it arrived."""

import re
from datetime import datetime

from triage.formats import marks
from triage.formats.charsets import to_text
from triage.formats.dates import from_unix
from triage.formats.input_file import HEAD_BYTES, InputFile


def holds(source: InputFile) -> bool:
    return source.path_parts[-2:-1] in (("cur",), ("new",))


def arrival(source: InputFile) -> datetime | None:
    seconds = re.match(r"(\d{9,10})[._]", source.path_parts[-1])
    return from_unix(int(seconds[1])) if seconds and holds(source) else None


def flags(source: InputFile) -> marks.Marks:
    # Windows forbids the colon, so copies have another sign in its place.
    found = re.search(r"[:;!_\uf022\uf03a]2,([A-Za-z]*)(\.\w+)?$", source.path_parts[-1])
    letters = found[1] if found else ""
    said = marks.DELETED if "T" in letters else marks.DRAFT if "D" in letters else marks.UNMARKED
    numbers = {str(ord(letter) - ord("a")) for letter in letters if letter.islower()}
    if numbers and (keywords := source.open_sibling("../dovecot-keywords")):
        with keywords:
            entries = [line.partition(" ") for line in to_text(keywords.read(HEAD_BYTES)).splitlines()]
        said = said.joined(marks.of_keywords(keyword for number, _, keyword in entries if number in numbers))
    return said
