"""Limits that keep a hostile file from exhausting time or memory. All lie far above real use."""

MB = 1 << 20

MESSAGE_BYTES = 100 * MB
ENCLOSED_MAILS = 8  # a mail within a mail within a mail...
HTML_TAGS = 200_000
ARCHIVE_DEPTH = 6
EXPANDS_TOO_FAR = "it expands far more than any real archive of messages"


def unpacked_bytes(packed_bytes: int) -> int:
    """Return how far an archive of this size may expand. Real mail packs about five to one."""
    return 256 * MB + 250 * packed_bytes


def too_large(what: str) -> str:
    return f"{what} is larger than {MESSAGE_BYTES // MB} MB, the limit for one message, and was left out."
