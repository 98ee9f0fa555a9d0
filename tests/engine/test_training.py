import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import mail, rows, sentence, store, store_texts, texts, write_mbox, write_table
from triage.actions import explaining, labelling
from triage.actions.history import History
from triage.actions.review import questions
from triage.engine import feature_cache, search_index, training
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.message import Kind, Label, Verdict
from triage.model import evidence
from triage.model.scorer import Cutoffs

OFFER = "Dear neighbour, the garden committee invites everybody to bring seedlings along on Saturday"


def scores(engine):
    return engine.retrain().scores.log_odds.tolist()


def verdicts(engine, ids):
    return [engine.retrain().status_of(number).verdict for number in ids]


def test_the_unlabelled_are_sorted(taught):
    assert verdicts(taught, range(81, 121)) == [label for label, _, _ in rows(40, start=80)]


@pytest.mark.parametrize("starter", ["on", "off"])
def test_with_a_class_missing_it_says_so_and_gives_no_verdict(engine, tmp_path, monkeypatch, starter):
    monkeypatch.setenv("TRIAGE_STARTER", starter)
    store(engine, write_table(tmp_path / "a.csv", rows(30, labelled=False)))
    assert engine.retrain().still_needed().endswith("marked as spam and one as ham.")
    labelling.label(engine, [2], Label.HAM)
    assert engine.retrain().still_needed().endswith("one SMS marked as spam.")
    assert set(verdicts(engine, range(3, 31))) == {Verdict.UNSURE}


def test_the_starter_leans_and_tints_but_has_no_say_in_verdicts_unless_the_labels_agree(engine, tmp_path, monkeypatch):
    monkeypatch.delenv("TRIAGE_STARTER")
    spam = "URGENT! You have won a £2000 prize. Call 09061701461 now to claim. 150p/msg T&Cs apply, txt STOP"
    ids = store_texts(engine, tmp_path, spam, "ok see you later at home", "ααα βββ", "γγγ δδδ")
    explained = explaining.explain_stored(engine, engine.retrain(), ids[0])
    assert explained.status.log_odds > 0 and not explained.status.has_support
    assert dict(explained.explanation.by_word())["claim"] > 0
    assert questions.next_questions(engine.train(), 1).tolist()[0] in ids[:2]
    labelling.label(engine, ids[2:3], Label.SPAM)
    labelling.label(engine, ids[3:], Label.HAM)
    assert abs(engine.retrain().status_of(ids[0]).log_odds) < 1


def test_the_starter_washes_out(engine, tmp_path, monkeypatch):
    store(engine, write_table(tmp_path / "a.csv", rows(320)))
    without = scores(engine)
    monkeypatch.delenv("TRIAGE_STARTER")
    with Engine() as again:
        assert scores(again) == without


def test_sms_and_mail_learn_apart(taught, tmp_path):
    store(taught, write_mbox(tmp_path / "a.mbox", [mail("WIN", sentence("spam", 1))]))
    assert taught.retrain().status_of(121)[2:4] == (Verdict.UNSURE, 0)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.lists(st.integers(70, 100), min_size=1), st.sampled_from([*Label, None])), max_size=5))
def test_undo_and_redo_are_exact(taught, edits):
    history, before = History(taught), scores(taught)
    for ids, label in edits:
        history.record(labelling.label(taught, ids, label))
    after = scores(taught)
    for step, expected in ((history.undo, before), (history.redo, after), (history.undo, before)):
        while step():
            pass
        assert scores(taught) == expected


def test_an_unknown_id_changes_nothing(taught):
    with pytest.raises(TriageError, match="no message 999"):
        labelling.label(taught, [100, 999], Label.SPAM)
    assert taught.snapshot().status_of(100).label is None


def test_near_copies_follow_a_click_whoever_sends_them(taught, tmp_path):
    (clicked,) = store_texts(
        taught, tmp_path, original := f"{sentence('spam', 500)} {sentence('spam', 501)}", sender="111"
    )
    (copy,) = store_texts(taught, tmp_path, original.rsplit(maxsplit=1)[0] + " today", sender="222")
    assert verdicts(taught, [copy]) == [Verdict.SPAM]
    assert explaining.with_near_copies(taught, taught.retrain(), np.array([clicked])).tolist() == [clicked, copy]
    labelling.label(taught, [clicked], Label.HAM)
    explained = explaining.explain_stored(taught, taught.retrain(), copy)
    assert explained.status.verdict is Verdict.HAM
    assert explained.explanation.signals[0].name == "Nearly the same as a message you marked as ham"
    assert explaining.load_details(taught, taught.retrain(), explained).neighbours[0].listing.id == clicked


def test_a_short_greeting_is_nobodys_near_copy(taught, tmp_path):
    clicked, other = store_texts(taught, tmp_path, "Hi", "Hi")
    labelling.label(taught, [clicked], Label.SPAM)
    why = explaining.explain_stored(taught, taught.retrain(), other).explanation
    assert not any(signal.is_correction for signal in why.signals)


def test_a_rule_holds_however_the_sender_is_spelled_until_it_is_removed(taught, tmp_path):
    ids = store_texts(taught, tmp_path, sentence("spam", 900), sender="Shop <+44 7700 123-456>")
    labelling.set_rule(taught, "+447700123456", Label.HAM)
    assert (verdicts(taught, ids), labelling.rules(taught)) == ([Verdict.HAM], {"+447700123456": Label.HAM})
    labelling.set_rule(taught, "+447700123456", None)
    assert verdicts(taught, ids) == [Verdict.SPAM]


def test_wrong_labels_are_listed_and_a_kept_one_does_not_return(taught):
    labelling.label(taught, [1], Label.HAM)
    labelling.label(taught, [2], Label.SPAM)
    assert sorted(taught.retrain().suspects) == [1, 2]
    labelling.confirm(taught, [1], flip=False)
    labelling.confirm(taught, [2], flip=True)
    assert (taught.retrain().suspects.tolist(), taught.snapshot().table.labels[:2].tolist()) == ([], [-1, -1])


def test_questions_start_at_the_doubtful_and_skip_near_copies(taught, tmp_path):
    copies = store_texts(taught, tmp_path, *(f"{OFFER} {ending}" for ending in ("morning", "noon", "night", "week")))
    asked = questions.next_questions(taught.train(), 10).tolist()
    assert len(set(asked) & set(copies)) == 1
    assert sorted(questions.next_questions(taught.train(), 500)) == list(range(81, 125))


def test_rare_spam_is_found_from_ham_alone(engine, tmp_path):
    ids = store_texts(
        engine, tmp_path, *(sentence("ham" if number % 50 else "spam", number) for number in range(1, 500))
    )
    labelling.label(engine, ids[:3], Label.HAM)
    assert questions.next_questions(engine.train(), 1)[0] % 50 == 0


def test_past_the_limit_training_keeps_the_clicks(taught, monkeypatch):
    monkeypatch.setattr(training, "MOST_EXAMPLES", 10)
    labelling.label(taught, [119, 120], Label.HAM)
    examples = taught.train().models[Kind.SMS].examples
    assert len(examples) == 20 and {118, 119} <= set(examples)


def test_features_that_do_not_fit_in_memory_give_the_same_scores(taught, monkeypatch):
    expected = scores(taught)
    monkeypatch.setattr(feature_cache, "_MEMORY_BYTES", 0)
    with Engine() as again:
        assert scores(again) == expected


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM feature_blocks",
        "UPDATE feature_blocks SET data = substr(data, 1, 999)",
        "UPDATE feature_blocks SET data = zeroblob(length(data))",
        "UPDATE feature_blocks SET data = 'nonsense'",
        "INSERT INTO feature_blocks SELECT id + 9, version, kind, count, first_id, last_id, data FROM feature_blocks",
        "DELETE FROM feature_blocks WHERE kind = 'email'",
        "DROP TABLE search",
        "UPDATE search_data SET block = x'ffffffff' WHERE id > 10",
        None,
    ],
)
def test_damaged_or_outdated_derived_data_is_rebuilt(taught, tmp_path, monkeypatch, harm):
    mails = [f"X-Keywords: {label}\nList-Id: {label}\n".encode() + mail(label, sentence(label, 1)) for label in Label]
    store(taught, write_mbox(tmp_path / "a.mbox", mails))
    expected = scores(taught), texts(taught, search_index.find(taught, "voucher"))
    if harm:
        with taught.database.writing() as connection:
            connection.exec_driver_sql(harm)
    else:
        monkeypatch.setattr(evidence, "VERSION", evidence.VERSION + 1)
    with Engine() as again:
        assert (scores(again), texts(again, search_index.find(again, "voucher"))) == expected


def test_an_older_snapshot_never_displaces_a_newer(taught):
    older = taught.retrain()
    labelling.label(taught, [100], Label.HAM)
    newer = taught.retrain()
    assert older.merged(newer) is newer and newer.merged(older) is newer


def test_preferred_messages_are_asked_first_if_they_are_unsure(taught, tmp_path):
    unsure = store_texts(taught, tmp_path, "ααα WIN dinner βββ", "γγγ prize tonight δδδ")
    labelling.set_cutoffs(taught, Cutoffs(0.001, 0.999))
    best = questions.next_questions(taught.train(), 2).tolist()
    assert questions.next_questions(taught.train(), 2, preferred=best[1:]).tolist() == best[::-1]
    assert sorted(best) == unsure


def test_features_make_way_for_a_large_training_and_give_the_same_scores(taught, monkeypatch):
    expected, size = scores(taught), taught.train().feature_cache.take(Kind.SMS, np.arange(120))[1].packed.nbytes
    monkeypatch.setattr(feature_cache, "_MEMORY_BYTES", 2 * size + 120 * feature_cache._OTHER_BYTES_A_MESSAGE)
    held = taught.train().feature_cache
    assert held.leaving_room_for(1) is held and held.leaving_room_for(120) is not held
    with Engine() as again:
        assert scores(again) == expected
