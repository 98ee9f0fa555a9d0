"""Find and hash the words of many texts at once, with no Python loop over words."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from triage.message import UNSPACED
from triage.model import letters
from triage.model.arrays import Bools, Hashes, Ints, look_up

_BASE = 0x2C9277B5
_MIXER = np.uint32(0x9E3779B1)
_BRAILLE_BLANK = "\u2800"
_ACCENTED = 8


class CharacterClass(IntEnum):
    """Characters from LOWER up join into words. Each MARK or UNSPACED one is a word by itself."""

    SPACE = 1
    MARK = 2
    UNSPACED = 3
    LOWER = 4
    UPPER = 5
    DIGIT = 6


class Spans(NamedTuple):
    """Hashed pieces of text: the row of each one's text, and its offsets in the joined texts."""

    hashes: Hashes
    rows: Ints
    starts: Ints
    ends: Ints


def mix(first: Hashes, second: Hashes | np.uint32) -> Hashes:
    """Hash two hashes into one, minding their order."""
    mixed = first * _MIXER
    mixed ^= mixed >> 15
    mixed += second
    return mixed


def _trait(character: str) -> int:
    """Pack a hash of a character's base letter, a bit that says whether it has an accent, and its class."""
    if character.isspace() or character == _BRAILLE_BLANK:
        return CharacterClass.SPACE
    base = letters.base_letter(character)
    if not character.isascii() and re.match(f"[{UNSPACED}]", character):  # slow to compile, so not at start-up
        character_class = CharacterClass.UNSPACED
    elif character.isdigit():
        character_class = CharacterClass.DIGIT
    elif base.isalnum() or unicodedata.category(character)[0] == "M":
        character_class = CharacterClass.UPPER if letters.unstyled(character).isupper() else CharacterClass.LOWER
    else:
        character_class = CharacterClass.MARK
    return pow(ord(base) + 0x9E3779, 3, 2**28 - 57) << 4 | _ACCENTED * letters.has_accent(character) | character_class


_traits = np.zeros(sys.maxunicode + 1, np.uint32)  # filled in as characters are met


def _traits_of(codes: Hashes) -> Hashes:
    traits = look_up(_traits, codes)
    if not traits.min():
        for code in set(codes[traits == 0].tolist()):
            _traits[code] = _trait(chr(code))
        traits = look_up(_traits, codes)
    return traits


@cache
def _powers(bits: int) -> tuple[Hashes, Hashes]:
    """Return the powers of the hash's base, and of its inverse."""
    bases = np.array([[_BASE], [pow(_BASE, -1, 2**32)]], np.uint32)
    forward, backward = np.cumprod(bases.repeat(2**bits, axis=1), axis=1, dtype=np.uint32)
    return forward, backward


class Texts:
    """Texts laid end to end, each between two line breaks."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.lengths = np.fromiter(map(len, texts), np.intp, len(texts)) + 2
        self.origins = self.lengths.cumsum() - self.lengths + 1
        joined = "\n" + "\n\n".join(texts) + "\n"
        self._codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        self._letters = _traits_of(self._codes)
        self._flags = self._letters.astype(np.uint8)
        self._letters >>= 4
        self.classes = self._flags & 7
        self.visible = self.classes != CharacterClass.SPACE.value

    @cached_property
    def words(self) -> Spans:
        """Words and marks, whatever their case, accents or alphabet."""
        return self._words(self.visible, self._letters)

    def words_without_marks(self) -> Spans:
        is_read = self.classes > CharacterClass.MARK.value
        return self._words(is_read, self._letters * is_read)

    def _words(self, is_read: Bools, letters: Hashes) -> Spans:
        """`letters` must be 0 for each character that is not read."""
        outside_word = self.classes < CharacterClass.LOWER.value
        apart = np.ones(len(outside_word) + 1, bool)  # from the character before
        np.logical_or(outside_word[1:], outside_word[:-1], out=apart[1:-1])
        (starts,), (ends,) = (is_read & apart[:-1]).nonzero(), (is_read & apart[1:]).nonzero()
        # One running sum gives the polynomial hash of every span.
        forward, backward = _powers(len(self.classes).bit_length())
        sums = letters * forward[: len(self.classes)]
        hashes = np.add.accumulate(sums, dtype=np.uint32, out=sums).take(ends)
        hashes[1:] = hashes[1:] - hashes[:-1]  # what lies between two words adds nothing
        hashes *= backward.take(starts)
        ends += 1
        return Spans(hashes, self._rows_of(starts), starts, ends)

    def _rows_of(self, offsets: Ints) -> Ints:
        """Return the text that each of some rising offsets lies in."""
        counts = offsets.searchsorted(self.origins + self.lengths - 1) - offsets.searchsorted(self.origins - 1)
        return np.arange(len(counts), dtype=np.uint32).repeat(counts)

    @cached_property
    def _outer_words(self) -> tuple[Ints, Ints]:
        """The indexes in `words` of the first and of the last word of each text that has any."""
        bounds = self.words.rows.searchsorted(np.arange(len(self.lengths) + 1, dtype=np.uint32))
        has_words = bounds[1:] > bounds[:-1]
        return bounds[:-1][has_words], bounds[1:][has_words] - 1

    def accents(self) -> Spans:
        """Each accented letter with its word. `words` ignores accents, though in Vietnamese they tell words apart."""
        (accented,) = (self._flags & _ACCENTED != 0).nonzero()
        owners = self.words.starts.searchsorted(accented, "right") - 1
        hashes, rows, starts, ends = (column[owners] for column in self.words)
        return Spans(mix(hashes, self._codes[accented]), rows, starts, ends)

    def shapes(self) -> Spans:
        """How words look: `Aa`, `AA`, `99999`."""
        hashes, _, starts, ends = self.words
        first, last = self.classes.take(starts).astype(np.uint32), self.classes.take(ends - 1)
        longest = np.where((first == CharacterClass.DIGIT.value) | (last == CharacterClass.DIGIT.value), 12, 2)
        shapes = mix(first * 8 + last, np.minimum(ends - starts, longest).astype(np.uint32))
        return self.words._replace(hashes=np.where(first == CharacterClass.MARK.value, hashes, shapes))

    def pairs(self) -> Spans:
        """Each word with the one before it. The first follows nothing, and all numbers of one length are alike."""
        hashes, rows, starts, ends = self.words
        (numbers,) = (self.classes.take(starts) == CharacterClass.DIGIT.value).nonzero()
        numbers = numbers.compress(self.classes.take(ends.take(numbers) - 1) == CharacterClass.DIGIT.value)
        hashes = hashes.copy()
        hashes[numbers] = ends.take(numbers) - starts.take(numbers)
        opens, _ = self._outer_words
        before, reach = np.empty_like(hashes), np.empty_like(starts)
        before[1:], reach[1:] = hashes[:-1], starts[:-1]
        before[opens], reach[opens] = 0, starts[opens]
        return Spans(mix(before, hashes), rows, reach, ends)

    def endings(self) -> Spans:
        """The last word of each text."""
        _, last = self._outer_words
        hashes, rows, starts, ends = self.words
        return Spans(mix(hashes[last], _MIXER), rows[last], starts[last], ends[last])

    def letter_runs(self) -> Spans:
        """Every four characters in a row, whatever their case, with all digits alike."""
        return self._runs(np.where(self.classes == CharacterClass.DIGIT.value, np.uint32(9), self._letters), 4)

    def exact_runs(self) -> Spans:
        """Every three characters in a row, minding case and digits."""
        return self._runs(self._letters * 8 + self.classes, 3)

    def shape_runs(self) -> Spans:
        """The look of every four characters in a row: `£999`, `a! A`."""
        is_mark = self.classes == CharacterClass.MARK.value
        return self._runs(self._letters * is_mark + self.classes * ~is_mark, 4)  # quicker than `where`

    @cached_property
    def _single_spaced(self) -> tuple[Ints, Ints]:
        kept = self.visible.copy()
        kept[1:] |= self.visible[:-1]
        kept[self.origins - 1] = True
        (indices,) = kept.nonzero()
        return indices, self._rows_of(indices)

    def _runs(self, characters: Hashes, length: int) -> Spans:
        indices, rows = self._single_spaced
        characters = characters.take(indices)
        count = max(len(indices) - length + 1, 0)
        hashes = characters[:count]
        for step in range(1, length):
            hashes = mix(hashes, characters[step : step + count])
        inside = rows[:count] == rows[length - 1 :]
        return Spans(hashes[inside], rows[:count][inside], indices[:count][inside], indices[length - 1 :][inside] + 1)
