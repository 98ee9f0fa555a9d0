"""A message, attachment or recipient as Outlook keeps it, whichever file it comes from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from triage.formats.charsets import to_text

UNICODE, BINARY = 0x001F, 0x0102  # types of value
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_MAIL_CLASSES = ("ipm.note", "ipm.post", "ipm.schedule.meeting", "report.")

# Python knows the other Windows code pages as "cp" and their number.
_CHARSETS = {20127: "ascii", 20866: "koi8-r", 21866: "koi8-u", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030"}
_CHARSETS |= {28590 + part: f"iso-8859-{part}" for part in range(1, 16)}
_CHARSETS |= dict.fromkeys((50220, 50221, 50222), "iso-2022-jp")
# The code page of each Windows language id that does not use 1252.
_LANGUAGES = {
    874: (0x1E,),
    932: (0x11,),
    949: (0x12,),
    1250: (0x05, 0x0E, 0x15, 0x18, 0x1B, 0x1C, 0x24),
    1251: (0x02, 0x19, 0x22, 0x23, 0x2F, 0x3F),
    1253: (0x08,),
    1254: (0x1F,),
    1255: (0x0D,),
    1256: (0x01, 0x20, 0x29),
    1257: (0x25, 0x26, 0x27),
    1258: (0x2A,),
}
_CODE_PAGES = {language: page for page, languages in _LANGUAGES.items() for language in languages}
_CODE_PAGES |= {0x0804: 936, 0x1004: 936, 0x04: 950}  # Chinese goes by country


class Property(IntEnum):
    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERY_TIME = 0x0E06
    MESSAGE_FLAGS = 0x0E07
    BODY = 0x1000
    COMPRESSED_RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    REFERENCES = 0x1039
    IN_REPLY_TO = 0x1042
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    CREATION_TIME = 0x3007
    TOP_FOLDER = 0x35E0
    OUTBOX_FOLDER = 0x35E2
    TRASH_FOLDER = 0x35E3
    SENT_FOLDER = 0x35E4
    DRAFTS_FOLDER = 0x36D7
    MORE_FOLDERS = 0x36D8
    ATTACHMENT_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    LOCALE = 0x3FF1
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02


WANTED = frozenset(Property)
NOT_MAIL = "appointment, contact or task"
Values = dict[int, tuple[int, bytes]]  # for each property, its type and bytes


@dataclass
class Item:
    values: Values
    recipients: list["Item"] = field(default_factory=list)
    attachments: Iterable["Item"] = ()
    enclosed: "Item | None" = None  # the message that an attachment consists of

    def data(self, name: Property) -> bytes:
        return self.values.get(name, (0, b""))[1]

    def number(self, name: Property) -> int:
        return int.from_bytes(self.data(name)[:4], "little")

    def text(self, *names: Property, charset: str = "") -> str:
        """Return the first of these properties that holds any text."""
        for name in names:
            kind, data = self.values.get(name, (0, b""))
            text = data.decode("utf-16-le", "replace") if kind == UNICODE else to_text(data, charset or self.charset)
            if text := text.replace("\0", ""):
                return text
        return ""

    def time(self, *names: Property) -> datetime | None:
        ticks = (int.from_bytes(self.data(name)[:8], "little") for name in names)
        # Outlook writes the year 4501 for "none".
        return next((_EPOCH + timedelta(seconds=tick // 10**7) for tick in ticks if 10**17 < tick < 2 * 10**17), None)

    @property
    def charset(self) -> str:
        """The likely charset of its 8-bit text."""
        locale = self.number(Property.LOCALE)
        page = self.number(Property.CODE_PAGE) or _CODE_PAGES.get(locale) or _CODE_PAGES.get(locale & 0x3FF)
        return charset_of(page or (1252 if locale else self.number(Property.INTERNET_CODE_PAGE)))

    @property
    def message_class(self) -> str:
        return self.text(Property.MESSAGE_CLASS).lower()

    @property
    def is_mail(self) -> bool:
        return self.message_class in ("", "ipm") or self.message_class.startswith(_MAIL_CLASSES)


def charset_of(code_page: int) -> str:
    return _CHARSETS.get(code_page, f"cp{code_page}")
