"""What the names of folders, labels and flags say of a mail."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from triage.message import Label


class Marks(NamedTuple):
    imported_label: Label | None = None
    left_out: str | None = None

    def joined(self, other: "Marks") -> "Marks":
        """Where two marks disagree ham wins, since calling good mail spam is the worst error."""
        if other is UNMARKED:
            return self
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
    "送信済みメール, 送信済みアイテム, 已发送, 已发邮件, 已发送邮件, 寄件備份, 보낸편지함, "
    "envoyé, enviado, enviada, enviadas, enviat, inviato, inviata, skickade, skickade objekt, sendte elementer, "
    "lähetetty, elementy wysłane, odoslané, elküldött, elküldve, trimise, poslano, gönderildi, gönderilenler, "
    "απεσταλμένα, отправлено, надіслано, изпратени, נשלח, דואר יוצא, المرسلة, ส่งแล้ว, đã gửi, terkirim, 已傳送",
    DRAFT: "draft, drafts, entwurf, entwürfe, brouillon, brouillons, borrador, borradores, rascunhos, esborranys, "
    "bozze, concepten, utkast, kladder, luonnokset, wersje robocze, koncepty, taslaklar, черновики, чернетки, 下書き, "
    "草稿, 草稿箱, 임시보관함, "
    "rascunho, esborrany, bozza, concept, kladde, luonnos, wersja robocza, koncept, taslak, черновик, чернетка",
    DELETED: "trash, bin, deleted, deleted items, deleted messages, papierkorb, gelöschte elemente, gelöschte objekte, "
    "corbeille, éléments supprimés, papelera, elementos eliminados, lixeira, itens excluídos, paperera, cestino, "
    "posta eliminata, prullenbak, verwijderde items, papperskorgen, papirkurv, roskakori, kosz, koš, çöp kutusu, "
    "корзина, удаленные, удалённые, кошик, ゴミ箱, ごみ箱, 削除済みアイテム, 已删除, 已删除邮件, 垃圾桶, 휴지통, "
    "papperskorg, papirkurven, kôš, kuka, coș de gunoi, κάδος απορριμμάτων, אשפה, ถังขยะ, thùng rác, sampah",
}
_MEANINGS = {name.casefold(): marks for marks, names in _NAMES.items() for name in names.split(", ")}

_INBOXES = (
    "inbox, posteingang, boîte de réception, recibidos, bandeja de entrada, caixa de entrada, safata d'entrada, "
    "posta in arrivo, postvak in, inkorg, inkorgen, innboks, indbakke, postilaatikko, saapuneet, odebrane, "
    "skrzynka odbiorcza, doručené, doručená pošta, gelen kutusu, входящие, вхідні, "
    "受信トレイ, 收件箱, 收件匣, 받은편지함"
)
_ARCHIVES = (
    "archive, archives, archived, archiv, archiviert, archivé, archivés, archivo, archivado, archivados, arquivo, "
    "arquivo morto, arquivado, arquivadas, archivio, archiviati, archief, gearchiveerd, arkiv, arkisto, archiwum, "
    "arşiv, архив, архів, アーカイブ, アーカイブ済み, 归档, 存档, 已归档, 封存, 보관함"
)
# Labels and folders that Gmail, Proton and Outlook make by themselves.
_AUTOMATIC = (
    "sync issues, "
    "all mail, almost all mail, opened, unread, important, starred, chat, snoozed, scheduled, geöffnet, ungelesen, "
    "wichtig, markiert, ouvert, ouverts, non lu, non lus, importants, suivis, messages suivis, abierto, abiertos, "
    "no leído, no leídos, importante, importantes, destacado, destacados, aberto, abertas, não lida, não lidas, "
    "com estrela, aperto, aperti, da leggere, importanti, speciali, geopend, ongelezen, belangrijk, met ster, "
    "открытые, непрочитанные, важные, помеченные, 開封済み, 未読, 重要, スター付き, 已打开, 未读, 已加星标"
)
_AUTOMATIC_PREFIX = r"imap_|\[(gmail|google mail)\]|(category|[ck]at[eé]gor[ií][ae]?|категория)\W|カテゴリ"


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _meaning(name: str) -> Marks:
    return _MEANINGS.get(_spelling(name), UNMARKED)


def is_inbox(name: str) -> bool:
    return _spelling(name) in _INBOXES.split(", ")


def is_archive(name: str) -> bool:
    return _spelling(name) in _ARCHIVES.split(", ")


@lru_cache(maxsize=1024)
def is_users_own(name: str) -> bool:
    """Say whether a folder or label is one that the user made, and not one that every mailbox has."""
    is_automatic = _spelling(name) in _AUTOMATIC.split(", ") or re.match(_AUTOMATIC_PREFIX, _spelling(name))
    return not (is_automatic or is_inbox(name) or is_archive(name) or _meaning(name) != UNMARKED)


def names_in(file_name: str) -> list[str]:
    """Return the folder that a file or directory stands for. Maildir++ spells a whole path as one dotted name."""
    name = re.sub(r"&([A-Za-z0-9+,]+)-", _from_imap_utf7, file_name)
    name = re.sub(r"(?i)(\.(mbox|mbx|sbd|pst|ost|zip|tar|tgz|gz|bz2|xz))*$", "", name, count=1)
    return list(filter(None, name.split(".") if name.casefold().startswith((".", "inbox.")) else [name]))


def _from_imap_utf7(run: re.Match[str]) -> str:
    return f"+{run[1]}-".replace(",", "/").encode().decode("utf-7", "replace")


@lru_cache(maxsize=256)
def of_folders(folders: tuple[str, ...]) -> Marks:
    """Judge the folders that lead to a mail, outermost first. The nearest one that says anything gives the mark."""
    imported_label = left_out = None
    for name in (name for folder in folders for name in names_in(folder)):
        said = _meaning(re.sub(r"-\d$", "", name))  # Thunderbird numbers a folder's file when its name is taken
        imported_label = None if is_inbox(name) else said.imported_label or imported_label
        left_out = left_out or said.left_out
    return Marks(imported_label, left_out)


def of_keywords(keywords: Iterable[str]) -> Marks:
    """Judge IMAP keywords, such as `$Junk`, or Gmail's labels."""
    found = UNMARKED
    for keyword in keywords:
        found = found.joined(_meaning(keyword.strip().removeprefix("IMAP_").lstrip("$\\")))
    return found
