"""Which CSS declarations apply to which element, on a desktop screen in a light theme."""

import re
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_SCREEN = {"width": 800, "height": 800}
_MOST_STEPS = 20_000_000  # in the parser's visits to an element, for all the selectors of one document
_MOST_DECLARATIONS = 200  # for one element
_PYTHON_STEP = 30  # what a visit costs when it is made from here

_RELEVANT = re.compile(
    r"display|(content-)?visibility|opacity|filter|color|background(-color|-image|-clip)?|font(-size)?|zoom|scale"
    r"|text-(indent|shadow|fill-color|stroke)|(max-|min-)?(width|height)|line-height|overflow(-[xy])?|clip(-path)?"
    r"|position|left|right|top|bottom|margin(-left|-top)?|padding-(top|bottom)|transform|translate|--.*"
)
_COMMENT = r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->"
_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_DECLARATION = rf"(?:[^;(\"']++|\([^()]*+\)|{_STRING}|[(\"'])++"
_BRACKETED = r"\[[^\[\]]*+\]|\((?:[^()]|\([^()]*+\))*+\)"
_CLASS_COMPOUND = re.compile(r"\w*\.([\w-]++)[^\\]*")
_COMPOUND = rf"\s*+([>+~]?)\s*+((?:\\.|{_BRACKETED}|[^\s>+~])++)"


class Declaration(NamedTuple):
    is_important: bool
    name: str
    value: str


Declarations = tuple[Declaration, ...]
Steps = list[tuple[str, str]]  # a selector: each compound, such as "td.note", after its combinator


@lru_cache(maxsize=4096)
def declarations(block: str) -> Declarations:
    """Read the inside of a rule or a `style` attribute, keeping only what can hide or reveal text."""
    block = re.sub(_COMMENT, "", block)
    if "\\" in block:
        block = re.sub(r"\\([0-9a-fA-F]{1,5})\s?|\\", lambda code: chr(int(code[1], 16)) if code[1] else "", block)
    found = []
    for text in re.findall(_DECLARATION, block.lower()):
        name, _, value = text.partition(":")
        name = name.strip().removeprefix("-webkit-")
        value, _, priority = value.partition("!")
        if _RELEVANT.fullmatch(name) and (value := value.strip()[:300]):
            found.append(Declaration("important" in priority, name, value))
    return tuple(found)


def matched_declarations(tree: "LexborHTMLParser", html: str) -> dict[int, Declarations]:
    """Return what the style sheets say of each element, by its `mem_id` and weakest first."""
    if not (sheets := tree.tags("style")):
        return {}
    texts = tuple(sheet.text() for sheet in sheets if _media_applies(sheet.attributes.get("media") or ""))
    matcher = _Matcher(tree, html.count("<"))
    found: dict[int, Declarations] = {}
    for steps, declared in _sorted_rules(texts):
        for key in matcher.matches(steps):
            found[key] = (found.get(key, ()) + declared)[-_MOST_DECLARATIONS:]
    return found


@lru_cache(maxsize=64)  # a sender uses one sheet for all its mail
def _sorted_rules(sheets: tuple[str, ...]) -> list[tuple[Steps, Declarations]]:
    rules = sorted((rule for sheet in sheets for rule in _rules(sheet)), key=lambda rule: _specificity(rule[0]))
    return [(re.findall(_COMPOUND, selector[:1000]), declared[-_MOST_DECLARATIONS:]) for selector, declared in rules]


def _rules(sheet: str) -> Iterator[tuple[str, Declarations]]:
    applies = [True]  # for each block that is open
    prelude = ""
    for text, brace in re.findall(rf"((?:[^{{}}\"']++|{_STRING}|[\"'])*+)([{{}}]|\Z)", re.sub(_COMMENT, "", sheet)):
        if brace == "{":
            prelude = text.rpartition(";")[2].strip()
            applies.append(applies[-1] and (not prelude.startswith("@") or _at_rule_applies(prelude.lower())))
        elif len(applies) > 1:
            if applies.pop() and prelude and not prelude.startswith("@") and (declared := declarations(text)):
                for selector in re.findall(rf"(?:{_BRACKETED}|[^,])++", prelude):
                    yield selector.strip(), declared
            prelude = ""


def _at_rule_applies(prelude: str) -> bool:
    if prelude.startswith("@media"):
        return _media_applies(prelude.removeprefix("@media"))
    return prelude.startswith(("@supports", "@layer")) and " not " not in prelude


def _media_applies(queries: str) -> bool:
    return any(
        all(map(_media_test_holds, query.removeprefix("not ").removeprefix("only ").split(" and ")))
        != query.startswith("not ")
        for query in (" ".join(query.split()) for query in queries.lower().split(","))
    )


def _media_test_holds(test: str) -> bool:
    test = test.replace(" ", "").strip("()")
    if size := re.fullmatch(r"(min-|max-)?(?:device-)?(width|height)(:|[<>]=?)(\d+(?:\.\d+)?)(px|r?em)?", test):
        bound = float(size[4]) * (16 if size[5] in ("em", "rem") else 1)
        return _SCREEN[size[2]] >= bound if size[1] == "min-" or ">" in size[3] else _SCREEN[size[2]] <= bound
    return test in ("", "all", "screen", "color", "prefers-color-scheme:light", "orientation:landscape")


def _specificity(selector: str) -> tuple[int, int, int]:
    bare = re.sub(r"\[[^\[\]]*+\]", "[", selector).replace(":not(", " ")
    return bare.count("#"), sum(map(bare.count, ".[:")), len(re.findall(r"(?:^|[\s>+~])[a-zA-Z]", bare))


class _Matcher:
    """Follows a selector's combinators itself, since the parser takes exponential time over them."""

    def __init__(self, tree: "LexborHTMLParser", elements: int) -> None:
        self._tree, self._elements = tree, elements
        self._steps_left = _MOST_STEPS
        self._compounds: dict[str, list[LexborNode]] = {}

    def matches(self, steps: Steps) -> set[int]:
        """Return the `mem_id` of each element that a selector matches."""
        matched: set[int] = set()
        for place, (combinator, compound) in enumerate(steps):
            nodes = self._select(compound)
            self._steps_left -= len(nodes) * _PYTHON_STEP
            if self._steps_left < 0:
                return set()
            matched = {node.mem_id for node in nodes if not place or self._follows(node, combinator, matched)}
            if not matched:
                break
        return matched

    def _select(self, compound: str) -> list["LexborNode"]:
        if compound not in self._compounds:
            # Most rules are for a class, and most classes are rare or unused, so one index beats a search for each.
            named = _CLASS_COMPOUND.fullmatch(compound)
            nodes = self._classes.get(named[1].lower(), []) if named else []
            needs_search = not named or (nodes and compound != "." + named[1])
            self._compounds[compound] = self._search(compound) if needs_search else nodes
        return self._compounds[compound]

    @cached_property
    def _classes(self) -> dict[str, list["LexborNode"]]:
        found: dict[str, list[LexborNode]] = {}
        for node in self._tree.css("[class]"):
            for name in (node.attrs["class"] or "").lower().split():
                found.setdefault(name, []).append(node)
        return found

    def _search(self, compound: str) -> list["LexborNode"]:
        from selectolax.lexbor import SelectolaxError

        # Each of these, and each combinator in brackets, makes the parser look at other elements for every element.
        scans = len(re.findall(r":nth-|:has|of-type", compound))
        scans += len(re.findall(r"[\w*\])][\s~]++[a-zA-Z.#*\[:]", compound.partition("(")[2]))
        cost = 1000 + self._elements * (1 + self._elements // 10) ** scans
        if cost > self._steps_left:
            return []
        self._steps_left -= cost
        try:
            return self._tree.css(compound)
        except SelectolaxError:  # a mail program also ignores a selector that it does not know
            return []

    def _follows(self, node: "LexborNode", combinator: str, matched: Container[int]) -> bool:
        other: LexborNode | None = node
        while other and self._steps_left > 0:
            self._steps_left -= _PYTHON_STEP
            other = other.prev if combinator in ("+", "~") else other.parent
            if other and other.is_element_node and (other.mem_id in matched or combinator in (">", "+")):
                return other.mem_id in matched
        return False
