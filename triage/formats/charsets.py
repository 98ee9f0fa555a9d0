"""Bytes of no declared character set, as text."""

# Likeliest first. A short text fits many encodings about as well, and a pound sign should stay a pound sign.
_ENCODINGS = ["utf_8", "cp1252", "cp1251", "cp932", "gb18030"]


def encoding_of(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # Spam is messy on purpose, so a messy look never counts against valid UTF-8.
    ranked = [
        (name != "utf_8" and fit.chaos > 0.2, _ENCODINGS.index(name), name)
        for fit in from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        for name in fit.could_be_from_charset
    ]
    return min(ranked)[-1] if ranked else "utf_8"
