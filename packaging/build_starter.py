"""Build resources/starter.npz from two public corpora.

    python packaging/build_starter.py SMSSpamCollection spamassassin.mbox spamassassin.labels

The labels file has one word a line, spam or ham, for each mail of the mbox in turn.
"""

import argparse
from pathlib import Path

import numpy as np

from triage import formats
from triage.message import Kind, Label, Message
from triage.model import starter
from triage.model.features import extract
from triage.model.filter import Filter
from triage.model.training import examples_among

CREDIT = (
    "Hashed weights from the SMS Spam Collection v.1 (Tiago Almeida and José María Gómez Hidalgo, 2011) "
    "and the Apache SpamAssassin public mail corpus. Their makers labelled them."
)


def read(path: Path) -> list[Message]:
    return [formats.decode(entry) for entry in formats.Reading(path) if isinstance(entry, Message | formats.RawMail)]


def build(messages: list[Message], labels: list[Label | None], kind: Kind) -> Filter:
    # Other people's senders and mail servers say nothing about the user's.
    wording = [Message(kind, message.text, subject=message.subject) for message in messages]
    features = extract(wording, kind)
    is_spam = np.array([label is Label.SPAM for _, label in zip(messages, labels, strict=True)])
    rows = examples_among(np.arange(len(messages)), features.copy_keys, is_spam)
    return starter.build(features.take(rows), is_spam[rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("sms", "mbox", "labels"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "resources" / "starter.npz")
    options = parser.parse_args()
    sms = read(options.sms)
    starters = {
        Kind.SMS: build(sms, [message.imported_label for message in sms], Kind.SMS),
        Kind.EMAIL: build(read(options.mbox), list(map(Label, options.labels.read_text().split())), Kind.EMAIL),
    }
    options.out.write_bytes(starter.to_bytes(starters, CREDIT))
    print(f"Wrote {options.out.stat().st_size:,} bytes to {options.out}.")


if __name__ == "__main__":
    main()
