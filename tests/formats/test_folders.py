import shutil
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.formats.helpers import CASES, mail, mbox, read, saved
from triage.cli import arguments, main
from triage.formats import FolderInfo, Reading, ReadOptions


@pytest.mark.parametrize(
    ("file", "given_path", "folder", "tags"),
    [
        ("a.eml", "a.eml", None, ()),
        ("Work.mbox", "Work.mbox", "Work", ("Work",)),
        ("Local Folders/Inbox.sbd/Bills", "Local Folders", "Inbox/Bills", ("Bills",)),
        ("Maildir/cur/1710234001.a", "Maildir", "Inbox", ()),
        ("Maildir/.Work.2024/cur/1710234001.a", "Maildir", "Work/2024", ("Work/2024",)),
        ("Export/Junk.mbox/mbox", "Export", "Junk", ()),
        ("Export/Archive/a.eml", "Export", "Archive", ()),
    ],
)
def test_a_mail_knows_its_folder(tmp_path, file, given_path, folder, tags):
    saved(tmp_path / file, mail() if ".eml" in file or "cur" in file else mbox(mail()))
    (message,), _ = read(tmp_path / given_path)
    assert (message.folder, message.tags) == (folder, tags)


def test_only_the_users_own_gmail_labels_are_tags(tmp_path):
    labels = 'X-Gmail-Labels: Inbox,Important,Category Updates,"Bills, paid",Trips/2024'
    (message,), _ = read(saved(tmp_path / "All", mbox(mail("Hi", labels))))
    assert (message.folder, message.tags) == ("Bills, paid", ("Bills, paid", "Trips/2024"))


def test_a_mail_with_no_date_has_the_time_of_its_arrival(tmp_path):
    (in_maildir,), _ = read(saved(tmp_path / "cur/1710234000.a", mail()))
    (in_mbox,), _ = read(saved(tmp_path / "a.mbox", mbox(mail())))
    assert in_maildir.date == in_mbox.date == datetime(2024, 3, 12, 9, tzinfo=UTC)


def test_the_users_word_outranks_a_folders_name(tmp_path):
    for name in ("Werbung", "Werbung.sbd/Alt", "Bulk", "Trash"):
        saved(tmp_path / name, mbox(mail()))
    reading = Reading(tmp_path, ReadOptions(folders={"werbung": "junk", "Bulk": "mail"}))
    assert [entry[1:3] for entry in reading] == [(None, None), (None, "deleted"), ("spam", None), ("spam", None)]
    assert reading.folders.found()[:2] == [FolderInfo("Bulk", 1, "mail"), FolderInfo("Trash", 1, "trash")]


def test_a_tables_other_labels_are_tags_or_what_the_user_says(tmp_path):
    path = saved(tmp_path / "a.csv", "label,text\notp,1234\nbad,Win\n")
    messages, (problem,) = read(path, ReadOptions(folders={"bad": "junk"}))
    assert [(message.imported_label, message.tags) for message in messages] == [(None, ("otp",)), ("spam", ())]
    assert "'otp' on line 2" in problem


def test_the_command_line_lists_folders_and_refuses_a_mistyped_one(tmp_path, capsys):
    def triage(*words):
        status = main.run(arguments.parse([*words, str(tmp_path)] if words[0] == "import" else list(words)))
        return status, capsys.readouterr().out

    saved(tmp_path / "Werbung", mbox(mail("Win")))
    saved(tmp_path / "Inbox", mbox(mail("Hi"), mail("Lunch")))
    assert triage("import", "--list-folders") == (0, "Inbox\t2\tmail\nWerbung\t1\tmail\n")
    assert triage("import", "--folder", "Werbng=junk", "--rest", "ham") == (1, "")
    assert triage("import", "--folder", "Werbung=junk", "--rest", "ham") == (0, "3 added, 0 already there.\n")
    assert triage("list", "--json")[1].count('"label":"spam"') == 1


def test_a_tar_is_read_twice_at_most_however_many_files_need_another(tmp_path, monkeypatch):
    export = CASES / "reported/proton-export"
    path = Path(shutil.make_archive(tmp_path / "export", "gztar", export))
    opened, usual = [], tarfile.open
    monkeypatch.setattr(tarfile, "open", lambda *args, **more: opened.append(args) or usual(*args, **more))
    assert sorted(read(path)[0], key=repr) == sorted(read(export)[0], key=repr)
    assert len(opened) == 2
