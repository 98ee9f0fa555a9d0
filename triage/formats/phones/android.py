"""A row of Android's SMS or MMS table as a Message, whichever app exported it."""

from collections.abc import Iterable, Mapping

from triage.formats.charsets import to_text
from triage.formats.dates import parse_date
from triage.formats.entries import Entry, Skipped
from triage.formats.senders import name_and_address
from triage.message import Kind, Message, clean_text

Fields = Mapping[str, object]

LEFT_OUT_BY_BOX = {"2": "sent", "3": "draft", "4": "sent", "5": "sent", "6": "sent"}  # 4 to 6 are on their way out
SENDER = "137"


def _value(fields: Fields, *names: str) -> str:
    given = (fields[name] for name in names if fields.get(name) is not None)
    values = (str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in given)
    return next((value for value in values if value not in ("", "null", "(Unknown)")), "")


def entry(fields: Fields, parts: Iterable[Fields], addresses: Iterable[Fields], where: str) -> Entry:
    texts = (
        _value(part, "text") for part in parts if _value(part, "ct", "contentType").lower().startswith("text/plain")
    )
    text, subject = _value(fields, "body") or "\n".join(filter(None, texts)), _value(fields, "subject", "sub")
    if subject and max(subject) <= "\xff":  # Android keeps an MMS subject's bytes as if they were Latin-1
        subject = to_text(subject.encode("latin-1"), "latin-1")
    if not (text or subject):
        return Skipped("message with no text", where)

    address, name = _value(fields, "address"), _value(fields, "contact_name", "__display_name", "display_name")
    if "~" in address:  # a group: these are the addresses and names of all its members
        address = name = ""
    for party in addresses:
        if _value(party, "type").strip() == SENDER and _value(party, "address") != "insert-address-token":
            address, name = _value(party, "address"), _value(party, "__display_name", "display_name") or name
    date = parse_date(_value(fields, "date"))
    left_out = LEFT_OUT_BY_BOX.get(_value(fields, "msg_box", "messageBox", "type").strip())
    return Message(
        Kind.SMS, clean_text(text), name_and_address(name, address), clean_text(subject) or None, date, None, left_out
    )
