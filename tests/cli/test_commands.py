import errno
import io
import sys
from types import SimpleNamespace

import pytest

from tests.support import TAUGHT, mail, rows, sentence, write_mbox, write_table
from triage.actions.reports import evaluating
from triage.cli import arguments, main

KEYS = "id kind source position folder sender subject text date label log_odds probability verdict"
KEYS += " category likely_category category_probability"


def test_the_whole_loop(triage, tmp_path):
    path = write_table(tmp_path / "a.csv", TAUGHT)
    assert triage("import", path) == "120 added, 0 already there.\n"
    (asked,) = triage("next", "-n", 1, "--json")
    assert list(asked) == KEYS.split()
    assert (asked["label"], asked["source"], asked["text"]) == (None, str(path), TAUGHT[asked["position"]][2])
    assert triage("label", "spam", asked["id"]) == "Marked as spam.\n"
    listed = {record["id"]: record for record in triage("list", "--only", "spam", "--json")}[asked["id"]]
    (why,) = triage("explain", asked["id"], "--json")
    total = why["baseline"] + sum(part["weight"] for part in why["words"] + why["signals"])
    assert total == pytest.approx(listed["log_odds"], abs=1e-4)
    assert "in all: spam" in triage("explain", asked["id"])


def test_classify_judges_every_message_in_order_and_stores_none(triage, taught, tmp_path):
    table = rows(3, labelled=False, start=300) * 2
    found = triage("classify", "--json", write_table(tmp_path / "new.csv", table))
    assert [(record["id"], record["position"]) for record in found] == [(None, place) for place in range(6)]
    assert [record["verdict"] for record in found] == ["spam", "ham", "ham"] * 2
    assert len(triage("list", "--json")) == 120


def test_classify_agrees_with_what_is_stored(triage, taught, tmp_path):
    triage("rules", "spam", TAUGHT[100][1])
    stored, judged = triage("list", "--json"), triage("classify", "--json", tmp_path / "taught.csv")
    assert [record["log_odds"] for record in judged] == pytest.approx([record["log_odds"] for record in stored])
    assert judged[100]["verdict"] == "spam"


@pytest.mark.parametrize(("given", "kind"), [(sentence("spam", 1).encode(), "sms"), (mail("Hi", "there"), "email")])
def test_standard_input_may_be_a_mail_or_plain_text(triage, taught, monkeypatch, given, kind):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert [record["kind"] for record in triage("classify", "--json", "-")] == [kind]


def test_control_codes_never_reach_the_terminal(triage, tmp_path):
    text = "\x1b]0;owned\x07 \x9b2J \u202eexe.pdf"
    triage("import", write_mbox(tmp_path / "a\x1b[2J.mbox", [mail("\x1b[31m", text)]))
    for words in (["list"], ["next"], ["explain", 1], ["sources"]):
        assert not set(triage(*words)) & set("\x1b\x07\x9b\u202e")
    assert triage("list", "--json")[0]["text"] == text
    assert not set(triage.out) & set("\x1b\x07\x9b")


def test_an_unclear_table_names_the_option_that_settles_it(triage, tmp_path):
    (path := tmp_path / "a.csv").write_text("date,text\n01/02/2024,hello there\n")
    triage("import", path, status=1)
    assert "--dates day-first" in triage.err
    triage("import", "--dates", "day-first", "--columns", "text=2,date=1", path)
    assert triage("list", "--json")[0]["date"].startswith("2024-02-01")


def test_evaluate_sets_the_models_side_by_side(triage, taught, tmp_path):
    stored = triage("evaluate", "--model", "all", "--json")
    assert [(result["model"], result["trained_on"], result["held_out"]) for result in stored] == [
        (model, 64, 16) for model in evaluating.MODELS
    ]
    assert (stored[0]["accuracy"], stored[0]["always_ham_accuracy"]) == (1, pytest.approx(11 / 16))
    assert triage("evaluate", "--json", tmp_path / "taught.csv") == stored[:1]
    assert "MCC" in triage("evaluate")
    triage("evaluate", write_table(tmp_path / "few.csv", rows(6)), status=1)
    assert "Too few labels" in triage.err


def test_an_export_imports_again_and_says_what_it_left_out(triage, taught, tmp_path):
    triage("import", write_mbox(tmp_path / "a.mbox", [mail("=SUM(A1)", "@cmd")]))
    assert "Left out 120" in triage("export", tmp_path / "out.mbox")
    triage("export", tmp_path / "out.csv")
    triage("import", "--db", tmp_path / "other.db", tmp_path / "out.csv")

    def kept(*words):
        keys = "kind", "sender", "subject", "text", "date", "label"
        return [[record[key] for key in keys] for record in triage(*words, "list", "--json")]

    assert kept("--db", tmp_path / "other.db") == kept()


def test_rules_suspects_and_sources(triage, taught):
    assert triage("rules", "ham", "Ann <ANN@example.com>", "--json") == [{"sender": "ann@example.com", "label": "ham"}]
    assert triage("rules", "none", "ann@example.com", "--json") == []
    triage("label", "ham", 1)
    assert [record["id"] for record in triage("suspects", "--json")] == [1]
    triage("sources", "--remove", 1, status=1)
    assert triage("sources", "--remove", 1, "--yes", "--json") == []


def test_a_command_that_reads_creates_no_database(triage, tmp_path):
    triage("list", "--db", tmp_path / "typo.db", status=1)
    assert "no database" in triage.err
    judged = triage("classify", "--json", "--db", tmp_path / "typo.db", write_table(tmp_path / "a.csv", rows(1)))
    assert "no database" in triage.err and judged[0]["verdict"] == "unsure" and not (tmp_path / "typo.db").exists()


@pytest.mark.parametrize(
    "words", ["lst", "label maybe 1", "next -n 0", "explain x", "rules spam", "import --columns a=1 x"]
)
def test_wrong_usage_exits_with_two(words):
    with pytest.raises(SystemExit, match="2"):
        main.run(arguments.parse(words.split()))


def test_no_subcommand_loads_qt_nltk_or_alembic(taught, spawn, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    _, imported = spawn("next").communicate()
    assert "numpy" in imported
    assert not [name for name in ("PySide6", "nltk", "alembic") if name in imported]


def test_backup_and_restore(triage, tmp_path):
    triage("import", write_table(tmp_path / "a.csv", rows(3)))
    triage("backup", tmp_path / "copy.db")
    triage("sources", "--remove", 1, "--yes")
    assert "is kept as" in triage("restore", tmp_path / "copy.db")
    assert len(triage("list", "--json")) == 3


def test_a_closed_pipe_is_no_failure_on_windows(taught, tmp_path, monkeypatch):
    class ClosedPipe(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    options = arguments.parse(["sources"])
    with monkeypatch.context() as patch, ClosedPipe(tmp_path / "pipe", "w") as pipe:
        patch.setattr(main, "sys", SimpleNamespace(platform="win32", stdout=pipe))
        patch.setattr(sys, "stdout", io.TextIOWrapper(pipe, write_through=True))
        assert main.run(options) == 0
