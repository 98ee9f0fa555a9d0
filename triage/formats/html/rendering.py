"""An HTML mail as plain text: what a reader would see, apart from what is hidden."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from triage.formats.html import document
from triage.formats.html.cascade import STYLED_BY_DEFAULT, STYLING_ATTRIBUTES, Cascade
from triage.formats.html.visibility import Appearance, is_tracking_pixel
from triage.hosts import MOST_LINKS

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# Stand-ins for line breaks, which outlive the collapsing of white space.
_LINE, _EDGE, _PARAGRAPH = "\x01", "\x02", "\x03"

# For each tag, what goes before its content and what after.
_GAPS = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol"), (_PARAGRAPH, _PARAGRAPH)),
    **dict.fromkeys(("div", "table", "dl", "center", "section", "article", "header", "footer", "form"), (_EDGE, _EDGE)),
    **dict.fromkeys(("tr", "li", "dt", "dd", "option"), (_EDGE, "")),
    **dict.fromkeys(("td", "th"), (" ", "")),
    "br": (_LINE, ""),
    "hr": (_PARAGRAPH, ""),
}
_NO_CONTENT = {"head", "script", "style", "title", "iframe", "noframes", "noembed", "-comment", ""}
_NOTED = {"a", "area", "img", "pre"}
_LONGEST_LINK_TEXT = 5000
_PAGE = Appearance()
_BREAKS = re.compile(f"({_EDGE}[{_LINE}{_EDGE}{_PARAGRAPH} ]*)")
_ZERO_WIDTH = "\u00ad\u034f\u200b\u2060\ufeff"

_Ending = str | Callable[[], None]  # of an element: a gap to show, or a call to make


class Page(NamedTuple):
    text: str
    hidden_text: str
    images: int
    anchors: list[tuple[str, str]]  # each visible link's address and text


def render(html: str) -> Page:
    layout = _Layout()
    for tree in document.parse(html):
        layout.add(tree.root, Cascade(tree, html))
    hidden = _laid_out(" ".join(layout.hidden)) if layout.hidden else ""
    return Page(_laid_out("".join(layout.shown)), hidden, layout.images, layout.anchors)


class _Layout:
    """Sorts the text of documents into shown and hidden, in one walk. This loop is most of the time that HTML takes."""

    def __init__(self) -> None:
        self.shown: list[str] = []
        self.hidden: list[str] = []
        self.images = 0
        self.anchors: list[tuple[str, str]] = []
        self._is_preformatted = False

    def add(self, node: "LexborNode | None", cascade: Cascade) -> None:
        show, declared, look_of, look = self.shown.append, cascade.declared, cascade.look, _PAGE
        opened: list[tuple[LexborNode, Appearance, _Ending]] = []  # each with its parent's look
        while True:
            if node is None:
                if not opened:
                    return
                node, look, ending = opened.pop()
                if not isinstance(ending, str):
                    ending()
                elif ending:
                    show(ending)
            elif (text := node.text_content) is not None:
                if look.is_readable:
                    show(text)
                else:
                    self._hide(text, look)
            elif (tag := node.tag or "") not in _NO_CONTENT:
                attributes, own, ending = node.attributes, look, ""
                if (
                    (attributes and not STYLING_ATTRIBUTES.isdisjoint(attributes))
                    or tag in STYLED_BY_DEFAULT
                    or (declared and node.mem_id in declared)
                ):
                    own = look_of(look, tag, attributes, node.mem_id)
                if own.is_removed:
                    pass
                elif tag in _GAPS:
                    before, ending = _GAPS[tag]
                    show(before)
                elif tag in _NOTED:
                    ending = self._note(tag, attributes, own)
                if (child := node.first_child) is not None or ending:
                    opened.append((node, look, ending))
                    node, look = child, own
                    continue
            node = node.next

    def _hide(self, text: str, look: Appearance) -> None:
        if look.is_removed:
            self.hidden.append(text)
        elif text.strip():
            self.hidden.append(text)
            # Text of a readable size leaves a gap. Tiny text is put inside words, to break them up.
            self.shown.append(" " if look.font_pixels > 2 else "")
        else:
            self.shown.append(text)

    def _note(self, tag: str, attributes: dict[str, str | None], look: Appearance) -> _Ending:
        """Take note of a picture, a link or preformatted text, and return what ends it."""
        get, start = attributes.get, len(self.shown)
        if tag == "pre":
            self.shown.append(_PARAGRAPH)
            is_outermost, self._is_preformatted = not self._is_preformatted, True
            return partial(self._end_preformatted, start) if is_outermost else _PARAGRAPH
        if tag == "img":
            self.images += not (look.is_invisible or is_tracking_pixel(get("width"), get("height"), get("style")))
        elif (href := get("href")) and not look.is_invisible and len(self.anchors) < MOST_LINKS:
            self.anchors.append((href, ""))
            return partial(self._end_link, len(self.anchors) - 1, start)
        return ""

    def _end_link(self, index: int, start: int) -> None:
        self.anchors[index] = self.anchors[index][0], "".join(self.shown[start:])[:_LONGEST_LINK_TEXT]

    def _end_preformatted(self, start: int) -> None:
        self.shown[start:] = [piece.replace("\n", _LINE) for piece in self.shown[start:]]
        self.shown.append(_PARAGRAPH)
        self._is_preformatted = False


def _laid_out(text: str) -> str:
    if not text.isascii():
        for character in _ZERO_WIDTH:
            text = text.replace(character, "")
    # A non-joiner is spelling inside a Persian word, but padding beside a space.
    text = (" " + " ".join(text.split())).replace(" \u200c", "")
    pieces = _BREAKS.split(text.replace(_LINE, _EDGE + _LINE).replace(_PARAGRAPH, _EDGE + _PARAGRAPH))
    pieces[1::2] = map(_line_ends, pieces[1::2])
    return "".join(pieces).replace(" \n", "\n").strip()


@lru_cache(maxsize=1024)
def _line_ends(breaks: str) -> str:
    return "\n\n" if _PARAGRAPH in breaks or breaks.count(_LINE) > 1 else "\n"
