"""The evidence behind a verdict, the labelled messages most like it, and what it links to."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from triage.actions.explaining import ExplainedMessage, MessageDetails
from triage.actions.wording import counted
from triage.formats import Link
from triage.message import Label
from triage.ui import phrases
from triage.ui.reader.category_tab import CategoryTab
from triage.ui.reader.evidence import MARGINS, Evidence
from triage.ui.widgets.bar_list import Bar, BarList
from triage.ui.widgets.basic import STRETCH, Text, column, scrolling
from triage.ui.widgets.unsubscribe import Unsubscribe

_MOST_LINKS = 100


class WhyPanel(QTabWidget):
    message_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("About the verdict")
        self.tabBar().setAccessibleName("About the verdict")
        self.evidence, self.category = Evidence(), CategoryTab()
        self._prefers_category = False
        self.similar_note, self.similar = Text(role="quiet"), BarList("Similar labelled messages")
        self.similar.chosen.connect(self.message_chosen)
        self.contents_note, self.contents = Text(role="quiet"), BarList("Links and attachments")
        self.unsubscribe = Unsubscribe()
        links = column(self.unsubscribe, self.contents_note, self.contents, STRETCH, margins=MARGINS)
        self.addTab(self.evidence, "Why")
        self.addTab(scrolling(column(self.similar_note, self.similar, STRETCH, margins=MARGINS), "Similar"), "Similar")
        self.addTab(scrolling(links, "Links"), "Links")
        self.setTabVisible(self.addTab(self.category, "Category"), False)

    @property
    def shows_category(self) -> bool:
        return self.currentWidget() is self.category

    def prefer_category(self, prefers: bool) -> None:
        """Open on the Category tab, once there is one, or else on Why."""
        self._prefers_category = prefers
        if prefers and self.isTabVisible(self.indexOf(self.category)):
            self.setCurrentWidget(self.category)
        elif self.shows_category:
            self.setCurrentWidget(self.evidence)

    def show_explained(self, about: ExplainedMessage, *, is_new: bool) -> None:
        self.evidence.show_explained(about, is_new=is_new)
        if self.isTabVisible(tab := self.indexOf(self.category)) != bool(about.category_status):
            self.setTabVisible(tab, bool(about.category_status))
            self.prefer_category(self._prefers_category)
        if self.shows_category:
            self.category.show_category(about)
        self.unsubscribe.show_address(about.unsubscribe_address)
        if is_new:
            self.similar.show_bars([])
            self.contents.show_bars([])

    def show_details(self, about: ExplainedMessage, details: MessageDetails) -> None:
        self.evidence.show_details(details)
        rows = [
            Bar(phrases.gist(row), f"{label}, {share:.0%} alike", share if label is Label.SPAM else -share, row.id)
            for row, label, share in details.neighbours
        ]
        self.similar.show_bars(rows)
        traced = "The labelled messages most like this one. If its verdict is wrong, one of these labels may be why."
        self.similar_note.setText(traced if rows else "No labelled message is much like this one.")

        attachments = about.message.attachments
        listed = [Bar(name, "attachment") for name in attachments] + [_link(link) for link in details.links]
        self.contents.show_bars(listed[:_MOST_LINKS])
        inert = "Each link is listed by the host that it really leads to. Nothing here can be opened."
        self.contents_note.setText(inert if listed else "It has no links or attachments.")
        counts = (
            counted(len(found), noun) for found, noun in ((details.links, "link"), (attachments, "file")) if found
        )
        self.setTabText(2, ", ".join(counts) or "Links")


def _link(link: Link) -> Bar:
    shown = [f"shown as “{link.shown[:60]}”"] if link.shown and link.shown != link.url else []
    return Bar(" · ".join([link.host or "(no host)", *shown, link.url]), "link")
