"""Bytes of no declared character set, as text."""


def encoding_of(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    return best.encoding if best else "utf-8"
