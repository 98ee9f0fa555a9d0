"""One spelling for each sender: mail addresses, phone numbers, domains and mailing lists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from triage.message import Message, clean_text

# A number ends in the same digits with and without its country code. Anything shorter is a short code.
TAIL_DIGITS = 7

Value = TypeVar("Value")


@lru_cache(maxsize=4096)
def address_of(sender: str | None) -> str:
    """Return the address or number in a sender, in lower case and without a number's punctuation."""
    address = (sender or "").rpartition("<")[2].partition(">")[0].strip().casefold()
    return re.sub(r"[\s().-]", "", address) if re.fullmatch(r"\+?[\d\s().-]+", address) else address


def domain_of(address: str) -> str:
    return address.rpartition("@")[2] if "@" in address else ""


def list_of(message: Message) -> str:
    """Return the id of the mailing list that a mail came through, or nothing."""
    value = next((value for name, value in message.headers if name == "list-id"), "")
    return value and address_of(clean_text(value))[:255]


def is_phone_number(address: str) -> bool:
    return len(digits := address.removeprefix("+")) >= TAIL_DIGITS and digits.isdecimal()


def tail_of(address: str) -> str:
    """Return the part of an address that all its spellings share."""
    return address[-TAIL_DIGITS:] if is_phone_number(address) else address


def is_same_address(first: str, second: str) -> bool:
    if first == second or not (is_phone_number(first) and is_phone_number(second)):
        return first == second
    return tail_of(first) == tail_of(second) and (_spells(first, second) or _spells(second, first))


def canonical(addresses: Iterable[str]) -> dict[str, str]:
    """Map each address to the fullest of its spellings among them, so 07700900123 to +447700900123.

    A national number that fits several countries' numbers is left as it is.
    """
    spelling = {address: address for address in addresses}
    by_tail = defaultdict(list)
    for number in filter(is_phone_number, spelling):
        by_tail[tail_of(number)].append(number)
    for numbers in (numbers for numbers in by_tail.values() if len(numbers) > 1):
        distinct: list[str] = []
        for number in sorted(numbers, key=lambda number: (number[0] != "+", -len(number), number)):
            fuller = [other for other in distinct if is_same_address(number, other)]
            if len(fuller) == 1:
                spelling[number] = fuller[0]
            else:
                distinct.append(number)
    return spelling


class Patterns(Generic[Value]):
    """Values for senders, by address, "list:ID" or "@domain". The more particular pattern wins."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        self.values = values
        self.numbers_by_tail: dict[str, list[str]] = {}
        for number in filter(is_phone_number, values):
            self.numbers_by_tail.setdefault(tail_of(number), []).append(number)

    def __bool__(self) -> bool:
        return bool(self.values)

    def spellings_of(self, address: str) -> list[str]:
        """List the patterns that name this very sender."""
        candidates = self.numbers_by_tail.get(tail_of(address), [address] if address in self.values else [])
        return [pattern for pattern in candidates if is_same_address(pattern, address)]

    def match(self, address: str, list_id: str = "") -> Value | None:
        patterns = *self.spellings_of(address)[-1:], f"list:{list_id}", f"@{domain_of(address)}"
        return next((self.values[pattern] for pattern in patterns if pattern in self.values), None)


@lru_cache(maxsize=4096)
def _spells(written: str, international: str) -> bool:
    """Say whether `written` is a way to dial `international` from its own country."""
    import phonenumbers

    try:
        number = phonenumbers.parse("+" + international.removeprefix("+").removeprefix("00"))
        dialled = phonenumbers.parse(written, phonenumbers.region_code_for_country_code(number.country_code or 0))
    except phonenumbers.NumberParseException:
        return False
    has_no_plus = written == international.removeprefix("+")
    return has_no_plus or (dialled.country_code, dialled.national_number) == (
        number.country_code,
        number.national_number,
    )
