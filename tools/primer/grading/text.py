"""Makes names and output that came from students safe to show."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

# Control characters, halves of surrogate pairs, and marks that reverse the text that follows.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def shown_name(name: str) -> str:
    """A file's or a student's name on one line, whichever system wrote it."""
    # Python keeps the bytes of a name that is not UTF-8 as surrogates. They are shown as \xeb.
    name = re.sub("[\udc80-\udcff]", lambda byte: f"\\x{ord(byte[0]) & 0xFF:x}", name)
    return re.sub("[\t\n]", " ", printable(unicodedata.normalize("NFC", name)))


def listing(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def points(value: float | None) -> str:
    """Nothing at all for a score that is not known, which a spreadsheet must not read as zero."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
