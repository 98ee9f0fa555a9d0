"""Measure the categories.

python -m tests.bench.categories accuracy FOLDER    on corpora whose labels are categories, beside three peers
python -m tests.bench.categories speed [--mails N] [--categories K] [--filed N] [--database DB]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from triage.tuning import tune_process

LARGEST, FEW, DRAWS = 12, 5, 4
TAUGHT, MANY = 3, 20


def load(path):
    """Return the messages of a corpus's largest categories, oldest first, and the number of each one's category."""
    import numpy as np

    from tests.bench.corpora import Corpus
    from triage.message import Kind, Message

    if path.suffix == ".tsv":
        pairs = [line.split("\t", 1) for line in path.read_bytes().decode().split("\n") if line]
        names, messages = [name for name, _ in pairs], [Message(Kind.SMS, text) for _, text in pairs]
    else:
        names, messages = path.read_text().splitlines(), Corpus(path.parent, path.stem).messages
    numbers = {name: number for number, (name, _) in enumerate(Counter(names).most_common(LARGEST), 1)}
    kept = [row for row, name in enumerate(names) if name in numbers]
    return [messages[row] for row in kept], np.array([numbers[names[row]] for row in kept])


def splits(categories):
    """Yield each task's name, with its pairs of rows to learn from and rows to judge."""
    import numpy as np

    rows, random = np.arange(len(categories)), np.random.default_rng(0)
    older, newer = np.array_split(rows, 2)
    yield "older half", [(older, newer[np.isin(categories[newer], categories[older])])]
    members = [rows[categories == one] for one in np.unique(categories)]
    draws = (np.concatenate([random.choice(some, FEW, replace=False) for some in members]) for _ in range(DRAWS))
    yield f"{FEW} of each", [(known, np.setdiff1d(rows, known)) for known in draws]


def guess(features, categories, known, rest):
    """Train as the window does, with the messages to be judged lying unfiled in the mailbox."""
    import numpy as np

    from triage.model.categories.training import UNFILED_WANTED, examples_among, train

    filed_share = len(known) / (len(known) + len(rest))
    known = known[examples_among(categories[known], features.copy_keys[known])]
    unfiled = rest[np.unique(features.copy_keys[rest], return_index=True)[1][:UNFILED_WANTED]]
    model = train(features.take(known), categories[known], features.take(unfiled), filed_share)
    return model.classifier.guess(features.take(rest))


def with_strangers(features, categories):
    """Teach only some categories. Return the per cent of theirs sorted rightly, and of the others sorted at all."""
    import numpy as np

    from triage.model.categories.classifier import LIKELY

    random, figures = np.random.default_rng(0), []
    for _ in range(DRAWS):
        taught = random.choice(np.flatnonzero(np.bincount(categories) >= 2 * MANY), TAUGHT, replace=False)
        known = np.concatenate([random.choice(np.flatnonzero(categories == one), MANY, False) for one in taught])
        rest = np.setdiff1d(np.arange(len(categories)), known)
        shown, belongs = (
            guess(features, categories, known, rest).from_probability(LIKELY),
            np.isin(categories[rest], taught),
        )
        figures.append([(shown == categories[rest])[belongs].mean(), (shown > 0)[~belongs].mean()])
    return 100 * np.mean(figures, axis=0)


def ours(features, categories, known, rest):
    """Return the per cent of best guesses that are wrong, sorted, wrong among those, sure, and wrong among those."""
    import numpy as np

    from triage.model.categories.classifier import LIKELY, SURE

    guesses = guess(features, categories, known, rest)
    is_wrong, figures = guesses.categories != categories[rest], []
    for least in (LIKELY, SURE):
        is_shown = guesses.from_probability(least) > 0
        figures += [is_shown.mean(), is_wrong[is_shown].sum() / max(is_shown.sum(), 1)]
    return 100 * np.array([is_wrong.mean(), *figures])


def peers(messages, categories, known, rest):
    """Return the per cent wrong of three scikit-learn models, which read the same headers and text."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.naive_bayes import ComplementNB, MultinomialNB
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    texts = ["\n".join([*map(": ".join, message.headers), message.text[:20_000]]) for message in messages]
    is_mail = messages[0].raw is not None
    words = CountVectorizer(binary=True) if is_mail else CountVectorizer(analyzer="char_wb", ngram_range=(2, 5))
    examples, asked = words.fit_transform([texts[row] for row in known]), words.transform([texts[row] for row in rest])
    svm = make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(C=10, random_state=0, max_iter=5000))
    models = MultinomialNB(alpha=0.01), ComplementNB(), svm
    return [
        100 * (model.fit(examples, categories[known]).predict(asked) != categories[rest]).mean() for model in models
    ]


def accuracy(options):
    import numpy as np

    from triage.model.features import extract

    print("| Corpus | Learned from | Wrong | Best peer | Sorted | Wrongly | Sure | Wrongly |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    ratios, strangers = [], []
    for path in sorted([*options.folder.glob("*.labels"), *options.folder.glob("*.tsv")]):
        messages, categories = load(path)
        features = extract(messages, messages[0].kind)
        strangers.append(with_strangers(features, categories))
        for task, pairs in splits(categories):
            wrong, *shown = np.mean([ours(features, categories, *pair) for pair in pairs], axis=0)
            best = np.mean([peers(messages, categories, *pair) for pair in pairs], axis=0).min()
            ratios.append(wrong / best)
            print(
                f"| {path.stem} | {task} |", " | ".join(f"{one:.1f}" for one in (wrong, best, *shown)), "|", flush=True
            )
    print(f"\nErrors, as a geometric mean of the ratio to the best peer: {np.exp(np.log(ratios).mean()):.2f}")
    own, others = np.mean(strangers, axis=0)
    print(f"With {MANY} each of {TAUGHT} categories: {own:.0f}% of theirs sorted, {others:.0f}% of the others astray")


def speed(options):
    from tests.bench import synthetic
    from triage.actions import importing
    from triage.actions.categories import editing
    from triage.engine import search_index
    from triage.engine.core import Engine

    def in_window():
        command = [sys.executable, "-m", __spec__.name, "window", str(path)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    with tempfile.TemporaryDirectory() as folder:
        path, os.environ["TRIAGE_HOME"] = Path(folder, "triage.db"), folder
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        if options.database:
            with Engine(options.database, create=False) as original:
                original.database.copy_to(path)
        with Engine(path) as engine:
            if not options.database:
                mailbox = synthetic.write(Path(folder, "mail"), "mail", range(options.mails))
                importing.run(engine, [importing.Request(mailbox)])
            while search_index.index_more(engine):
                pass
            without, filed = in_window(), engine.snapshot().table.ids[: options.filed]
            for number in range(options.categories):
                editing.file_in_new(engine, filed[number :: options.categories], f"Category {number + 1}")
        figures = in_window()
    for name, value in figures.items():
        print(f"| {name} | {value}{f' ({without[name]} with no categories)' if name in without else ''} |")


def window(options):
    """Label a few messages, so that memory is compared after like work. Then file some, if there are categories."""
    import time

    import psutil

    from tests.bench.window import Stopwatch, milliseconds, peak_memory
    from triage.ui.window import category_wiring

    watch, figures = Stopwatch(options.database), {}
    session = watch.session

    def file_by_key(page, key):
        shown, before = page.reader.explained.id, session.snapshot.table.revision
        started = time.process_time()
        painted = watch.time(lambda: watch.press(key), lambda: page.reader.explained.id != shown)
        fresh = watch.time(
            lambda: None, lambda: session.snapshot.table.revision > before and session.snapshot.categories.is_fresh
        )
        spent = time.process_time() - started
        watch.until(watch.idle)
        return painted, painted + fresh, spent

    watch.until(watch.idle)
    for _ in range(3):
        watch.label_by_key(watch.browse)
    if session.snapshot.categories.by_id:
        watch.stall = 0
        painted, fresh, spent = zip(*(file_by_key(watch.browse, key) for key in "1212121"), strict=True)
        stall = watch.stall
        watch.time(lambda: watch.window.go_to(category_wiring.REVIEW), watch.idle)
        asked = [file_by_key(watch.window.categories.review, key)[0] for key in "1212121"]
        figures = {
            "Key to the next message painted": milliseconds(*painted),
            "Key to the next question painted, in Review": milliseconds(*asked),
            "Key to every category fresh": milliseconds(*fresh),
            "Processor time for that, all cores together": milliseconds(*spent),
            "Longest stall meanwhile": milliseconds(stall),
        }
    at_rest = f"{psutil.Process().memory_info().rss / 1_024_000:.0f} MB"  # in the units of `peak_memory`
    print(json.dumps(figures | {"Window's memory at rest": at_rest, "Window's peak memory": peak_memory()}))
    watch.window.close()


def main():
    tune_process()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("accuracy").add_argument("folder", type=Path)
    add = commands.add_parser("speed").add_argument
    add("--mails", type=int, default=100_000)
    add("--categories", type=int, default=12)
    add("--filed", type=int, default=20_000)
    add("--database", type=Path, help="measure a copy of this, and generate no mail")
    commands.add_parser("window").add_argument("database", type=Path)
    options = parser.parse_args()
    {"accuracy": accuracy, "speed": speed, "window": window}[options.command](options)


if __name__ == "__main__":
    main()
