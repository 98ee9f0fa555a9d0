"""The links in a message, and where they really lead."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from triage.formats.html.rendering import caption, render
from triage.message import Message, clean_text

_MOST = 500
_SEARCHED_CHARACTERS = 500_000
_URL = r"(?i)\b(?:https?://|www\.)[^\s<>\"]+"
# SMS usually leave out the scheme. A path or a common ending tells a host from a missing space after a full stop.
_BARE_HOST = (
    r"(?<![\w@.-])(?:[a-z0-9-]{1,63}\.){1,8}"
    r"(?:[a-z]{2,24}/[^\s<>\"]*|(?:com|net|org|info|biz|xyz|co\.uk)(?![\w@-]|\.\w))"
)
_AUTHORITY = re.compile(r"(?i)(?:(?:https?|ftp):[/\\]*|//)[^/\\?#]*")
_SHOWN_HOST = rf"{_URL}|{_BARE_HOST}|^(?:[a-z0-9-]{{1,63}}\.){{1,8}}[a-z]{{2}}$"
_WRITTEN_HOSTS = re.compile(r"://[^\s/<>\"'?#)\],;]++"), re.compile(r"www\.(?<![\w/.@-]www\.)[\w.-]++")
_SITE = re.compile(r"[^.]+\.(?:(?:ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2}|[^.]+)$")


class Link(NamedTuple):
    url: str
    host: str  # in ASCII, so that look-alike letters show as "xn--"; empty where a link has none
    shown: str
    claimed_host: str = ""  # the host that `shown` names, if that is another site than `host`


def links(message: Message) -> list[Link]:
    """Return each visible link once, those of the HTML first."""
    found: dict[str, str] = {}
    for href, text in render(message.html).anchors[:_MOST] if message.html else ():
        url = clean_text(_url(href))
        if url and not url.startswith("#") and (not found.get(url) or _claimed_host(text, _host(url))):
            found[url] = clean_text(caption(text))
    captions = set(found.values())
    for match in re.finditer(f"{_URL}|{_BARE_HOST}", message.text[:_SEARCHED_CHARACTERS]):
        if len(found) >= _MOST:
            break
        url = match[0].rstrip(".,;:!?'”’]" if "(" in match[0] else ".,;:!?'”’])")
        if url not in captions:  # a caption that looks like an address is no link of its own
            found.setdefault(url, url)
    return [Link(url, _host(url), shown, _claimed_host(shown, _host(url))) for url, shown in found.items()]


def hosts(anchors: list[tuple[str, str]], plain_text: str) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """Return the hosts that a mail links to, and the claimed and the real host of each misleading link."""
    found, misleading = [], []
    for href, text in anchors[:_MOST]:
        url = _url(href)
        if web := _AUTHORITY.match(url):
            found.append(host := _host(web[0]))
            if claimed := _claimed_host(text, host):
                misleading.append((claimed, host))
    for pattern in _WRITTEN_HOSTS:
        found += [_host(host.strip(":/.")) for host in pattern.findall(plain_text, 0, _SEARCHED_CHARACTERS)[:_MOST]]
    return tuple(filter(None, dict.fromkeys(found))), tuple(dict.fromkeys(misleading))


def _url(href: str) -> str:
    return href.replace("\n", "").replace("\t", "").replace("\r", "").strip()


def _claimed_host(text: str, host: str) -> str:
    named = re.search(_SHOWN_HOST, caption(text[:300])) if host and "." in text else None
    claimed = _host(named[0].rstrip(".,;:!?)")) if named else ""
    return claimed if "." in claimed and _SITE.findall(claimed) != _SITE.findall(host) else ""


@lru_cache(maxsize=4096)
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
        host = unquote(urlsplit(f"//{authority}").hostname or "").lower()[:300].rstrip(".")
        host = host if host.isascii() else host.encode("idna").decode()
    return host.encode("ascii", "backslashreplace").decode()
