"""One spelling for the sender of a text message."""

from triage.message import clean_text


def name_and_address(name: str, address: str) -> str | None:
    name, address = clean_text(name).strip(), clean_text(address).strip()
    return (
        f"{name} <{address}>"
        if name and address and name != address and "<" not in address
        else address or name or None
    )
