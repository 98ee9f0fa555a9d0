"""Limits that keep a hostile file from exhausting time or memory. All lie far above real use."""

MB = 1 << 20

MESSAGE_BYTES = 100 * MB
HEADER_BYTES = 256 * 1024
MIME_DEPTH = 100
MIME_PARTS = 250
TABLE_COLUMNS = 256
SHEET_CELLS = 30_000_000
LINES_IN_A_CELL = 1_000_000
HTML_CHARACTERS = 2_000_000
HTML_TAGS = 12_000
HTML_ATTRIBUTES = 100
ARCHIVE_DEPTH = 6
EXPANDS_TOO_FAR = "it expands far more than any real archive of messages"


def unpacked_bytes(packed_bytes: int) -> int:
    """Return how far an archive of this size may expand. Real mail packs about five to one."""
    return 256 * MB + 250 * packed_bytes


def too_large(what: str) -> str:
    return f"{what} is larger than {MESSAGE_BYTES // MB} MB, the limit for one message, and was left out."


def too_deep(what: str) -> str:
    return f"{what} has parts nested more than {MIME_DEPTH} deep, the limit for one message, and was left out."
