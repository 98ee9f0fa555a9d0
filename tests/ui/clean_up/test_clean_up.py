import csv
import mailbox
from contextlib import closing

import pytest

from tests.support import mail, rows, store, store_texts, write_mbox
from triage.actions import cleaning_up, importing, labelling
from triage.actions.browsing import View
from triage.errors import Cancelled
from triage.message import Label
from triage.model.scorer import Cutoffs
from triage.ui.clean_up.steps import Step


def subjects(path):
    with closing(mailbox.mbox(path)) as box:
        return {int(one["Subject"]) for one in box}


def test_from_the_riskiest_spam_to_two_mailboxes_by_keyboard(engine, launch, tmp_path):
    truth = [*rows(90), ("ham", "", "zebra quartz")]
    source = write_mbox(tmp_path / "Inbox", [mail(number, text) for number, (_, _, text) in enumerate(truth, 1)])
    store(engine, source)
    for label in Label:
        labelling.label(engine, [number for number in range(1, 61) if truth[number - 1][0] == label], label)
    labelling.set_cutoffs(engine, Cutoffs(0.0001, 0.98))
    before, user = source.read_bytes(), launch()
    user.press("Ctrl+0")
    odds = [user.status_of(number).log_odds for number in user.listed]
    assert len(odds) > 5 and odds == sorted(odds) and min(user.listed) > 60
    rescued = user.listed[0]
    user.press("H", "Ctrl+Return")
    assert 91 in user.listed
    user.press("Ctrl+Return")
    finish, snapshot = user.window.pages.finish, user.session.snapshot
    assert finish.kept_caption.text() == f"kept, with {user.session.counts[View.UNSURE]} unsure"

    user.will_choose(tmp_path)
    user.activate(finish.write)
    (folder,) = tmp_path.glob("Triage *")
    kept, junk = subjects(folder / "Kept.mbox"), subjects(folder / "Junk.mbox")
    assert junk == set(snapshot.table.ids[snapshot.sorted_as > 0].tolist())
    assert kept == set(range(1, 92)) - junk >= {rescued, 91}
    assert f"Junk.mbox ({len(junk)} messages)" in finish.result.text() and source.read_bytes() == before


def test_leanings_are_accepted_in_one_step(taught, launch, tmp_path):
    mixed = store_texts(taught, tmp_path, "lunch prize", "dinner tonight WIN FREE home claim cash later")
    labelling.set_cutoffs(taught, Cutoffs(0.0001, 0.9999))
    user = launch()
    user.press("Ctrl+0", "Ctrl+Return")
    steps, unsure = user.window.pages.clean_up, user.listed
    leaning = [Label.SPAM if user.status_of(number).log_odds > 0 else Label.HAM for number in unsure]
    assert steps.step is Step.SETTLE_UNSURE and set(unsure) & set(mixed)
    user.activate(steps.accept)
    user.answer("Accept")
    assert [user.status_of(number).label for number in unsure] == leaning
    user.press("U")
    assert user.session.counts[View.UNSURE] == len(unsure)


def test_texts_become_tables_and_a_block_list_without_the_samples(taught, tmp_path):
    importing.add_samples(taught)
    first, second = (cleaning_up.write_apart(taught, taught.retrain(), tmp_path, lambda share: True) for _ in range(2))
    assert first.folder != second.folder and list(first.files) == ["Kept.csv", "Junk.csv", "Block list.txt"]
    written = 0
    for name in ("Kept.csv", "Junk.csv"):
        with (first.folder / name).open(encoding="utf-8-sig") as table:
            written += len(list(csv.DictReader(table)))
    assert written == 120


def test_mail_deleted_from_its_file_is_not_written_again(engine, tmp_path):
    for numbers in ([1, 2, 3], [1, 3]):
        store(engine, write_mbox(tmp_path / "Inbox", [mail(number, "hello") for number in numbers]))
    written = cleaning_up.write_apart(engine, engine.retrain(), tmp_path, lambda share: True)
    assert subjects(written.folder / "Kept.mbox") == {1, 3}


def test_cancelling_leaves_no_half_of_the_mail(taught, tmp_path):
    with pytest.raises(Cancelled):
        cleaning_up.write_apart(taught, taught.retrain(), tmp_path, lambda share: share < 0.3)
    assert not list(tmp_path.glob("Triage *"))
