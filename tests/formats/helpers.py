from pathlib import Path

from triage import formats
from triage.message import Message

CASES = Path(__file__).parent / "cases"


def read(path, columns=None):
    """Return a path's messages, and the texts of its problems."""
    entries = list(formats.Reading(path, columns))
    messages = [formats.decode(entry) for entry in entries if isinstance(entry, Message | formats.RawMail)]
    messages = [message._replace(table=None) for message in messages]  # so that files of any name compare equal
    return messages, [entry.text for entry in entries if isinstance(entry, formats.Problem)]


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def mail(body="Hello", *headers):
    return "\n".join([*headers, "From: Ines <ines@example.com>", "Subject: Beans", "", body, ""]).encode()


def mbox(*mails):
    return b"".join(b"From ines@example.com Tue Mar 12 09:00:00 2024\n" + raw + b"\n" for raw in mails)
