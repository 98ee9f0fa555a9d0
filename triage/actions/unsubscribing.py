"""The address at which a mail says that its reader can unsubscribe."""

import re

from triage.message import Message, Verdict

_ADDRESS = re.compile(r"<((?:https?://|mailto:)[!-;=?-~]{1,2000})>", re.IGNORECASE)


def unsubscribe_address(message: Message, sorted_as: Verdict) -> str | None:
    """Give it for ham alone: to answer spam only tells its sender that the mailbox is read."""
    header = next((value for name, value in message.headers if name == "list-unsubscribe"), "")
    addresses = _ADDRESS.findall("".join(header.split())) if sorted_as is Verdict.HAM else []
    return min(addresses, key=lambda address: address.lower().startswith("mailto:"), default=None)
