"""Makes what students wrote, and named their files, safe to show."""

import os
import unicodedata

MAX_REASON_CHARACTERS = 2000


def printable(text: str, keep: str = "") -> str:
    """Spells out control characters and bytes that are not UTF-8, which a terminal might obey."""
    text = os.fsencode(text).decode(errors="backslashreplace")
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) == "Cc" and c not in keep else c for c in text
    )


def short_reason(text: str) -> str:
    """A long one keeps its last lines too, where the advice is."""
    if len(text) > MAX_REASON_CHARACTERS:
        text = f"{text[: MAX_REASON_CHARACTERS - 500]} ... {text[-500:]}"
    return printable(text, keep="\n\t")
