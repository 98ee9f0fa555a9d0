"""Hand every part of a score back to the words, or the signals, that it came from."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from triage.message import Message, Verdict
from triage.model import evidence
from triage.model.arrays import Floats, Ints, sigmoid
from triage.model.bayes import damping
from triage.model.evidence import GROUPS, Field
from triage.model.features import Features, extract
from triage.model.filter import Filter
from triage.model.letters import as_seen, seen_offsets
from triage.model.scorer import Correction, Cutoffs, Scorer
from triage.model.tokens import Spans, Texts

_SHOWN_FIELDS: tuple[Field, ...] = ("sender", "subject", "text")
_MOST_WORDS_CUT = 6
_HEADER_SIGNALS = {
    "The route it took": ("received", "x-received", "x-originating"),
    "Its mailing-list headers": ("list-", "x-beenthere", "x-mailman", "precedence", "mailing-list", "errors-to"),
    "Whom it was sent to": ("to:", "cc:", "delivered-to", "x-original-to", "envelope-to"),
    "Where replies and bounces go": ("from:", "reply-to", "return-path", "sender"),
    "Its place in a conversation": ("in-reply-to", "references", "thread-"),
    "Its signatures": ("dkim", "arc-", "domainkey", "x-google-dkim"),
    "The program that sent it": ("x-mailer", "user-agent", "message-id", "x-mimeole"),
    "Its format and attachments": ("content-", "mime-"),
    "When it was sent": ("date", "delivery-date"),
}
_CORRECTIONS = {
    Correction.UNASKED_FAMILY: "One of many like messages, none of which you have marked yet",
    Correction.BOILERPLATE_OF_SPAM: "Like a message you marked as spam, but only in text that many others share",
    Correction.LIKE_HAM: "Nearly the same as a message you marked as ham",
    Correction.LIKE_HAM_BUT_FOR_LINKS: "Nearly the same as a message you marked as ham, but it links to another site",
    Correction.FORGED_SENDER: "Your rule does not apply: the sender failed the DMARC check, and may be forged",
    Correction.LIKE_SPAM: "Nearly the same as a message you marked as spam",
    Correction.HAM_RULE: "Your rule: always ham from this sender",
    Correction.SPAM_RULE: "Your rule: always spam from this sender",
}
_PADDING = "Text that looks like padding"


class Word(NamedTuple):
    field: str
    start: int
    end: int
    text: str
    weight: float


class Signal(NamedTuple):
    name: str
    weight: float
    is_correction: bool = False


class Explanation(NamedTuple):
    """`baseline` and the weights of all words and signals add up to `log_odds`."""

    log_odds: float
    baseline: float
    words: list[Word]
    signals: list[Signal]

    @property
    def probability(self) -> float:
        return float(sigmoid(np.array(self.log_odds)))

    def by_word(self) -> list[tuple[str, float]]:
        """Add up the occurrences of each word, and list the most spam-like first."""
        totals: dict[str, float] = defaultdict(float)
        for word in self.words:
            totals[word.text.lower()] += word.weight
        return sorted(totals.items(), key=lambda total: -total[1])


def explain(scorer: Scorer, message: Message, rule: int, message_id: int | None) -> Explanation:
    features = extract([message], message.kind)
    counted, baseline, words, signals = (
        explain_by(scorer.filter, message, features) if scorer.filter else Explanation(0.0, 0.0, [], [])
    )
    (log_odds,), (correction,), (followed_id,) = scorer.corrected(
        np.array([counted]), features, np.array([rule], np.int8)
    )
    if correction:
        name = _CORRECTIONS[Correction(correction)]
        if followed_id == message_id and correction in (Correction.LIKE_HAM, Correction.LIKE_SPAM):
            name = f"You marked this message as {'spam' if log_odds > 0 else 'ham'}"
        signals.insert(0, Signal(name, float(log_odds - counted), is_correction=True))
    return Explanation(float(log_odds), baseline, words, signals)


def explain_by(filter: Filter, message: Message, features: Features) -> Explanation:
    """Explain what the counts alone say, with no correction."""
    scores = filter.weights.group_scores(features)
    padding = filter.padding(features, scores)
    untrusted = filter.linear(scores) + padding
    trust = float(filter.trust.of(untrusted)[0])
    factors = trust * damping(filter.weights.of(features.buckets()), features)[0] * filter.linear.slopes
    words, signals = attribute(message, filter.weights.of, factors)
    if padding[0]:
        signals.append(Signal(_PADDING, trust * float(padding[0])))
    return Explanation(float(filter.trusted(untrusted)[0]), trust * filter.linear.baseline, words, signals)


def deciding_words(
    scorer: Scorer, message: Message, why: Explanation, cutoffs: Cutoffs
) -> tuple[list[str], Verdict] | None:
    """Find a few words without which the verdict would lie on the other side, by cutting them and judging again."""
    sign = 1 if why.log_odds > 0 else -1
    if any(signal.is_correction for signal in why.signals):
        return None
    strongest = [word for word, weight in why.by_word()[::sign][:_MOST_WORDS_CUT] if sign * weight > 0]
    shortened = [_without(message, why, strongest[: count + 1]) for count in range(len(strongest))]
    verdicts = scorer.scores(extract(shortened, message.kind), np.zeros(len(shortened), np.int8)).verdicts(cutoffs)
    if -sign not in verdicts:
        return None
    return strongest[: int(np.argmax(verdicts == -sign)) + 1], Verdict.HAM if sign > 0 else Verdict.SPAM


def _without(message: Message, why: Explanation, unwanted: list[str]) -> Message:
    fields = {field: getattr(message, field) or "" for field in _SHOWN_FIELDS}
    spans = [word for word in why.words if word.text.lower() in unwanted]
    for field, value in fields.items():
        cuts = [0, *(edge for word in spans if word.field == field for edge in (word.start, word.end)), len(value)]
        fields[field] = "".join(value[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return message._replace(sender=fields["sender"], subject=fields["subject"], text=fields["text"])


def attribute(message: Message, weigh: Callable[[Ints], Floats], factors: Floats) -> tuple[list[Word], list[Signal]]:
    """Share out a score in which each bucket's weight is multiplied by the factor of its group."""
    shares: dict[Field, list[tuple[Spans, Floats]]] = defaultdict(list)
    for field, spans, weights in _shares(message, weigh, factors):
        shares[field].append((spans, weights))
    words = [word for field in _SHOWN_FIELDS for word in _words(field, getattr(message, field) or "", shares[field])]

    totals: dict[str, float] = defaultdict(float)
    for _, weights in shares["signals"]:
        totals.update(zip(map(str, evidence.signal_names(message)), weights, strict=True))
    totals["Where its links lead"] = sum(weights.sum() for _, weights in shares["links"])
    totals["Who is on it"] = sum(weights.sum() for _, weights in shares["people"])
    for spans, weights in shares["headers"]:
        lines = evidence.header_lines(message)
        line_of = np.searchsorted(np.cumsum([len(line) + 1 for line in lines]), spans.starts)
        for line, weight in zip(lines, np.bincount(line_of, weights, len(lines)), strict=True):
            names = (name for name, openings in _HEADER_SIGNALS.items() if line.startswith(openings))
            totals[next(names, "Its other headers")] += weight
    return words, [Signal(name, float(weight)) for name, weight in totals.items() if weight]


def _shares(
    message: Message, weigh: Callable[[Ints], Floats], factors: Floats
) -> Iterator[tuple[Field, Spans, Floats]]:
    """Yield what each occurrence of each feature adds. A feature counts once, so its occurrences share it."""
    feature_spans = list(evidence.feature_spans([message], message.kind))
    for group, factor in zip(GROUPS[message.kind], factors, strict=True):
        found = [(part, part.buckets()) for part in feature_spans if part.group is group]
        present, occurrences = np.unique(np.concatenate([buckets for _, buckets in found]), return_counts=True)
        for part, buckets in found:
            yield part.field, part.spans, factor * weigh(buckets) / occurrences[present.searchsorted(buckets)]


def _words(field: Field, value: str, shares: list[tuple[Spans, Floats]]) -> Iterator[Word]:
    """Spread each share evenly over the visible characters of its span, and add those up by word."""
    seen, offsets = as_seen(value), seen_offsets(value)
    read = evidence.excerpt(seen) if field == "text" else evidence.short_field(value)
    text = Texts([evidence.without_brackets(read) if field == "sender" else read])
    visible_before: Ints = np.concatenate([[0], np.cumsum(text.visible)])
    steps = np.zeros(visible_before[-1] + 1)
    for spans, weights in shares:
        first, after = visible_before[spans.starts], visible_before[spans.ends]
        np.add.at(steps, first, weights / (after - first))
        np.add.at(steps, after, -weights / (after - first))
    running = np.concatenate([[0], np.cumsum(np.cumsum(steps))])
    _, _, starts, ends = text.words
    totals = running[visible_before[ends]] - running[visible_before[starts]]
    for start, end, weight in zip((starts - 1).tolist(), (ends - 1).tolist(), totals.tolist(), strict=True):
        if abs(weight) > 1e-9:
            unread = len(seen) - len(read) if start >= evidence.HEAD else 0
            start, end = int(offsets[start + unread]), int(offsets[end + unread])
            yield Word(field, start, end, value[start:end], weight)
