import bz2
import gzip
import lzma
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import CASES, mail, mbox, read, saved
from triage.errors import TriageError
from triage.formats import AmbiguousTable, Problem, RawMail, Reading, ReadOptions, UnknownFormat, limits


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
@pytest.mark.parametrize("folder", ["maildir", "apple", "imessage", "thunderbird", "archives", "tables"])
def test_an_archive_reads_like_its_folder(tmp_path, folder, kind):
    messages, problems = read(Path(shutil.make_archive(tmp_path / "packed", kind, CASES, folder)))
    assert (sorted(messages, key=repr), problems) == (sorted(read(CASES / folder)[0], key=repr), [])


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_compressed_mailbox_keeps_its_name(tmp_path, module):
    (message,), _ = read(saved(tmp_path / "Junk.mbox.gz", module.compress(mbox(mail()))))
    assert (message.raw, message.imported_label) == (mail(), "spam")


@pytest.mark.parametrize(
    ("file", "given_path", "imported_label", "left_out"),
    [
        ("spam/project/Inbox", "spam/project", None, None),
        ("spam/Inbox", "spam", None, None),
        ("Mail/Spam research", "Mail", None, None),
        ("Mail/Courrier inde\u0301sirable/1.eml", "Mail", "spam", None),
        ("Mail/.INBOX.&BCEEPwQwBDw-/cur/1710234001.a:2,S", "Mail", "spam", None),
        (".Junk/cur/1710234001.a:2,S", ".Junk/cur/1710234001.a:2,S", "spam", None),
        ("Mail/cur/1710234001.a:2,ST", "Mail", None, "deleted"),
        ("Junk.mbox/mbox", "Junk.mbox/mbox", "spam", None),
        ("Mail/spam.eml", "Mail", None, None),
        ("Mail/Trash.sbd/Old", "Mail", None, "deleted"),
        ("Sent Items/1.eml", "Sent Items", None, "sent"),
    ],
)
def test_folder_names_mark_mail(tmp_path, file, given_path, imported_label, left_out):
    file, given_path = (name.replace(":", ";") if sys.platform == "win32" else name for name in (file, given_path))
    saved(tmp_path / file, mail() if ".eml" in file or "cur" in file else mbox(mail()))
    reading = Reading(tmp_path / given_path)
    assert [entry[:3] for entry in reading] == [(mail(), imported_label, left_out)]
    assert reading.has_junk_folder == (imported_label == "spam")


def test_the_current_folder_can_be_read(tmp_path, monkeypatch):
    monkeypatch.chdir(saved(tmp_path / "Junk", mbox(mail())).parent)
    assert [entry[:2] for entry in Reading(Path())] == [(mail(), "spam")]


def test_a_junk_folder_is_known_before_it_is_reached(tmp_path):
    members = {"Inbox": mbox(mail()), "Junk": mbox(mail())}
    for name, content in members.items():
        saved(tmp_path / "Mail" / name, content)
    for path in (tmp_path / "Mail", zipped(tmp_path / "a.zip", members)):
        reading = Reading(path)
        assert (next(iter(reading)).imported_label, reading.has_junk_folder) == (None, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"!BDN" + bytes(600), "damaged or incomplete Outlook"),
        (b"\xd0\xcf\x11\xe0" + "__substg1.0_".encode("utf-16-le"), "damaged Outlook message"),
        (b"SSEF\x00\xff" + bytes(60), "encrypted"),
        (b"<?xml version='1.0'?><calls count='0'/>", "phone calls"),
        (b"<smses count='0'/>", "no messages"),
        (b"PK\x03\x04 and no more", "incomplete or damaged zip"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, cause):
    with pytest.raises(TriageError, match=cause) as raised:
        read(saved(tmp_path / "file", content))
    assert not isinstance(raised.value, UnknownFormat)


@pytest.mark.parametrize(
    "text",
    [
        "Hello, how are you?\nFine, thanks",
        "From Russia with love",
        "To: all, lunch is here",
        "spam, spam, eggs",
        "text",
    ],
)
def test_plain_text_is_no_known_format(tmp_path, text):
    with pytest.raises(UnknownFormat):
        read(saved(tmp_path / "input", text))


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(TriageError, match=r"Could not open .*gone"):
        read(tmp_path / "gone")


def test_other_files_in_a_folder_are_skipped_or_reported(tmp_path):
    files = {"a.pst": b"!BDN", "b.eml": mail(), "contacts.csv": "Name,Phone\nInes,555\n", "notes.txt": "Buy beans"}
    for name, content in files.items():
        saved(tmp_path / name, content)
    saved(tmp_path / "card.vcf", "BEGIN:VCARD\nX-A:1\nX-B:2\nX-C:3\nEND:VCARD\n")
    saved(tmp_path / "tmp/1710234001.unfinished", mail())
    refused, kept, *skipped = Reading(tmp_path)
    assert ("a.pst is a damaged" in refused.text, kept.raw) == (True, mail())
    assert [entry.reason for entry in skipped] == ["not a file of messages"] * 4


def test_the_only_table_in_a_zip_takes_the_users_picks(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a.csv": "date,text\n01/02/2024,Hello\n"})
    with pytest.raises(AmbiguousTable):
        read(path)
    assert read(path, ReadOptions(day_first=True))[0][0].date.month == 2


def test_a_file_that_vanishes_midway_is_a_problem(tmp_path):
    files = [saved(tmp_path / f"{name}.eml", mail()) for name in "abc"]
    entries = iter(Reading(tmp_path))
    next(entries)
    files[1].unlink()
    assert [type(entry) for entry in entries] == [Problem, RawMail]


def test_a_cut_download_keeps_only_whole_mails(tmp_path):
    originals = [mail(f"Number {number**7}") for number in range(300)]
    packed = gzip.compress(mbox(*originals))
    messages, (problem,) = read(saved(tmp_path / "a.gz", packed[: len(packed) // 2]))
    assert 100 < len(messages) < 200
    assert [message.raw for message in messages] == originals[: len(messages)]
    assert "to its end" in problem


def test_archives_past_the_limits_are_refused_and_reading_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "unpacked_bytes", lambda packed: 100_000)
    deep, huge = mail(), mail("x" * 200_000)
    for _ in range(limits.ARCHIVE_DEPTH):
        deep = gzip.compress(deep)
    zipped(tmp_path / "a.zip", {"deep": deep, "huge.eml": huge, "fine.eml": mail()})
    saved(tmp_path / "b.gz", gzip.compress(huge))
    messages, problems = read(tmp_path)
    assert [message.raw for message in messages] == [mail()]
    assert ["archives deep" in problems[0], *("expands" in problem for problem in problems[1:])] == [True] * 3


def test_progress_rises_and_abandoning_closes_the_file(tmp_path):
    path = saved(tmp_path / "a", mbox(*[mail("x" * 10_000)] * 500))
    reading = Reading(path)
    steps = [reading.progress for _ in reading]
    assert (steps == sorted(steps), steps[0] < 0.3, reading.progress) == (True, True, 1)

    entries = iter(Reading(zipped(tmp_path / "a.zip", {"a": path.read_bytes()})))
    next(entries)
    del entries
    assert not [file for file in psutil.Process().open_files() if str(tmp_path) in file.path]


SAMPLES = sorted(path for path in CASES.glob("*/**/*") if path.is_file() and path.stat().st_size)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(SAMPLES), st.integers(0, 1000), st.binary(max_size=4), st.booleans())
def test_a_cut_or_damage_anywhere_gives_entries_or_a_clear_error(tmp_path_factory, sample, permille, noise, is_cut):
    content = sample.read_bytes()
    place = len(content) * permille // 1000
    damaged = content[:place] + (b"" if is_cut else noise + content[place + len(noise) :])
    path = saved(tmp_path_factory.getbasetemp() / "damaged" / sample.name, damaged)
    try:
        _, complaints = read(path)
    except TriageError as error:
        complaints = [str(error)]
    assert all(path.name in complaint and complaint.endswith(".") for complaint in complaints)


def test_importing_the_package_loads_no_heavy_library():
    heavy = (
        "{'dateutil', 'chardet', 'selectolax', 'tarfile', 'xml', 'sqlite3', 'orjson', 'pypff', 'olefile', 'tinycss2'}"
    )
    program = f"import sys, triage.formats; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_a_compressed_tar_counts_once_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "unpacked_bytes", lambda packed: 300_000)
    saved(tmp_path / "in/a.eml", mail("x" * 200_000))
    messages, problems = read(Path(shutil.make_archive(tmp_path / "a", "xztar", tmp_path / "in")))
    assert (len(messages), problems) == (1, [])


def test_a_file_that_yields_no_message_fails_with_the_cause(tmp_path):
    with pytest.raises(TriageError, match="1 message with no text"):
        read(saved(tmp_path / "a.json", '[{"address": "555", "body": ""}]'))
