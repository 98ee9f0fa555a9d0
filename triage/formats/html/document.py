"""Parsing HTML in bounded time. The parser is quadratic in attributes, in nesting and in unclosed formatting tags."""

import re
from typing import TYPE_CHECKING

from triage.formats import limits

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_ATTRIBUTE = r"""(?:[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+)"""
_NO_TAG = r"[^<]++|<!--.*?(?:-->|\Z)|<(?![a-z])"
_TAG = r"<[a-z][^\s/>]*+"
_FEW_ATTRIBUTES = f"{_ATTRIBUTE}{{0,{limits.HTML_ATTRIBUTES}}}+"
# Most tags are written so, and this passes over them in half the time.
_TIDY_TAG = rf"""(?-i:<(?:/[a-z]++|[a-z]++(?: [a-z-]++="[^"]*+"){{0,{limits.HTML_ATTRIBUTES}}}+)>[^<]*+)"""
# Group 1 runs up to the first attribute that is one too many, so an ordinary document is a single match.
_UP_TO_EXCESS_ATTRIBUTES = (
    rf"(?is)((?:{_TIDY_TAG}|{_NO_TAG}|{_TAG}{_FEW_ATTRIBUTES}[\s/]*+>)*+(?:{_TAG}{_FEW_ATTRIBUTES})?){_ATTRIBUTE}*+"
)
_FORMATTING_TAG = r"(?i)<(/?)(?=(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])"
_MOST_REOPENED_TAGS = 2_000_000  # the parser opens each unclosed formatting tag again in every later block
_HARMLESS_CHARACTERS = 30_000

RENAMED = "x-"  # goes before the name of a formatting tag, to make it one that the parser does not open again


def parse(html: str) -> list["LexborHTMLParser"]:
    """Return the document. Past the limit on tags, the rest follows as a second one in which nothing nests."""
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    if len(html) > limits.HTML_CHARACTERS:
        html = re.sub(r";base64,[\w+/=\s]++", ";base64,", html)[: limits.HTML_CHARACTERS]
    if len(html) > _HARMLESS_CHARACTERS:
        html = re.sub(_UP_TO_EXCESS_ATTRIBUTES, r"\1", html)
    tags, rest = html.count("<"), list[str]()
    if tags > limits.HTML_TAGS:
        tail = html.split("<", limits.HTML_TAGS)[-1]
        html, tags = html[: -len(tail) - 1], limits.HTML_TAGS
        rest = [_flattened("<" + tail)]
    if tags**2 > 4 * _MOST_REOPENED_TAGS and re.findall(_FORMATTING_TAG, html).count("") * tags > _MOST_REOPENED_TAGS:
        html = re.sub(_FORMATTING_TAG, rf"<\1{RENAMED}", html)
    return [LexborHTMLParser(part, options=LexborDocumentOptions.WO_EVENTS) for part in (html, *rest)]


def _flattened(html: str) -> str:
    """Swap tags for ones that can hold nothing: `br` where a line ends, and `wbr`, which shows nothing."""
    html = re.sub(r"(?i)<(?:p|div|tr|li|h\d)(?=[\s>])", "<br", html)
    html = re.sub(r"(?i)<t[dh](?=[\s>])", " <wbr", html)
    return re.sub(r"(?i)</?(?!(?:a|br|img|script|style|title)[\s/>])[a-z][^\s/<>]*+", "<wbr", html)
