"""Read characters as a person does: disguised letters as the plain ones, and invisible ones not at all."""

import re
import unicodedata

import numpy as np

from triage.model.arrays import Ints

# Format characters, fillers that draw nothing, variation selectors, tags, and accents that stand apart from a letter.
_ZERO_WIDTH = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff9-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_COMBINING = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
_SKIPPED = re.compile(f"[{_ZERO_WIDTH}{_COMBINING}]+")

# Letters of other alphabets, in lower case, that look Latin in one case or the other. Within one
# alphabet hardly any two share a Latin letter, so its own words stay distinct.
_LOOK_ALIKES = {
    other: latin
    for others, latins in (
        ("авсԁенһіјкӏмоԛрѕтѵԝху", "abcdehhijklmoqpstvwxy"),  # Cyrillic
        ("αβϲεηιϳκμνορτχυζ", "abcehijkmnoptxyz"),  # Greek
        ("ցհյոօզսաք", "ghjnoquwf"),  # Armenian
        ("ⲁⲃⲥⲉⲏⲓⲕⲙⲛⲟⲣⲧⲭⲩⲍ", "abcehikmnoptxyz"),  # Coptic
        ("ᎪᏴᏟᎠᎬᏀᎻᎥᎫᏦᏞᎷᏢᏒᏚᎢᏙᎳᎩᏃ".lower(), "abcdeghijklmprstvwyz"),  # Cherokee
        ("ꓮꓐꓚꓓꓰꓝꓖꓧꓲꓙꓗꓡꓟꓠꓳꓑꓣꓢꓔꓴꓦꓪꓫꓬꓜ", "abcdefghijklmnoprstuvwxyz"),  # Lisu
        ("ɑɩ", "ai"),  # phonetic
    )
    for other, latin in zip(others, latins, strict=True)
}
# These resemble another Latin letter than their capitals do, which counts only beside a Latin letter.
_GREEK_SMALL = str.maketrans("ηνυγω", "nvuyw")
_GREEK_BESIDE_LATIN = re.compile("[α-ω](?:(?<=[A-Za-z].)[α-ω]*|[α-ω]{0,20}(?=[A-Za-z]))")
_STYLED_LATIN = re.compile(
    r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |SCRIPT |DOTLESS )?([A-Z])(?: WITH .*)?$"
)

_OTHER_ALPHABETS = (
    "\u0370-\u03a8\u03aa-\u03bb\u03bd-\u058f\u13a0-\u13ff\u2c80-\u2cff\ua4d0-\ua4ff"  # less the units Ω and μ
)
_MIXED_WORD = re.compile(f"[{_OTHER_ALPHABETS}](?:(?<=[A-Za-z].)|(?=[A-Za-z]))")
_SPLIT_WORD = re.compile(f"[{_ZERO_WIDTH}](?<=[A-Za-z].)[{_ZERO_WIDTH}]{{0,9}}[A-Za-z]")
_FEWEST_SPLITS = 3
_ASCII = bytes(range(128))


def as_seen(text: str) -> str:
    """Return the text without the characters that take no room."""
    if is_plain(text):
        return text
    return _GREEK_BESIDE_LATIN.sub(lambda run: run[0].translate(_GREEK_SMALL), _SKIPPED.sub("", text))


def is_plain(text: str) -> bool:
    """Say whether a text fits Windows-1252, as most do, and has no soft hyphen. That is far quicker than a search."""
    if text.isascii():
        return True
    others = text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")
    return "\u00ad" not in others and len(others.encode("cp1252", "ignore")) == len(others)


def seen_offsets(text: str) -> Ints:
    """Return the offset in `text` of each character of `as_seen(text)`, and then the length of `text`."""
    is_seen = np.ones(len(text) + 1, bool)
    for skipped in _SKIPPED.finditer(text):
        is_seen[skipped.start() : skipped.end()] = False
    return np.flatnonzero(is_seen)


def unstyled(character: str) -> str:
    """𝐅 and Ｆ are F."""
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def base_letter(character: str) -> str:
    """Return the plain lower-case letter that a character passes for, or else the character."""
    lower = unstyled(character).lower()[0]
    if len(unaccented := _SKIPPED.sub("", unicodedata.normalize("NFD", lower))) == 1:
        lower = unaccented
    if styled := _STYLED_LATIN.search(unicodedata.name(lower, "")):
        return styled[1].lower()
    return _LOOK_ALIKES.get(lower, lower)


def has_accent(character: str) -> bool:
    return _SKIPPED.search(unicodedata.normalize("NFD", character)) is not None


def mixes_alphabets(text: str) -> bool:
    return _MIXED_WORD.search(text) is not None


def has_split_words(text: str) -> bool:
    """Say whether zero-width characters lie inside Latin words. Persian and emoji have honest uses for them."""
    return len(_SPLIT_WORD.findall(text)) >= _FEWEST_SPLITS
