import email.policy
import hashlib
import io
import struct
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from compressed_rtf import compress

from tests.formats.helpers import read, saved
from tests.formats.outlook.files import container, properties
from triage.errors import TriageError
from triage.formats import Problem, Skipped
from triage.formats.input_file import InputFile, ReadState
from triage.formats.outlook import data_file
from triage.formats.outlook.items import Item
from triage.formats.outlook.items import Property as P

NOTE = {
    P.MESSAGE_CLASS: "IPM.Note",
    P.SUBJECT: "Grüße aus Köln",
    P.SENDER_NAME: "Berg, Ola",
    P.SENDER_ADDRESS: "/O=EXAMPLE/CN=OLA",
    P.SENDER_SMTP_ADDRESS: "ola@example.com",
    P.SUBMIT_TIME: 133548858000000000,
    P.MESSAGE_FLAGS: 8,
}


def msg(tmp_path, values, storages=None):
    (message,), problems = read(saved(tmp_path / "a.msg", container(properties(values) | (storages or {}))))
    assert problems == []
    return message


def test_a_msg_becomes_valid_mail_whose_bytes_never_change(tmp_path):
    enclosed = properties({P.SUBJECT: "Inner", P.BODY: "Forwarded"}, 24)
    message = msg(
        tmp_path,
        NOTE | {P.BODY: "Hello there", P.HTML: b"<p>Hello <b>there</b></p>"},
        {
            "__recip_version1.0_#00000000": properties({P.RECIPIENT_TYPE: 1, P.SMTP_ADDRESS: "ines@example.com"}, 8),
            "__attach_version1.0_#00000000": properties({P.FILE_NAME: "Köln;.pdf", P.ATTACHMENT_DATA: b"%PDF"}, 8),
            "__attach_version1.0_#00000001": properties({P.DISPLAY_NAME: "Inner"}, 8)
            | {"__substg1.0_3701000D": enclosed},
        },
    )
    date = datetime(2024, 3, 14, 10, 30, tzinfo=UTC)
    assert message[1:7] == ("Hello there", "Berg, Ola <ola@example.com>", "Grüße aus Köln", date, None, None)
    assert message.attachments == ("Köln;.pdf", "Inner")
    parsed = email.message_from_bytes(message.raw, policy=email.policy.strict)
    document, forwarded = (part.get_content() for part in parsed.iter_attachments())
    assert (parsed["To"], document, forwarded.get_content()) == ("ines@example.com", b"%PDF", "Forwarded")
    # Other bytes would be another identity, and every Outlook mail would be imported twice.
    assert hashlib.sha256(message.raw).hexdigest()[:16] == "e41e7f2e1d5c0c9f"


def test_the_headers_that_a_mail_arrived_with_are_kept(tmp_path):
    headers = "Microsoft Mail Internet Headers Version 2.0\r\nReceived: a\r\n\tb\r\nFrom: x@example.org\r\n"
    headers += "Content-Type: multipart/mixed;\r\n boundary=gone\r\n\r\n--gone\r\nSubject: inner\r\n"
    message = msg(tmp_path, NOTE | {P.TRANSPORT_HEADERS: headers, P.BODY: "Hi"})
    assert (message.headers[0], *message[1:4]) == (("received", "a b"), "Hi", "x@example.org", "Grüße aus Köln")


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ({P.CODE_PAGE: 932, P.INTERNET_CODE_PAGE: 50220, P.BODY: "本文".encode("cp932")}, "本文"),
        ({P.LOCALE: 0x419, P.INTERNET_CODE_PAGE: 1252, P.BODY: "Да".encode("cp1251")}, "Да"),
        ({P.CODE_PAGE: 1252, P.INTERNET_CODE_PAGE: 20866, P.HTML: "<p>Да</p>".encode("koi8-r")}, "Да"),
        ({P.COMPRESSED_RTF: compress(rb"{\rtf1\ansi\ansicpg1251 \'c4\'e0\par \u-10179?\u-8704?}")}, "Да\n😀"),
        (
            {
                P.COMPRESSED_RTF: compress(
                    rb"{\rtf1\fromhtml1 {\*\htmltag1 <p hidden>}no{\*\htmltag1 </p>}"
                    rb"\htmlrtf {x\htmlrtf0 Yes\htmlrtf }\htmlrtf0}"
                )
            },
            "Yes",
        ),
        ({P.BODY: "Unrelated note", P.HTML: b"<p>Page</p>"}, "Unrelated note\n\nPage"),
    ],
)
def test_each_kind_of_body_is_read_in_its_code_page(tmp_path, values, text):
    assert msg(tmp_path, NOTE | values).text == text


def test_a_contact_is_no_message_and_says_so(tmp_path):
    with pytest.raises(TriageError, match="1 appointment, contact or task"):
        msg(tmp_path, {P.MESSAGE_CLASS: "IPM.Contact"})


def pff_item(values, **more):
    """No library writes .pst files, so this stands in for an object of libpff."""
    entries = [
        SimpleNamespace(entry_type=name, value_type=0x102, data=value if isinstance(value, bytes) else value.encode())
        for name, value in values.items()
    ]
    return SimpleNamespace(number_of_record_sets=1, get_record_set=lambda _: SimpleNamespace(entries=entries), **more)


def pff_folder(identifier, name, classes=(), sub_folders=(), values=None):
    def message(number):
        if classes[number] is None:
            raise OSError
        return pff_item({P.MESSAGE_CLASS: classes[number], P.BODY: name}, recipients=None, attachments=[])

    counts = {"number_of_sub_messages": len(classes), "get_sub_message": message}
    return pff_item(values or {}, identifier=identifier, name=name, sub_folders=sub_folders, **counts)


def test_a_data_file_names_its_own_special_folders():
    def entry_id(folder):
        return bytes(20) + folder.to_bytes(4, "little")

    more = struct.pack("<6I", 5, 24, 24, 24, 24, 24) + entry_id(0x82)
    folders = [
        pff_folder(
            0x42, "Saabunud", ["IPM.Note", None], [pff_folder(0x62, "Arved", ["IPM.Note"])], {P.MORE_FOLDERS: more}
        ),
        pff_folder(0x82, "Rämps", ["IPM.Note"]),
        pff_folder(0xA2, "Kustutatud", ["IPM.Note"]),
        pff_folder(0xC2, "Kalender", ["IPM.Appointment"]),
        pff_folder(0xE3, "SPAM Search Folder 2", ["IPM.Note"]),
    ]
    root = pff_folder(0x122, None, sub_folders=[pff_folder(0x22, "Top", sub_folders=folders)])
    about = Item({P.TOP_FOLDER: (0x102, entry_id(0x22)), P.TRASH_FOLDER: (0x102, entry_id(0xA2))})
    source = InputFile(
        io.BytesIO(), "a.pst", ("a.pst",), ReadState(None), open_sibling=lambda name: None, is_only_file=True
    )
    first, damaged, *mails, appointment = data_file.entries(source, root, about)
    assert (type(damaged), type(appointment)) == (Problem, Skipped)
    assert [entry[1:4] for entry in (first, *mails)] == [
        (None, None, "Saabunud"),
        (None, None, "Saabunud/Arved"),
        ("spam", None, "Rämps"),
        (None, "deleted", "Kustutatud"),
    ]
