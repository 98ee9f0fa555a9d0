"""Time an account against Dovecot on loopback, 40 ms away, beside mbsync followed by bogofilter.

    python -m tests.bench.accounts [--corpus FOLDER/NAME] [first] [large]

`first` is a first sync of 6,000 mails: made up, or those of a corpus laid out as tests/bench/corpora.py says. `large`
is an account of 50,000 made-up mails: a sync with nothing new, moving 500, and the watcher.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from tests.accounts.mailserver import HOST, PASSWORD, USER, mail_server
from tests.accounts.relay import relay
from tests.bench import synthetic
from tests.bench.corpora import Corpus

ROUND_TRIP, REPEATS, IDLE_SECONDS = 0.04, 3, 30
MBSYNC = """FSync no

IMAPStore far
Host {host}
Port {port}
User {user}
Pass {password}
SSLType IMAPS
CertificateFile {root}/ca.pem

MaildirStore near
Path {home}/
Inbox {home}/INBOX

Channel all
Far :far:
Near :near:
Patterns INBOX Junk Archive
Create Near
Sync Pull
SyncState *
"""


def made_up(numbers):
    random = np.random.default_rng(numbers.start)
    mails = (synthetic.mail(random, number) for number in numbers)
    return [(is_spam, text.split("\n", 2)[2].encode()) for is_spam, text in mails]  # less the mbox's own lines


def timed(*commands):
    """Return the wall and CPU seconds of commands that run one after another."""
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for command in commands:
        done = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert done.returncode in ((0, 1, 2) if command[0] == "bogofilter" else (0,)), done.stderr
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def report(name, runs):
    wall, cpu = map(statistics.median, zip(*runs, strict=True))
    print(f"{name}: {wall:.2f} s ({cpu:.2f} s of CPU)", flush=True)


@contextmanager
def account(mails):
    """Yield a server on which a third of the mail is unsorted in the inbox, and a port that leads to it slowly."""
    with mail_server(record=False) as server, relay(server.tls_port, round_trip=ROUND_TRIP) as port:
        sorted_mail = [one for number, one in enumerate(mails) if number % 3]
        server.preload("INBOX", [raw for _, raw in mails[::3]], days_old=1)
        server.preload("Junk", [raw for is_spam, raw in sorted_mail if is_spam], days_old=1)
        server.preload("Archive", [raw for is_spam, raw in sorted_mail if not is_spam], "S", days_old=1)
        with server.client() as client:  # so that nobody pays for Dovecot's index
            for folder in ("INBOX", "Junk", "Archive"):
                client.select(folder, readonly=True)
                client.fetch("1:*", "(INTERNALDATE RFC822.SIZE)")
        yield server, port


def triage(*words):
    return [sys.executable, "-m", "triage", *map(str, words)]


def add(server, port, home):
    os.environ["TRIAGE_HOME"] = home
    where = "--host", HOST, "--port", port, "--ca-file", server.root / "ca.pem", "--newest", 50_000
    timed(triage("accounts", "add", USER, *where, "--password-command", f"echo {PASSWORD}"))


def peers(server, port, home):
    settings = MBSYNC.format(host=HOST, port=port, user=USER, password=PASSWORD, root=server.root, home=home)
    Path(home, "mbsyncrc").write_text(settings)
    bogofilter = ["bogofilter", "-C", "-d", home]
    return timed(
        ["mbsync", "-q", "-c", f"{home}/mbsyncrc", "-a"],
        [*bogofilter, "-s", "-B", f"{home}/Junk"],
        [*bogofilter, "-n", "-B", f"{home}/Archive"],
        [*bogofilter, "-T", "-B", f"{home}/INBOX"],
    )


def first(mails):
    ours, theirs = [], []
    with account(mails) as (server, port):
        for _ in range(REPEATS):
            with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as maildir:
                add(server, port, home)
                ours.append(timed(triage("tidy", "--dry-run")))  # which syncs, trains and judges
                if shutil.which("mbsync") and shutil.which("bogofilter"):
                    theirs.append(peers(server, port, maildir))
    report(f"first sync of {len(mails):,} mails, judged", ours)
    if theirs:
        report("mbsync, then bogofilter", theirs)


def large():
    mails = made_up(range(50_000))
    # Only the first 500 spam stay in the inbox, so that a tidy moves about that many.
    surplus = [number for number in range(0, len(mails), 3) if mails[number][0]][500:]
    spare_ham = (one for one in made_up(range(60_000, 70_000)) if not one[0])
    for number in surplus:
        mails[number] = next(spare_ham)
    with account(mails) as (server, port), tempfile.TemporaryDirectory() as home:
        add(server, port, home)
        report("first sync of 50,000", [timed(triage("sync"))])
        report("sync with nothing new", [timed(triage("sync")) for _ in range(REPEATS)])
        plan = subprocess.run(triage("tidy", "--dry-run", "--json"), capture_output=True, check=True).stdout
        runs = [(timed(triage("tidy", "--yes")), timed(triage("tidy", "--undo"))) for _ in range(REPEATS)]
        report(f"tidy of {len(plan.splitlines())}", [run[0] for run in runs])
        report("undoing it", [run[1] for run in runs])
        watch(server, [raw for is_spam, raw in made_up(range(70_000, 70_100)) if is_spam])


def watch(server, spam):
    def in_junk():
        return len(list((server.root / "mail/.Junk").glob("[cn][ue][rw]/*")))

    with psutil.Popen(triage("watch", "--tidy"), stdout=subprocess.DEVNULL) as watcher:
        try:
            delays = []
            for start in range(0, 4 * REPEATS, 4):  # several at once, since the filter may be unsure of one
                time.sleep(8)
                before, started = in_junk(), time.perf_counter()
                server.preload("INBOX", spam[start : start + 4])
                while in_junk() == before and time.perf_counter() - started < 30:
                    time.sleep(0.1)
                delays.append(time.perf_counter() - started)
            print("new spam is in Junk after", ", ".join(f"{delay:.1f} s" for delay in delays))
            time.sleep(8)
            used = sum(watcher.cpu_times()[:2])
            time.sleep(IDLE_SECONDS)
            share = (sum(watcher.cpu_times()[:2]) - used) / IDLE_SECONDS
            print(f"idle watcher: {share:.2%} of a core, {watcher.memory_info().rss / 1e6:.0f} MB")
        finally:
            watcher.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=["first", "large"])
    options = parser.parse_args()
    if "first" in options.parts and options.corpus:
        corpus = Corpus(options.corpus.parent, options.corpus.name)
        rows = np.random.default_rng(0).permutation(len(corpus))[:6000]
        first([(corpus.is_spam[row], corpus.messages[row].raw) for row in rows])
    elif "first" in options.parts:
        first(made_up(range(6000)))
    if "large" in options.parts:
        large()


if __name__ == "__main__":
    main()
