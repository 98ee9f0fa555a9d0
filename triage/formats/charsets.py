"""Bytes of no declared character set, as text."""

_ASCII = bytes(range(128))
_FEWEST_TELLING_BYTES = 4


def encoding_of(sample: bytes) -> str:
    from chardet import EncodingEra, detect

    # A lone pound sign fits many encodings, and should stay a pound sign.
    only = ["utf-8", "cp1252"] if len(sample.translate(None, _ASCII)) < _FEWEST_TELLING_BYTES else None
    found = detect(sample, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True, include_encodings=only)
    return found["encoding"] or "utf-8"
