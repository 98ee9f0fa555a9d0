from tests.support import mail, store, write_mbox, write_table
from triage.actions import exporting, labelling
from triage.message import Label

MUM = "+447700900123", "07700900123"


def ruled(engine):
    return engine.snapshot().table.rules.tolist()


def test_one_rule_covers_every_spelling_of_a_number(engine, tmp_path):
    senders = (*MUM, "+447700900666")
    store(engine, write_table(tmp_path / "a.csv", [("", sender, f"from {sender}") for sender in senders]))
    labelling.set_rule(engine, MUM[0], Label.HAM)
    assert ruled(engine) == [-1, -1, 0]
    labelling.set_rule(engine, MUM[1], Label.SPAM)
    assert (ruled(engine), labelling.rules(engine)) == ([1, 1, 0], {MUM[1]: Label.SPAM})
    labelling.set_rule(engine, MUM[0], None)
    assert labelling.rules(engine) == {}


def test_the_block_list_never_holds_a_trusted_number_in_another_spelling(engine, tmp_path):
    senders = MUM[1], "07700900666", "+447700900666"
    store(engine, write_table(tmp_path / "a.csv", [("spam", sender, f"win {sender}") for sender in senders]))
    labelling.set_rule(engine, MUM[0], Label.HAM)
    snapshot = engine.retrain()
    assert exporting.spam_only_senders(engine, snapshot, snapshot.table.ids) == ["+447700900666"]


def test_a_rule_may_name_a_domain_or_a_list(engine, tmp_path):
    mails = [mail("Hi", "one"), mail("Hi", "two", headers="List-Id: The Choir <Choir.example.org>\n")]
    store(engine, write_mbox(tmp_path / "a.mbox", [*mails, mail("Hi", "three", sender="bo@example.org")]))
    labelling.set_rule(engine, "@example.com", Label.SPAM)
    labelling.set_rule(engine, "list:choir.example.org", Label.HAM)
    assert ruled(engine) == [1, -1, 0]
