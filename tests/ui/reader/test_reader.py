import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QTextCursor
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QToolTip

from tests.support import mail, sentence, store, store_texts, write_mbox
from triage.actions.reasons import reasons_for
from triage.engine.snapshot import MessageStatus
from triage.message import Kind, Message, Verdict, clean_text
from triage.model.explanation import Explanation, Word
from triage.ui import destinations, phrases
from triage.ui.dialogs import boxes
from triage.ui.dialogs.check_dialog import CheckDialog
from triage.ui.reader.highlighted_text import HighlightedText
from triage.ui.reader.word_inspector import WordInspector

PIECES = st.sampled_from(
    [
        "FREE",
        " ",
        "\r\n",
        "\r",
        "\n",
        "🎉",
        "👩‍👩‍👧",
        "中文",
        "שלום",
        "\ufeff",
        "\u00a0",
        "\u2028",
        "\u2029",
        "\x1b",
        "\0",
        "\ud800",
        "<b>",
    ]
)
TEXT = st.lists(PIECES, max_size=15).map(lambda pieces: clean_text("".join(pieces)))


def middle_of(text, words):
    start = next(start for start, _, highlight in text.spans if highlight.text == words)
    cursor = QTextCursor(text.document())
    cursor.setPosition(start + 1)
    return text.cursorRect(cursor).center() + QPoint(1, 0)


@given(TEXT, TEXT)
@example("🎉 FREE " * 300 + "x" * 200_000 + " 🎉 the\n\n\n \nend", "🎉")
def test_every_highlight_lies_on_its_words(prepared, text, subject):
    message = Message(Kind.EMAIL, text, "Ann", subject or None)
    words = [
        Word(field, *found.span(), found[0], 1)
        for field in ("subject", "text")
        for found in re.finditer(r"\b\w{1,9}\b|🎉", getattr(message, field) or "")
    ]
    reasons = reasons_for(message, Explanation(len(words), 0, words, []))
    widget = HighlightedText()
    widget.show_message(message, reasons)
    cursor = QTextCursor(widget.document())
    assert len(widget.spans) == len(reasons.highlights)
    for start, end, highlight in widget.spans:
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        assert cursor.selectedText().replace("\u2029", "") == phrases.visible(highlight.text)
    assert widget.document().characterCount() < 70_000


def test_the_why_panel_adds_up_to_the_score(user):
    user.select(100)
    evidence = user.browse.reader.why.evidence
    other, baseline, total = re.findall(r"[+−]?\d+\.\d", evidence.total.text())
    figures = [other, baseline, *(bar.figure for bars in evidence.bars.values() for bar in bars.bars)]
    assert sum(float(figure.replace("−", "-")) for figure in figures) == pytest.approx(float(total), abs=0.2)
    assert float(total) == pytest.approx(user.status_of(100).log_odds, abs=0.05)
    assert evidence.lead.text().startswith("Spam mostly for “")


def test_hovering_gives_a_weight_and_clicking_opens_the_inspector(taught, launch, tmp_path):
    (number,) = store_texts(taught, tmp_path, "dinner tonight, WIN FREE, prize, claim cash")
    user = launch()
    user.select(number)
    text, deciding = user.browse.reader.text, user.browse.reader.why.evidence.deciding
    assert deciding.text().startswith("Without “") and deciding.text().endswith("it would be ham.")
    point = middle_of(text, "prize")
    QApplication.sendEvent(text.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, text.mapToGlobal(point)))
    assert "prize: +" in QToolTip.text() and "toward spam" in QToolTip.text()

    user.qtbot.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.settle()
    inspector = user.dialog(WordInspector)
    holders = [n for n in range(0, 120, 3) if "prize" in sentence("spam", n)]
    assert inspector.counts.text() == f"In {sum(n < 80 for n in holders)} labelled spam and 0 labelled ham."
    assert "90% credibility" in inspector.rate.text()
    user.click(inspector.show_all)
    assert user.listed == [n + 1 for n in holders] + [number]


def test_a_verdict_is_traced_to_the_most_similar_label(taught, launch, tmp_path):
    (number,) = store_texts(taught, tmp_path, sentence("spam", 3) + " today")
    user = launch()
    user.select(number)
    why = user.browse.reader.why
    why.setCurrentIndex(1)
    why.similar.setFocus()
    user.press("Home", "Return")
    assert user.listed == [4]


@pytest.mark.parametrize(
    ("probability", "has_support", "headline", "badge"),
    [
        (0.62, True, "Unsure: 62% likely spam", "62% spam?"),
        (0.995, True, "Unsure: just short of spam", "99% spam?"),
        (0.995, False, "Not sorted yet", "Unsure"),
    ],
)
def test_an_unsure_message_shows_a_percentage_only_if_labels_support_it(probability, has_support, headline, badge):
    status = MessageStatus(None, False, Verdict.UNSURE, 1, probability, has_support)
    assert (phrases.headline(status), phrases.badge(status)) == (headline, badge)


def test_links_attachments_and_raw_source(engine, launch, tmp_path):
    body = (
        '--b\nContent-Type: text/html\n\n<a href="http://bank.example@thief.example/x">https://bank.example</a>\n'
        '--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename="bill.pdf"\n\n%PDF\n--b--'
    )
    store(
        engine,
        write_mbox(tmp_path / "a.mbox", [mail("Bill", body, headers="Content-Type: multipart/mixed; boundary=b\n")]),
    )
    user = launch()
    why = user.browse.reader.why
    assert why.tabText(2) == "1 link, 1 file"
    assert [bar.name.split()[0] for bar in why.contents.bars] == ["bill.pdf", "thief.example"]
    assert why.evidence.warning.text() == "A link shows bank.example but leads to thief.example."
    user.press("R")
    assert body in user.dialog(QPlainTextEdit).toPlainText()


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("", "This message has no text."),
        (
            '<img src="a.png"><p hidden>Dear friend',
            "This message shows no text. It holds only 1 picture and hidden text.",
        ),
    ],
)
def test_a_mail_without_text_says_so(engine, launch, tmp_path, body, note):
    store(engine, write_mbox(tmp_path / "a.mbox", [mail("Offer", body, headers="Content-Type: text/html\n")]))
    assert launch().browse.reader.text.toPlainText().splitlines() == ["Offer", "Ann <ann@example.com>", note]


def test_a_pasted_message_is_judged_and_not_stored(user):
    user.press("Ctrl+K")
    dialog = user.dialog(CheckDialog)
    for label, headline in (("spam", "Spam, "), ("ham", "Ham, ")):
        dialog.entry.setPlainText(sentence(label, 999))
        user.settle()
        assert dialog.reader.headline.text().startswith(headline) and dialog.reader.text.spans
    assert len(user.session.engine.snapshot().table.ids) == 120


def test_markup_in_a_message_loads_nothing_in_any_widget(engine, launch, tmp_path):
    picture = QImage(60, 60, QImage.Format.Format_RGB32)
    picture.fill(magenta := QColor(255, 0, 255))
    picture.save(str(tmp_path / "x.png"))
    tag = f"<img src='{tmp_path / 'x.png'}'>"
    store(engine, write_mbox(tmp_path / "<b>a.mbox", [mail(tag, tag, sender=f'"{tag}" <a@example.com>')]))
    user = launch()
    user.choose(user.window.commands.always_spam)
    user.choose(user.window.commands.rules)
    user.choose(user.window.commands.raw_source)
    user.window.go_to(destinations.REVIEW)
    boxes.tell(user.window, tag, tag)
    user.settle()
    for widget in QApplication.topLevelWidgets():
        if widget.isVisible():
            image = widget.grab().toImage()
            spots = (image.pixel(x, y) for x in range(0, image.width(), 15) for y in range(0, image.height(), 15))
            assert magenta.rgb() not in spots
    assert {label.textFormat() for label in user.window.findChildren(QLabel) if label.text()} == {
        Qt.TextFormat.PlainText
    }


def test_right_to_left_text_starts_on_the_right(engine, launch, tmp_path):
    store_texts(engine, tmp_path, "שלום לכולם\nhello")
    text = launch().browse.reader.text
    starts = [text.cursorRect(QTextCursor(text.document().findBlockByNumber(line))).x() for line in (0, 1)]
    assert starts[0] > text.width() / 2 > starts[1]
