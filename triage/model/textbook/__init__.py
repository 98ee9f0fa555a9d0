"""Naive Bayes as the textbooks give it, for any number of classes. `triage evaluate` compares the filter with these."""

from enum import StrEnum


class Model(StrEnum):
    MULTINOMIAL = "multinomial"
    BERNOULLI = "bernoulli"
    GAUSSIAN = "gaussian"
