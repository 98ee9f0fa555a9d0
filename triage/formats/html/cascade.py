"""How each element of one document looks, given its parent's look."""

from typing import TYPE_CHECKING

from triage.formats.html.document import RENAMED
from triage.formats.html.style_sheets import matched_declarations
from triage.formats.html.visibility import Appearance, appearance

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

# Any other element looks like its parent, unless a style sheet says otherwise.
STYLING_ATTRIBUTES = frozenset(("style", "hidden", "color", "size", "bgcolor", "background", "text", "href"))
STYLED_BY_DEFAULT = frozenset(("table", "datalist", "dialog"))

_FONTS = {"font", RENAMED + "font"}
_TAKE_BACKGROUND = {"body", "table", "tbody", "thead", "tfoot", "tr", "td", "th", "marquee"}


class Cascade:
    def __init__(self, tree: "LexborHTMLParser", html: str) -> None:
        self.declared = matched_declarations(tree, html)
        self._has_pictures = tree.css_first("img") is not None
        self._is_quirks_mode = "<!doctype" not in html[:500].lower()  # in which a table does not inherit a font size
        self._link_colour = (tree.body and tree.body.attrs.get("link")) or "#00e"

    def look(self, parent: Appearance, tag: str, attributes: dict[str, str | None], mem_id: int) -> Appearance:
        """Beside CSS, old mail sets colours and sizes by attributes."""
        get = attributes.get
        facts: tuple[object, ...] = tag, self.declared.get(mem_id, ()), get("style"), "hidden" in attributes
        if tag in _FONTS:
            facts += get("color"), "size" in attributes
        elif tag in _TAKE_BACKGROUND:
            colour, resets_font = get("text") if tag == "body" else None, tag == "table" and self._is_quirks_mode
            facts += colour, resets_font, get("bgcolor"), bool(get("background"))
        elif tag == "a" and "href" in attributes:
            facts += (self._link_colour,)
        return appearance(parent, facts, self._has_pictures)
