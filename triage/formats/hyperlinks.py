"""The links in a message, and where they really lead."""

import re
from functools import lru_cache
from typing import NamedTuple

from triage.hosts import MOST_LINKS, host_of, is_same_site, urls_in
from triage.message import Message, clean_text

_AUTHORITY = re.compile(r"(?i)[\x00- ]*+((?:(?:https?|ftp):[/\\]*|//)[^/\\?#]*)")
_NATIONAL_HOST = re.compile(r"(?i)(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2}")
# Each starts with fixed characters, which makes searching every mail's text for them quick.
_AFTER_SCHEME = re.compile(r"""://([^\s/<>"'?#)\],;]++)""")
_WWW = re.compile(r"www\.(?<![\w/.@-]www\.)[\w.-]++")


class Link(NamedTuple):
    url: str
    host: str  # empty where a link has none
    shown: str


def links(message: Message) -> list[Link]:
    """Return each visible link once, those of the HTML first."""
    from triage.formats.html.rendering import render

    found: dict[str, str] = {}
    for href, text in render(message.html).anchors if message.html else ():
        url = clean_text(_as_followed(href))
        if url and not url.startswith("#") and (not found.get(url) or _claimed_host(text, host_of(url))):
            found[url] = _caption(text)
    captions = set(found.values())  # one that looks like an address is no link of its own
    for url in urls_in(message.text):
        if url not in captions and len(found) < MOST_LINKS:
            found.setdefault(url, url)
    return [Link(url, host_of(url), shown) for url, shown in found.items()]


def hosts(anchors: list[tuple[str, str]], plain_text: str) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """Return the hosts that a mail links to, and the claimed and the real host of each misleading link."""
    found, misleading = [], []
    for href, text in anchors:
        if web := _AUTHORITY.match(href):
            found.append(host := host_of(_as_followed(web[1])))
            if "." in text and (claimed := _claimed_host(text[:300], host)):
                misleading.append((claimed, host))
    if plain_text:
        found += map(host_of, _AFTER_SCHEME.findall(plain_text)[:MOST_LINKS])
        found += map(host_of, _WWW.findall(plain_text)[:MOST_LINKS])
    return tuple(dict.fromkeys(filter(None, found))), tuple(dict.fromkeys(misleading)) if misleading else ()


def _caption(text: str) -> str:
    """Drop what cannot be printed, such as the zero-width spaces that could break up a host's name."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _as_followed(href: str) -> str:
    return href.replace("\n", "").replace("\t", "").replace("\r", "").strip()


@lru_cache(maxsize=1024)
def _claimed_host(text: str, host: str) -> str:
    shown = _caption(text[:300])
    named = [shown] if _NATIONAL_HOST.fullmatch(shown) else urls_in(shown)
    claimed = host_of(named[0]) if named and host else ""
    return claimed if "." in claimed and not is_same_site(claimed, host) else ""
