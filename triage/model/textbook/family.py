"""Multinomial, Bernoulli and Gaussian Naive Bayes. Each supplies a log likelihood; the base does the rest."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from triage.model.arrays import Floats, Ints

# Maximum likelihood, Laplace and MAP estimates differ only in the pseudo-count added to every count.
MAXIMUM_LIKELIHOOD = 0.0
LAPLACE = 1.0


def map_estimate(concentration: float) -> float:
    """Return the pseudo-count for the mode of the posterior, under a Dirichlet or Beta prior with this parameter."""
    if concentration < 1:
        raise ValueError("A prior with a parameter below 1 has no mode.")
    return concentration - 1


class WordCounts(NamedTuple):
    """A sparse table: document `rows[i]` holds word `words[i]`, `counts[i]` times."""

    rows: Ints
    words: Ints
    counts: Ints
    shape: tuple[int, int]

    def present(self) -> "WordCounts":
        return self._replace(counts=np.ones_like(self.counts))

    def by_class(self, classes: Ints) -> Floats:
        shape = int(classes.max()) + 1, self.shape[1]
        cells = classes[self.rows].astype(np.intp) * shape[1] + self.words
        return np.bincount(cells, self.counts, shape[0] * shape[1]).astype(float).reshape(shape)

    def times(self, table: NDArray[Any]) -> Floats:
        """Multiply by a table of classes and words, giving one of documents and classes."""
        return np.column_stack([np.bincount(self.rows, self.counts * row[self.words], self.shape[0]) for row in table])


Data = TypeVar("Data", WordCounts, Floats)


class NaiveBayes(ABC, Generic[Data]):
    def fit(self, data: Data, labels: NDArray[Any]) -> Self:
        self.classes, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self.log_prior = np.log(sizes / sizes.sum())
        with np.errstate(divide="ignore"):  # maximum likelihood makes the unseen impossible
            self._fit(data, classes)
        return self

    def log_posterior(self, data: Data) -> Floats:
        """Bayes' rule, by row and class. Data that is impossible in every class leaves the prior as it is."""
        likelihood = self._log_likelihood(data)
        joint = self.log_prior + np.where(np.isinf(likelihood).all(axis=1, keepdims=True), 0, likelihood)
        posterior: Floats = joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)
        return posterior

    def predict(self, data: Data) -> NDArray[Any]:
        return np.asarray(self.classes[self.log_posterior(data).argmax(axis=1)])

    @abstractmethod
    def _fit(self, data: Data, classes: Ints) -> None: ...

    @abstractmethod
    def _log_likelihood(self, data: Data) -> Floats: ...


class Multinomial(NaiveBayes[WordCounts]):
    """A document is a number of draws from its class's distribution over words."""

    def __init__(self, pseudo_count: float = LAPLACE) -> None:
        self.pseudo_count = pseudo_count

    def _fit(self, data: WordCounts, classes: Ints) -> None:
        counts = data.by_class(classes) + self.pseudo_count
        self.log_word = np.log(counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny))

    def _log_likelihood(self, data: WordCounts) -> Floats:
        return data.times(self.log_word)


class Bernoulli(NaiveBayes[WordCounts]):
    """Each word is present or absent, and both are evidence. A Beta prior gives a pseudo-count for each."""

    def __init__(self, present: float = LAPLACE, absent: float = LAPLACE) -> None:
        self.present, self.absent = present, absent

    def _fit(self, data: WordCounts, classes: Ints) -> None:
        documents = np.bincount(classes)[:, None] + self.present + self.absent
        chance = (data.present().by_class(classes) + self.present) / documents
        self.certain = chance == 1
        self.log_present, self.log_absent = np.log(chance), np.log1p(-chance * ~self.certain)

    def _log_likelihood(self, data: WordCounts) -> Floats:
        seen = data.present()
        likelihood = self.log_absent.sum(axis=1) + seen.times(self.log_present - self.log_absent)
        # Kept apart from the sum, where it would be infinity less infinity.
        lacks_a_certain_word = seen.times(self.certain) < self.certain.sum(axis=1)
        return np.where(lacks_a_certain_word, -np.inf, likelihood)


class Variance(Enum):
    PER_CLASS_AND_FEATURE = auto()
    TIED_ACROSS_CLASSES = auto()
    TIED_ACROSS_FEATURES = auto()
    TIED_ACROSS_BOTH = auto()


class Gaussian(NaiveBayes[Floats]):
    """Each continuous signal is normal within each class. `floor` is a share of the widest variance, added to all."""

    def __init__(self, variance: Variance = Variance.PER_CLASS_AND_FEATURE, floor: float = 1e-9) -> None:
        self.variance, self.floor = variance, floor

    def _fit(self, data: Floats, classes: Ints) -> None:
        members = [data[classes == number] for number in range(len(self.classes))]
        self.means = np.array([rows.mean(axis=0) for rows in members])
        self.variances = np.array([rows.var(axis=0) for rows in members])
        if self.variance in (Variance.TIED_ACROSS_CLASSES, Variance.TIED_ACROSS_BOTH):
            self.variances[:] = np.exp(self.log_prior) @ self.variances
        if self.variance in (Variance.TIED_ACROSS_FEATURES, Variance.TIED_ACROSS_BOTH):
            self.variances[:] = self.variances.mean(axis=1, keepdims=True)
        self.variances += self.floor * (data.var(axis=0).max() or 1)

    def _log_likelihood(self, data: Floats) -> Floats:
        distances = (data[:, None, :] - self.means) ** 2 / self.variances
        likelihood: Floats = -0.5 * (distances + np.log(2 * np.pi * self.variances)).sum(axis=2)
        return likelihood
