"""The text that a person sees in an HTML mail."""

import re
from typing import TYPE_CHECKING

from triage.formats import limits

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

# Stand-ins for line breaks, which outlive the collapsing of white space.
_LINE, _EDGE, _PARAGRAPH = "\x01", "\x02", "\x03"

_AROUND = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "hr", "pre"), _PARAGRAPH),
    **dict.fromkeys(("div", "table", "tr", "li", "dt", "dd", "center", "section", "article", "header"), _EDGE),
    **dict.fromkeys(("footer", "form", "address", "caption", "option"), _EDGE),
    **dict.fromkeys(("td", "th"), " "),
}
_UNSEEN = ("script", "style", "title", "iframe", "noframes", "noembed")
_NOTABLE = ",".join([*_AROUND, *_UNSEEN, "br"])
_HIDDEN = 'body [hidden], body [style*="display:none" i], body [style*="display: none" i]'
_BREAKS = re.compile("[\x01-\x03][\x01-\x03 ]*")
_PADDING = re.compile("[\u00ad\u034f\u200b\u2060\ufeff]|(?<=[\\s\u034f])\u200c")

_STYLING_TAG = r"(?i)</?(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)\b[^<>]*+>"
_NESTING_TAG = rf"(?i)</?(?!(?:a|{'|'.join(_UNSEEN)})[\s>])([a-z][^\s/<>]*+)[^<>]*+>"


def parse_html(html: str) -> "LexborHTMLParser":
    """Parse HTML, first flattening a large document: building a deeply nested tree takes quadratic time."""
    from selectolax.lexbor import LexborHTMLParser

    tags = html.count("<")
    if tags > limits.HTML_TAGS:
        html = "<".join(html.split("<", limits.HTML_TAGS)[:-1])
    if tags > 10_000:
        html = re.sub(
            _NESTING_TAG, lambda tag: _LINE if (name := tag[1].lower()) == "br" else _AROUND.get(name, ""), html
        )
        # What is left of a tag that holds another "<" is no tag to trust.
        html = re.sub(rf"(?i)<(?=[a-z])(?!(?:a|{'|'.join(_UNSEEN)})[\s>])", "&lt;", html)
    elif tags > 1_000:
        html = re.sub(_STYLING_TAG, "", html)
    return LexborHTMLParser(html)


def _line_breaks(run: re.Match[str]) -> str:
    return "\n\n" if _PARAGRAPH in run[0] or run[0].count(_LINE) > 1 else "\n"


def visible_text(html: str) -> str:
    tree = parse_html(html)
    if "none" in html or "hidden" in html:
        for node in reversed(tree.css(_HIDDEN)):
            node.decompose(recursive=False)
    if (body := tree.body) is None:
        return ""
    for node in reversed(body.css(_NOTABLE)):  # innermost first, so that no node is touched after its removal
        tag = node.tag or ""
        if tag == "br":
            node.insert_after(_LINE)
        elif tag == "pre":
            node.replace_with(_PARAGRAPH + node.text().replace("\n", _LINE) + _PARAGRAPH)
        elif gap := _AROUND.get(tag):
            node.insert_before(gap)
            node.insert_after(gap)
        else:
            node.decompose()
    text = body.text()
    if not text.isascii():
        text = _PADDING.sub("", text)
    return _BREAKS.sub(_line_breaks, " ".join(text.split())).replace(" \n", "\n").strip()
