"""Every command of the window, with its key and its place in the menus."""

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar

from triage.ui import theme

_Key = QKeySequence.StandardKey


class Actions:
    """A text field takes plain keys for itself, so the single-key shortcuts never fire while typing."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._bar: QMenuBar = window.menuBar()
        self.menus: list[QMenu] = []

        self._start("&File")
        self.import_files = self._add("&Import files…", "Ctrl+O")
        self.import_folder = self._add("Import a &folder…", "Ctrl+Shift+O")
        self.samples = self._add("Try &sample messages")
        self.check_message = self._add("&Check a message…", "Ctrl+K")
        self._separate()
        self.export_view = self._add("&Export this view…", "Ctrl+E")
        self.export_selection = self._add("Export the se&lection…", "Ctrl+Shift+E")
        self.export_senders = self._add("Export a bloc&k list…")
        self.remove_source = self._add("&Remove this source…")
        self._separate()
        self.back_up = self._add("&Back up the database…")
        self.open_database = self._add("&Open another database…")
        self.erase = self._add("Er&ase everything…")
        self._separate()
        self.quit = self._add("&Quit", "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

        self._start("&Edit")
        self.undo = self._add("&Undo", _Key.Undo, "U")
        self.redo = self._add("&Redo", "Ctrl+Shift+Z", "Ctrl+Y")
        self._separate()
        self.select_all = self._add("Select &all", _Key.SelectAll)
        self.find = self._add("&Search", _Key.Find, "/")
        self.rules = self._add("Sender ru&les…")

        self._start("&Message")
        self.spam = self._add("Mark as &spam", "S")
        self.ham = self._add("Mark as &ham", "H")
        self.spam_with_copies = self._add("Spam, with its near-copies", "Shift+S")
        self.ham_with_copies = self._add("Ham, with its near-copies", "Shift+H")
        self.clear = self._add("&Clear the label", "C")
        self.keep = self._add("&Keep the label", "K")
        self.flip = self._add("&Flip the label", "F")
        self._separate()
        self.skip = self._add("Skip to the &next", "N")
        self.back = self._add("&Back", "B")
        self._separate()
        self.always_spam = self._add("Always spam from this sender")
        self.always_ham = self._add("Always ham from this sender")
        self.raw_source = self._add("&Raw source", "R")
        self.message_menu = self.menus[-1]
        for action in self.message_menu.actions():
            action.setAutoRepeat(action in (self.skip, self.back))  # a held key must not label a whole list

        self._start("&View")
        names = "Review", "Unsure", "Spam", "Ham", "All", "Check labels", "Insights"
        self.destinations = {name: self._add(name, f"Ctrl+{number}") for number, name in enumerate(names, 1)}
        self._separate()
        self._add_choices("&Appearance", "appearance", {name: name for name in theme.APPEARANCES}, theme.appearance())
        self._add_choices("&Text size", "text size", {f"{size}%": size for size in theme.TEXT_SIZES}, theme.text_size())

        self._start("&Help")
        self.shortcuts = self._add("&Keyboard shortcuts", "?", "F1")
        self.about = self._add("&About Triage")
        self.about.setMenuRole(QAction.MenuRole.AboutRole)

    def _start(self, title: str) -> None:
        self.menus.append(self._bar.addMenu(title))

    def _separate(self) -> None:
        self.menus[-1].addSeparator()

    def _add(self, text: str, *keys: str | QKeySequence.StandardKey) -> QAction:
        action = QAction(text, self._window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setMenuRole(QAction.MenuRole.NoRole)
        self.menus[-1].addAction(action)
        self._window.addAction(action)
        return action

    def _add_choices(self, title: str, setting: str, choices: dict[str, object], chosen: object) -> None:
        menu, group = self.menus[-1].addMenu(title), QActionGroup(self._window)
        for text, value in choices.items():
            action = group.addAction(QAction(text, group, checkable=True))
            action.setChecked(value == chosen)
            action.setData(value)
        menu.addActions(group.actions())
        group.triggered.connect(lambda action: theme.choose(setting, action.data()))
