import csv
import multiprocessing
import sys

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.bench import synthetic
from tests.support import mail, store, write_mbox
from triage.actions import housekeeping, labelling
from triage.actions.browsing import View
from triage.actions.importing import Request
from triage.engine.core import Engine
from triage.message import Label
from triage.model.scorer import Cutoffs
from triage.ui.dialogs import opening
from triage.ui.dialogs.import_dialog import ImportDialog
from triage.ui.window import crashes
from triage.ui.window.main_window import MainWindow


def offer(user, path):
    user.window.transfers.offer_import([path])
    user.settle()
    return user.dialog(ImportDialog)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return synthetic.write(tmp_path_factory.mktemp("many") / "many", "sms", range(30_000))


def test_the_samples_come_and_go(launch):
    user = launch()
    user.click(user.window.welcome.samples)
    assert len(user.listed) == 150
    user.window.go_to(user.window.sidebar.destinations[-1])
    user.choose(user.window.commands.remove_source)
    user.answer("Cancel")
    assert len(user.listed) == 150
    user.choose(user.window.commands.remove_source)
    user.answer("Remove")
    assert user.window.welcome.isVisible()


def test_a_junk_folder_offers_the_rest_as_ham(launch, tmp_path):
    write_mbox(tmp_path / "Junk", [mail("Win", "cash")])
    write_mbox(tmp_path / "Inbox", [mail("Hi", "lunch")])
    user = launch()
    dialog = offer(user, tmp_path)
    assert dialog.labels.rest_is_ham.isVisible()
    dialog.labels.rest_is_ham.click()
    user.click(dialog.start)
    assert user.session.snapshot.table.labels.tolist() == [-1, 1]


def test_unclear_columns_are_picked_in_the_dialog(launch, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "see you at six tonight,call me when you land\nwhere are you now then,the train is late again\n"
    )
    user = launch()
    dialog = offer(user, path)
    assert dialog.problem.isVisible() and not dialog.start.isEnabled()
    user.qtbot.keyClick(dialog.picker.choices["text"], Qt.Key.Key_End)
    user.settle()
    user.click(dialog.start)
    assert user.browse.reader.explained.message.text == "call me when you land"


def test_what_cannot_be_read_is_named(launch, tmp_path):
    (path := tmp_path / "mail.pst").write_bytes(b"!BDN" + bytes(600))
    dialog = offer(launch(), path)
    assert "Outlook" in dialog.problem.text() and not dialog.start.isEnabled()


def test_an_import_shows_progress_and_can_be_cancelled(launch, many):
    user = launch()
    status = user.window.status
    user.window.transfers.start_import([Request(many)])
    user.until(lambda: status.progress.value() > 0)
    user.click(status.cancel)
    assert user.status.startswith("Cancelled") and not status.progress.isVisible()
    assert 0 < user.session.counts[View.ALL] < 30_000


def test_closing_in_mid_import_saves_the_last_label_and_leaves_no_process(user, many):
    user.window.transfers.start_import([Request(many)])
    user.until(lambda: user.window.status.progress.value() > 0)
    assert multiprocessing.active_children()
    user.press("H", wait=False)
    user.window.close()
    assert not multiprocessing.active_children()
    with Engine() as again:
        assert again.snapshot().status_of(1)[:2] == (Label.HAM, True)
        assert len(again.snapshot().table.ids) < 30_120


def test_a_view_a_selection_and_a_block_list_are_exported(user, tmp_path):
    commands = user.window.commands
    user.press("Ctrl+3")
    user.save_as(commands.export_view, tmp_path / "view")
    user.save_as(commands.export_selection, tmp_path / "one.jsonl")
    user.save_as(commands.export_senders, tmp_path / "block")
    with (tmp_path / "view.csv").open(encoding="utf-8-sig") as table:
        assert [row["verdict"] for row in csv.DictReader(table)] == ["spam"] * 40
    assert [len((tmp_path / name).read_text().splitlines()) for name in ("one.jsonl", "block.txt")] == [1, 40]
    user.save_as(commands.export_view, tmp_path / "sms.mbox")
    assert "Left out 40" in user.status


def test_an_export_of_ham_offers_the_unsure_and_says_what_it_leaves_out(engine, launch, tmp_path):
    store(engine, write_mbox(tmp_path / "a.mbox", [mail(f"Number {number}", "hello") for number in range(5)]))
    labelling.label(engine, [1, 2], Label.HAM)
    labelling.set_cutoffs(engine, Cutoffs(1e-9, 0.98))
    (folder := tmp_path / "out").mkdir()
    user = launch()
    user.press("Ctrl+4", "Ctrl+E")
    assert "Another 3 are unsure" in user.dialog(QMessageBox).informativeText()
    user.will_choose(folder / "ham")
    user.answer("Only Ham")
    assert (user.offered[0], user.offered[1].name) == ("Export Ham: 2 messages", "Ham.mbox")
    assert user.status == "Wrote 2 messages (Ham) to ham.mbox. Not included: 3 unsure."
    user.press("Ctrl+E")
    user.will_choose(folder / "kept")
    user.answer("Ham and Unsure")
    assert (user.offered[1].parent, user.status) == (folder, "Wrote 5 messages (Ham and Unsure) to kept.mbox.")


def test_the_first_real_import_offers_to_drop_the_samples(launch, tmp_path):
    user = launch()
    user.activate(user.window.welcome.samples)
    assert user.banner is None
    user.window.transfers.start_import([Request(write_mbox(tmp_path / "a.mbox", [mail("Hi", "lunch")]))])
    user.settle()
    user.take_offer("Remove the samples")
    assert (len(user.listed), user.banner) == (1, None)


def test_the_welcome_page_has_a_guide_for_each_program(launch):
    guide = launch().window.welcome.guide
    assert set(guide.sections) == {"Gmail", "Outlook", "Thunderbird", "Apple Mail", "Android", "iPhone"}
    guide.choose("Android")
    assert "SMS Backup & Restore" in guide.text.toPlainText()


def test_a_first_import_leaves_the_list_at_its_top(launch, many):
    user = launch()
    user.window.transfers.start_import([Request(many)])
    user.settle()
    assert (user.listed[0], user.list.selected_rows().tolist()) == (30_000, [0])
    assert user.list.verticalScrollBar().value() == 0


def test_a_backup_is_restored_and_a_bad_one_changes_nothing(user, taught, tmp_path):
    taught.close()
    user.save_as(user.window.commands.back_up, tmp_path / "copy.db")
    user.select(100)
    user.press("S")
    for backup, title, label in (("taught.csv", "Nothing was", Label.SPAM), ("copy.db", "The backup is", None)):
        user.save_as(user.window.commands.restore, tmp_path / backup)
        user.click(next(one for one in user.dialog(QMessageBox).buttons() if one.text() == "Restore"))
        (user.window,) = MainWindow.open_windows
        assert user.dialog(QMessageBox).text().startswith(title)
        assert user.window.session.snapshot.status_of(100).label is label
        user.answer("OK")


def test_a_database_that_cannot_be_opened_can_be_restored(user, taught, tmp_path):
    housekeeping.back_up(taught, tmp_path / "copy.db")
    (damaged := tmp_path / "damaged.db").write_bytes((tmp_path / "copy.db").read_bytes()[:40_000])

    def restore():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            answer = next(answers, "Quit")  # so that a failure cannot hang the tests
            QTimer.singleShot(0, box, next(one for one in box.buttons() if one.text().startswith(answer)).click)

    answers, timer = iter(["Restore"]), QTimer(interval=20)
    timer.timeout.connect(restore)
    timer.start()
    user.will_choose(tmp_path / "copy.db")
    with opening.open_or_recover(damaged) as engine:
        assert (engine.path, len(engine.snapshot().table.ids)) == (damaged, 120)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved there")
def test_a_label_is_not_said_to_be_saved_once_the_database_has_gone(user, tmp_path):
    user.session.engine.path.rename(tmp_path / "moved.db")
    user.press("S")
    assert "Marked" not in user.status
    assert user.dialog(QMessageBox).text() == "That did not work"


def test_back_up_erase_and_open_the_backup(user, tmp_path):
    user.save_as(user.window.commands.back_up, tmp_path / "copy.db")
    user.choose(user.window.commands.erase)
    user.answer("Erase")
    assert user.window.welcome.isVisible()
    user.save_as(user.window.commands.open_database, tmp_path / "copy.db")
    (window,) = MainWindow.open_windows
    assert (window.windowTitle(), window.session.counts[View.ALL]) == ("copy.db – Triage", 120)


def test_a_file_that_is_not_a_database_is_named_and_the_window_stays(user, tmp_path):
    user.save_as(user.window.commands.open_database, tmp_path / "taught.csv")
    assert "not a Triage database" in user.dialog(QMessageBox).informativeText()
    assert MainWindow.open_windows == [user.window]


def test_an_import_whose_process_dies_says_so_and_keeps_what_it_stored(launch, many):
    user = launch()
    user.window.transfers.start_import([Request(many)])
    user.until(lambda: user.window.status.progress.value() > 0)
    (child,) = multiprocessing.active_children()
    child.kill()
    user.settle()
    assert "stopped unexpectedly" in user.dialog(QMessageBox).informativeText()
    assert 0 < user.session.counts[View.ALL] < 30_000 and not user.window.status.progress.isVisible()


def test_a_fault_in_the_importing_process_is_logged_with_its_place(launch, home, monkeypatch):
    user = launch()
    monkeypatch.setattr(sys, "excepthook", crashes.report)
    user.window.transfers.start_import([Request(None)])
    user.settle()
    log = (home / "errors.log").read_text()
    assert "TypeError" in log and "importing.py" in log
