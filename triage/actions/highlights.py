"""Turn the weights of single tokens into a few phrases that a person can read. No weight is lost on the way."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from triage.actions.wording import stop_words
from triage.message import UNSPACED, Message
from triage.model.explanation import Word

STRENGTHS = 3
_MOST_FOR, _MOST_AGAINST = 6, 3  # tinted phrases, on the heavier side and on the lighter
_MOST_KEY_WORDS, _KEY_WORD_SHARE = 16, 0.3  # a key word weighs at least this share of the strongest on its side
_FAINTEST = 0.15  # share of the strongest phrase
# The full strength goes to the strongest phrase, within these log-odds: weak evidence is tinted weakly, and one heavy
# link does not hide all else.
_LEAST_FULL_WEIGHT, _MOST_FULL_WEIGHT = 0.5, 2.0
_LONGEST_PHRASE, _LONGEST_BRIDGE = 32, 2  # in characters, and in minor words between two key words
_PRONOUNS = {"you", "your"}  # no stop words to the models, but no reason by themselves


class Form(Enum):
    WORDS = auto()
    LINK = auto()
    ADDRESS = auto()
    NUMBER = auto()
    SENDER = auto()
    FILLER = auto()
    MARK = auto()


_LETTER = rf"[^\W_{UNSPACED}]"
_HOST = r"(?:[a-z0-9-]{1,63}\.){1,8}"
_URL_REST = r"""[!#-;=?-~]{0,1000}[a-z0-9/=]"""
_FORMS = re.compile(
    rf"(?P<ADDRESS>[a-z0-9][a-z0-9._+=-]{{0,63}}@{_HOST}[a-z]{{2,24}})"
    rf"|(?P<LINK>(?:https?://|www\.){_URL_REST}|{_HOST}(?:[a-z]{{2,24}}/{_URL_REST}|(?:com|net|org|info|biz|co\.uk)\b))"
    rf"|(?P<NUMBER>(?:\+|\((?=\d{{2,5}}\)))?\d(?:(?:[ .-]|\) ?| \()?\d){{8,14}}(?!{_LETTER}))"
    rf"|(?P<WORDS>[$£€¥₹₽]?{_LETTER}{{1,80}}(?:(?:['’-]|(?<=\d)[.,:/](?=\d)){_LETTER}{{1,40}}){{0,4}}%?"
    r"|.[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]+)",  # a Thai letter with its vowels and tones
    re.IGNORECASE,
)


class Highlight(NamedTuple):
    """A stretch of a message, and the sum of the weights within it."""

    field: str
    start: int
    end: int
    text: str
    weight: float
    form: Form = Form.WORDS
    strength: int = 0  # from 1 to STRENGTHS, or 0 for no tint

    @property
    def is_minor(self) -> bool:
        return self.form in (Form.MARK, Form.FILLER)

    @property
    def key(self) -> str:
        """What its repetitions share: for a link, the host."""
        if self.form is Form.LINK:
            return re.split("[/?#:]", self.text.lower().split("://")[-1])[0].rpartition("@")[2].removeprefix("www.")
        return " ".join(self.text.lower().split())


def highlights(message: Message, words: Sequence[Word]) -> list[Highlight]:
    """Cover all the words with highlights, of which only those that carry the verdict have a strength."""
    units = [*_sender(message, words), *_units(message, [word for word in words if word.field != "sender"])]
    phrases = list(_join(message, units, _key_words(units)))
    strengths = _strengths(totals(phrase for phrase, is_key in phrases if is_key))
    return [phrase._replace(strength=strengths.get(phrase.key, 0) * is_key) for phrase, is_key in phrases]


def totals(some: Iterable[Highlight]) -> dict[str, float]:
    """Add up the repetitions of each, and put the heaviest first."""
    added: dict[str, float] = defaultdict(float)
    for highlight in some:
        added[highlight.key] += highlight.weight
    return dict(sorted(added.items(), key=lambda total: -abs(total[1])))


def _sender(message: Message, words: Sequence[Word]) -> Iterator[Highlight]:
    """The sender is one piece of evidence, shown on its address."""
    if message.sender and (weights := [word.weight for word in words if word.field == "sender"]):
        start, end = message.sender.rfind("<") + 1, len(message.sender.removesuffix(">"))
        yield Highlight("sender", start, end, message.sender[start:end], sum(weights), Form.SENDER)


def _units(message: Message, words: Sequence[Word]) -> list[Highlight]:
    """Put the tokens of each link, address, number and compound word together again."""
    units: list[Highlight] = []
    for word in words:
        value = getattr(message, word.field)
        if units and (last := units[-1]).field == word.field and word.start < last.end:
            end = max(last.end, word.end)
            units[-1] = last._replace(end=end, text=value[last.start : end], weight=last.weight + word.weight)
            continue
        found = _FORMS.match(value, word.start)
        end = max(word.end, found.end() if found else 0)
        text, form = value[word.start : end], Form[found.lastgroup] if found and found.lastgroup else Form.WORDS
        units.append(Highlight(word.field, word.start, end, text, word.weight, _minor_form(text) or form))
    return units


def _minor_form(text: str) -> Form | None:
    if not any(character.isalnum() or _is_emoji(character) for character in text):
        return Form.MARK
    stem = re.split("['’]", text.lower())[0]
    is_filler = stem in stop_words() or stem in _PRONOUNS or (text.isascii() and len(text) == 1)
    return Form.FILLER if is_filler or (text.isdecimal() and len(text) < 3) else None


def _is_emoji(character: str) -> bool:
    return character >= "\u2600" and character != "\ufffd" and unicodedata.category(character) in ("So", "Cn")


def _key_words(units: Sequence[Highlight]) -> dict[str, float]:
    """Return the units that may be tinted: the heaviest words on each side, and every link, number and address."""
    words = totals(unit for unit in units if unit.form is Form.WORDS)
    chosen = totals(unit for unit in units if unit.form is not Form.WORDS and not unit.is_minor)
    most = min(_MOST_KEY_WORDS, max(2, len(words) // 2))
    for sign in (1, -1):
        side = [(key, weight) for key, weight in words.items() if sign * weight > 0][:most]
        chosen |= {key: weight for key, weight in side if weight / side[0][1] >= _KEY_WORD_SHARE}
    return chosen


def _join(
    message: Message, units: Sequence[Highlight], key_words: dict[str, float]
) -> Iterator[tuple[Highlight, bool]]:
    """Join neighbouring key words of one sign, and say of each result whether it holds a key word."""

    def is_key(unit: Highlight) -> bool:
        return unit.weight * key_words.get(unit.key, 0) > 0

    first = 0
    while first < len(units):
        opening, last = units[first], first
        value = getattr(message, opening.field)
        for following in range(first + 1, len(units)) if is_key(opening) and opening.form is Form.WORDS else ():
            unit = units[following]
            if (
                unit.field != opening.field
                or unit.form not in (Form.WORDS, Form.FILLER)
                or unit.weight * opening.weight < 0
                or value[units[following - 1].end : unit.start] not in ("", " ", "\u00a0")
                or unit.end - opening.start > _LONGEST_PHRASE
                or following - last > _LONGEST_BRIDGE + 1
            ):
                break
            last = following if is_key(unit) else last
        end, weight = units[last].end, sum(unit.weight for unit in units[first : last + 1])
        yield opening._replace(end=end, text=value[opening.start : end], weight=weight), is_key(opening)
        first = last + 1


def _strengths(weights: dict[str, float]) -> dict[str, int]:
    strongest = min(max(map(abs, weights.values()), default=0), _MOST_FULL_WEIGHT)
    heavier = 1 if sum(weights.values()) > 0 else -1
    strengths = {}
    for sign, most in ((heavier, _MOST_FOR), (-heavier, _MOST_AGAINST)):
        for key in [key for key, weight in weights.items() if sign * weight > _FAINTEST * strongest][:most]:
            strengths[key] = min(int(STRENGTHS * abs(weights[key]) / max(strongest, _LEAST_FULL_WEIGHT)) + 1, STRENGTHS)
    return strengths
