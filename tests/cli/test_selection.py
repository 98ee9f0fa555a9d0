from tests.support import store_texts
from triage.cli import arguments, main


def test_export_except_spam_keeps_the_unsure(taught, tmp_path, capsys):
    store_texts(taught, tmp_path, "zebra quartz")
    main.run(arguments.parse(["export", "--except", "spam", str(tmp_path / "kept.csv")]))
    assert capsys.readouterr().out == "Wrote 81 messages (all but spam) to kept.csv. Not included: 40 spam.\n"
    main.run(arguments.parse(["export", "--only", "ham", str(tmp_path / "ham.csv")]))
    assert capsys.readouterr().out.endswith("Not included: 1 unsure and 40 spam.\n")
