"""Turns a file, however an editor saved it, into plain source text."""

from __future__ import annotations

import re
from pathlib import Path

from primer import encoding

SIZE_LIMIT = 1 << 20
SUFFIXES = (".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".c", ".cc", ".cpp")

_DOCUMENTS = {b"PK\x03\x04": "a zip or Word file", b"%PDF": "a PDF", b"{\\rtf": "rich text (RTF)"}
_COMMENT_OR_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\\n])*"?|\w+|\S)', re.DOTALL
)


class NotSourceError(ValueError):
    pass


def read(path: Path) -> str:
    with path.open("rb") as file:
        return decode(file.read(SIZE_LIMIT + 1))


def decode(data: bytes) -> str:
    if len(data) > SIZE_LIMIT:
        raise NotSourceError(f"the file is larger than {SIZE_LIMIT >> 20} MiB")
    for magic, what in _DOCUMENTS.items():
        if data.startswith(magic):
            raise NotSourceError(f"the file is {what}; save it as plain text")
    # Bytes of a legacy encoding can only be in comments and strings, so replacing them is harmless.
    text = encoding.decode(data, errors="replace").lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        raise NotSourceError("the file holds binary data; it may be the compiled program")
    # A GBK or Shift JIS character can end in the byte of a backslash, which would join two lines.
    return text.replace("\ufffd\\\n", "\ufffd\n")


def tokens(text: str) -> list[str]:
    """The code without its comments and spacing."""
    return [token for token in _COMMENT_OR_TOKEN.findall(text) if token]


def without_comments(text: str) -> str:
    return _COMMENT_OR_TOKEN.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
