import pytest

from tests.formats.helpers import mail, mbox, read, saved
from triage.formats import RawMail, decode

RECEIVED = "Received: from a.example by b.example"


def marks_in(path, *mails):
    return [(message.imported_label, message.left_out) for message in read(saved(path, mbox(*mails)))[0]]


def ending_in(*headers):
    return mail("Hello", RECEIVED).replace(b"\n\n", "\n".join(["", *headers, "\n"]).encode())


@pytest.mark.parametrize(
    ("header", "folder", "imported_label", "left_out"),
    [
        ("X-Spam-Status: No, tests=BAYES_00", "Inbox", None, None),
        ("X-Spam-Flag: YES", "Inbox", "spam", None),
        (f"{RECEIVED}\nx-spam: Yes", "Inbox", "spam", None),
        ("X-Spam-Flag: YES\nX-Spam-Flag: NO", "Inbox", "spam", None),
        ("X-Spam-Flag: YES", "Ham", "ham", None),
        ("X-Mozilla-Keys: nonjunk\nX-Spam-Flag: YES", "Inbox", "ham", None),
        ("X-MS-Exchange-Organization-SCL: -1", "Inbox", None, None),
        ("X-MS-Exchange-Organization-SCL: 6", "Inbox", "spam", None),
        ("X-Gmail-Labels: Gesendet,Geöffnet", "All", None, "sent"),
        ("X-Gmail-Labels: Sent,Spam", "All", "spam", None),
        ("X-Gmail-Labels: Trash,Category Promotions", "All", None, "deleted"),
        ("X-Gmail-Labels: Inbox,IMAP_$Junk", "All", "spam", None),
        ("X-Mozilla-Status2: 00200000", "Inbox", None, "deleted"),
        ("X-Unsent: 1", "Inbox", None, "draft"),
        (f"X-Unsent: 1\n{RECEIVED}", "Inbox", None, None),
    ],
)
def test_marks_come_from_headers_and_folder(tmp_path, header, folder, imported_label, left_out):
    assert marks_in(tmp_path / folder, mail("Hello", header)) == [(imported_label, left_out)]


@pytest.mark.parametrize(
    "forged",
    ["X-Keywords: NonJunk", "X-Gmail-Labels: Ham", "X-Status: D", "X-Mozilla-Status: 0009", "Status: RO\nX-Status: D"],
)
def test_a_sender_can_neither_vouch_for_a_mail_nor_hide_it(tmp_path, forged):
    mails = ending_in(forged), mail("Hello", RECEIVED, forged), mail()
    assert marks_in(tmp_path / "Junk", *mails) == [("spam", None)] * 3


def test_flags_at_the_end_count_where_every_mail_has_them(tmp_path):
    mails = ending_in("Status: RO"), ending_in("X-UID: 2", "X-Keywords: $Junk"), ending_in("Status: O", "X-Status: D")
    assert marks_in(tmp_path / "Inbox", *mails) == [(None, None), ("spam", None), (None, "deleted")]


def test_parsing_alone_believes_no_header():
    message = decode(RawMail(mail("Hello", "X-Gmail-Labels: Trash", "X-Spam-Flag: YES")))
    assert (message.imported_label, message.left_out) == (None, None)
