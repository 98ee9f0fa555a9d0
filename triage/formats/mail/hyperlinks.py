"""The links in a message, and where they really lead."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from triage.formats.mail.html_text import parse_html
from triage.message import Message, clean_text

_MOST = 500
_SEARCHED_CHARACTERS = 500_000
_URL = r"(?i)\b(?:https?://|www\.)[^\s<>\"]+"
# SMS usually leave out the scheme. A path or a common ending tells a host from a missing space after a full stop.
_BARE_HOST = (
    r"(?<![\w@.-])(?:[a-z0-9-]{1,63}\.){1,8}"
    r"(?:[a-z]{2,24}/[^\s<>\"]*|(?:com|net|org|info|biz|xyz|co\.uk)(?![\w@-]|\.\w))"
)


class Link(NamedTuple):
    url: str
    host: str  # in ASCII, so that look-alike letters show as "xn--"; empty where a link has none
    shown: str


def links(message: Message) -> list[Link]:
    """Return each link once, those of the HTML first."""
    found: dict[str, str] = {}
    for anchor in parse_html(message.html).css("a[href], area[href]")[:_MOST] if message.html else ():
        url = clean_text(re.sub(r"[\t\r\n]", "", anchor.attributes["href"] or "")).strip()
        if url and not url.startswith("#") and not found.get(url):
            found[url] = clean_text(" ".join(anchor.text().split()))
    captions = set(found.values())
    for match in re.finditer(f"{_URL}|{_BARE_HOST}", message.text[:_SEARCHED_CHARACTERS]):
        if len(found) >= _MOST:
            break
        url = match[0].rstrip(".,;:!?'”’]" if "(" in match[0] else ".,;:!?'”’])")
        if url not in captions:  # a caption that looks like an address is no link of its own
            found.setdefault(url, url)
    return [Link(url, _host(url), shown) for url, shown in found.items()]


def _host(url: str) -> str:
    url = url.replace("\\", "/")  # as browsers read it
    if web := re.match(r"(?i)(?:https?|ftp):/*|//", url):
        url = url[web.end() :]
    elif url.lower().startswith("mailto:"):
        url = url.partition("?")[0].partition("@")[2]
    elif re.match(r"(?i)(?:tel|sms):|[a-z][a-z0-9+-]*:(?!\d)", url):
        return ""
    host = ""
    with suppress(ValueError):
        authority = re.split("[/?#]", url, maxsplit=1)[0].rpartition("@")[2]
        host = unquote(urlsplit(f"//{authority}").hostname or "").lower()[:300]
        host = host.encode("idna").decode()
    return host.encode("ascii", "backslashreplace").decode()
