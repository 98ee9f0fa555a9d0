"""Each sample file holds one trap of its format; expected.json says what a right reading gives."""

import json
from collections import Counter

import pytest

from tests.formats.helpers import CASES, read


def snapshot():
    return {path: path.read_bytes() for path in CASES.rglob("*") if path.is_file()}


@pytest.mark.parametrize("case", json.loads((CASES / "expected.json").read_bytes()), ids=lambda case: case["file"])
def test_sample_is_read_right_and_left_unchanged(case):
    before = snapshot()
    messages, problems = read(CASES / case["file"])
    kept = [message for message in messages if not message.left_out]
    shown = "\0".join(field or "" for message in kept for field in (message.sender, message.subject, message.text))
    labels = {label: sum(message.imported_label == label for message in kept) for label in ("spam", "ham")}

    assert len(kept) == case["count"]
    assert bool(problems) == case.get("damaged", False)
    assert [text for text in case["contains"] if text not in shown] == []
    assert [text for text in case["absent"] if text in shown] == []
    assert labels == case.get("labels", {"spam": 0, "ham": 0})
    found = {
        "dates": [message.date and message.date.isoformat() for message in kept],
        "subjects": [message.subject for message in kept],
        "kinds": Counter(message.kind for message in kept),
    }
    assert found == {name: case.get(name, value) for name, value in found.items()}
    assert snapshot() == before
