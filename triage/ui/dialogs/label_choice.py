"""The part of the import dialog that asks how to label what is imported."""

from collections.abc import Collection

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from triage.actions.importing import Labelling
from triage.actions.preview import Preview
from triage.message import Label
from triage.ui.widgets.basic import Text, column, row


class LabelChoice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.marks, self.rest_is_ham = QRadioButton(), QCheckBox("and treat the &rest as ham")
        self.all_spam, self.all_ham, self.none = (
            QRadioButton("All as &spam"),
            QRadioButton("All as &ham"),
            QRadioButton(),
        )
        self._is_users_choice = False
        self.marks.toggled.connect(self.rest_is_ham.setEnabled)
        choices = self.marks, row(self.rest_is_ham, margins=(24, 0, 0, 0)), self.all_spam, self.all_ham, self.none
        for button in (self.marks, self.all_spam, self.all_ham, self.none):
            button.clicked.connect(self._keep_choice)
        question = Text("How should these messages be labelled?", "strong")
        self.setLayout(column(question, column(*choices, spacing=4), spacing=12))
        self.offer([], is_known=False)

    def offer(self, previews: Collection[Preview], is_known: bool) -> None:
        """Offer what suits the files. `is_known` says that one has been imported before, and so may have labels."""
        has_marks = any(one.spam or one.ham or one.has_junk_folder for one in previews)
        is_undecided = not previews or not all(one.is_whole for one in previews)
        if has_marks:
            self.marks.setText("By the file's own &marks")
        else:
            self.marks.setText(
                "&Keep the labels of its last import" if is_known else "By its own &marks, if it has any"
            )
        self.none.setText(
            "&No labels: clear those of its last import" if is_known else "&No labels: I will answer questions"
        )
        self.marks.setHidden(not (has_marks or is_undecided or is_known))
        self.rest_is_ham.setHidden(not any(one.has_junk_folder for one in previews))
        if not self._is_users_choice or (self.marks.isHidden() and self.marks.isChecked()):
            (self.none if self.marks.isHidden() else self.marks).setChecked(True)

    def labelling(self) -> Labelling:
        if self.marks.isChecked():
            return Labelling(
                True, Label.HAM if self.rest_is_ham.isChecked() and not self.rest_is_ham.isHidden() else None
            )
        if self.none.isChecked():
            return Labelling(self.marks.isHidden())  # a file with no marks today may have some at its next refresh
        return Labelling(False, Label.SPAM if self.all_spam.isChecked() else Label.HAM)

    def _keep_choice(self) -> None:
        self._is_users_choice = True
