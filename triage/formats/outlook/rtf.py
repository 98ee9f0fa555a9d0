"""The RTF that is the only body of some Outlook mail."""

import re

_RTF_ONLY = r"(?s)\\htmlrtf1?(?!\d) ?(.*?)(?:\\htmlrtf0 ?|\Z)"


def text_and_html(compressed: bytes) -> tuple[str, str]:
    """Return the body as one of the two. Outlook wraps HTML in RTF so that it can be taken out again."""
    from compressed_rtf import decompress
    from striprtf.striprtf import rtf_to_text

    rtf = decompress(compressed).rstrip(b"\0").decode("latin-1")
    if is_html := "\\fromhtml" in rtf[:200]:
        rtf = re.sub(r"\\\*\\htmltag\d* ?", "", re.sub(_RTF_ONLY, _groups_and_fonts, rtf))
    # RTF writes an emoji as its two UTF-16 halves.
    text = rtf_to_text(rtf, errors="replace").encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return ("", text) if is_html else (text, "")


def _groups_and_fonts(span: re.Match[str]) -> str:
    """Of what was added for RTF readers, keep only this: a font decides the code page of the text in its group."""
    tokens = re.findall(r"\\f\d+|\\.|[{}]", span[1])
    return "".join(token if len(token) == 1 else token + " " for token in tokens if len(token) != 2)
