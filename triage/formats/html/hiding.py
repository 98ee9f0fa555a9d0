"""Taking out of a document the text that a reader would not see."""

from typing import TYPE_CHECKING

from triage.formats.html.document import RENAMED
from triage.formats.html.style_sheets import matched_declarations
from triage.formats.html.visibility import Appearance, appearance

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

INVISIBLE = "data-invisible"  # is set on a picture or link that keeps its place but is not drawn
_MAY_HIDE = "[style],[color],[bgcolor],[hidden],body[text],dialog,datalist"
_FONTS = {"font", RENAMED + "font"}
_STYLED_BY_DEFAULT = {"table", "datalist", "dialog"}
_TAKE_BACKGROUND = {"body", "table", "tbody", "thead", "tfoot", "tr", "td", "th", "marquee"}
_PAGE = Appearance()


def remove_hidden(tree: "LexborHTMLParser", sheets: list["LexborNode"], html: str) -> list[str]:
    """Remove what is hidden, and return its text. Only styled elements and their ancestors are looked at."""
    cascade, hidden, removed = _Cascade(tree, sheets, html), [], []
    styled = [*tree.css(_MAY_HIDE), *cascade.matched_nodes]
    waiting = [node for node in styled if not cascade.look_of(node).is_readable][::-1]
    done: set[int] = set()
    while waiting:
        node = waiting.pop()
        if node.mem_id in done:
            continue
        done.add(node.mem_id)
        if node.is_text_node:
            hidden.append(node.text_content or "")
            # Text of a readable size leaves a gap. Tiny text is put inside words, to break them up.
            node.replace_with(" " if node.parent and cascade.look_of(node.parent).font_pixels > 2 else "")
        elif (look := cascade.look_of(node)).is_removed:
            if not (node.parent and cascade.look_of(node.parent).is_removed):
                hidden.append(node.text(separator=" "))
                removed.append(node)
        elif not look.is_readable:  # what is inside it may still set a size or a colour of its own
            if look.is_invisible and node.tag in ("img", "a"):
                node.attrs[INVISIBLE] = ""
            children = node.iter(include_text=True)
            waiting += [child for child in children if child.is_element_node or _has_words(child)][::-1]
    for node in removed:
        node.decompose(recursive=False)
    return hidden


def _has_words(node: "LexborNode") -> bool:
    return bool((node.text_content or "").strip())


class _Cascade:
    def __init__(self, tree: "LexborHTMLParser", sheets: list["LexborNode"], html: str) -> None:
        self._declared, self.matched_nodes = matched_declarations(tree, sheets, html)
        self._has_pictures = tree.css_first("img") is not None
        self._is_quirks_mode = "<!doctype" not in html[:500].lower()  # in which a table does not inherit a font size
        self._link_colour = tree.body.attrs.get("link") if tree.body else None
        self._looks: dict[int, Appearance] = {}

    def look_of(self, node: "LexborNode") -> Appearance:
        """This runs for most elements of a newsletter, so it is one loop with no calls but the cached one."""
        looks, unknown = self._looks, []
        ancestor: LexborNode | None = node
        while ancestor is not None and (key := ancestor.mem_id) not in looks:
            unknown.append((key, ancestor))
            ancestor = ancestor.parent
        look = _PAGE if ancestor is None else looks[key]
        for key, element in reversed(unknown):
            tag, attributes, declared = element.tag, element.attributes, self._declared.get(key, ())
            if attributes or declared or tag in _STYLED_BY_DEFAULT:
                get, has_background = attributes.get, tag in _TAKE_BACKGROUND
                if tag == "a":
                    tag, colour = ("a", self._link_colour) if "href" in attributes else ("span", None)
                else:
                    colour = get("color") if tag in _FONTS else get("text") if tag == "body" else None
                facts = (
                    tag,
                    declared,
                    get("style"),
                    "hidden" in attributes,
                    colour,
                    get("bgcolor") if has_background else None,
                    has_background and bool(get("background")),
                    self._is_quirks_mode if tag == "table" else tag in _FONTS and "size" in attributes,
                )
                look = appearance(look, facts, self._has_pictures)
            looks[key] = look
        return look
