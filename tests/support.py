"""Made-up messages for the tests, and short ways to store and find them."""

import csv
import random

from triage.actions import browsing, importing

WORDS = {
    "spam": "WIN FREE prize claim cash urgent offer bonus call 09061701461 £500 voucher winner txt STOP loan now",
    "ham": "dinner tonight home later sorry train meeting mum lunch tomorrow thanks see you love kids late soon",
}
COMMON = "the a to for and is your at on it with this"


def sentence(label, seed, length=14):
    chance, own = random.Random(f"{label}{seed}"), WORDS[label].split()
    return " ".join(chance.choice(own if chance.random() < 0.7 else COMMON.split()) for _ in range(length))


def rows(count, labelled=True, start=0):
    """Return (label, sender, text) rows. Every third is spam."""
    labels = ((number, "ham" if number % 3 else "spam") for number in range(start, start + count))
    return [(label * labelled, f"+4477009{number:05}", sentence(label, number)) for number, label in labels]


TAUGHT = rows(80) + rows(40, labelled=False, start=80)


def write_table(path, table):
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("label", "sender", "text"), *table])
    return path


def mail(subject, body, sender="Ann <ann@example.com>", headers=""):
    return f"From: {sender}\nSubject: {subject}\nDate: Tue, 12 Mar 2024 09:30:00 +0100\n{headers}\n{body}\n".encode()


def write_mbox(path, mails):
    path.write_bytes(b"".join(b"From ann@example.com Tue Mar 12 09:30:00 2024\n" + raw + b"\n" for raw in mails))
    return path


def store(engine, path, *labelling):
    return importing.run(engine, [importing.Request(path, importing.Labelling(*labelling))])


def store_texts(engine, tmp_path, *texts, sender=""):
    """Import unlabelled SMS, and return their ids."""
    before = len(engine.snapshot().table.ids)
    store(engine, write_table(tmp_path / f"texts{before}.csv", [("", sender, text) for text in texts]))
    return engine.snapshot().table.ids[before:].tolist()


def texts(engine, ids):
    return [stored.message.text for stored in browsing.load(engine, ids)]
