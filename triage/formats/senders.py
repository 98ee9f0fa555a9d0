"""One spelling for the sender of a text message."""

from triage.message import tidy


def name_and_address(name: str, address: str) -> str | None:
    name, address = tidy(name).strip(), tidy(address).strip()
    return (
        f"{name} <{address}>"
        if name and address and name != address and "<" not in address
        else address or name or None
    )
