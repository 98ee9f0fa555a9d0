"""Every command of the window, with its key and its place in the menus."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar

from triage.ui import destinations, theme
from triage.ui.widgets.basic import choice_menu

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
        self.add_account = self._add("Add a &mail account…")
        self.samples = self._add("Try &sample messages")
        self._separate()
        self.refresh = self._add("Refres&h", "F5")
        self.tidy = self._add("&Tidy the inbox…", "Ctrl+T")
        self.past_moves = self._add("&Past moves…")
        self.accounts = self._add("Mail accou&nts…")
        self._separate()
        self.check_message = self._add("&Check a message…", "Ctrl+K")
        self._separate()
        self.export_view = self._add("&Export this view…", "Ctrl+E")
        self.export_selection = self._add("Export the se&lection…", "Ctrl+Shift+E")
        self.export_senders = self._add("Export a bloc&k list…")
        self.remove_source = self._add("&Remove this source…")
        self._separate()
        self.back_up = self._add("&Back up the database…")
        self.restore = self._add("Restore from a back&up…")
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
        self.always_spam = self._add("Always spam from this sender", "X")
        self.always_ham = self._add("Always ham from this sender", "A")
        self.raw_source = self._add("&Raw source", "R")
        self.message_menu = self.menus[-1]
        for action in self.message_menu.actions():
            action.setAutoRepeat(action in (self.skip, self.back))  # a held key must not label a whole list

        self._start("&Categories")
        self.category_menu = self.menus[-1]  # filled by ui/categories

        self._start("&View")
        self.destinations = {one: self._add(one.name, one.key) for one in destinations.FIXED}
        self.leave_list = self._add("Back to the last page", "Alt+Left", "Backspace")
        self.next_step = self._add("Next step of Clean up", "Ctrl+Return", "Ctrl+Enter")
        self._separate()
        self._add_choices("&Appearance", "appearance", {name: name for name in theme.APPEARANCES}, theme.appearance())
        sizes = {f"{size}%": size for size in theme.TEXT_SIZES}
        self._add_choices("&Text size", "text size", sizes, f"{theme.text_size()}%")

        self._start("&Help")
        self.guide = self._add("&Getting your messages in")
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

    def _add_choices(self, title: str, setting: str, values: Mapping[str, object], chosen: str) -> None:
        menu = choice_menu(self._window, values, chosen, lambda name: theme.choose(setting, values[name]))
        menu.setTitle(title)
        self.menus[-1].addMenu(menu)
