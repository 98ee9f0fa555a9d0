"""The evidence behind a verdict, the labelled messages most like it, and what it links to."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QTabWidget

from triage.actions.explaining import ExplainedMessage, MessageDetails
from triage.actions.wording import counted, percent, signed
from triage.formats import Link
from triage.model.explanation import Explanation
from triage.ui import phrases
from triage.ui.widgets.bar_list import Bar, BarList
from triage.ui.widgets.basic import STRETCH, Line, Text, column, row, scrolling

_ROWS, _MOST_LINKS = 5, 100
_MARGINS = 20, 8, 20, 8


class WhyPanel(QTabWidget):
    word_chosen = Signal(str, QPoint)
    message_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("About the verdict")
        self.tabBar().setAccessibleName("About the verdict")
        self.note, self.total, self.deciding = Text(role="note"), Text(role="quiet"), Text()
        self.headings = {1: Line(role="strong"), -1: Line(role="strong")}
        self.evidence = {1: BarList("Evidence toward spam"), -1: BarList("Evidence toward ham")}
        sides = row(spacing=16)
        for sign, bars in self.evidence.items():
            sides.addLayout(column(self.headings[sign], bars, STRETCH, spacing=3), 1)
            bars.chosen.connect(lambda word, bars=bars: self.word_chosen.emit(word, bars.mapToGlobal(QPoint())))
        why = column(self.note, sides, self.total, self.deciding, STRETCH, spacing=4, margins=_MARGINS)

        self.similar_note, self.similar = Text(role="quiet"), BarList("Similar labelled messages")
        self.similar.chosen.connect(self.message_chosen)
        self.contents_note, self.contents = Text(role="quiet"), BarList("Links and attachments")
        self.addTab(scrolling(why, "Why"), "Why")
        self.addTab(scrolling(column(self.similar_note, self.similar, STRETCH, margins=_MARGINS), "Similar"), "Similar")
        self.addTab(scrolling(column(self.contents_note, self.contents, STRETCH, margins=_MARGINS), "Links"), "Links")

    def show_explained(self, about: ExplainedMessage, *, is_new: bool) -> None:
        why = about.explanation or Explanation(0, 0, [], [])
        notes = [f"{signal.name}." for signal in why.signals if signal.is_correction]
        if about.shows_leave_one_out:
            notes.append(
                f"Leaving its own label aside, your other labels suggest {'spam' if why.log_odds > 0 else 'ham'}."
            )
        self.note.say(" ".join([*notes, about.still_needed or ""]).strip())
        parts: list[tuple[str, float, str | None]] = [(word, weight, word) for word, weight in why.by_word()]
        parts += [(signal.name, signal.weight, None) for signal in why.signals]
        longest = max((abs(weight) for _, weight, _ in parts), default=1) or 1
        for sign, bars in self.evidence.items():
            side = sorted((part for part in parts if sign * part[1] > 0), key=lambda part: -abs(part[1]))
            named = side if len(side) <= _ROWS + 1 else side[:_ROWS]
            rows = [Bar(name, signed(weight, 2), weight / longest, word) for name, weight, word in named]
            if rest := side[len(named) :]:
                rows.append(Bar(f"{len(rest):,} more", signed(sum(weight for _, weight, _ in rest), 2), is_minor=True))
            bars.show_bars(rows)
            label, pull = "spam" if sign > 0 else "ham", signed(sum(weight for _, weight, _ in side))
            heading = f"Toward {label}  {pull}" if side else f"Nothing toward {label}"
            self.headings[sign].setText(heading if parts else "")
        total = f"Baseline {signed(why.baseline)}, so {signed(why.log_odds)} in all: "
        self.total.setText(f"{total}{percent(why.probability)} likely spam." if parts else "")
        if is_new:
            self.deciding.say(None)
            self.similar.show_bars([])
            self.contents.show_bars([])

    def show_details(self, about: ExplainedMessage, details: MessageDetails) -> None:
        if details.deciding:
            words, verdict = details.deciding
            quoted = ", ".join(f"“{phrases.visible(word[:24])}”" for word in words)
            self.deciding.say(f"Without {quoted} it would be {verdict}.")
        else:
            self.deciding.say(None)

        rows = [
            Bar(
                phrases.gist(row),
                f"{label}, {similarity:.0%} alike",
                similarity * (1 if label == "spam" else -1),
                row.id,
            )
            for row, label, similarity in details.neighbours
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
    shown = f"   shown as “{link.shown[:60]}”" if link.shown and link.shown != link.url else ""
    return Bar(f"{link.host or '(no host)'}{shown}   {link.url}".replace("   ", "  ·  "), "link")
