"""What the window's commands need from a page that shows messages."""

from PySide6.QtCore import Signal

from triage.actions.browsing import Ids
from triage.actions.explaining import ExplainedMessage
from triage.message import Label
from triage.ui.reader.reader import Reader
from triage.ui.widgets.basic import Page


class MessagePage(Page):
    targets_changed = Signal()

    def targets(self) -> Ids:
        """Return the messages that a command would act on."""
        raise NotImplementedError

    def move_on(self, given: Label | None) -> None:
        """Go to the next message, after this label was given or none."""
        raise NotImplementedError

    def filed(self) -> None:
        """The targets have been given a category."""

    def go_back(self) -> None:
        raise NotImplementedError

    def can_go_back(self) -> bool:
        raise NotImplementedError

    def select_all(self) -> None:
        """A page without a list has nothing to select."""

    def explained(self) -> ExplainedMessage | None:
        """Return the one target, once it is on show."""
        return None

    def senders(self) -> list[str]:
        """Return whom a rule would be about."""
        explained = self.explained()
        return [explained.message.sender] if explained and explained.message.sender else []


class ReaderPage(MessagePage):
    reader: Reader

    def explained(self) -> ExplainedMessage | None:
        explained = self.reader.explained
        return explained if explained and self.targets()[:2].tolist() == [explained.id] else None
