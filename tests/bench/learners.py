"""Triage and its peers behind one face: `teach` rows, `ask` for rows, `judge` rows. Above 0 is spam."""

import shutil
import subprocess
import tempfile
from functools import cache

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from triage.actions import browsing, importing, labelling
from triage.actions.classifying import Classifier
from triage.actions.importing import Labelling, Request
from triage.actions.review import questions
from triage.engine.core import Engine
from triage.formats import Reading
from triage.message import Label


class Triage:
    """The product itself, from files to verdicts."""

    def __init__(self, corpus, folder):
        self.corpus, self.folder, self.engine = corpus, folder, Engine(folder / "triage.db")

    def fit(self, rows):
        for label in Label:
            self._import(rows[self.corpus.is_spam[rows] == (label is Label.SPAM)], label)

    def ask(self, pool, rounds, each=10):
        self._import(pool, None)
        return self.answer(pool, rounds, each)

    def answer(self, pool, rounds, each):
        asked = []
        for _ in range(rounds):
            chosen = list(browsing.load(self.engine, questions.next_questions(self.engine.train(), each)))
            for stored in chosen:
                asked.append(pool[stored.position])
                labelling.label(self.engine, [stored.id], Label.SPAM if self.corpus.is_spam[asked[-1]] else Label.HAM)
        return np.array(asked, int)

    def score(self, rows):
        found = list(Classifier(self.engine).records("", Reading(self.corpus.write(rows, self.folder / "test")), print))
        self.verdicts = np.array([record["verdict"] for record in found])
        return np.array([record["log_odds"] for record in found])

    def _import(self, rows, label):
        path = self.corpus.write(rows, self.folder / str(label))
        importing.run(self.engine, [Request(path, Labelling(False, label))])


class Peer:
    """No peer chooses questions, so each is lent the usual way: of ten, the eight nearest its boundary."""

    def __init__(self, corpus, folder):
        self.corpus, self.folder, self.known = corpus, folder, np.zeros(0, int)

    def fit(self, rows):
        self.known = rows

    def ask(self, pool, rounds):
        for _ in range(rounds):
            rest = pool[~np.isin(pool, self.known)]
            if len(set(self.corpus.is_spam[self.known])) == 2:
                rest = [*rest[np.argsort(np.abs(self.score(rest)))[:8]], *rest[:10]]
            self.known = np.append(self.known, list(dict.fromkeys(rest))[:10])
        return self.known


@cache
def counted(corpus, analyzer, ngram_range):
    return CountVectorizer(analyzer=analyzer, ngram_range=ngram_range).fit_transform(corpus.texts)


def seen_columns(counts, known):
    return counts[:, counts[known].getnnz(axis=0) > 0]


class Multinomial(Peer):
    def score(self, rows):
        counts = seen_columns(counted(self.corpus, "word", (1, 1)), self.known)
        model = MultinomialNB().fit(counts[self.known], self.corpus.is_spam[self.known])
        return model.predict_joint_log_proba(counts[rows]) @ [-1, 1]


class Svm(Peer):
    def score(self, rows):
        features = ("word", (1, 2)) if self.corpus.is_mail else ("char_wb", (2, 5))
        counts = seen_columns(counted(self.corpus, *features), self.known)
        model = make_pipeline(
            TfidfTransformer(sublinear_tf=True), LinearSVC(C=10, class_weight="balanced", random_state=0)
        )
        return model.fit(counts[self.known], self.corpus.is_spam[self.known]).decision_function(counts[rows])


class Bogofilter(Peer):
    def score(self, rows):
        is_spam = self.corpus.is_spam[self.known]
        with tempfile.TemporaryDirectory() as words:
            for flag, some in (("-s", self.known[is_spam]), ("-n", self.known[~is_spam]), ("-TT", rows)):
                path = self.corpus.write(some, self.folder / "mail", as_mail=True)
                said = subprocess.run(
                    ["bogofilter", "-C", "-d", words, "-M", flag, "-I", path], capture_output=True
                ).stdout
        return np.array(said.split(), float) - 0.5


def peers_for(task):
    """bogofilter is far behind when it must choose questions, and takes minutes over it."""
    return [Multinomial, Svm, *([Bogofilter] if shutil.which("bogofilter") and task != "200 answers" else [])]
