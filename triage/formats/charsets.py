"""Bytes as text. Every reader comes here, so that all agree."""

import codecs
from functools import lru_cache

_ASCII = bytes(range(128))
_IS_ACCENTED = bytes(byte >= 0xC0 for byte in range(256))  # in Latin-1
_ESCAPE = 0x1B  # one byte is much quicker to search for than two
_LOOK_LIKE_ASCII = ("iso2022", "hz", "utf-7", "utf-16")
_FEWEST_TELLING_BYTES = 4
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def marked_encoding(start: bytes) -> str | None:
    return _BYTE_ORDER_MARKS.get(start[:2]) or _BYTE_ORDER_MARKS.get(start[:3])


def to_text(content: bytes, declared: str = "") -> str:
    return content.decode(encoding_of(content, declared), "replace")


def encoding_of(sample: bytes, declared: str = "") -> str:
    """Return the encoding in which the bytes make sense. The declared one is only a hint, since it is often wrong."""
    hint = _codec_named(declared)
    if sample.isascii():
        if hint and hint.startswith(_LOOK_LIKE_ASCII):
            return hint
        if _ESCAPE not in sample or b"\x1b$" not in sample:  # this opens Japanese or Korean written in seven bits
            return "utf-8"
    elif marked := marked_encoding(sample):
        return marked
    elif _fits(sample, "utf-8"):  # other encodings hardly ever do by chance
        return "utf-8"
    # Programs declare Latin-1 when they know no better, but no Western word has four accented letters in a row.
    elif hint and _fits(sample, hint) and not (hint == "cp1252" and b"\1\1\1\1" in sample.translate(_IS_ACCENTED)):
        return hint
    elif len(sample.translate(None, _ASCII)) < _FEWEST_TELLING_BYTES:
        return "cp1252"  # a lone pound sign fits many encodings, and should stay a pound sign
    from chardet import EncodingEra, detect

    return detect(sample, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True)["encoding"] or "cp1252"


def _fits(sample: bytes, encoding: str) -> bool:
    """Allow a little damage, such as a character cut in two."""
    text = sample.decode(encoding, "replace")
    damaged = text.count("\ufffd") and text.count("\ufffd") - sample.count("\ufffd".encode())
    return not damaged or damaged * 5 <= len(text) - len(text.encode("ascii", "ignore"))


@lru_cache(maxsize=256)
def _codec_named(label: str) -> str | None:
    """Read a label as browsers do, or else as Python does. "US-ASCII" says nothing about the other bytes."""
    if not label or "ascii" in label.lower():
        return None
    import webencodings

    known = webencodings.lookup(label) if label.isascii() else None
    try:
        name = codecs.lookup(known.codec_info.name if known and known.name != "replacement" else label).name
        b"\xff".decode(name, "replace")  # raises for a codec that is no character set, such as "hex"
    except (LookupError, ValueError):
        return None
    return None if name.endswith("escape") or name == "punycode" else "gb18030" if name == "gbk" else name
