from tests.support import store_texts
from triage.actions import labelling
from triage.cli import arguments, main
from triage.model.scorer import Cutoffs


def test_export_except_spam_keeps_the_unsure(taught, tmp_path, capsys):
    store_texts(taught, tmp_path, "lunch prize")
    labelling.set_cutoffs(taught, Cutoffs(0.001, 0.999))
    main.run(arguments.parse(["export", "--except", "spam", str(tmp_path / "kept.csv")]))
    assert capsys.readouterr().out == "Wrote 81 messages (all but spam) to kept.csv. Not included: 40 spam.\n"
    main.run(arguments.parse(["export", "--only", "ham", str(tmp_path / "ham.csv")]))
    assert capsys.readouterr().out.endswith("Not included: 1 unsure and 40 spam.\n")
