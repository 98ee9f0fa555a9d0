"""Facts about a message as a whole. Each is one feature, whose weight the labels decide."""

import re
from enum import StrEnum

from triage.message import Kind, Message
from triage.model import letters

_PREVIEW_LINE = 300  # characters that an honest newsletter may hide for the inbox to show
_CAPTION = 200
_SEARCHED = 3000
_COMMENT_OR_QUOTE = re.compile(r'\([^()]*\)|"[^"]*"')
_RESULT = re.compile(r"(?:^|;)\s*(dmarc|spf|dkim)\s*=\s*(\w+)")


class Signal(StrEnum):
    """The values are shown under Why."""

    HIDDEN_LINE = "A hidden line, such as a preview"
    HIDDEN_TEXT = "Text hidden from the reader"
    MIXED_ALPHABETS = "Words that mix alphabets"
    SPLIT_WORDS = "Invisible characters inside words"
    PICTURES_ONLY = "Pictures with hardly any text"
    MISLEADING_LINK = "A link that hides where it leads"
    DMARC_FAILED = "A failed DMARC sender check"
    SPF_FAILED = "A failed SPF sender check"
    DKIM_FAILED = "A broken DKIM signature"


_FAILURES = {"dmarc": Signal.DMARC_FAILED, "spf": Signal.SPF_FAILED, "dkim": Signal.DKIM_FAILED}


def signals_of(message: Message) -> list[Signal]:
    found = []
    wording = f"{message.sender or ''}\n{message.subject or ''}\n{message.text[:_SEARCHED]}"
    if not letters.is_plain(wording):
        if letters.mixes_alphabets(wording):
            found.append(Signal.MIXED_ALPHABETS)
        if letters.has_split_words(wording):
            found.append(Signal.SPLIT_WORDS)
    if message.kind is Kind.SMS:
        return found
    if hidden := message.hidden_text and len(letters.as_seen(message.hidden_text).strip()):
        found.append(Signal.HIDDEN_TEXT if hidden > _PREVIEW_LINE else Signal.HIDDEN_LINE)
    if message.images and len(message.text) < _CAPTION:
        found.append(Signal.PICTURES_ONLY)
    if message.misleading_links:
        found.append(Signal.MISLEADING_LINK)
    return found + _failed_checks(message)


def _failed_checks(message: Message) -> list[Signal]:
    """Read the receiving server's Authentication-Results: the topmost, and any more from the same domain.

    A pass is no evidence, since a sender can write one wherever the receiver adds no such header.
    """
    reports = [value for name, value in message.headers if name == "authentication-results"]
    if "fail" not in " ".join(reports).lower():
        return []
    reports = [_COMMENT_OR_QUOTE.sub(" ", report[:_SEARCHED].lower()) for report in reports]
    results: dict[str, str] = {}
    for report in reports:
        if _reporter(report) != _reporter(reports[0]):
            break
        for check, result in _RESULT.findall(report):
            results.setdefault(check, result)
    return [_FAILURES[check] for check, result in results.items() if result in ("fail", "softfail")]


def _reporter(report: str) -> list[str]:
    """The last two labels of the server's name, since some providers run each check on a server of its own."""
    return report.partition(";")[0].strip().partition(" ")[0].split(".")[-2:]
