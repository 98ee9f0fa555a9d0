"""Labelled corpora in a folder: NAME.tsv (label, tab, text), or NAME.mbox[.xz] with one label a line in NAME.labels."""

import csv
import re
from functools import cached_property

import numpy as np

from triage import formats
from triage.message import Label, Message


class Corpus:
    def __init__(self, folder, name):
        self.name = name
        self.path = next(path for path in folder.glob(f"{name}.*") if path.suffix != ".labels")
        entries = formats.Reading(self.path)
        self.messages = [formats.decode(entry) for entry in entries if isinstance(entry, Message | formats.RawMail)]
        self.is_mail = self.messages[0].raw is not None
        labels = (
            (folder / f"{name}.labels").read_text().split()
            if self.is_mail
            else [m.imported_label for m in self.messages]
        )
        self.is_spam = np.array([label == Label.SPAM for _, label in zip(self.messages, labels, strict=True)])

    def __len__(self):
        return len(self.messages)

    @cached_property
    def texts(self):
        """What a peer reads: the same decoded headers and text that Triage gets."""
        return ["\n".join([*map(": ".join, message.headers), message.text[:20_000]]) for message in self.messages]

    def write(self, rows, stem, as_mail=False):
        """Write some messages without their labels."""
        if self.is_mail or as_mail:
            plain = b"Content-Type: text/plain; charset=utf-8\n\n"
            mails = (self.messages[row].raw or plain + self.messages[row].text.encode() for row in rows)
            escaped = (re.sub(rb"(?m)^>*From ", rb">\g<0>", raw).rstrip(b"\n") for raw in mails)
            stem.with_suffix(".mbox").write_bytes(
                b"".join(b"From - Thu Jan  1 00:00:00 2004\n%b\n\n" % raw for raw in escaped)
            )
            return stem.with_suffix(".mbox")
        with stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows([("label", "text"), *(("", self.messages[row].text) for row in rows)])
        return stem.with_suffix(".csv")


def names_in(folder):
    return sorted({path.name.split(".")[0] for path in folder.iterdir() if path.suffix in (".tsv", ".labels")})
