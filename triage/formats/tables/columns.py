"""Finding what each column of a table holds, by its name or by its values."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile

from triage.formats import limits, marks
from triage.formats.dates import parse_date
from triage.formats.tables.rows import Dialect, Row, dialects, sample_rows, usual_width
from triage.message import Label

# For each role, the names that a column may have, the most telling first.
_NAMES = {
    "text": "text, body, message text, message body, sms text, text message, email text, message content, content, "
    "message, sms, msg, v2, messages, texts, nachricht, inhalt, texte, texto, mensaje, mensagem, testo, messaggio, "
    "bericht, teks, pesan, текст, сообщение, 内容, 短信内容, 本文",
    "label": "label, is spam, spam, spam ham, ham spam, spam or ham, junk, is junk, class, classification, v1, target, "
    "labels, category, email type, type, label num, kategorie, klasse, etiquette, etiqueta, метка, 标签",
    "sender": "sender id, sender, from, from address, from number, sender number, sender address, address, phone, "
    "phone number, number, mobile, email address, absender, von, expediteur, remitente, отправитель, 发件人",
    "name": "sender name, from name, contact name, name, contact",
    "date": "date, message date, date time, datetime, timestamp, date received, received, received at, date sent, "
    "sent at, sent, created at, readable date, time, datum, fecha, дата, 日期",
    "time": "time, time of day, uhrzeit, heure, hora",
    "subject": "subject, betreff, objet, asunto",
    "direction": "direction, type, message type, folder, box, is from me",
    "deleted": "deleted date",
    "kind": "kind",
    "category": "category, kategorie, categorie, categoria, tag",
    "guess": "verdict, prediction, predicted, predicted label",
}
NAMES = {role: names.split(", ") for role, names in _NAMES.items()}
_KNOWN = {name for names in NAMES.values() for name in names}
_ALSO_MEAN_OTHER_THINGS = ("category", "email type", "type", "kategorie", "target")

_YES_NO = dict.fromkeys(("1", "true", "yes", "y", "wahr", "vrai"), Label.SPAM)
_YES_NO |= dict.fromkeys(("0", "false", "no", "n", "falsch", "faux"), Label.HAM)
_SYNONYMS = dict.fromkeys(("smishing", "phishing", "phishing email", "scam"), Label.SPAM)
_SYNONYMS |= dict.fromkeys(("legit", "legitimate", "no spam", "safe email"), Label.HAM)
_BLANKS = ("", "null", "none", "na", "n/a", "#n/a", "nan", "-", "?", "(unknown)", "unsure", "unlabelled", "unlabeled")
_TITLE_ROWS = 30
THUNDERBIRD_COLUMNS = ["subject", "from", "to", "date", "attachment", "body"]


def is_blank(cell: str) -> bool:
    return cell.strip().casefold() in _BLANKS


@lru_cache(maxsize=1024)
def plain_word(cell: str) -> str:
    """Spell a column's name or a label without case, accents, punctuation or a remark in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", cell))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]|(?<=\w)\s*[(\[].*", "", spaced))).casefold()


def _worded_label(cell: str) -> Label | None:
    word = plain_word(cell) if len(cell) < 30 and "(" not in cell else ""
    return marks.of_keywords([word]).imported_label or _SYNONYMS.get(word)


@lru_cache(maxsize=1024)
def label_of(cell: str) -> Label | None:
    answer = unicodedata.normalize("NFKC", cell).strip().casefold()
    return _worded_label(cell) or _YES_NO.get(re.sub(r"(?<=\d)([.,]0*)?(e\+?0+)?$", "", answer))


def _is_date(cell: str) -> bool:
    """Without a column's name to go by, only a whole date will do: a bare number may be a phone's."""
    spelled = re.search(r"\d[/.-]\d\d?[/.-]\d|\d:\d\d|[a-z]{3}.{0,6}\d{4}|^1\d{12}$|\d年", cell)
    return bool(spelled and parse_date(cell))


def _is_sender(cell: str) -> bool:
    return bool(len(cell) < 200 and re.fullmatch(r"\+?\d[\d ()-]{6,20}|[^\s@]+@[^\s@]+|[^<>]*<\S+@\S+>", cell.strip()))


def _name_of(cell: str) -> str:
    return plain_word(cell) if len(cell) < 60 else ""


@dataclass
class Layout:
    """The shape of a table, judged from its first rows."""

    dialect: Dialect
    header: list[str]  # empty if it has none
    body: list[Row]
    width: int
    evenness: float  # the share of rows that are equally wide
    header_line: int = 1

    def __post_init__(self) -> None:
        self.width = min(self.width, limits.TABLE_COLUMNS)
        self.names = [_name_of(cell) for cell in self.header[: self.width]]

    def values(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.body if column < len(row.cells) and not is_blank(row.cells[column])]

    def share(self, column: int, test: Callable[[str], object]) -> float:
        values = self.values(column)[:50]
        return sum(bool(test(value)) for value in values) / (len(values) or 1)

    def named(self, role: str) -> list[int]:
        return [column for name in NAMES[role] for column, own in enumerate(self.names) if own == name]

    def holding(self, test: Callable[[str], object], share: float = 0.7) -> list[int]:
        return [column for column in range(self.width) if self.share(column, test) >= share]

    def label_candidates(self) -> list[int]:
        named = self.named("label")
        worded = [column for column in self.holding(_worded_label, 0.6) if column not in self.named("guess")]
        worded = [column for column in worded if column not in self.named("text")]
        if both := [column for column in named if column in worded]:
            return both[:1]
        # Ones and zeros are labels only under a name that says so, or with nothing but a text beside them.
        sure = [column for column in named if self.names[column] not in _ALSO_MEAN_OTHER_THINGS]
        likely = [column for column in named if self.names[column] != "type" and self.share(column, label_of) == 1]
        beside_a_text = self.holding(label_of, 1) if self.width == 2 and not self.header and len(self.body) > 1 else []
        return [column for column in sure if self.values(column)][:1] or worded or (sure + likely + beside_a_text)[:1]

    def date_column(self, taken: set[int | None]) -> int | None:
        named = [column for column in self.named("date") if column not in taken]
        readable = [column for column in named if self.share(column, parse_date)]
        if found := readable or [column for column in named if self.names[column] == "date"]:
            return found[0]
        unnamed = (column for column in range(self.width) if column not in taken)
        return next((column for column in unnamed if self.share(column, _is_date) >= 0.7), None)

    def sender_column(self, taken: set[int | None]) -> int | None:
        others = ("to", "recipient", "recipients", "cc", "id", "message id", "service center")
        by_value = [
            column for column in self.holding(_is_sender) if not self.header or self.names[column] not in others
        ]
        return next(
            (column for column in self.named("sender") + by_value + self.named("name") if column not in taken), None
        )

    def text_candidates(self, taken: set[int | None]) -> list[int]:
        """Return the column of texts, or all that might be it."""
        named = self.named("text")
        if len(named) == 1:
            return named
        if not named:
            taken = taken | {column for role in ("subject", "name", "direction") for column in self.named(role)}
        free = named or [column for column in range(self.width) if column not in taken]
        letters = {column: sum(sum(map(str.isalpha, text[:500])) for text in self.values(column)) for column in free}
        most = max(letters.values(), default=0)
        return [column for column in free if letters[column] * 2.5 > most] or named[:1]

    def confidence(self) -> tuple[float, int, bool, bool]:
        """Rank the ways to split a table: by how early a header names the text, known names, labels and evenness."""
        if self.width == 1:
            return 0, len(self.named("text")), False, False
        earliness = 1 / self.header_line if self.named("text") else 0
        known = sum(name in _KNOWN for name in self.names)
        return earliness, known, bool(self.holding(_worded_label, 0.6)), self.evenness >= 0.9

    def is_surely_messages(self) -> bool:
        """Say whether the content alone, whatever the file's name, shows that it is a table of messages."""
        has_text_name, known, has_labels, is_even = self.confidence()
        if has_labels:
            return len(self.body) > 1 or bool(self.header) or self.dialect.separator == "\t"
        if has_text_name:
            return known > 1 or (is_even and len(self.body) > 1)
        return is_even and len(self.body) > 2 and self.width > 2 and bool(self.holding(_is_sender)) and not self.header


def find_layout(sample: str) -> Layout:
    layouts = [layout_of(dialect, sample_rows(sample, dialect)) for dialect in dialects(sample)]
    return max(layouts, key=Layout.confidence)


def layout_of(dialect: Dialect, sample: list[Row]) -> Layout:
    sample = sample[1:] if sample and sample[0].cells[0].startswith("sep=") else sample
    if (place := _named_header(sample)) is not None:
        header, body = sample[place].cells, sample[place + 1 :]
        return Layout(dialect, header, body, len(header), usual_width(body)[1], sample[place].line)
    width, evenness = usual_width(sample)
    if thunderbird := _thunderbird_layout(dialect, sample):
        return thunderbird
    layout = Layout(dialect, [], sample, width, evenness)
    # A title, or a header in an unknown language, is a row that lacks the labels, dates or senders of those below.
    tests = (_worded_label, _is_date, _is_sender)
    typed = [(column, test) for test in tests for column in layout.holding(test, 0.6)] if width > 1 else []
    if not typed:
        return layout if evenness >= 0.9 else Layout(dialect, [], sample, 1, 1)
    fitting = (
        place
        for place, row in enumerate(sample[:_TITLE_ROWS])
        if len(row.cells) >= width and any(test(row.cells[column]) for column, test in typed)
    )
    first = next(fitting, 0)
    while first and all(is_blank(cell) for column, _ in typed for cell in sample[first - 1].cells[column : column + 1]):
        if len(sample[first - 1].cells) < width:
            break
        first -= 1
    above = sample[first - 1].cells if first else []
    header = above if len(above) >= width and sum(map(bool, above)) > 1 else []
    return Layout(dialect, header, sample[first:], max(width, len(header)), usual_width(sample[first:])[1])


def _thunderbird_layout(dialect: Dialect, sample: list[Row]) -> Layout | None:
    """ImportExportTools writes no header row, so its columns are known by their order."""

    def fits(cells: list[str]) -> bool:
        is_wide = len(cells) >= len(THUNDERBIRD_COLUMNS)
        return is_wide and "@" in cells[1] and _is_date(cells[3]) and len(cells[4]) < 3 and not _worded_label(cells[0])

    body = list(dropwhile(lambda row: not fits(row.cells), sample[:_TITLE_ROWS]))
    if not body or sum(fits(row.cells) and "@" in row.cells[2] for row in body) < 0.5 * len(body):
        return None
    body = sample[sample.index(body[0]) :]
    layout = Layout(dialect, [], body, len(body[0].cells), usual_width(body)[1])
    layout.names = [*THUNDERBIRD_COLUMNS, *[""] * (layout.width - len(THUNDERBIRD_COLUMNS))]
    return layout


def _named_header(sample: list[Row]) -> int | None:
    """Return the place of the row with the most column names, among those above the first message."""
    best, most = None, 0.0
    for place, row in enumerate(sample[:_TITLE_ROWS]):
        names = [_name_of(cell) for cell in row.cells]
        labels = [column for column, cell in enumerate(row.cells) if _worded_label(cell)]
        # "spam" is both a label and a name for a column of ones and zeros.
        below = [
            cell for later in sample[place + 1 : place + 9] for column in labels for cell in later.cells[column:][:1]
        ]
        has_text_name = any(name in NAMES["text"] for name in names)
        if labels and sum(map(bool, row.cells)) > 1 and (not has_text_name or any(map(_worded_label, below))):
            break
        known = len({name for name in names if name in _KNOWN})
        # One name among other words is more likely a title, or a line such as "Date: 12 March".
        is_whole = len(names) >= usual_width(sample[place:])[0] or (place == 0 and has_text_name)
        score = known + has_text_name / 2 if known > 1 or (is_whole and has_text_name) else 0
        if score > most and (best is None or len(names) >= len(sample[best].cells)):
            best, most = place, score
    return best
