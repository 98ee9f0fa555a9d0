"""Measure the filter on public corpora, beside its peers.

    python -m tests.bench.accuracy FOLDER [answers errors early troubles rare flips]

See `corpora` for what the folder holds. Each study passes over the corpora that are absent.
"""

import os
import sys
import tempfile
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from tests.bench import troubles as troubled
from tests.bench.corpora import Corpus, names_in
from tests.bench.learners import Triage, peers_for
from triage.actions import browsing, labelling
from triage.actions.reports import forecasting
from triage.message import Label
from triage.model.scorer import PRESETS

SEEN_BY_STARTER = "sms-uci", "spamassassin"
DRAWS = {"first 30%": 1, "older half": 1, "random half": 2, "100 random": 3, "200 answers": 2}
TASKS = {
    "sms-uci": ["first 30%", "random half", "100 random", "200 answers"],
    "sms-indonesian": ["random half"],
    "sms-chinese": ["random half", "100 random"],
    "spamassassin": ["older half", "random half", "100 random", "200 answers"],
    "enron1": ["random half", "100 random", "200 answers"],
}


@contextmanager
def fresh(learner_type, corpus, starter="off"):
    os.environ["TRIAGE_STARTER"] = starter
    with tempfile.TemporaryDirectory() as folder:
        learner = learner_type(corpus, Path(folder))
        yield learner
        if learner_type is Triage:
            learner.engine.close()


def starter_for(corpus):
    """On, as by default, unless it has seen the answers."""
    return "off" if corpus.name in SEEN_BY_STARTER else "on"


def table(*rows):
    lines = [rows[0], ["---", *["--:"] * (len(rows[0]) - 1)], *rows[1:]]
    print("\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), end="\n\n", flush=True)


def trial(learner_type, corpus, task, seed):
    """Return the scores, the truth and the verdicts of the messages that were not learned from."""
    in_order = task in ("first 30%", "older half")
    order = np.arange(len(corpus)) if in_order else np.random.default_rng(seed).permutation(len(corpus))
    with fresh(learner_type, corpus) as learner:
        if task == "200 answers":
            known = learner.ask(order, 20)
        else:
            learner.fit(known := order[: {"first 30%": 1674, "100 random": 100}.get(task, len(order) // 2)])
        rest = np.setdiff1d(order, known)
        return learner.score(rest), corpus.is_spam[rest], getattr(learner, "verdicts", None)


def errors_and_ranking(trials):
    each = [(np.sum((scores > 0) != truth), 100 * (1 - roc_auc_score(truth, scores))) for scores, truth, _ in trials]
    return np.mean(each, axis=0)


def answers(load, names):
    """Answer Review's questions one at a time, and look at the rest of the mailbox, and at Insights' estimates."""
    stages, seen, checks = (25, 50, 100, 200), [], []
    for corpus in map(load, names):
        pool, new = np.split(
            np.random.default_rng(0).permutation(len(corpus))[:5000], [min(3000, len(corpus) * 3 // 4)]
        )
        with fresh(Triage, corpus, starter_for(corpus)) as learner:
            known = learner.ask(pool, rounds=0)
            for stage in stages:
                known = np.append(known, learner.answer(pool, stage - len(known), each=1))
                scores = learner.score(rest := np.setdiff1d(pool, known))
                said, truth = learner.verdicts, corpus.is_spam[rest]
                odds = (np.sum(1 / (1 + np.exp(np.abs(scores)))) + 5) / (np.sum((scores > 0) != truth) + 5)
                seen.append(
                    (np.mean(said != "unsure"), *(np.mean(said[side] == "spam") for side in (truth, ~truth)), odds)
                )
                checks += estimate_checks(learner, learner.score(new), corpus.is_spam[new])
    seen = np.reshape(seen, (len(names), len(stages), -1))
    cell = "{:.0%} / {:.0%} / {:.2%}".format
    table(
        ("Sorted / spam caught / ham lost", *(f"{stage} answers" for stage in stages)),
        *(
            (name, *(cell(*one) for one in row))
            for name, row in zip([*names, "**Mean**"], [*seen, seen.mean(axis=0)], strict=True)
        ),
        ("Errors foretold over errors made", *(f"{ratio:.1f}" for ratio in np.exp(np.log(seen[..., 3]).mean(axis=0)))),
    )
    rows = []
    for name in dict.fromkeys(name for name, *_ in checks):
        (estimate, low, high), truth = map(
            np.transpose, zip(*(rest for one, *rest in checks if one == name), strict=True)
        )
        inside = np.sum((low <= truth) & (truth <= high))
        rows.append((name, f"{estimate.mean():.2%}", f"{truth.mean():.2%}", f"{inside} of {len(truth)}"))
    table(("Insights", "Mean estimate", "Mean truth", "Truth in range"), *rows)


def estimate_checks(learner, scores, truth):
    """Return the name, the estimate and the truth, on new messages, of each figure that Insights gives."""
    if (found := forecasting.estimates(learner.engine, learner.corpus.messages[0].kind)) is None:
        return []
    checks = [("End of the learning curve", found.curve[-1][1], np.mean((scores > 0) != truth))]
    for name in ("Balanced", "Strict"):
        lost, caught, _ = found.mailbox.outcome(PRESETS[name])
        is_accused = scores >= np.log(PRESETS[name].spam / (1 - PRESETS[name].spam))
        checks += [(f"{name}: ham lost", lost, is_accused[~truth].mean())]
        checks += [(f"{name}: spam caught", caught, is_accused[truth].mean())]
    return checks


def errors(load, names):
    rows, figures, everything = [], [], []
    for name, task in ((known, task) for known in TASKS if known in names for task in TASKS[known]):
        learners = Triage, *peers_for(task)
        ours, *theirs = ([trial(one, load(name), task, seed) for seed in range(DRAWS[task])] for one in learners)
        (wrong, ranking), best = errors_and_ranking(ours), np.min(list(map(errors_and_ranking, theirs)), axis=0)
        scores, truth, verdicts = map(np.concatenate, zip(*ours, strict=True))
        lost, unsure = np.mean(verdicts[~truth] == "spam"), np.mean(verdicts == "unsure")
        counts = f"{len(ours[0][0]):,}", f"{wrong:,.0f}", f"{best[0]:,.0f}"
        rows.append((f"{name}, {task}", *counts, f"{ranking:.3f}", f"{best[1]:.3f}", f"{lost:.2%}", f"{unsure:.1%}"))
        figures.append(((wrong + 1) / (best[0] + 1), (ranking + 0.005) / (best[1] + 0.005), lost, unsure))
        everything.append((scores, truth, np.full(len(truth), 1 / len(ours))))
    ratios, (lost, unsure) = np.exp(np.log(np.array(figures)[:, :2]).mean(axis=0)), np.mean(figures, axis=0)[2:]
    rows.append(
        ("**All**", "", f"**{ratios[0]:.2f}**", 1, f"**{ratios[1]:.2f}**", 1, f"**{lost:.2%}**", f"**{unsure:.1%}**")
    )
    table(
        ("Learned from", "Judged", "Errors", "Best peer", "1 − AUC, %", "Best peer", "Ham called spam", "Unsure"), *rows
    )

    scores, truth, weights = map(np.concatenate, zip(*everything, strict=True))
    bands = np.digitize(1 / (1 + np.exp(-scores)), edges := [0.01, 0.05, 0.15, 0.4, 0.6, 0.85, 0.95, 0.99])
    shown = [f"{low:.0%}–{high:.0%}" for low, high in zip([0, *edges], [*edges, 1], strict=True)]
    table(
        ("Shown as", *shown),
        ("Really spam", *(f"{x:.1%}" for x in np.bincount(bands, truth * weights) / np.bincount(bands, weights))),
    )


def early(load, names):
    """The first answers, when a file has labelled none of the messages, or only those of one class."""
    rounds, rows = {4: (2, 2), 10: (3, 2), 30: (4, 5)}, []
    for start, is_spam, count in (("No labels", True, 0), ("400 spam", True, 400), ("400 ham", False, 400)):
        shares = np.zeros((len(names), 2, len(rounds), 3))
        for place, seed in np.ndindex(shares.shape[:2]):
            corpus = load(names[place])
            order = np.random.default_rng(seed).permutation(len(corpus))[:3000]
            side = order[corpus.is_spam[order] == is_spam]
            pool = order[~np.isin(order, known := side[: min(count, len(side) // 2)])]
            with fresh(Triage, corpus, starter_for(corpus)) as learner:
                learner.fit(known)
                learner.ask(pool, rounds=0)
                for step, pace in enumerate(rounds.values()):
                    known = np.append(known, learner.answer(pool, *pace))
                    learner.score(rest := np.setdiff1d(pool, known))
                    said, truth = learner.verdicts, corpus.is_spam[rest]
                    wrong = np.mean(said[~truth] == "spam"), np.mean(said[truth] == "ham")
                    shares[place, seed, step] = *wrong, np.mean(said == "unsure")
        (lost, missed, unsure), worst = shares.mean(axis=(0, 1)).T, shares.mean(axis=1).max(axis=0).T[0]
        rows.append((f"{start}: ham called spam", *map("{:.2%} ({:.2%})".format, lost, worst)))
        rows.append((f"{start}: spam called ham", *map("{:.0%}".format, missed)))
        rows.append((f"{start}: unsure", *map("{:.0%}".format, unsure)))
    table(("Starting from", *(f"{answers} answers" for answers in rounds)), *rows)


def troubles(load, names):
    """Learn from a random half, as from files, and judge the other half."""
    rows = []
    for corpus in (load(name) for name in SEEN_BY_STARTER if name in names):
        for name, trouble in troubled.of(corpus).items():
            is_spam, verdicts = troubled.verdicts(corpus, trouble)
            shares = np.mean(verdicts[is_spam] > 0), np.mean(verdicts[is_spam] < 0), np.mean(verdicts[~is_spam] > 0)
            rows.append((f"{corpus.name}: {name}", *map(str.format, ("{:.0%}", "{:.1%}", "{:.2%}"), shares)))
    table(("Trouble", "Spam caught", "Spam called ham", "Ham called spam"), *rows)


def rare(load, names):
    """How soon Review finds spam that is 2% of a mailbox. Chance needs 50 questions for each."""
    rows = []
    for name in (name for name in ("sms-uci", "sms-india", "enron1") if name in names):
        corpus = load(name)
        ham = np.flatnonzero(~corpus.is_spam)[:2000]
        for setting in ("off",) if name == "sms-uci" else ("off", "on"):
            found = []
            for random in map(np.random.default_rng, range(3)):
                pool = random.permutation([*ham, *random.permutation(np.flatnonzero(corpus.is_spam))[: len(ham) // 49]])
                with fresh(Triage, corpus, setting) as learner:
                    found.append(corpus.is_spam[learner.ask(pool, 50, each=1)])
            firsts = ", ".join(str(one.argmax() + 1) if one.any() else "over 50" for one in found)
            rows.append((f"{name}, starter {setting}", firsts, f"{np.sum(found) / 3:.0f} of {len(ham) // 49}"))
    table(("Spam is 2%", "First spam at question", "Found in 50 questions"), *rows)


def flips(load, names):
    rows = []
    for corpus in (load(name) for name in ("sms-uci", "spamassassin") if name in names):
        shares = []
        for seed in range(3):
            flipped = np.random.default_rng(seed).permutation(len(corpus))[: len(corpus) // 50]
            given = corpus.is_spam ^ np.isin(np.arange(len(corpus)), flipped)
            with fresh(Triage, corpus) as learner:
                learner.ask(np.arange(len(corpus)), rounds=0)
                stored = list(browsing.load(learner.engine, learner.engine.snapshot().table.ids))
                for label, side in zip(Label, (given, ~given), strict=True):
                    labelling.label(learner.engine, [one.id for one in stored if side[one.position]], label)
                top = browsing.load(learner.engine, learner.engine.retrain().suspects[: len(flipped)])
                listed = [one.position for one in top]
            shares.append(f"{np.isin(flipped, listed).mean():.0%}")
        rows.append((corpus.name, len(flipped), ", ".join(shares)))
    table(("2% of labels flipped", "Flips", "Among as many top suspects"), *rows)


def main():
    folder, studies = (
        Path(sys.argv[1]),
        {study.__name__: study for study in (answers, errors, early, troubles, rare, flips)},
    )
    load = cache(partial(Corpus, folder))
    for name in sys.argv[2:] or studies:
        studies[name](load, names_in(folder))


if __name__ == "__main__":
    main()
