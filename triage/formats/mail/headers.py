"""A mail's headers: their fields, encoded words, parameters and addresses."""

import re

from triage.formats.charsets import to_text
from triage.message import clean_text

# Until `decoded` has been applied, a value holds its bytes as Latin-1, because their charset is not yet known.
Fields = list[tuple[str, str]]

FIELD = re.compile(r"\n([!-9;-~]++)[ \t]*+:[ \t]*+(.*)")
_FOLD = re.compile(r"\n[ \t]++")
_ENCODED_WORD = r"=\?[^?\s]++\?[bBqQ]\?(?:[^?]++|\?(?!=)){0,20}+\?="
_PARAMETER = re.compile(r"""[;\s]([^\s=;"]++)\s*+=\s*+(?:"((?:\\.|[^"\\])*+)"?|([^;]*))""")
_SIMPLE_SENDER = re.compile(r"""(?:"([^"\\]*+)"\s*+|([^"<>()\\]*+))<([^\s<>()"]++)>""")
_BARE_SENDER = re.compile(r"([\w.+-]++@[\w.-]++)(?: \(([\w .-]++)\))?")


def unfolded(block: bytes) -> str:
    """Return a block of headers with each field on one line, after a line break."""
    return "\n" + _FOLD.sub(" ", block.decode("latin-1").replace("\r", "")).rstrip("\n")


def fields(lines: str) -> Fields:
    return [(name.lower(), value) for name, value in FIELD.findall(lines)]


def decoded(value: str, charset: str = "") -> str:
    """Decode a value's raw bytes, with the body's charset as a hint, and then its encoded words."""
    if not value.isascii() or "\x1b" in value:
        value = clean_text(to_text(value.encode("latin-1"), charset))
    return re.sub(rf"{_ENCODED_WORD}(?:\s*+{_ENCODED_WORD})*+", _decoded_words, value) if "=?" in value else value


def _decoded_words(run: re.Match[str]) -> str:
    """The standard library joins the bytes of neighbouring words, so a character split between two survives."""
    from email.errors import HeaderParseError
    from email.header import decode_header

    try:
        pieces = decode_header(run[0].encode().decode("latin-1").replace("\x85", "=85"))
    except HeaderParseError:
        return run[0]
    return "".join(
        piece if isinstance(piece, str) else clean_text(to_text(piece, (charset or "").partition("*")[0]))
        for piece, charset in pieces
    )


def parameters(value: str) -> dict[str, str]:
    """Return the parameters of a Content-Type or Content-Disposition. The first of a name wins."""
    found = _PARAMETER.findall(value)[::-1] if "=" in value else ()
    return {name.lower(): quoted or bare.strip() for name, quoted, bare in found}


def file_name(named: dict[str, str], charset: str) -> str:
    """Return the file name among a part's parameters. RFC 2231 may spread it over several, and encode it."""
    from email.utils import decode_params, unquote

    try:
        joined = dict(decode_params([("", ""), *((name, re.sub(r'\\(["\\])', r"\1", named[name])) for name in named)]))
    except (TypeError, ValueError):  # its pieces are numbered in two ways, or absurdly
        return ""
    name: str | tuple[str | None, str | None, str] = joined.get("filename") or joined.get("name") or ""
    if isinstance(name, tuple):
        return to_text(unquote(name[2]).encode("latin-1", "replace"), name[0] or "")
    return decoded(unquote(name), charset)


def name_and_address(value: str, charset: str) -> tuple[str, str]:
    """Split a From header. What holds no address is returned whole, as the name."""
    if not value.isascii() or "\x1b" in value:  # first, since half of a character can look like a quote or a bracket
        value = clean_text(to_text(value.encode("latin-1"), charset)).encode().decode("latin-1")
    if simple := _SIMPLE_SENDER.fullmatch(value):
        name, address = simple[1] or simple[2] or "", simple[3]
    elif bare := _BARE_SENDER.fullmatch(value):
        name, address = bare[2] or "", bare[1]
    else:
        from email.utils import getaddresses

        # Nested comments are parsed by recursion.
        mailboxes = getaddresses([value]) if value.count("(") + value.count(":") < 50 else []
        name, address = next((mailbox for mailbox in mailboxes if "@" in mailbox[1][1:]), (value, ""))
        # A name may be dressed up as an address, but replies go to the one in brackets.
        if (bracketed := re.search(r"<([^\s<>()]+@[^\s<>()]+)>$", value)) and value.count("<") == 1:
            name, address = (
                name if name and address == bracketed[1] else value[: bracketed.start()].strip('" '),
                bracketed[1],
            )
    return decoded(name, "utf-8").strip(), decoded(address, "utf-8")
