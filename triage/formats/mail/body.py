"""What a mail program would show of a mail's parts."""

from typing import TYPE_CHECKING, NamedTuple

from triage.formats import limits
from triage.formats.mail.mime import Part

if TYPE_CHECKING:
    from triage.formats.html.rendering import Page

_SIGNED = "[This mail is signed with S/MIME. Its text is packed in an attachment, which Triage does not open.]"
_ENCRYPTED = "[This mail is encrypted, so Triage cannot read its text.]"


class Shown(NamedTuple):
    """One part that is displayed."""

    text: str
    html: str = ""
    page: "Page | None" = None


class Body:
    """The result of one walk through a mail's parts."""

    def __init__(self, mail: Part) -> None:
        self.part_types: list[str] = []
        self.attached: list[Part] = []
        self.charset = ""  # the first that a part declares
        self.original: Part | None = None  # if the mail is only a spam filter's report about this one
        self.shown = self._walk(mail)
        if self.attached and not _says_something(self.shown):
            self.shown += self._stand_in(mail)

    def _walk(self, part: Part, is_needed: bool = True) -> list[Shown]:
        kind = part.content_type
        self.part_types.append(kind)
        self.charset = self.charset or part.charset
        if kind.startswith("multipart/"):
            return self._walk_children(part, is_needed)
        if kind in ("text/plain", "text/html") and not part.is_attachment:
            return [_shown(part)] if is_needed else []
        self.attached.append(part)
        if kind in ("message/rfc822", "message/global") and len(self.part_types) < limits.MIME_PARTS:
            if part.parameters.get("x-spam-type") == "original" and len(self.part_types) <= 3:
                self.original = part.enclosed()
            elif not part.is_attachment:
                return self._walk(part.enclosed(), is_needed)
        return []

    def _walk_children(self, part: Part, is_needed: bool) -> list[Shown]:
        children = [child for _, child in zip(range(limits.MIME_PARTS), part.children(), strict=False)]
        if not children:  # its boundary is missing or wrong
            return [Shown(part.text().strip())]
        # Of alternatives, mail programs show the HTML, so spam can put anything in the plain one.
        is_choice = part.content_type == "multipart/alternative"
        has_html = is_choice and any(child.content_type != "text/plain" for child in children)
        found = [
            self._walk(child, is_needed and not (has_html and child.content_type == "text/plain"))
            for child in children
            if len(self.part_types) < limits.MIME_PARTS
        ]
        if not is_choice:
            return [shown for some in found for shown in some]
        if best := next(filter(_says_something, reversed(found)), None):
            return best
        plain = [_shown(child) for child in children if child.content_type == "text/plain" and is_needed]
        return [shown for some in found for shown in some] + plain

    def _stand_in(self, mail: Part) -> list[Shown]:
        """For a mail with no text of its own, show an attached mail or text, or say why there is none."""
        if mail.content_type == "multipart/encrypted":
            return [Shown(_ENCRYPTED)]
        for part in self.attached[:]:
            kind = part.content_type
            if kind.endswith("pkcs7-mime") or part.file_name("").lower() == "smime.p7m":
                is_encrypted = "enveloped" in part.parameters.get("smime-type", "").lower()
                return [Shown(_ENCRYPTED if is_encrypted else _SIGNED)]
            if kind == "message/rfc822" and part.is_attachment and len(self.part_types) < limits.MIME_PARTS:
                return self._walk(part.enclosed())
            if kind.startswith("text/") and (part is mail or not part.is_attachment):
                return [_shown(part)]
        return []


def _shown(part: Part) -> Shown:
    text = part.text()
    if part.content_type != "text/html":
        return Shown(text.strip())
    from triage.formats.html.rendering import render  # slow to import, and plain mail does without

    page = render(text)
    return Shown(page.text, text, page)


def _says_something(parts: list[Shown]) -> bool:
    return any(part.text for part in parts)
