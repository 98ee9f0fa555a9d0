"""The whole filter, on made-up mailboxes with the troubles of real ones."""

import numpy as np
import pytest

from tests.bench import synthetic
from tests.model.made_up import overlapping
from tests.support import sentence
from triage.message import Kind, Message
from triage.model import questions
from triage.model.arrays import sigmoid
from triage.model.explanation import explain
from triage.model.features import extract
from triage.model.fitting import Labels, Mailbox, fit_scorer
from triage.model.scorer import DEFAULT_CUTOFFS
from triage.model.training import train

SPAM, UNSURE, HAM = 1, 0, -1
FOOTER = (
    "\n\nThis list is run by the village choir. To change how often you hear from us, to read older letters or to leave"
    " altogether, sign in on the members' page with the address at which this reached you. Please trim your replies."
)


def mail(label, seed, **fields):
    """A mail whose sender, subject, headers and text all tell its class, and none of them always."""
    random = np.random.default_rng([seed, label == "spam"])
    text = " ".join(synthetic.words(random, 200, label == "spam"))
    headers = (("x-mailer", f"{label}{seed % 9} {label}er{seed % 7}"),)
    sender = f"{label}{seed % 11}@post.example"
    return Message(Kind.EMAIL, text, sender, sentence(label, seed, 5), headers=headers)._replace(**fields)


def both_classes(count, start=0):
    is_spam = np.arange(count) % 2 == 0
    return [mail("spam" if spam else "ham", start + seed) for seed, spam in enumerate(is_spam)], is_spam


def fitted(labelled, is_spam, unlabelled=(), by_user=()):
    kind, rows = labelled[0].kind, np.arange(len(labelled))
    mailbox = Mailbox(extract(unlabelled, kind), np.ones(len(unlabelled), int))
    labels = Labels(rows + 1, np.array(is_spam), np.isin(rows, rows[list(by_user)]))
    return fit_scorer(extract(labelled, kind), labels, mailbox, None)[0]


def verdicts(scorer, messages, rule=0):
    rules = np.full(len(messages), rule, np.int8)
    return scorer.scores(extract(messages, messages[0].kind), rules).verdicts(DEFAULT_CUTOFFS)


def named(scorer, message, rule=0):
    why = explain(scorer, message, rule, None)
    assert why.baseline + sum(part.weight for part in why.words + why.signals) == pytest.approx(why.log_odds, abs=1e-3)
    return " ".join(signal.name for signal in why.signals)


def test_spam_that_lies_in_the_inbox_does_not_stop_the_rest_being_caught():
    (messages, truth), (new, is_spam) = both_classes(400), both_classes(200, start=1000)
    found = verdicts(fitted(messages, truth & (np.arange(400) % 20 != 0)), new)
    assert np.mean(found[is_spam] == SPAM) > 0.9 and not np.any(found[~is_spam] == SPAM)


def test_what_an_accounts_servers_stamp_does_not_decide():
    def delivered(messages, is_at_work):
        stamps = [tuple((f"x-{name}-{n}", f"{name} relay{name}{n}") for n in range(9)) for name in ("home", "work")]
        return [
            one._replace(headers=stamps[int(work)] + one.headers)
            for one, work in zip(messages, is_at_work, strict=True)
        ]

    (messages, truth), (new, is_spam) = both_classes(200), both_classes(100, start=1000)
    scorer = fitted(delivered(messages, truth), truth)
    same, crossed = (scorer.filter.log_odds(extract(delivered(new, side), Kind.EMAIL)) for side in (is_spam, ~is_spam))
    assert crossed == pytest.approx(same, abs=0.01)
    assert np.array_equal(crossed > 0, is_spam)


@pytest.mark.parametrize("layout", ["{offer} {prose}", "{prose} {offer}"])
def test_padding_at_either_end_does_not_clear_spam(layout):
    scorer = fitted(*both_classes(200))
    prose = " ".join(mail("ham", seed).text for seed in range(1, 7, 2))  # of known ham, so that it weighs much
    padded = [
        one._replace(text=layout.format(offer=one.text[:400], prose=prose)) for one in both_classes(60, 1000)[0][::2]
    ]
    assert np.mean(verdicts(scorer, padded) == SPAM) > 0.8 and HAM not in verdicts(scorer, padded)
    assert any("padding" in named(scorer, one) for one in padded)


def test_a_signal_is_learned_and_named():
    messages, is_spam = both_classes(200)
    hiding = [one._replace(hidden_text="prose " * 99 * (row % 4 == 0)) for row, one in enumerate(messages)]
    why = explain(fitted(hiding, is_spam), hiding[0], 0, None)
    assert {signal.name: signal.weight for signal in why.signals}["Text hidden from the reader"] > 0


def test_a_forged_sender_gets_no_pass_from_a_rule():
    scorer = fitted(*both_classes(100))
    results = ((("authentication-results", f"mx.post.example; dmarc={result}"),) for result in ("pass", "fail"))
    real, forged = (mail("ham", 900, headers=headers) for headers in results)
    assert verdicts(scorer, [real, forged], rule=HAM).tolist() == [HAM, UNSURE]
    assert "may be forged" in named(scorer, forged, HAM)


@pytest.mark.parametrize("kind", Kind)
def test_a_ham_label_does_not_clear_a_copy_that_links_elsewhere(kind):
    def linking(host):
        text = f"{sentence('spam', 1, 30)} https://{host}/pay"
        return Message(kind, text) if kind is Kind.SMS else Message(kind, sentence("spam", 1, 30), link_hosts=(host,))

    labels = ["spam", "ham"] * 20
    labelled = [
        *(Message(kind, sentence(label, 50 + seed)) for seed, label in enumerate(labels)),
        linking("bank.example"),
    ]
    scorer = fitted(labelled, [*(label == "spam" for label in labels), False], by_user=[-1])
    same, other = verdicts(scorer, [linking("www.bank.example"), linking("bank-login.example")])
    assert same == HAM != other
    assert "links to another site" in named(scorer, linking("bank-login.example"))


@pytest.mark.parametrize(("labels", "most_accused"), [(100, 2), (300, 0)])
def test_one_spam_on_a_list_does_not_accuse_what_shares_only_its_footer(labels, most_accused):
    messages, is_spam = both_classes(labels)
    offer, reply = (mail("ham", 800 + len(text), text=text + FOOTER) for text in ("Cheap visas", "Sorry, wrong button"))
    posts = [mail("ham", seed, text=mail("ham", seed).text[:600] + FOOTER) for seed in range(700, 740)]
    scorer = fitted([*messages, offer], [*is_spam, True], posts, by_user=[-1])
    assert "Nearly the same" not in named(scorer, reply)
    assert verdicts(scorer, [reply]) != SPAM and np.sum(verdicts(scorer, posts) == SPAM) <= most_accused
    assert "Nearly the same" in named(scorer, offer._replace(text=f"{offer.text} Bye."))


def test_a_family_is_asked_about_before_it_is_accused():
    labels = ["spam", "ham"] * 40
    labelled, others = (
        [Message(Kind.SMS, sentence(one, start + n)) for n, one in enumerate(labels)] for start in (0, 100)
    )
    notice = "URGENT claim your FREE bonus voucher now at the branch in {}, or call 09061701461 for a cash prize"
    family = [Message(Kind.SMS, notice.format(synthetic.word(number))) for number in range(20)]
    is_spam, mailbox = np.array(labels) == "spam", extract([*family, *others], Kind.SMS)
    scorer = fitted(labelled, is_spam, [*family, *others])
    assert set(verdicts(scorer, family)) == {UNSURE} and "none of which you have marked" in named(scorer, family[0])
    assert SPAM in verdicts(scorer, others)
    value = questions.uncertainty(scorer.scores(mailbox, np.zeros(100, np.int8)).log_odds, is_spam)
    asked = questions.rank(value, np.ones(100, int), mailbox.sketches.__getitem__, 3, 80)
    assert np.sum(asked < 20) == 1
    assert set(verdicts(fitted([*labelled, family[0]], [*is_spam, True], [*family[1:], *others]), family)) == {SPAM}


def test_labels_at_the_boundary_still_give_sure_and_honest_verdicts():
    features, is_spam = overlapping(800, 0, 40)
    known = np.array([is_spam.argmax(), is_spam.argmin()])
    for _ in range(11):
        rest = np.setdiff1d(np.arange(800), known)
        log_odds = train(features.take(known), is_spam[known], features.take(rest)).unlabelled_log_odds
        known = np.append(known, rest[np.argsort(np.abs(log_odds))[:10]])
    foretold, errors = sigmoid(-np.abs(log_odds)).sum(), np.sum((log_odds > 0) != is_spam[rest])
    assert 0.4 < (foretold + 5) / (errors + 5) < 2.5
    assert np.mean(sigmoid(log_odds[is_spam[rest]]) > DEFAULT_CUTOFFS.spam) > 0.6


def test_the_starter_is_heeded_only_where_the_labels_agree_with_it():
    (theirs, their_spam), (examples, is_spam), (mailbox, truth) = (
        overlapping(1000, 1, 30),
        overlapping(30, 2, 30),
        overlapping(600, 3, 30),
    )
    alone, helped, misled = (
        train(examples, is_spam, mailbox, starter=starter).unlabelled_log_odds
        for starter in (None, train(theirs, their_spam).filter, train(theirs, ~their_spam).filter)
    )
    assert np.corrcoef(helped, truth)[0, 1] > np.corrcoef(alone, truth)[0, 1]
    assert np.array_equal(misled, alone)
