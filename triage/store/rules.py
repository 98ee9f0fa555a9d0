"""Rules that sort every message of a sender, a domain or a mailing list."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, func, insert, or_, select

from triage.addresses import TAIL_DIGITS, Patterns, Value
from triage.message import Label
from triage.store import meta
from triage.store.bulk import Ids, among_texts, spread
from triage.store.meta import Change
from triage.store.schema import messages, rules


def every(connection: Connection) -> dict[str, Label]:
    return {pattern: Label(label) for pattern, label in connection.execute(select(rules).order_by(rules.c.pattern))}


def write(connection: Connection, labels: Mapping[str, Label | None]) -> None:
    """Set each pattern's rule, or with None remove it."""
    connection.execute(delete(rules).where(rules.c.pattern.in_(among_texts(labels))))
    if rows := [{"pattern": pattern, "label": label.value} for pattern, label in labels.items() if label]:
        connection.execute(insert(rules), rows)
    meta.bump(connection, Change.RULES)


def matcher(connection: Connection) -> Patterns[Label]:
    # Of two rules for spellings of one number the later is taken, and that must be the ham rule.
    return Patterns(dict(sorted(every(connection).items(), key=lambda rule: rule[1] is Label.HAM)))


def signs(connection: Connection, ids: Ids) -> NDArray[np.int8]:
    """Return the sign of the rule that covers each message."""
    found = covered(connection, matcher(connection))
    values = [1 if label is Label.SPAM else -1 for label in found.values()]
    return spread(ids, np.array(list(found), np.int64), np.array(values, np.int64))


def covered(connection: Connection, patterns: Patterns[Value]) -> dict[int, Value]:
    """Return the value of each stored message that a pattern covers, by id."""
    if not patterns:
        return {}
    address = messages.c.address
    may_match = or_(
        address.in_(among_texts(patterns.values)),
        func.substr(address, -TAIL_DIGITS).in_(among_texts(patterns.numbers_by_tail)),
        func.substr(address, func.instr(address, "@")).in_(among_texts(patterns.values)),
        ("list:" + messages.c.list_id).in_(among_texts(patterns.values)),
    )
    rows = connection.execute(select(messages.c.id, address, messages.c.list_id).where(may_match))
    matches = ((message_id, patterns.match(sender, list_id)) for message_id, sender, list_id in rows)
    return {message_id: value for message_id, value in matches if value is not None}
