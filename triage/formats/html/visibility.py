"""Whether an element's styles leave its text readable."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from triage.formats.html.style_sheets import Declarations, declarations

Colour = tuple[float, float, float, float]  # red, green, blue and alpha, from 0 to 1
Style = dict[str, str]

_BLACK, _WHITE = (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0, 1.0)
_USUAL_FONT_PIXELS, _SMALLEST_FONT_PIXELS = 16.0, 4.0
_LEAST_CONTRAST = 0.08  # in the colour channel that differs most; #ddd on white has 0.13
_SLIVER_PIXELS = 2  # a box no larger than this shows nothing of its content
_ON_PAGE_ACROSS, _ON_PAGE_DOWN = (-500, 1500), (-900, 5000)  # how far an element can be moved and still be found
_PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16, "vw": 8, "vh": 8}
_FONT_KEYWORDS = ("xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "initial")
_NOT_DISPLAYED = ("datalist", "dialog")
_TABLE_PARTS = ("table", "tbody", "tr", "td", "th")
# An element that has none of these is neither clipped, moved nor shrunk.
_GEOMETRY = {"overflow", "overflow-x", "overflow-y", "clip", "clip-path", "margin-left", "margin-top", "position"}
_GEOMETRY |= {"transform", "translate", "scale", "zoom"}
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?"
_OTHER_COLOUR = r"(ok)?l(ab|ch)\(|color|light-dark"  # notations that are not worked out here
_COLOUR_OR_WORD = r"[\w-]+\([^()]*\)|[#\w-]+"


@dataclass(frozen=True, eq=False)  # hashed by identity, which makes it a cheap key for the cache
class Appearance:
    """What an element passes on to those inside it."""

    is_readable: bool = True  # follows from the rest
    is_removed: bool = False  # nothing inside can bring it back
    is_invisible: bool = False
    is_indented_away: bool = False
    opacity: float = 1.0
    font_pixels: float = _USUAL_FONT_PIXELS
    colour: Colour | None = _BLACK  # None where it cannot be told
    background: Colour | None = _WHITE  # None for a picture
    variables: tuple[tuple[str, str], ...] = ()


_shared_appearance = lru_cache(maxsize=4096)(Appearance)


class Element(NamedTuple):
    """All that decides how an element looks, apart from its parent."""

    tag: str
    from_sheets: Declarations
    style: str | None
    is_hidden: bool
    color: str | None = None
    resets_font: bool = False
    bgcolor: str | None = None
    has_picture: bool = False


@lru_cache(maxsize=8192)
def appearance(parent: Appearance, facts: tuple[Any, ...], page_has_pictures: bool) -> Appearance:
    """`facts` are the fields of an Element, as a plain tuple because that is much quicker to make."""
    element = Element(*facts)
    style, variables = _cascade(element, parent.variables)
    is_removed = parent.is_removed or _is_removed(element, style)
    visibility, indent = style.get("visibility", "inherit"), _pixels(style.get("text-indent"))
    is_invisible = visibility in ("hidden", "collapse") or (parent.is_invisible and visibility != "visible")
    is_indented_away = parent.is_indented_away if indent is None else _is_off_page(indent, _ON_PAGE_ACROSS)
    opacity = parent.opacity * _opacity(style)
    font_pixels = _font_pixels(style, _USUAL_FONT_PIXELS if element.resets_font else parent.font_pixels)
    colour = _text_colour(element, style, parent.colour)
    behind = None if page_has_pictures and _may_overlap(style) else parent.background
    background = _background(element, style, behind, colour)
    is_removed = is_removed or opacity < _LEAST_CONTRAST
    is_readable = not (is_removed or is_invisible or is_indented_away) and font_pixels >= _SMALLEST_FONT_PIXELS
    is_readable = is_readable and _contrast(colour, background) * opacity >= _LEAST_CONTRAST
    return _shared_appearance(
        is_readable, is_removed, is_invisible, is_indented_away, opacity, font_pixels, colour, background, variables
    )


@lru_cache(maxsize=4096)
def is_tracking_pixel(width: str | None, height: str | None, style: str | None) -> bool:
    sizes = {"width": width, "height": height} | {name: value for _, name, value in declarations(style or "")}
    return _is_sliver(sizes["width"]) or _is_sliver(sizes["height"])


def _cascade(element: Element, inherited: tuple[tuple[str, str], ...]) -> tuple[Style, tuple[tuple[str, str], ...]]:
    """Return the value that wins for each property, and the custom properties."""
    if not (element.from_sheets or element.style):
        return {}, inherited
    declared = sorted(element.from_sheets + declarations(element.style or ""), key=lambda one: one.is_important)
    variables = dict(inherited) | {name: value for _, name, value in declared if name.startswith("--")}
    style: Style = {}
    for _, name, value in declared:
        if "var(" in value:
            value = re.sub(r"var\(\s*([\w-]+)\s*,?([^()]*)\)", lambda use: variables.get(use[1], use[2]), value).strip()
        if name == "background":
            style["background-image"] = value
            words = re.findall(_COLOUR_OR_WORD, value)
            name, value = (
                "background-color",
                next((word for word in words if _colour(word) or re.match(_OTHER_COLOUR, word)), "transparent"),
            )
        elif name == "font":
            size = re.search(rf"(?<![\w./])({_NUMBER}(?:[a-z]+|%)|0)(?=[\s/])", value)
            name, value = "font-size", size[1] if size else "medium"
        elif name == "margin" and (sides := value.split()):
            style["margin-top"] = sides[0]
            name, value = "margin-left", sides[3 if len(sides) > 3 else min(1, len(sides) - 1)]
        style[name] = value
    return style, tuple(variables.items())[:200]


def _is_removed(element: Element, style: Style) -> bool:
    display = style.get("display", "none" if element.is_hidden or element.tag in _NOT_DISPLAYED else "")
    if display == "none" or style.get("content-visibility") == "hidden":
        return True
    if _GEOMETRY.isdisjoint(style):
        return False
    return _is_clipped(element.tag, style) or _is_moved_away(style) or _is_shrunk(style)


def _is_clipped(tag: str, style: Style) -> bool:
    overflows = " ".join(style.get(name, "") for name in ("overflow", "overflow-x", "overflow-y"))
    if re.search("hidden|clip|auto|scroll", overflows) and (tag not in _TABLE_PARTS or "display" in style):
        # A box of no height can still be held open by its padding.
        is_held_open = any(_pixels(style.get(name)) for name in ("min-height", "padding-top", "padding-bottom"))
        heights = ("max-height", "height" if "height" in style else "line-height")
        is_flat = any(_is_sliver(style.get(name), name) for name in heights) and not is_held_open
        is_narrow = any(_is_sliver(style.get(name)) for name in ("width", "max-width")) and "min-width" not in style
        if is_flat or is_narrow or style.get("text-indent") == "100%":
            return True
    if len(edges := re.findall(_NUMBER, style.get("clip", ""))) == 4:
        top, right, bottom, left = map(float, edges)
        return min(bottom - top, right - left) <= _SLIVER_PIXELS
    return bool(re.match(r"inset\(\s*([5-9]\d|100)%\s*\)|circle\(\s*0(px|%)?[\s)]", style.get("clip-path", "")))


def _is_moved_away(style: Style) -> bool:
    across, down = [_pixels(style.get("margin-left"))], [_pixels(style.get("margin-top"))]
    if style.get("position") in ("absolute", "fixed", "relative"):
        across += _pixels(style.get("left")), -(_pixels(style.get("right")) or 0)
        down += _pixels(style.get("top")), -(_pixels(style.get("bottom")) or 0)
    moves = [*re.findall(r"translate\w*\(([^)]*)", style.get("transform", "")), style.get("translate", "")]
    across += [_pixels(move) for move in " ".join(moves).replace(",", " ").split() if not move.endswith("%")]
    shifts = ((across, _ON_PAGE_ACROSS), (down, _ON_PAGE_DOWN))
    return any(shift and _is_off_page(shift, bounds) for some, bounds in shifts for shift in some)


def _is_shrunk(style: Style) -> bool:
    factors = [*re.findall(r"scale\w*\(([^)]*)", style.get("transform", "")), style.get("scale", "")]
    factors = " ".join(factors).replace(",", " ").split()
    zoom = _fraction(style.get("zoom", "")) or 1  # a zoom of 0 means none
    return any(abs(factor) * _USUAL_FONT_PIXELS < _SMALLEST_FONT_PIXELS for factor in (zoom, *map(_fraction, factors)))


def _is_off_page(shift: float, bounds: tuple[int, int]) -> bool:
    return not bounds[0] < shift < bounds[1]


def _is_sliver(size: str | None, name: str = "") -> bool:
    pixels = _pixels(size)
    # A line height with no unit is a multiple of the font's size.
    is_factor = name == "line-height" and bool(pixels) and not (size or "").endswith("px")
    return pixels is not None and pixels <= _SLIVER_PIXELS and not is_factor


def _may_overlap(style: Style) -> bool:
    """Say whether the element is laid over its neighbours, as a caption is over a picture."""
    is_pulled_up = (_pixels(style.get("margin-top")) or 0) < 0
    return is_pulled_up or style.get("position") == "absolute" or _is_sliver(style.get("max-height"))


def _opacity(style: Style) -> float:
    filters = re.findall(r"opacity\(([^)]*)", style["filter"]) if "filter" in style else ()
    return min(1.0, *map(_fraction, (style.get("opacity", ""), *filters)))


def _font_pixels(style: Style, inherited: float) -> float:
    size = style.get("font-size", "inherit")
    if (pixels := _pixels(size, inherited, inherited)) is not None and pixels >= 0:
        return pixels
    return _USUAL_FONT_PIXELS if size in _FONT_KEYWORDS or "(" in size else inherited


def _text_colour(element: Element, style: Style, inherited: Colour | None) -> Colour | None:
    if (
        "text" in style.get("background-clip", "")
        or "text-stroke" in style
        or style.get("text-shadow", "none") != "none"
    ):
        return None
    value = style.get("text-fill-color") or style.get("color", "")
    if value in ("inherit", "currentcolor", "unset"):
        return inherited
    if colour := _colour(value) or _colour(element.color or ""):
        return colour
    return None if "(" in value else _BLACK if value == "initial" else inherited


def _background(element: Element, style: Style, behind: Colour | None, text: Colour | None) -> Colour | None:
    if element.has_picture or "url(" in (image := style.get("background-image", "")) or "gradient(" in image:
        return None
    value = style.get("background-color") or element.bgcolor or "transparent"
    if value == "currentcolor":
        return text
    if (colour := _colour(value)) is None:
        return behind if value in ("inherit", "initial", "unset", "none") else None
    red, green, blue, alpha = colour
    if alpha == 1 or behind is None:
        return colour if alpha == 1 else None
    red, green, blue = (alpha * own + (1 - alpha) * old for own, old in zip((red, green, blue), behind, strict=False))
    return red, green, blue, 1.0


def _contrast(text: Colour | None, background: Colour | None) -> float:
    if text is None or background is None:
        return text[3] if text else 1
    return text[3] * max(abs(text[0] - background[0]), abs(text[1] - background[1]), abs(text[2] - background[2]))


@lru_cache(maxsize=1024)
def _colour(value: str) -> Colour | None:
    if not value:
        return None
    from tinycss2.color4 import parse_color

    value = value.strip()[:100]
    colour: Any = parse_color(
        f"#{value}" if re.fullmatch("[0-9a-fA-F]{6}", value) else value
    )  # old mail leaves out the #
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (min(max(channel or 0, 0), 1) for channel in colour.to("srgb").coordinates)
    return red, green, blue, colour.alpha


@lru_cache(maxsize=4096)
def _pixels(length: str | None, font: float = _USUAL_FONT_PIXELS, whole: float = 800) -> float | None:
    """Read a CSS length, where `font` is 1em and `whole` is 100%."""
    if not length or not (found := re.fullmatch(rf"(?:calc\()?({_NUMBER})([a-z%]*)\)?", length[:40])):
        return None
    unit = _PIXELS_IN.get(found[2]) or {"em": font, "ex": font / 2, "ch": font / 2, "%": whole / 100}.get(found[2])
    return None if unit is None else float(found[1]) * unit


def _fraction(value: str) -> float:
    number = _pixels(value.strip(), whole=1)
    return 1 if number is None else number
