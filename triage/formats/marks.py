"""What folder names, labels, flags and headers say of a mail."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from triage.message import Label


class Marks(NamedTuple):
    imported_label: Label | None = None
    left_out: str | None = None

    def joined(self, other: "Marks") -> "Marks":
        """Where two marks disagree ham wins, since calling good mail spam is the worst error."""
        return Marks(
            Label.HAM if other.imported_label is Label.HAM else self.imported_label or other.imported_label,
            self.left_out or other.left_out,
        )


UNMARKED = Marks()
JUNK, NOT_JUNK = Marks(Label.SPAM), Marks(Label.HAM)
SENT, DRAFT, DELETED = Marks(None, "sent"), Marks(None, "draft"), Marks(None, "deleted")

_NAMES = {
    JUNK: "spam, junk, junk email, junk e-mail, junk mail, junk-e-mail, junk-mail, junkmail, bulk, bulk mail, "
    "spamverdacht, courrier indésirable, indésirables, pourriel, pourriels, correo no deseado, no deseado, "
    "correu brossa, lixo eletrônico, lixo eletrónico, posta indesiderata, indesiderata, ongewenste e-mail, ongewenst, "
    "skräppost, søppelpost, uønsket e-post, uønsket mail, roskaposti, wiadomości-śmieci, nevyžádaná pošta, "
    "levélszemét, gereksiz, önemsiz e-posta, istenmeyen, ανεπιθύμητα, спам, нежелательная почта, небажана пошта, "
    "דואר זבל, ספאם, الرسائل غير المرغوب فيها, สแปม, จดหมายขยะ, thư rác, "
    "迷惑メール, 垃圾邮件, 垃圾郵件, 스팸, 스팸함, 정크 메일",
    NOT_JUNK: "ham, easy_ham, hard_ham, notjunk, nonjunk, not junk, notspam, nonspam, not spam, non-spam",
    SENT: "sent, sent items, sent mail, sent-mail, sent messages, outbox, unsent messages, gesendet, "
    "gesendete elemente, gesendete objekte, postausgang, envoyés, messages envoyés, éléments envoyés, enviados, "
    "elementos enviados, itens enviados, enviats, inviati, posta inviata, verzonden, verzonden items, skickat, sendt, "
    "lähetetyt, wysłane, odesláno, odeslané, odeslaná pošta, gönderilmiş postalar, отправленные, надіслані, 送信済み, "
    "送信済みメール, 送信済みアイテム, 已发送, 已发邮件, 已发送邮件, 寄件備份, 보낸편지함",
    DRAFT: "draft, drafts, entwurf, entwürfe, brouillon, brouillons, borrador, borradores, rascunhos, esborranys, "
    "bozze, concepten, utkast, kladder, luonnokset, wersje robocze, koncepty, taslaklar, черновики, чернетки, 下書き, "
    "草稿, 草稿箱, 임시보관함",
    DELETED: "trash, bin, deleted, deleted items, deleted messages, papierkorb, gelöschte elemente, gelöschte objekte, "
    "corbeille, éléments supprimés, papelera, elementos eliminados, lixeira, itens excluídos, paperera, cestino, "
    "posta eliminata, prullenbak, verwijderde items, papperskorgen, papirkurv, roskakori, kosz, koš, çöp kutusu, "
    "корзина, удаленные, удалённые, кошик, ゴミ箱, ごみ箱, 削除済みアイテム, 已删除, 已删除邮件, 垃圾桶, 휴지통",
}
_MEANINGS = {name.casefold(): marks for marks, names in _NAMES.items() for name in names.split(", ")}
_SURE_SPAM_LEVELS = ("5", "6", "7", "8", "9")  # the levels at which Exchange files a mail as junk


def _meaning(name: str) -> Marks:
    return _MEANINGS.get(unicodedata.normalize("NFC", name).strip().casefold(), UNMARKED)


def _from_imap_utf7(name: str) -> str:
    return re.sub(
        r"&([A-Za-z0-9+,]+)-", lambda run: f"+{run[1]}-".replace(",", "/").encode().decode("utf-7", "replace"), name
    )


@lru_cache(maxsize=256)
def of_folders(folders: tuple[str, ...]) -> Marks:
    """Judge the folders that lead to a mail, outermost first. The nearest one that says anything gives the mark."""
    imported_label = left_out = None
    for folder in folders:
        bare = re.sub(r"(?i)(-\d)?(\.(mbox|mbx|sbd|zip|tar|tgz|gz|bz2|xz))*$", "", _from_imap_utf7(folder), count=1)
        # Maildir++ spells a whole path as one dotted name.
        for name in bare.split(".") if bare.casefold().startswith((".", "inbox.")) else [bare]:
            said = _meaning(name)
            imported_label = None if name.casefold() == "inbox" else said.imported_label or imported_label
            left_out = left_out or said.left_out
    return Marks(imported_label, left_out)


def of_keywords(keywords: Iterable[str]) -> Marks:
    """Judge IMAP keywords, such as `$Junk`, or Gmail's labels."""
    found = UNMARKED
    for keyword in keywords:
        found = found.joined(_meaning(keyword.strip().removeprefix("IMAP_").lstrip("$\\")))
    return found


@lru_cache(maxsize=256)
def _of_gmail_labels(labels: str) -> Marks:
    found = of_keywords(next(csv.reader([" ".join(labels[:10_000].split())], skipinitialspace=True)))
    # Gmail also files under Sent the spam that forges its victim's own address.
    return JUNK if found == JUNK.joined(SENT) else found


def _has_bit(hexadecimal: str, bit: int) -> bool:
    try:
        return bool(int(hexadecimal, 16) & bit)
    except ValueError:
        return False


_HEADER_RULES: dict[str, Callable[[str], Marks]] = {
    "x-gmail-labels": _of_gmail_labels,
    "x-mozilla-keys": lambda value: Marks(of_keywords(value.split()).imported_label),
    "x-keywords": lambda value: Marks(of_keywords(value.replace(",", " ").split()).imported_label),
    "x-mozilla-status": lambda value: DELETED if _has_bit(value, 0x0008) else UNMARKED,
    "x-mozilla-status2": lambda value: DELETED if _has_bit(value, 0x00200000) else UNMARKED,
    "x-status": lambda value: DELETED if re.fullmatch("[AFT ]*D[AFT ]*", value) else UNMARKED,
    "x-spam-flag": lambda value: JUNK if value.strip().lower() in ("yes", "true") else UNMARKED,
    "x-spam-status": lambda value: JUNK if value.lstrip().lower().startswith("yes") else UNMARKED,
    "x-ms-exchange-organization-scl": lambda value: JUNK if value.strip() in _SURE_SPAM_LEVELS else UNMARKED,
}


def of_headers(fields: Mapping[str, str], found: Marks = UNMARKED) -> Marks:
    """Add to `found` what mail programs and servers wrote into the headers, given by lower-case name."""
    for name, rule in _HEADER_RULES.items():
        if name in fields:
            found = found.joined(rule(fields[name]))
    # A mail that has passed through a server is no draft, whatever its sender left in it.
    return found.joined(DRAFT) if fields.get("x-unsent") == "1" and "received" not in fields else found
