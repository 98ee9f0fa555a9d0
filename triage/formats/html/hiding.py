"""Taking out of a document the text that a reader would not see."""

from typing import TYPE_CHECKING

from triage.formats.html.document import RENAMED
from triage.formats.html.style_sheets import Declarations, matched_declarations
from triage.formats.html.visibility import Appearance, appearance

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

INVISIBLE = "data-invisible"  # is set on a picture or link that keeps its place but is not drawn
_MAY_HIDE = "[style],[color],[bgcolor],[hidden],body[text],dialog,datalist"
_FONTS = {"font", RENAMED + "font"}
_TAKE_BACKGROUND = {"body", "table", "tbody", "thead", "tfoot", "tr", "td", "th", "marquee"}
_STYLED_BY_DEFAULT = {"table", "datalist", "dialog"}
_PAGE = Appearance()


def remove_hidden(tree: "LexborHTMLParser", sheets: list["LexborNode"], html: str) -> list[str]:
    """Remove what is hidden, and return its text. Only styled elements and their ancestors are looked at."""
    cascade, hidden = _Cascade(tree, sheets, html), []
    removed: list[LexborNode] = []
    styled = [*tree.css(_MAY_HIDE), *cascade.matched_nodes]
    waiting = [(node, look) for node in reversed(styled) if not (look := cascade.look_of(node)).is_readable]
    done: set[int] = set()
    while waiting:
        node, look = waiting.pop()  # for a text node, the look is its parent's
        if node.mem_id in done or look.is_readable:
            continue
        done.add(node.mem_id)
        if node.is_text_node:
            hidden.append(node.text_content or "")
            # Text of a readable size leaves a gap. Tiny text is put inside words, to break them up.
            node.replace_with(" " if look.font_pixels > 2 else "")
        elif look.is_removed:
            if not (node.parent and cascade.look_of(node.parent).is_removed):
                hidden.append(node.text(separator=" "))
                removed += [node] if node.tag != "html" else node.iter()  # the root itself cannot be removed
        else:  # what is inside it may still set a size or a colour of its own
            if look.is_invisible and node.tag in ("img", "a"):
                node.attrs[INVISIBLE] = ""
            for child in reversed(list(node.iter(include_text=True))):
                if child.is_element_node:
                    waiting.append((child, cascade.look_of(child)))
                elif (child.text_content or "").strip():
                    waiting.append((child, look))
    for node in removed:
        node.decompose(recursive=False)
    return hidden


class _Cascade:
    def __init__(self, tree: "LexborHTMLParser", sheets: list["LexborNode"], html: str) -> None:
        self._declared, self.matched_nodes = matched_declarations(tree, sheets, html)
        self._has_pictures = tree.css_first("img") is not None
        self._is_quirks_mode = "<!doctype" not in html[:500].lower()  # in which a table does not inherit a font size
        self._link_colour = tree.body.attrs.get("link") if tree.body else None
        self._looks: dict[int, Appearance] = {}  # by `mem_id`

    def look_of(self, node: "LexborNode") -> Appearance:
        looks, unknown = self._looks, []
        ancestor: LexborNode | None = node
        while ancestor is not None and (look := looks.get(key := ancestor.mem_id)) is None:
            unknown.append((key, ancestor))
            ancestor = ancestor.parent
        look = look or _PAGE
        while unknown:
            key, element = unknown.pop()
            tag, attributes, declared = element.tag or "", element.attributes, self._declared.get(key, ())
            if attributes or declared or tag in _STYLED_BY_DEFAULT:
                look = appearance(look, self._facts(tag, attributes, declared), self._has_pictures)
            looks[key] = look
        return look

    def _facts(self, tag: str, attributes: dict[str, str | None], declared: Declarations) -> tuple[object, ...]:
        """Return the fields of an Element. Beside CSS, old mail sets colours and sizes by attributes."""
        get = attributes.get
        style, is_hidden = get("style"), "hidden" in attributes
        if tag in _TAKE_BACKGROUND:
            colour, resets_font = get("text") if tag == "body" else None, tag == "table" and self._is_quirks_mode
            return tag, declared, style, is_hidden, colour, resets_font, get("bgcolor"), bool(get("background"))
        if tag in _FONTS:
            return tag, declared, style, is_hidden, get("color"), "size" in attributes
        if tag == "a":
            return tag, declared, style, is_hidden, (self._link_colour or "#00e") if "href" in attributes else None
        return tag, declared, style, is_hidden
