"""An HTML mail as plain text: what a reader would see, apart from what is hidden."""

import re
from functools import lru_cache
from typing import NamedTuple

from triage.formats.html import document
from triage.formats.html.hiding import INVISIBLE, remove_hidden
from triage.formats.html.visibility import is_tracking_pixel
from triage.hosts import MOST_LINKS

# Stand-ins for line breaks, which outlive the collapsing of white space.
_LINE, _EDGE, _PARAGRAPH = "\x01", "\x02", "\x03"

# For each tag, what goes before its content and what after.
_GAPS = {
    **dict.fromkeys(
        ("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "pre"), (_PARAGRAPH, _PARAGRAPH)
    ),
    **dict.fromkeys(("div", "table", "dl", "center", "section", "article", "header", "footer", "form"), (_EDGE, _EDGE)),
    **dict.fromkeys(("tr", "li", "dt", "dd", "option"), (_EDGE, "")),
    **dict.fromkeys(("td", "th"), (" ", "")),
    "br": (_LINE, ""),
    "hr": (_PARAGRAPH, ""),
}
_NO_CONTENT = "script,style,title,iframe,noframes,noembed"
_BREAKS = re.compile(f"({_EDGE}[{_LINE}{_EDGE}{_PARAGRAPH} ]*)")
_ZERO_WIDTH = "\u00ad\u034f\u200b\u2060\ufeff"


class Page(NamedTuple):
    text: str
    hidden_text: str
    images: int
    anchors: list[tuple[str, str]]  # each visible link's address and text


def render(html: str) -> Page:
    shown, hidden, images = [], [], 0
    anchors: list[tuple[str, str]] = []
    for tree in document.parse(html):
        unseen = tree.css(_NO_CONTENT)
        sheets = [node for node in unseen if node.tag == "style"]
        for node in unseen:
            node.decompose(recursive=False)
        hidden += remove_hidden(tree, sheets, html)
        if (body := tree.body) is None:
            continue
        has_preformatted = False
        for node in body.traverse():
            if (tag := node.tag) in _GAPS:
                before, after = _GAPS[tag]
                node.insert_before(before)
                if after:
                    node.insert_after(after)
                    has_preformatted = has_preformatted or tag == "pre"
            elif tag == "a" or tag == "area":
                attributes = node.attributes
                if (href := attributes.get("href")) and INVISIBLE not in attributes and len(anchors) < MOST_LINKS:
                    anchors.append((href, node.text()))
            elif tag == "img":
                get = (attributes := node.attributes).get
                images += not (INVISIBLE in attributes or is_tracking_pixel(get("width"), get("height"), get("style")))
        for node in body.css("pre:not(pre pre)") if has_preformatted else ():
            node.replace_with(node.text().replace("\n", _LINE))
        shown.append(body.text())
    return Page(_laid_out("".join(shown)), _laid_out(" ".join(hidden)) if hidden else "", images, anchors)


def _laid_out(text: str) -> str:
    if not text.isascii():
        for character in _ZERO_WIDTH:
            text = text.replace(character, "")
    # A non-joiner is spelling inside a Persian word, but padding beside a space.
    text = " ".join(["", *text.split()]).replace(" \u200c", "")
    pieces = _BREAKS.split(text.replace(_LINE, _EDGE + _LINE).replace(_PARAGRAPH, _EDGE + _PARAGRAPH))
    pieces[1::2] = map(_line_ends, pieces[1::2])
    return "".join(pieces).replace(" \n", "\n").strip()


@lru_cache(maxsize=1024)
def _line_ends(breaks: str) -> str:
    return "\n\n" if _PARAGRAPH in breaks or breaks.count(_LINE) > 1 else "\n"
