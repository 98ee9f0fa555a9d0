"""The hosts that links lead to, spelled in ASCII so that look-alike letters show as "xn--"."""

import re
from contextlib import suppress
from functools import lru_cache

MOST_LINKS = 500
_SEARCHED_CHARACTERS = 500_000
_URL = r"(?i)\b(?:https?://|www\.)[^\s<>\"]+"
# SMS usually leave out the scheme. A path or a common ending tells a host from a missing space after a full stop.
_BARE_HOST = (
    r"(?<![\w@.-])(?:[a-z0-9-]{1,63}\.){1,8}"
    r"(?:[a-z]{2,24}/[^\s<>\"]*|(?:com|net|org|info|biz|xyz|co\.uk)(?![\w@-]|\.\w))"
)
_PLAIN_HOST = re.compile(r"(?ai)(?:https?://)?((?:[a-z0-9-]++\.)++[a-z0-9-]++)(?::\d++)?")
_SITE = re.compile(r"[^.]+\.(?:(?:ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2}|[^.]+)$")


def urls_in(text: str) -> list[str]:
    """Return the web addresses that are written out in a text."""
    found = re.findall(f"{_URL}|{_BARE_HOST}", text[:_SEARCHED_CHARACTERS])[:MOST_LINKS] if "." in text else []
    return [url.rstrip(".,;:!?'”’]" if "(" in url else ".,;:!?'”’])") for url in found]


@lru_cache(maxsize=8192)
def host_of(url: str) -> str:
    """Return the host that a browser would go to, or nothing for a link such as "tel:"."""
    if plain := _PLAIN_HOST.fullmatch(url):
        return plain[1].lower()
    from urllib.parse import unquote, urlsplit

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


def is_same_site(first: str, second: str) -> bool:
    """Say whether two hosts differ at most in their subdomains."""
    return first == second or _SITE.findall(first) == _SITE.findall(second)
