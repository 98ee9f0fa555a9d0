"""The places that the sidebar and the View menu lead to."""

from collections.abc import Callable
from dataclasses import dataclass, field

from triage.actions.browsing import Ids, View


@dataclass(frozen=True)
class Destination:
    """A list of messages if it has a view, else a page of its own."""

    name: str
    icon: str = ""  # none for a heading
    key: str = ""
    view: View | None = None
    source_id: int | None = None
    category_id: int | None = None  # 0 for the unsorted
    # The rest may change while it stays the same destination.
    members: Callable[[], Ids] | None = field(default=None, compare=False)  # narrows the view
    is_ranked: bool = field(default=False, compare=False)  # its members come best first, whatever the chosen order
    doubts_labels: bool = field(default=False, compare=False)  # Why then leaves a suspect label aside
    when_empty: tuple[str, str] = field(default=("No messages", ""), compare=False)
    note: str = field(default="", compare=False)  # shown under its title
    count: int = field(default=0, compare=False)
    colour: str | None = field(default=None, compare=False)
    problem: str | None = field(default=None, compare=False)


REVIEW = Destination("Review", "review", "Ctrl+1")
CLEAN_UP = Destination("Clean up", "clean", "Ctrl+0")
NEW = Destination("New", "new", "Ctrl+8", View.NEW, when_empty=("Nothing new", "Refresh (F5) looks for more."))
UNSURE = Destination(
    "Unsure",
    "unsure",
    "Ctrl+2",
    View.UNSURE,
    when_empty=("Nothing is unsure", "Every message has a label or a verdict."),
)
SPAM = Destination(
    "Spam", "spam", "Ctrl+3", View.SPAM, when_empty=("No spam", "Mark a message with S, and those like it will follow.")
)
HAM = Destination(
    "Ham",
    "ham",
    "Ctrl+4",
    View.HAM,
    when_empty=("No ham yet", "Mark a good message with H, and those like it will follow."),
)
ALL = Destination("All", "all", "Ctrl+5", View.ALL)
SENDERS = Destination("Senders", "senders", "Ctrl+9")
CHECK_LABELS = Destination(
    "Check labels",
    "suspects",
    "Ctrl+6",
    View.SUSPECTS,
    doubts_labels=True,
    when_empty=("No label looks wrong", "A label is listed here when all your other labels contradict it."),
)
INSIGHTS = Destination("Insights", "insights", "Ctrl+7")

STEPS = [REVIEW, CLEAN_UP]
VIEWS = [NEW, UNSURE, SPAM, HAM, ALL]
TOOLS = [SENDERS, CHECK_LABELS, INSIGHTS]
FIXED = [*STEPS, *VIEWS, *TOOLS]


def chosen_messages(title: str, ids: Ids, *, is_ranked: bool = False) -> Destination:
    """Return a list that is not in the sidebar."""
    return Destination(title, view=View.ALL, members=lambda: ids, is_ranked=is_ranked)
