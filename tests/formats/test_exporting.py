import csv
import json
import mailbox
from contextlib import closing
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import mail, read, saved
from triage.errors import TriageError
from triage.formats import ExportRow, export, export_senders, parse_mail
from triage.message import Identity, Kind, Label, Message, Verdict, clean_text

ODD = ["=1+1", "+447700900123", "07700900123", "-2", "@x", "\t=1", " =1", "'quoted", "null", "spam", "1e5", "text"]
texts = (st.text() | st.sampled_from(ODD)).map(clean_text)
fields = texts.map(lambda text: text or None)
dates = st.none() | st.datetimes(timezones=st.just(UTC))
labels = st.none() | st.sampled_from(Label)
identities = st.none() | st.builds(Identity, *[st.integers(-(2**63), 2**63 - 1)] * 2)
messages = st.builds(
    lambda values, identity: Message(*values, identity=identity),
    st.tuples(st.sampled_from(Kind), texts, fields, fields, dates, labels),
    identities,
)


def row(message):
    return ExportRow(message, message.imported_label, Verdict.SPAM, {"text": message.text})


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(messages, min_size=1, max_size=4))
def test_csv_holds_no_formula_and_reads_back_exactly(tmp_path_factory, originals):
    path = tmp_path_factory.getbasetemp() / "out.csv"
    assert export(path, map(row, originals)) == (len(originals), 0)
    assert read(path) == (originals, [])
    with path.open(encoding="utf-8", newline="") as file:
        cells = [cell for line in csv.reader(file) for cell in line]
    assert cells[0] == "\ufeffkind"
    assert not [
        cell for cell in cells if cell.lstrip().startswith(tuple("=+-@")) or (cell.isascii() and cell.isdigit())
    ]


def test_other_programs_read_the_mbox_and_sms_are_counted_out(tmp_path):
    raw = mail("From here on", "Date: Tue, 5 Mar 2024 10:00:00 +0100")
    assert export(tmp_path / "a.MBOX", [row(parse_mail(raw)), row(Message(Kind.SMS, "Hi"))]) == (1, 1)
    with closing(mailbox.mbox(tmp_path / "a.MBOX")) as box:
        assert [message.get_from() for message in box] == ["ines@example.com Tue Mar  5 09:00:00 2024"]


def test_json_lines(tmp_path):
    export(tmp_path / "a.jsonl", [row(Message(Kind.SMS, text)) for text in ("a\nb", "é")])
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())) == [{"text": "a\nb"}, {"text": "é"}]


def test_a_block_list_leaves_out_hostile_senders(tmp_path):
    senders = [
        "+447700900123",
        "deals@example.com",
        "=cmd()",
        "+1+cmd",
        "a@b\nmum@example.com",
        "x,mum@example.com",
        "",
    ]
    assert export_senders(tmp_path / "a.txt", senders) == (2, 5)
    assert (tmp_path / "a.txt").read_text() == "+447700900123\ndeals@example.com\n"


@pytest.mark.parametrize(("failure", "raised"), [(OSError(28, "No space left"), TriageError), (KeyError(), KeyError)])
def test_a_failed_export_changes_nothing(tmp_path, failure, raised):
    def rows():
        yield row(Message(Kind.SMS, "Hi"))
        raise failure

    path = saved(tmp_path / "a.csv", "before")
    with pytest.raises(raised):
        export(path, rows())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "before")


@pytest.mark.parametrize(("name", "cause"), [("a.xlsx", r"\.mbox, \.csv"), ("gone/a.csv", "Could not write")])
def test_a_bad_target_is_named(tmp_path, name, cause):
    with pytest.raises(TriageError, match=cause):
        export(tmp_path / name, [])


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_or_too_long_whatever_the_separator(tmp_path, separator):
    originals = [Message(Kind.SMS, text) for text in ("a;=1+1;b", "a\t@x\n=cmd|x", "a;'=b", "=😀;" * 20_000)]
    export(path := tmp_path / "a.csv", map(row, originals))
    with path.open(encoding="utf-8", newline="") as file:
        cells = [cell for line in csv.reader(file, delimiter=separator) for cell in line]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert separator != "," or max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767
    assert read(path) == (originals, [])


def test_a_mail_that_opens_with_a_separator_keeps_its_headers(tmp_path):
    export(tmp_path / "a.mbox", [row(parse_mail(b"From ines@example.com Tue Mar 12 09:00:00 2024\n" + mail()))])
    with closing(mailbox.mbox(tmp_path / "a.mbox")) as box:
        assert [message["Subject"] for message in box] == ["Beans"]
