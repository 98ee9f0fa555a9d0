"""The window's half of the speed benchmark. `speed` runs each scenario in a fresh process."""

import gc
import json
import statistics
import sys
import time
from functools import partial
from pathlib import Path

from triage.tuning import tune_process


class Stopwatch:
    """Drives a real window, and notes the longest time for which its event loop stood still."""

    def __init__(self, database):
        from PySide6.QtCore import QEventLoop, Qt, QTimer
        from PySide6.QtWidgets import QApplication

        from triage.engine.core import Engine
        from triage.ui import application
        from triage.ui.window.main_window import MainWindow

        application.prepare(QApplication([]))
        self.window = MainWindow(Engine(database))
        self.window.show()
        self.window.activateWindow()
        gc.freeze()
        self.session, self.browse = self.window.session, self.window.browse
        self.stall, self.loop, self.timer = 0, QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)

    def _tick(self):
        self.stall, self.ticked = max(self.stall, time.perf_counter() - self.ticked), time.perf_counter()
        if self.condition():
            self.loop.quit()

    def until(self, condition):
        self.condition, self.ticked = condition, time.perf_counter()
        self.timer.start()
        self.loop.exec()
        self.timer.stop()

    def time(self, act, condition):
        started = time.perf_counter()
        act()
        if not condition():
            self.until(condition)
        self.loop.processEvents()
        return time.perf_counter() - started

    def idle(self):
        return self.session.is_idle

    def press(self, key):
        from PySide6.QtTest import QTest

        QTest.keyClick(self.window.focusWidget(), key)

    def label_by_key(self, page):
        """Return the seconds to the next message painted, and to every verdict fresh."""
        shown, before = page.reader.explained.id, self.session.snapshot.table.revision
        status = page.reader.explained.status
        # Giving a message the label that it already has from the user would retrain nothing.
        key = "s" if (status.label == "ham" if status.is_user_label else status.log_odds > 0) else "h"
        painted = self.time(lambda: self.press(key), lambda: page.reader.explained.id != shown)
        fresh = self.time(
            lambda: None, lambda: self.session.snapshot.is_fresh and self.session.snapshot.table.revision > before
        )
        self.until(self.idle)
        return painted, painted + fresh


def milliseconds(*seconds):
    return f"{1000 * statistics.median(seconds):,.0f} ms"


def peak_memory():
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"


def learn(watch, launched):
    watch.until(watch.idle)
    watch.stall = 0
    painted, fresh = zip(*(watch.label_by_key(watch.browse) for _ in range(7)), strict=True)
    return {
        "Key to the next message painted": milliseconds(*painted),
        "Label to every verdict fresh": milliseconds(*fresh),
        "Longest stall while retraining": milliseconds(watch.stall),
        "Window's peak memory": peak_memory(),
    }


def import_file(watch, launched, path):
    from triage.actions.importing import Labelling, Request

    watch.until(watch.idle)
    watch.stall = 0
    request = Request(Path(path), Labelling(use_imported_labels=False))
    seconds = watch.time(lambda: watch.window.transfers.start_import([request]), watch.idle)
    return {
        "Import half in the window, judged and indexed": f"{seconds:.1f} s",
        "Longest stall during that import": milliseconds(watch.stall),
    }


def find(watch, launched):
    """Time lists, searches and Senders, with a hundredth of the messages new."""
    from tests.bench.synthetic import word
    from triage.actions import visits
    from triage.ui import destinations

    window, browse, senders = watch.window, watch.browse, watch.window.pages.senders
    ids = watch.session.snapshot.table.ids
    watch.session.change(partial(visits.mark_seen, watch.session.engine, int(ids[-len(ids) // 100 - 1])))
    watch.until(watch.idle)

    def listed(act, page=browse):
        answers = []
        connection = page.rows.modelReset.connect(lambda: answers.append(True))
        seconds = watch.time(act, lambda: answers)
        page.rows.disconnect(connection)
        watch.until(watch.idle)
        return seconds

    def median_and_slowest(times):
        return f"{milliseconds(*times)}, {milliseconds(max(times))}"

    words = word(20_007), word(3), f"{word(40_001)} {word(5)}", word(123_456), f'"{word(1)} {word(2)}"', "@"
    operators = (
        f"from:{word(8)} subject:{word(3)}",
        "is:spam after:2015/03",
        f"{word(90)} OR {word(97)} -{word(6)} in:rest",
    )
    searches = [listed(partial(browse.search.setText, search)) for search in (*words, *operators, "")]
    one_letter = listed(partial(browse.search.setText, "b"))
    listed(browse.search.clear)
    sorts = [listed(action.trigger) for action in browse.orders.actions()[::-1]]
    new, *views = (listed(partial(window.go_to, view)) for view in destinations.VIEWS)
    select_all = watch.time(window.commands.select_all.trigger, lambda: True)
    groupings = [listed(partial(window.go_to, destinations.SENDERS), senders)]
    groupings += [listed(partial(senders.tabs.setCurrentIndex, tab), senders) for tab in (1, 2, 0)]
    groupings += [listed(action.trigger, senders) for action in senders.orders.actions()[::-1]]
    return {
        "Search, median and slowest": median_and_slowest(searches),
        "Search for one letter, with the pause for more typing": milliseconds(one_letter),
        "Sort, median and slowest": median_and_slowest(sorts),
        "Switch view": milliseconds(*views),
        "Open New": milliseconds(new),
        "Select all": milliseconds(select_all),
        "Open Senders": milliseconds(groupings[0]),
        "Regroup or sort Senders, median and slowest": median_and_slowest(groupings[1:]),
        "Open Clean up": milliseconds(listed(partial(window.go_to, destinations.CLEAN_UP))),
    }


def use(watch, launched):
    from triage.ui import destinations

    window, browse, idle = watch.window, watch.browse, watch.idle
    watch.until(lambda: browse.reader.explained)
    figures = {"Launch to a usable list": f"{time.time() - launched:.2f} s"}
    watch.until(lambda: watch.session.snapshot.is_fresh)
    figures["Launch to every verdict"] = f"{time.time() - launched:.2f} s"
    watch.until(idle)
    figures |= learn(watch, launched) | find(watch, launched)
    watch.time(lambda: window.go_to(destinations.REVIEW), idle)
    figures["Key to the next question painted, in Review"] = milliseconds(
        *(watch.label_by_key(window.review)[0] for _ in range(7))
    )
    figures["Window's peak memory"] = peak_memory()
    figures["Open Insights, to the last picture"] = (
        f"{watch.time(lambda: window.go_to(destinations.INSIGHTS), idle):.1f} s"
    )
    return figures


def main():
    tune_process()
    # Only the tests install these. nltk would import them, which takes a second that no user waits for.
    sys.modules.update(scipy=None, sklearn=None)
    scenario, database, launched, *more = sys.argv[1:]
    watch = Stopwatch(Path(database))
    scenarios = {"learn": learn, "import": import_file, "find": find, "use": use}
    print(json.dumps(scenarios[scenario](watch, float(launched), *more)))
    watch.window.close()


if __name__ == "__main__":
    main()
