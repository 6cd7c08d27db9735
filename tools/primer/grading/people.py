"""Who is who. Every platform, roster and instructor spells a student in another way."""

from __future__ import annotations

import collections
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Identity:
    name: str
    id: str = ""  # The platform's.
    platform: str = ""  # Nothing for the name of a folder or a file.
    team: str = ""
    handles: tuple[str, ...] = ()  # Logins, addresses and other numbers.


def words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def spellings(name: str) -> set[str]:
    """`Doe, Jane`, `Jane Doe` and Canvas's `doejane` have one in common."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def resemble(a: str, b: str) -> bool:
    return bool(spellings(a) & spellings(b) or set(words(a)) & set(words(b)))


def _handle(text: str) -> str:
    """A spreadsheet drops the leading zeros of a number."""
    return text.strip().casefold().lstrip("0")


class Directory(Generic[T]):
    """Looks people up. The closest way of matching that finds anyone decides."""

    def __init__(self, entries: Iterable[tuple[Identity, T]]) -> None:
        self._index: dict[tuple[str, str], list[T]] = collections.defaultdict(list)
        for who, entry in entries:
            handles = [who.id, *who.handles, *(h.partition("@")[0] for h in who.handles)]
            keys = {("id", who.id), ("name", who.name)}
            keys |= {("handle", _handle(handle)) for handle in handles}
            keys |= {("spelling", spelling) for spelling in spellings(who.name)}
            for key in keys:
                if key[1] and entry not in self._index[key]:
                    self._index[key].append(entry)

    def _first(self, *keys: tuple[str, str]) -> list[T]:
        return next((self._index[key] for key in keys if self._index.get(key)), [])

    def with_id(self, text: str) -> list[T]:
        return self._first(("id", text), ("handle", _handle(text)))

    def named(self, text: str) -> list[T]:
        """`text` is whatever someone typed: a name, a login or a number."""
        spelling = "".join(words(text))
        return (
            self._first(("name", text)) or self.with_id(text) or self._first(("spelling", spelling))
        )

    def ending(self, text: str) -> list[T]:
        """GitHub Classroom names a folder ASSIGNMENT-LOGIN."""
        tails = (text[found.end() :] for found in re.finditer(r"[-_ ]", text))
        return self._first(*(("handle", _handle(tail)) for tail in tails if len(tail) > 2))
