import csv
import io
import pickle
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import read, saved
from triage.formats import AmbiguousTable, Reading, ReadOptions, limits
from triage.message import Kind, Label, Message, clean_text

HEADER = ["label", "sender", "date", "text"]
ROWS = [
    ["ham", "+447700900123", "2024-03-02 09:00:00", 'Late, at the "café";\nsorry'],
    ["spam", "+447700900124", "2024-03-14 10:30:00", "Claim your £450 prize"],
    ["ham", "+447700900125", "2024-04-05 18:15:00", "See you at six"],
]
EXPECTED = [
    Message(Kind.SMS, text, sender, None, datetime.fromisoformat(date).astimezone(), Label(label))
    for label, sender, date, text in ROWS
]


def table(rows, **dialect):
    out = io.StringIO(newline="")
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def dated(spell):
    return table([HEADER, *([*row[:2], spell(datetime.fromisoformat(row[2])), row[3]] for row in ROWS)])


CLEAN = table([HEADER, *ROWS])
SAVINGS = {
    "semicolons": table([HEADER, *ROWS], delimiter=";"),
    "sep line": "sep=|\r\n" + table([HEADER, *ROWS], delimiter="|"),
    "unicode text": table([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "bom": CLEAN.encode("utf-8-sig"),
    "old mac": CLEAN.replace("\r\n", "\r"),
    "titles": "My messages\nDate: 1 May\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\r\n", "\r\n,,,\r\n  \r\n"),
    "twice the header": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "no header": table(ROWS),
    "foreign header": table([["luokka", "lähettäjä", "aika", "viesti"], *ROWS]),
    "other order": table(row[::-1] for row in [HEADER, *ROWS]),
    "letter case": table([[" Class ", "FROM", "Date", "Message Body"], *([row[0].upper(), *row[1:]] for row in ROWS)]),
    "ones and zeros": CLEAN.replace("\nham", "\n0").replace("\nspam", "\n1.0"),
    "day first": dated(lambda date: f"{date:%d/%m/%Y %H:%M}"),
    "month first": dated(lambda date: f"{date:%m/%d/%y %I:%M %p}"),
    "month names": dated(lambda date: f"{date:%a, %d %b %Y %H:%M}"),
    "milliseconds": dated(lambda date: int(date.timestamp() * 1000)),
    "serial numbers": dated(lambda date: (date - datetime(1899, 12, 30)).total_seconds() / 86_400),
    "gmt offset": dated(lambda date: f"{datetime.fromtimestamp(date.timestamp() + 7200, UTC):%b %d %Y %H:%M} GMT+2"),
}


@pytest.mark.parametrize("name", ["messages.csv", "messages"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_however_it_is_saved_a_table_reads_the_same(tmp_path, saving, name):
    assert read(saved(tmp_path / name, SAVINGS[saving])) == (EXPECTED, [])


odd_texts = st.text(min_size=1) | st.sampled_from(["text", "spam", "date;text;from", "'=1", " ", "null", '"', "ham\tx"])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(odd_texts, min_size=1, max_size=6))
def test_each_row_gives_its_text_unchanged(tmp_path_factory, texts):
    path = saved(
        tmp_path_factory.getbasetemp() / "spam.csv", table([("label", "text"), *(("", text) for text in texts)])
    )
    assert read(path) == ([Message(Kind.SMS, clean_text(text)) for text in texts], [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Win £300 now", "cp1252"),
        ("It’s €5", "cp1252"),
        ("Скидка только сегодня, поезд в семь", "cp1251"),
        ("小明明天到车站，请去接他", "gbk"),
        ("Dzień dobry, wygrałeś nagrodę. Zadzwoń już dziś", "cp1250"),
        ("Καλημέρα, κερδίσατε ένα δώρο", "cp1253"),
        ("Günaydın, büyük ödülü kazandınız, şimdi arayın", "cp1254"),
        ("안녕하세요, 당첨되셨습니다 지금 전화하세요", "cp949"),
        ("您好，恭喜您中獎了，請立即來電", "big5"),
    ],
)
def test_older_encodings(tmp_path, text, encoding):
    (message,), _ = read(saved(tmp_path / "a.tsv", f"spam\t{text}\n".encode(encoding)))
    assert message.text == text


def test_unclear_dates_ask_before_anything_is_read(tmp_path):
    path = saved(tmp_path / "a.csv", "date,text\n01/02/2024,Hello\n")
    with pytest.raises(AmbiguousTable, match="'01/02/2024' on line 2") as raised:
        next(iter(Reading(path)))
    assert pickle.loads(pickle.dumps(raised.value)).about == "dates"
    assert [read(path, ReadOptions(day_first=order))[0][0].date.month for order in (True, False)] == [2, 1]


def test_a_date_far_down_settles_the_order(tmp_path):
    messages, _ = read(saved(tmp_path / "a.csv", "date,text\n" + "01/02/2024,Hello\n" * 400 + "13/02/2024,Bye\n"))
    assert {message.date.month for message in messages} == {2}


def test_unclear_columns_ask_and_picks_are_followed(tmp_path):
    path = saved(tmp_path / "a.csv", "spam,Win a prize,Gagnez un prix\nham,See you soon,A bientot\n")
    with pytest.raises(AmbiguousTable, match=r"Column 2.*or Column 3") as raised:
        read(path)
    assert (raised.value.about, raised.value.table.rows[1]) == ("columns", ("ham", "See you soon", "A bientot"))
    assert read(path, ReadOptions(text=2))[0] == [Message(Kind.SMS, "Gagnez un prix"), Message(Kind.SMS, "A bientot")]


def test_other_numbers_are_not_guessed_to_be_labels(tmp_path):
    with pytest.raises(AmbiguousTable, match="'2' on line 3"):
        read(saved(tmp_path / "a.csv", "label,text\n1,Hello\n2,Win\n"))
    messages, _ = read(saved(tmp_path / "b.csv", "address,body,type,read\n555,Hello,1,1\n555,Hi,2,0\n"))
    assert [(message.imported_label, message.left_out) for message in messages] == [(None, None), (None, "sent")]


def test_unreadable_labels_and_dates_are_reported_and_their_messages_kept(tmp_path):
    messages, problems = read(saved(tmp_path / "a.csv", "label,date,text\nham,2024-03-01,One\nmaybe,soon,Two\n"))
    assert messages[1] == Message(Kind.SMS, "Two", tags=("maybe",))
    assert ["'maybe' on line 3" in problems[0], "'soon' on line 3" in problems[1]] == [True, True]


def test_a_stray_quote_does_not_swallow_later_rows(tmp_path):
    messages, (problem,) = read(saved(tmp_path / "a.csv", 'label,text\nham,"One\nspam,Two\nham,"Three, four"\n'))
    assert [message.text for message in messages] == ["One", "Two", "Three, four"]
    assert "Line 2" in problem


@pytest.mark.parametrize("shift", range(3))
def test_utf8_is_known_wherever_a_sample_of_it_is_cut(tmp_path, shift):
    text = "x" * shift + "小明" * 40_000
    (message,), _ = read(saved(tmp_path / "a.tsv", f"spam\t{text}\n"))
    assert message.text == text


def test_a_line_past_the_limit_is_lost_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 1000)
    messages, (problem,) = read(saved(tmp_path / "a.csv", f"label,text\nham,One\nham,{'x' * 5000}\nham,Three\n"))
    assert ([message.text for message in messages], problem[:6]) == (["One", "Three"], "Line 3")


def test_many_stray_quotes_are_one_problem(tmp_path):
    messages, (problem,) = read(saved(tmp_path / "a.csv", "label,text\n" + 'ham,"One\n' * 300))
    assert (len(messages), "So do 299 more" in problem) == (300, True)
