import pytest

from tests.support import write_table
from tests.topics import KNOWN, teach_topics, topic_rows


def keys(record):
    return record["category"], record["likely_category"], record["category_probability"]


def test_the_whole_loop(triage, tmp_path):
    triage("import", write_table(tmp_path / "new.csv", topic_rows(4, 100, tagged=False)))
    assert keys(triage("list", "--json")[0]) == (None, None, None)
    for topic in KNOWN:
        path = write_table(tmp_path / f"{topic}.csv", topic_rows(6, topics=[topic], tagged=False))
        triage("import", "--category", topic, path)
    (asked,) = triage("next", "--categories", "-n", 1, "--json")
    assert keys(asked)[:2] == (None, KNOWN[(asked["id"] - 1) % 3])
    assert triage("categorize", "family", 3, 6) == "Filed 2 messages under Family.\n"
    assert triage("categorize", "none", 9) == "Filed under no category.\n"
    family = {record["id"] for record in triage("list", "--category", "Family", "--json")}
    assert {3, 6, 25} <= family and not {1, 2, 9} & family
    assert 9 in {record["id"] for record in triage("list", "--search", "category:none", "--json")}
    assert "[Family]" in triage("list", "--category", "Family")
    assert "3 files" in triage("export", "--each-category", tmp_path / "out")

    (why,) = triage("explain", "--category", 1, "--json")
    total = why["baseline"] + sum(part["weight"] for part in why["words"] + why["signals"])
    assert (why["category"], total) == ("Codes", pytest.approx(why["log_odds"]))
    assert "in all: Codes against" in triage("explain", "--category", 1)


def test_classify_agrees_with_what_is_stored(triage, engine, tmp_path):
    teach_topics(engine, tmp_path)
    triage("import", write_table(tmp_path / "shop.csv", [("", "shop@example.com", "mum dinner grandma")]))
    triage("categories", "rule", "Parcels", "@example.com")
    judged = triage("classify", "--json", tmp_path / "new.csv", tmp_path / "shop.csv")
    for one, other in zip(judged, triage("list", "--json")[24:], strict=True):
        assert keys(one) == pytest.approx(keys(other))
    assert judged[-1]["likely_category"] == "Parcels"


def test_classify_trains_again_only_after_a_change(triage, engine, tmp_path, monkeypatch):
    teach_topics(engine, tmp_path)
    first = triage("classify", "--json", tmp_path / "new.csv")
    with monkeypatch.context() as patch:
        patch.delattr("triage.engine.categories.training.fit")
        assert triage("classify", "--json", tmp_path / "new.csv") == first
    triage("categories", "merge", "Codes", "Family")
    assert triage("classify", "--json", tmp_path / "new.csv")[0]["likely_category"] == "Family"


def test_changing_the_list(triage, tmp_path):
    triage("import", "--make-categories", write_table(tmp_path / "a.csv", topic_rows(2)))
    for change in ("add Work", "rename codes Logins", "merge Parcels Work", "merge Family Work", "move Work 1"):
        triage("categories", *change.split())
    triage("categories", "add", "Spare")
    triage("categories", "remove", "spare")
    triage("categories", "colour", "Work", "Pink")
    assert triage("categories", "rule", "Work", "list:Team.example.org", "--json") == [
        {"name": "Work", "colour": "pink", "messages": 4, "filed": 4, "rules": ["list:team.example.org"]},
        {"name": "Logins", "colour": "blue", "messages": 2, "filed": 2, "rules": []},
    ]


@pytest.mark.parametrize(
    "words",
    [
        "categorize Nope 1",
        "categorize Codes 999",
        "categories add codes",
        "categories remove Nope",
        "categories colour Codes plaid",
        "categories move Codes first",
        "list --category Nope",
    ],
)
def test_mistakes_get_a_sentence(triage, engine, tmp_path, words):
    triage("import", "--make-categories", write_table(tmp_path / "a.csv", topic_rows(1)))
    triage(*words.split(), status=1)
    assert triage.err.startswith("triage: ")
