import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import CASES, read, saved
from triage.formats import Reading, Skipped, limits
from triage.message import Kind, Message, clean_text

NINE = datetime(2024, 3, 12, 9, tzinfo=UTC)
texts = st.lists(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"], include_characters="\n\t"), min_size=1),
    min_size=1,
    max_size=4,
)


def backup(*elements):
    return f"<?xml version='1.0' encoding='UTF-8' ?>\n<smses>\n{''.join(elements)}</smses>\n"


def sms(text, box=1):
    units = memoryview(escape(text, {'"': "&quot;"}).encode("utf-16")).cast("H")[1:]
    body = "".join(chr(unit) if 32 <= unit < 127 else f"&#{unit};" for unit in units)
    return f'<sms address="555" contact_name="Ines" date="1710234000000" type="{box}" body="{body}" />\n'


def record(text):
    return {"address": "555", "__display_name": "Ines", "date": "1710234000000", "type": "1", "body": text}


WRITERS = {
    "xml": lambda texts: backup(*map(sms, texts)),
    "lines": lambda texts: "".join(json.dumps(record(text), ensure_ascii=False) + "\n" for text in texts),
    "array": lambda texts: json.dumps(list(map(record, texts)), indent=2),
}


@pytest.mark.parametrize("writer", WRITERS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(texts)
def test_android_round_trip(tmp_path_factory, writer, texts):
    path = saved(tmp_path_factory.getbasetemp() / "backup", WRITERS[writer](texts))
    assert read(path) == ([Message(Kind.SMS, clean_text(text), "Ines <555>", None, NINE) for text in texts], [])


@pytest.mark.parametrize("writer", WRITERS)
def test_android_messages_may_straddle_reads(tmp_path, monkeypatch, writer):
    monkeypatch.setattr(limits, "MB", 97)
    texts = [f"{number} 🎉😀" * (number % 30 + 1) for number in range(90)]
    assert [message.text for message in read(saved(tmp_path / "a", WRITERS[writer](texts)))[0]] == texts


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_xml_saved_again_by_an_editor(tmp_path, encoding):
    content = "\r\n" + backup('<SMS Address="555" Body="Tea & café &#27;" Date="2024-03-12T09:00Z"/>')
    assert read(saved(tmp_path / "a", content.encode(encoding))) == (
        [Message(Kind.SMS, "Tea & café �", "555", None, NINE)],
        [],
    )


def test_xml_attachments_do_not_count_towards_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", limits.MB)
    parts = f'<part ct="image/png" data="{"A" * 5 * limits.MB}"/><part ct="text/plain" text="Look"/>'
    path = saved(tmp_path / "a", backup(f'<mms msg_box="1"><parts>{parts}</parts></mms>', sms("Mine", 2), sms("Hm", 3)))
    assert [(message.text, message.left_out) for message in read(path)[0]] == [
        ("Look", None),
        ("Mine", "sent"),
        ("Hm", "draft"),
    ]


def test_one_damaged_json_line_costs_only_itself(tmp_path):
    one, two, three = WRITERS["lines"](["One", "Two", "Three"]).splitlines()
    messages, (problem,) = read(saved(tmp_path / "a", "\n".join([one, two[:30], three])))
    assert [message.text for message in messages] == ["One", "Three"]
    assert "record 2" in problem


def test_apple_dates_directions_reactions_and_deletions(tmp_path):
    path = shutil.copyfile(CASES / "imessage/junk-flags/sms.db", tmp_path / "sms.db")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            UPDATE message SET date = 731926800, is_from_me = 1 WHERE ROWID = 1;
            UPDATE message SET date = 731926800000000000 WHERE ROWID = 2;
            UPDATE message SET associated_message_type = 2001 WHERE ROWID = 3;
            CREATE TABLE chat_recoverable_message_join AS SELECT 2 AS message_id;
        """)
    sent, deleted, reaction, filtered, _ = Reading(path)
    assert (sent.date, sent.left_out, deleted.date, deleted.left_out) == (NINE, "sent", NINE, "deleted")
    assert isinstance(reaction, Skipped)
    assert (reaction.reason, filtered.sender) == ("reaction", "55502")
