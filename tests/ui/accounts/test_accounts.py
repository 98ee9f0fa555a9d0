import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.accounts.mailbox import Mailbox, fill, made
from tests.accounts.oauth_mock import CLIENT_ID, oauth_service
from triage.accounts import credentials
from triage.ui.accounts.accounts_dialog import AccountsDialog
from triage.ui.accounts.folders_dialog import FoldersDialog
from triage.ui.accounts.moves_dialog import MovesDialog
from triage.ui.accounts.plan_dialog import PlanDialog
from triage.ui.accounts.sign_in_dialog import SignInDialog

ADDRESS = "ann@example.test"


@pytest.fixture(autouse=True)
def no_dns(monkeypatch):
    monkeypatch.setattr("triage.accounts.discovery._records", lambda name, kind: [])


@pytest.fixture
def box(engine, server):
    fill(server)
    (box := Mailbox(engine, server)).sync()
    return box


def begin_adding(user, address):
    user.choose(user.window.commands.add_account)
    QTest.keyClicks((dialog := user.dialog(SignInDialog)).address, address)
    user.click(dialog.go_on)
    return dialog


def point_at(dialog, server, monkeypatch):
    QTest.keyClicks(dialog.host, "localhost")
    dialog.port.setValue(server.tls_port)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(server.root / "ca.pem"), ""))


def test_a_known_provider_is_shown_with_what_it_needs(launch):
    dialog = begin_adding(launch(), "Ann@gmail.com")
    assert dialog.summary.text() == "imap.gmail.com, port 993, TLS"
    assert "app password" in dialog.advice.text()
    assert dialog.password.isVisible() and not dialog.host.isVisible()


def test_a_new_user_adds_an_account_and_is_offered_its_folders(launch, server, monkeypatch):
    fill(server)
    server.preload("Bills", made("ham", 300))
    user = launch()
    point_at(dialog := begin_adding(user, ADDRESS), server, monkeypatch)
    for step, words in [
        (lambda: None, "Enter the password"),
        (lambda: dialog.password.setText("wrong"), "cannot be trusted"),
        (dialog.choose_file.click, "refused the login"),
    ]:
        step()
        user.click(dialog.go_on)
        assert words in dialog.error.text()
    dialog.password.setText(server.password)
    user.click(dialog.go_on)
    assert user.status == "56 new mails."
    assert user.window.accounts.to_tidy == 3
    user.click((folders := user.dialog(FoldersDialog)).tie_all)
    user.click(folders.go_on)
    assert [one.name for one in user.session.snapshot.categories.by_id.values()] == ["Bills"]
    assert len(user.session.snapshot.table.ids) == 57


def test_oauth_goes_through_the_browser(launch, start_server, monkeypatch):
    with oauth_service(monkeypatch, ADDRESS) as service:
        fill(server := start_server(oauth_url=f"{service.url}/introspect"), 1)
        point_at(dialog := begin_adding(user := launch(), ADDRESS), server, monkeypatch)
        dialog.choose_file.click()
        dialog.method.setCurrentIndex(dialog.method.findData("microsoft"))
        dialog.client_id.setText(CLIENT_ID)
        user.click(dialog.go_on)
        assert user.status == "8 new mails."
        user.window.close()


def test_the_plan_is_shown_and_what_was_moved_can_be_taken_back_after_a_restart(launch, box):
    user = launch()
    user.choose(user.window.commands.tidy)
    plan = user.dialog(PlanDialog)
    assert plan.heading.text() == "Move 3 mails to Junk"
    plan.table.selectRow(0)
    QTest.keyClick(plan.table, Qt.Key.Key_Space)
    left = plan.table.rows[0].listing.subject
    user.click(plan.move_them)
    assert user.status == "Moved 2 mails to Junk."
    assert [one for one in box.server.subjects("INBOX") if "spam" in one] == [left]
    user.window.close()

    user = launch()
    user.choose(user.window.commands.past_moves)
    user.click((moves := user.dialog(MovesDialog)).undo)
    assert [row.note for row in moves.table.rows] == ["Moved back"] * 2
    assert not moves.undo.isEnabled()
    assert len(box.server.subjects("Junk")) == 25


def test_new_spam_is_moved_once_that_is_turned_on(launch, box):
    user = launch()
    box.server.preload("INBOX", made("spam", 200))
    user.until(lambda: user.window.accounts.to_tidy == 4)
    user.choose(user.window.commands.accounts)
    user.dialog(AccountsDialog).moves_spam.click()
    user.settle()
    box.server.preload("INBOX", made("spam", 201))
    user.until(lambda: user.status == "Moved 1 mail to Junk.")
    assert "spam201" in box.server.subjects("Junk") and "spam200" in box.server.subjects("INBOX")


def test_a_missing_password_is_asked_for_and_removing_the_account_keeps_its_mail(
    launch, box, saved_secrets, monkeypatch
):
    (user := launch()).window.close()
    saved_secrets.clear()
    monkeypatch.setattr(type(user), "return_to_window", lambda self: None)  # the question may come first
    user = launch()
    accounts = user.window.accounts
    user.until(lambda: accounts.problems)
    (dialog := user.dialog(SignInDialog)).password.setText(box.server.password)
    user.click(dialog.go_on)
    assert not accounts.problems and credentials.has_secret(box.account.login)
    user.choose(user.window.commands.accounts)
    user.click(user.dialog(AccountsDialog).remove)
    user.click(next(button for button in user.dialog(QMessageBox).buttons() if button.text() == "Remove"))
    assert not (accounts.accounts or saved_secrets)
    assert len(user.session.snapshot.table.ids) == 56
