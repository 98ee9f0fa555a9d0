from PySide6.QtCore import Qt

from tests.formats.helpers import mail, mbox, saved
from tests.support import rows, write_table
from triage.actions import preview
from triage.ui.dialogs.import_dialog import ImportDialog


def offer(user, path):
    user.window.transfers.offer_import([path])
    user.settle()
    return user.dialog(ImportDialog)


def labels(user):
    return user.session.snapshot.table.labels.tolist()


def test_a_file_with_no_marks_gets_no_labels_and_keeps_those_given_later(launch, tmp_path):
    path, user = write_table(tmp_path / "a.csv", rows(3, labelled=False)), launch()
    dialog = offer(user, path)
    assert dialog.labels.none.isChecked() and not dialog.labels.marks.isVisible()
    dialog.labels.all_spam.click()
    user.click(dialog.start)

    dialog = offer(user, path)
    assert dialog.labels.marks.isChecked() and "Keep" in dialog.labels.marks.text()
    user.click(dialog.start)
    assert labels(user) == [1, 1, 1]

    dialog = offer(user, path)
    dialog.labels.none.click()
    assert "clear" in dialog.labels.none.text()
    user.click(dialog.start)
    assert labels(user) == [0, 0, 0]


def test_the_user_says_which_label_is_junk_even_far_into_the_file(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "_PREVIEWED_ENTRIES", 1)
    names = "Saabunud", "Saabunud", "Saabunud", "Rämpspost"
    path = saved(tmp_path / "a.mbox", mbox(*(mail(str(n), f"X-Gmail-Labels: {name}") for n, name in enumerate(names))))
    user = launch()
    dialog = offer(user, path)
    assert [dialog.folders.item(row, 1).text() for row in range(2)] == ["3", "1"]
    user.qtbot.keyClick(dialog.folders.choices["Rämpspost"], Qt.Key.Key_Down)
    user.settle()
    assert dialog.labels.marks.isChecked() and "1 marked spam" in dialog.files.item(0).text()
    dialog.labels.rest_is_ham.click()
    user.click(dialog.start)
    assert labels(user) == [-1, -1, -1, 1]
    assert offer(user, path).folders.choices["Rämpspost"].currentText() == "Junk"
