"""A server and a database that knows its account, with short ways to look at both. Mails go by their subjects."""

from tests.support import mail, sentence
from triage.actions import browsing, labelling
from triage.actions.accounts import account as saved
from triage.actions.accounts import managing, planning, syncing, tidying
from triage.message import Label


def made(kind, *numbers):
    """Return spam or ham with subjects such as spam7."""
    return [
        mail(f"{kind}{n}", sentence(kind, n, 40), f"{kind}{n}@{kind}.test", f"Message-ID: <{kind}{n}@example.test>\n")
        for n in numbers
    ]


def fill(server, examples=25):
    """Give the filter enough to learn from, and leave spam100 to spam102 and ham100 to ham102 in the inbox."""
    server.preload("Junk", made("spam", *range(examples)), days_old=3)
    server.preload("Archive", made("ham", *range(examples)), "S", days_old=3)
    server.preload("INBOX", made("spam", 100, 101, 102) + made("ham", 100, 101, 102), days_old=2)


class Mailbox:
    def __init__(self, engine, server, port=0, **adding):
        self.engine, self.server = engine, server
        self.id = managing.add(engine, server.login(port), server.password, **adding).account.id

    @property
    def account(self):
        return saved.current(self.engine, self.id)

    def sync(self, **options):
        synced = syncing.sync_all(self.engine, **options)
        assert not synced.failures
        return synced

    def stored(self):
        found = list(browsing.load(self.engine, self.engine.snapshot().table.ids))
        by_subject = {one.message.subject: one for one in found}
        assert len(by_subject) == len(found), "a mail is stored twice"
        return by_subject

    def labels(self, by_user=None):
        """Return the labels there are, or only the user's own, or only the others."""
        snapshot = self.engine.snapshot()
        statuses = {subject: snapshot.status_of(one.id) for subject, one in self.stored().items()}
        return {key: one.label for key, one in statuses.items() if one.label and by_user in (None, one.is_user_label)}

    def label(self, label, *subjects):
        stored = self.stored()
        labelling.label(self.engine, [stored[subject].id for subject in subjects], Label(label))

    def plan(self):
        subjects = {one.id: subject for subject, one in self.stored().items()}
        return {
            subjects[step.message_id]: step.target.name for step in planning.plan(self.engine, self.engine.retrain())
        }

    def tidy(self):
        outcome = tidying.tidy(self.engine)
        assert not (outcome.failures or outcome.unconfirmed)
        return outcome

    def undo(self):
        outcome = tidying.undo(self.engine, tidying.last_tidy(self.engine))
        assert not (outcome.failures or outcome.unconfirmed)
        return outcome
