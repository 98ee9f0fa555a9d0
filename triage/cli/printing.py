"""Output for a person, or as JSON lines. Message text never reaches a terminal as control codes."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import orjson

from triage.progress import show_line

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_C1_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")


def inert(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def tell(text: str) -> None:
    print(inert(text), file=sys.stderr)


def progress(text: str) -> None:
    show_line(inert(text))


def json_lines(values: Iterable[Mapping[str, object]]) -> None:
    lines = (orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE) for value in values)
    while some := b"".join(islice(lines, 100)):
        # JSON lets these controls through, and some terminals obey them.
        sys.stdout.buffer.write(_C1_CONTROL.sub(lambda found: b"\\u%04x" % found[0][1], some))


def table(rows: Sequence[Mapping[str, object]], as_json: bool) -> None:
    if as_json:
        json_lines(rows)
    else:
        for row in rows:
            print("\t".join(inert(" ".join(str(value).split())) for value in row.values()))
