"""The text that a person sees in an HTML mail."""

import re
from typing import TYPE_CHECKING

from triage.formats import limits

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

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
_UNSEEN = ("script", "style", "title", "iframe", "noframes", "noembed")
_NOTABLE = {*_GAPS, *_UNSEEN}
_HIDDEN = 'body [hidden], body [style*="display:none" i], body [style*="display: none" i]'
_BREAKS = re.compile("\n[\n\x01\x03 ]*")
_INVISIBLE = "\u00ad\u034f\u200b\u2060\ufeff"

_OVERLONG_TAG = r"(<[a-zA-Z]\w*+)[^<>]{10000,}+"
_STYLING_TAG = r"(?i)<(/?)(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])"
_NESTING_TAG = rf"(?i)</?(?!(?:a|{'|'.join(_UNSEEN)})[\s>])([a-z][^\s/<>]*+)"


def parse_html(html: str) -> "LexborHTMLParser":
    """Parse HTML, first simplifying a large document: attributes, nesting and open styles each cost quadratic time."""
    from selectolax.lexbor import LexborHTMLParser

    if len(html) > 50_000:
        html = re.sub(_OVERLONG_TAG, r"\1", html)[: limits.HTML_CHARACTERS]  # mostly pictures, written inline
    tags = html.count("<")
    if tags > 10_000:  # "wbr" shows nothing and can hold nothing
        html = re.sub(_NESTING_TAG, lambda tag: _GAPS.get(tag[1].lower(), ("",))[0] + "<wbr", html)
    elif tags > 1_000:
        html = re.sub(_STYLING_TAG, r"<\1span", html)
    return LexborHTMLParser(html)


def visible_text(html: str) -> str:
    tree = parse_html(html)
    if "display" in html or " hidden" in html:
        for node in reversed(tree.css(_HIDDEN)):
            node.decompose(recursive=False)
    if (body := tree.body) is None:
        return ""
    notable = [(node, tag) for node in body.traverse() if (tag := node.tag) in _NOTABLE]
    for node, tag in reversed(notable):  # innermost first, so that no node is touched after its removal
        if tag in _UNSEEN:
            node.decompose()
            continue
        before, after = _GAPS[tag]
        node.insert_before(before)
        if after:
            node.insert_after(after)
    if any(tag == "pre" for _, tag in notable):
        for node in body.css("pre:not(pre pre)"):
            node.replace_with(node.text().replace("\n", _LINE))
    return _laid_out(body.text())


def _laid_out(text: str) -> str:
    for character in _INVISIBLE:
        text = text.replace(character, "")
    # A non-joiner is spelling inside a Persian word, but padding beside a space.
    text = " ".join(text.split()).replace(" \u200c", "")
    text = text.replace(_EDGE, "\n").replace(_LINE, "\n" + _LINE).replace(_PARAGRAPH, "\n" + _PARAGRAPH)
    text = _BREAKS.sub(lambda run: "\n\n" if _PARAGRAPH in run[0] or run[0].count(_LINE) > 1 else "\n", text)
    return text.replace(" \n", "\n").strip()
