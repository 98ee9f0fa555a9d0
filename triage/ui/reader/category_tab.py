"""The reader's Category tab: what speaks for a message's category, and what for the runner-up."""

from triage.actions.categories import explaining
from triage.actions.explaining import ExplainedMessage
from triage.ui.reader.evidence import Evidence
from triage.ui.widgets import chips


class CategoryTab(Evidence):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Category")
        for unused in (self.warning, self.deciding):
            unused.say(None)

    def show_category(self, explained: ExplainedMessage) -> None:
        if (status := explained.category_status) and (about := explained.category):
            lead = explaining.lead(status, about.reasons)
            self.show_reasons(about.reasons, explaining.note(status), lead, chips.tints(about))
        elif status:
            self.show_reasons(None, explaining.NOTHING_LEARNED, "")
