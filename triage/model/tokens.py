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
from triage.model.arrays import Hashes, Ints, look_up

_BASE = 0x2C9277B5
_MIXER = np.uint32(0x9E3779B1)
_UNSPACED = re.compile(f"[{UNSPACED}]")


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
    """Pack a character's sort, in three bits, under a hash of its plain lower-case form."""
    category = unicodedata.category(character)
    if character.isspace() or category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return CharacterClass.SPACE
    plain = unicodedata.normalize("NFKC", character)  # so that 𝐅𝐑𝐄𝐄 and ＦＲＥＥ are FREE
    plain = plain if len(plain) == 1 else character
    if _UNSPACED.match(character):
        sort = CharacterClass.UNSPACED
    elif character.isdigit():
        sort = CharacterClass.DIGIT
    elif character.isalnum() or category[0] == "M":
        sort = CharacterClass.UPPER if plain.isupper() else CharacterClass.LOWER
    else:
        sort = CharacterClass.MARK
    return pow(ord(plain.lower()[0]) + 0x9E3779, 3, 2**29 - 3) << 3 | sort


_traits = np.zeros(sys.maxunicode + 1, np.uint32)  # filled in as characters are met


def _traits_of(codes: Hashes) -> Hashes:
    traits = look_up(_traits, codes)
    if not traits.all():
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
        self.origins = np.cumsum(self.lengths) - self.lengths + 1
        joined = "\n" + "\n\n".join(texts) + "\n"
        self._codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        traits = _traits_of(self._codes)
        self._letters = traits >> 3
        self.sorts = traits.astype(np.uint8) & 7
        self.visible = self.sorts != CharacterClass.SPACE.value

    @cached_property
    def words(self) -> Spans:
        """Words and marks, whatever their case."""
        in_word = self.sorts >= CharacterClass.LOWER.value
        apart = ~(in_word[1:] & in_word[:-1])
        starts = np.flatnonzero(self.visible[1:] & apart) + 1
        ends = np.flatnonzero(self.visible[:-1] & apart) + 1
        # One running sum gives the polynomial hash of every span.
        forward, backward = _powers(len(self.sorts).bit_length())
        sums = np.cumsum(self._letters * forward[: len(self.sorts)], dtype=np.uint32)
        hashes = np.diff(sums.take(ends - 1), prepend=np.uint32(0)) * backward.take(starts)  # spaces add nothing
        counts = np.diff(np.searchsorted(starts, self.origins), append=len(starts))
        return Spans(hashes, np.arange(len(counts)).repeat(counts), starts, ends)

    def shapes(self) -> Spans:
        """How words look: `Aa`, `AA`, `99999`."""
        hashes, _, starts, ends = self.words
        first, last = self.sorts.take(starts).astype(np.uint32), self.sorts.take(ends - 1)
        longest = np.where((first == CharacterClass.DIGIT.value) | (last == CharacterClass.DIGIT.value), 12, 2)
        shapes = mix(first * 8 + last, np.minimum(ends - starts, longest).astype(np.uint32))
        return self.words._replace(hashes=np.where(first == CharacterClass.MARK.value, hashes, shapes))

    def pairs(self) -> Spans:
        """Each word with the one before it. The first follows nothing, and all numbers of one length are alike."""
        hashes, rows, starts, ends = self.words
        is_number = self.sorts.take(starts) == CharacterClass.DIGIT.value
        is_number &= self.sorts.take(ends - 1) == CharacterClass.DIGIT.value
        hashes = np.where(is_number, (ends - starts).astype(np.uint32), hashes)
        opens = np.flatnonzero(np.diff(rows, prepend=-1))
        before, reach = np.roll(hashes, 1), np.roll(starts, 1)
        before[opens], reach[opens] = 0, starts[opens]
        return Spans(mix(before, hashes), rows, reach, ends)

    def endings(self) -> Spans:
        """The last word of each text."""
        last = np.flatnonzero(np.diff(self.words.rows, append=-1))
        hashes, rows, starts, ends = self.words
        return Spans(mix(hashes[last], _MIXER), rows[last], starts[last], ends[last])

    def letter_runs(self) -> Spans:
        """Every four characters in a row, whatever their case, with all digits alike."""
        return self._runs(np.where(self.sorts == CharacterClass.DIGIT.value, np.uint32(9), self._letters), 4)

    def exact_runs(self) -> Spans:
        """Every three characters in a row, just as they are."""
        return self._runs(self._codes * self.visible, 3)

    def shape_runs(self) -> Spans:
        """The look of every four characters in a row: `£999`, `a! A`."""
        return self._runs(np.where(self.sorts == CharacterClass.MARK.value, self._letters, self.sorts), 4)

    @cached_property
    def _single_spaced(self) -> tuple[Ints, Ints]:
        kept = self.visible | np.roll(self.visible, 1)
        kept[self.origins - 1] = True
        indices = np.flatnonzero(kept)
        return indices, np.arange(len(self.lengths)).repeat(self.lengths).take(indices)

    def _runs(self, characters: Hashes, length: int) -> Spans:
        indices, rows = self._single_spaced
        characters = characters.take(indices)
        count = max(len(indices) - length + 1, 0)
        hashes = characters[:count]
        for step in range(1, length):
            hashes = mix(hashes, characters[step : step + count])
        inside = rows[:count] == rows[length - 1 :]
        return Spans(hashes[inside], rows[:count][inside], indices[:count][inside], indices[length - 1 :][inside] + 1)
