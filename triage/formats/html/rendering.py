"""An HTML mail as plain text: what a reader would see, apart from what is hidden."""

import re
from typing import TYPE_CHECKING, NamedTuple

from triage.formats.html import document
from triage.formats.html.style_sheets import declarations_by_element
from triage.formats.html.visibility import Appearance, appearance, is_tracking_pixel

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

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
_NO_CONTENT = {"head", "script", "style", "title", "iframe", "noframes", "noembed", "-comment", None}
_FONTS = {"font", document.RENAMED + "font"}
_STYLED_BY_DEFAULT = {"table", "datalist", "dialog"}
_TAKE_BACKGROUND = {"body", "table", "tbody", "thead", "tfoot", "tr", "td", "th", "marquee"}
_BREAKS = re.compile("\n[\n\x01\x03 ]*")
_INVISIBLE = "\u00ad\u034f\u200b\u2060\ufeff"


class Page(NamedTuple):
    text: str
    hidden_text: str
    images: int
    anchors: list[tuple[str, str]]  # each visible link's address and text


def render(html: str) -> Page:
    renderer = _Renderer(html)
    for tree in document.parse(html):
        renderer.add(tree)
    hidden = _laid_out("".join(renderer.hidden)) if renderer.hidden else ""
    return Page(_laid_out("".join(renderer.shown)), hidden, renderer.images, renderer.anchors)


class _Renderer:
    def __init__(self, html: str) -> None:
        self.shown: list[str] = []
        self.hidden: list[str] = []
        self.images = 0
        self.anchors: list[tuple[str, str]] = []
        self._tags = html.count("<")
        self._is_quirks_mode = "<!doctype" not in html[:500].lower()  # in which a table does not inherit a font size
        self._link_colour: str | None = None

    def add(self, tree: "LexborHTMLParser") -> None:
        """Walk the tree in one loop with a stack of its own: this runs for every node of every HTML mail."""
        from_sheets = declarations_by_element(tree, self._tags)
        has_pictures = bool(tree.tags("img"))
        show, look = self.shown.append, Appearance()
        parents: list[tuple[LexborNode, str, Appearance, str | None, int]] = []
        node, open_pres = tree.root, 0
        while node is not None or parents:
            if node is None:
                node, tag, outer, href, start = parents.pop()
                if href and not look.is_removed:
                    self._add_anchor(href, start, look)
                if tag in _GAPS and not look.is_removed:
                    show(_GAPS[tag][1])
                    open_pres -= tag == "pre"
                look = outer
            elif (name := node.tag) == "-text":
                text = node.text_content or ""
                if look.is_readable:
                    show(text.replace("\n", _LINE) if open_pres else text)
                else:
                    self._add_hidden(text, look)
            elif name not in _NO_CONTENT:
                tag, outer, href = name or "", look, None
                attributes, declared = node.attributes, from_sheets.get(node.mem_id, ()) if from_sheets else ()
                if attributes or declared or tag in _STYLED_BY_DEFAULT:
                    colour, has_background = None, tag in _TAKE_BACKGROUND
                    if tag in _FONTS:
                        colour = attributes.get("color")
                    elif tag == "a" or tag == "area":
                        href = attributes.get("href")
                        colour, tag = (self._link_colour, "a") if href else (None, "span")
                    elif tag == "body":
                        colour, self._link_colour = attributes.get("text"), attributes.get("link")
                    facts = (
                        tag,
                        declared,
                        attributes.get("style"),
                        "hidden" in attributes,
                        colour,
                        attributes.get("bgcolor") if has_background else None,
                        has_background and bool(attributes.get("background")),
                        self._is_quirks_mode if tag == "table" else tag in _FONTS and "size" in attributes,
                    )
                    look = appearance(look, facts, has_pictures)
                if not look.is_removed:
                    if tag in _GAPS:
                        show(_GAPS[tag][0])
                        open_pres += tag == "pre"
                    elif tag == "img":
                        self.images += not (look.is_invisible or is_tracking_pixel(attributes))
                parents.append((node, tag, outer, href, len(self.shown)))
                node = node.first_child
                continue
            node = node.next

    def _add_hidden(self, text: str, look: Appearance) -> None:
        if text.isspace():
            if not look.is_removed:  # it still parts the words on either side
                self.shown.append(" ")
        else:
            self.hidden += text, " "
            # Text of a readable size leaves a gap. Tiny text is put inside words, to break them up.
            if not look.is_removed and look.font_pixels > 2:
                self.shown.append(" ")

    def _add_anchor(self, href: str, start: int, look: Appearance) -> None:
        if not look.is_invisible:
            self.anchors.append((href, "".join(self.shown[start : start + 50])))


def caption(anchor_text: str) -> str:
    return " ".join(_laid_out(anchor_text).split())


def _laid_out(text: str) -> str:
    if not text.isascii():
        for character in _INVISIBLE:
            text = text.replace(character, "")
    # A non-joiner is spelling inside a Persian word, but padding beside a space.
    text = " ".join(["", *text.split()]).replace(" \u200c", "")
    text = text.replace(_EDGE, "\n").replace(_LINE, "\n" + _LINE).replace(_PARAGRAPH, "\n" + _PARAGRAPH)
    text = _BREAKS.sub(lambda run: "\n\n" if _PARAGRAPH in run[0] or run[0].count(_LINE) > 1 else "\n", text)
    return text.replace(" \n", "\n").strip()
