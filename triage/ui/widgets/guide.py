"""A short guide from the resources, with a tab for each of its sections."""

from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTabBar, QTextBrowser, QWidget

from triage.ui import theme
from triage.ui.widgets.basic import column


class Guide(QWidget):
    def __init__(self, resource: str, name: str) -> None:
        super().__init__()
        _, *sections = (files("triage.resources") / resource).read_text("utf-8").split("\n## ")
        self.sections = dict(section.split("\n", 1) for section in sections)
        self.tabs, self.text = QTabBar(expanding=False, drawBase=False), QTextBrowser(openLinks=False)
        for title in self.sections:
            self.tabs.addTab(title)
        for part in (self.tabs, self.text):
            part.setAccessibleName(name)
        self.text.setAcceptDrops(False)  # a dropped file is for the window
        self.text.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setLayout(column(self.tabs, self.text, spacing=2))
        self.tabs.currentChanged.connect(self._show_section)
        theme.current.changed.connect(self._show_section)
        self._show_section()

    def choose(self, title: str) -> None:
        self.tabs.setCurrentIndex(list(self.sections).index(title))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_section()

    def _show_section(self) -> None:
        """Take the height of the longest section, so that the page holds still."""
        documents = [self._document(section) for section in self.sections.values()]
        self.text.setFixedHeight(round(max(document.size().height() for document in documents)) + 4)
        self.text.setDocument(shown := documents[self.tabs.currentIndex()])
        self._shown = shown  # the browser does not own it

    def _document(self, markdown: str) -> QTextDocument:
        document = QTextDocument(
            defaultFont=theme.font(), documentMargin=8, indentWidth=1.4 * self.fontMetrics().height()
        )
        document.setMarkdown(markdown)
        document.setTextWidth(self.width())
        # Qt gives code a fixed size, which would ignore the chosen text size.
        whole, letters = QTextCursor(document), QTextCharFormat()
        letters.setFontPointSize(theme.font().pointSizeF())
        whole.select(QTextCursor.SelectionType.Document)
        whole.mergeCharFormat(letters)
        return document
