import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import CASES, mail, mbox, read, saved
from triage.formats import ExportRow, Reading, export, limits, parse_mail
from triage.message import Verdict

LINES = ["", "From ", ">From me", ">>From x", "From a@b Tue Mar 12 09:00:00 2024", "To: you", "Grüße", "\r", "From -"]
mails = st.lists(st.sampled_from(LINES), max_size=8).map(lambda lines: mail("\n".join(lines)))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(mails, min_size=1, max_size=4), st.booleans())
def test_export_and_import_keep_every_byte(tmp_path_factory, originals, crlf):
    originals = [raw.replace(b"\n", b"\r\n") if crlf else raw for raw in originals]
    path = tmp_path_factory.getbasetemp() / "round.mbox"
    export(path, [ExportRow(parse_mail(raw), None, Verdict.HAM, {}) for raw in originals])
    assert [entry.raw for entry in Reading(path)] == originals


@pytest.mark.parametrize("offset", range(-60, 61, 20))
def test_a_separator_is_found_across_read_boundaries(tmp_path, offset):
    originals = [mail("x" * (size + offset - 100)) for size in (65_536, limits.MB, 200)]
    assert [entry.raw for entry in Reading(saved(tmp_path / "a", mbox(*originals)))] == originals


def test_a_mail_is_the_same_first_or_last_with_or_without_a_blank_line(tmp_path):
    assert [entry.raw for entry in Reading(saved(tmp_path / "a", mbox(mail(), mail())[:-1]))] == [mail(), mail()]


def test_a_wrong_content_length_is_ignored(tmp_path):
    originals = [mail("One", "Content-Length: 40"), mail("Two", "Content-Length: 99999"), mail("Three")]
    assert [entry.raw for entry in Reading(saved(tmp_path / "a", mbox(*originals)))] == originals


def test_a_mail_past_the_limit_is_refused_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", limits.MB)
    messages, (problem,) = read(saved(tmp_path / "a", mbox(mail("One"), mail("x" * 4 * limits.MB), mail("Three"))))
    assert [message.text for message in messages] == ["One", "Three"]
    assert "Message 2" in problem
    assert "larger than 1 MB" in problem


@pytest.mark.parametrize("name", ["labels.mbox", "labels-encoded.mbox"])
def test_a_gmail_spam_label_counts_as_a_junk_folder(name):
    reading = Reading(CASES / "gmail" / name)
    next(iter(reading))
    assert (reading.has_junk_folder, reading.formats) == (True, ["Gmail Takeout"])
