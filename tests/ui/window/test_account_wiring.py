from tests.accounts.mailbox import Mailbox, fill, made
from triage.ui.accounts.plan_dialog import PlanDialog
from triage.ui.accounts.sign_in_dialog import SignInDialog
from triage.ui.window.account_wiring import PROBABLY_GOOD


def test_the_welcome_page_offers_an_account(launch):
    user = launch()
    user.activate(user.window.welcome.add_account)
    assert user.dialog(SignInDialog).address.text() == ""


def test_an_account_is_refreshed_and_tidied_from_clean_up(engine, server, launch):
    fill(server)
    server.preload("Junk", made("ham", 200), days_old=1)
    Mailbox(engine, server)
    user = launch()
    user.press("F5")
    user.until(lambda: user.window.accounts.to_tidy == 3 and len(user.window.accounts.probably_good))
    sidebar = user.window.sidebar
    user.window.go_to(PROBABLY_GOOD)
    user.settle()
    assert (sidebar.current.count, user.browse.reader.explained.message.subject) == (1, "ham200")
    user.press("H", "Ctrl+0", "Ctrl+Return", "Ctrl+Return")
    finish = user.window.pages.finish
    user.until(lambda: finish.to_move.text().startswith("4 mails to move"))
    assert not finish.files.isVisible()
    user.activate(finish.tidy)
    user.until(lambda: user.window.findChildren(PlanDialog))
    user.click(user.dialog(PlanDialog).move_them)
    user.until(lambda: "ham200" in server.subjects("INBOX") and "spam100" in server.subjects("Junk"))
