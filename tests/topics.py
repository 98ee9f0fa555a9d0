"""Made-up messages on a few topics, and short ways to file them."""

import random

from tests.support import COMMON, write_table
from triage.actions import importing
from triage.actions.categories import editing
from triage.actions.categories.importing import Filing

TOPICS = {
    "Codes": "verification code expires minutes share login passcode 482913 secure enter never anyone sign",
    "Parcels": "parcel delivery courier tracking arrives depot collect locker driver doorstep shipped between",
    "Family": "mum dinner grandma kids school birthday cake picnic uncle weekend hugs garden cousin",
    "Chess": "gambit bishop rook endgame tournament opening checkmate knight blitz rating pawn castle",
}
KNOWN = ("Codes", "Parcels", "Family")
BY_TAGS = Filing(use_tags=True)


def about(topic, seed, length=12):
    chance = random.Random(f"{topic}{seed}")
    return " ".join(chance.choice((TOPICS[topic] if chance.random() < 0.7 else COMMON).split()) for _ in range(length))


def topic_rows(count, start=0, topics=KNOWN, tagged=True):
    """Return `count` (label, sender, text) rows of each topic in turn."""
    return [(topic * tagged, "", about(topic, seed)) for seed in range(start, start + count) for topic in topics]


def store_filed(engine, path, rows, filing=BY_TAGS):
    return importing.run(engine, [importing.Request(write_table(path, rows), filing=filing)])


def teach_topics(engine, folder):
    """Store 24 filed SMS with ids from 1, and 30 that are not filed."""
    store_filed(engine, folder / "filed.csv", topic_rows(8))
    store_filed(engine, folder / "new.csv", topic_rows(10, start=100, tagged=False))
    return engine


def id_of(engine, name):
    return editing.find(engine, name).id


def names(engine):
    return [category.name for category in engine.snapshot().categories.by_id.values()]


def filed(engine):
    """Return the name of the category that each message is filed under, or None."""
    snapshot = engine.snapshot().categories
    return [getattr(snapshot.by_id.get(one), "name", None) for one in snapshot.table.categories.filed.tolist()]


def sorted_into(engine, ids):
    snapshot = engine.retrain().categories
    return [getattr(snapshot.status_of(one).sorted_into, "name", None) for one in ids]
