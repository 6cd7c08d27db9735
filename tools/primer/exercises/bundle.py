"""An answer with the student's other files that it needs: its headers, and sources to link.

Course platforms drop folders and rename second uploads, and Windows ignores letter case. So the
files are found by name if their path fails, laid side by side, and each #include is made to match.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from primer import paths
from primer.exercises import source, supplied
from primer.exercises.model import Exercise

MOST_FILES = 64

Readers = Mapping[str, Callable[[], str]]  # By path, the likelier files first.

_INCLUDE = re.compile(r'(?m)^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"')
_SECOND_COPY = re.compile(r"( ?\(\d+\)|-\d+)(?=\.\w+$)")
_CHECKERS_OWN = re.compile(r"checker-.*|harness\.(h|cuh)|witness\.h|program|\w+\.bin|\.*")
_FUNCTION_HEAD = re.compile(r'(?!return\b|else\b)[\w"][\w\s:*&"]*[\s*&](\w+)')


@dataclass(frozen=True)
class Bundle:
    files: Mapping[str, str]  # By plain name. One is the exercise's NAME.cu.
    linked: tuple[str, ...] = ()  # Those that are compiled apart from it.
    remarks: tuple[str, ...] = ()
    origins: tuple[str, ...] = field(default=(), compare=False)  # The paths that were read.


def gather(exercise: Exercise, path: str, text: str, others: Readers) -> Bundle:
    """Nothing is read but `others`, whatever an #include names."""
    return _Gathering(exercise, others).bundle(path, text)


def on_disk(exercise: Exercise, file: Path, text: str | None = None) -> Bundle:
    """For one's own file. `text` stands in for its contents."""
    text = source.read(file) if text is None else text
    return gather(exercise, file.name, text, _Folder(file.parent))


class _Folder(Mapping[str, Callable[[], str]]):
    """Lists only the sources beside the answer, but reads any path, as a compiler would."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, path: str) -> Callable[[], str]:
        if not (self._folder / path).is_file():
            raise KeyError(path)
        return lambda: source.read(self._folder / path)

    def __iter__(self) -> Iterator[str]:
        found = (path for path in sorted(self._folder.glob("*")) if path.suffix in source.SUFFIXES)
        return (path.name for path in found if path.is_file())

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Gathering:
    def __init__(self, exercise: Exercise, others: Readers) -> None:
        self._exercise = exercise
        self._others = others
        self._supplied = {path.name: path for path in supplied.for_answers(exercise)}
        self._names: dict[str, str] = {}  # By path.
        self._files: dict[str, str] = {}
        self._remarks: list[str] = []

    def bundle(self, path: str, text: str) -> Bundle:
        self._add(path, text, self._exercise.file_name)
        linked = []
        while found := self._source_to_link():
            linked.append(self._add(*found))
        remarks = tuple(dict.fromkeys(self._remarks))
        return Bundle(self._files, tuple(linked), remarks, tuple(self._names))

    def _add(self, path: str, text: str, name: str = "") -> str:
        if not name:
            name = re.sub(r"[^\w.+-]", "_", posixpath.basename(path))[-100:]
            taken = {*self._names.values(), *self._supplied}
            while name in taken or _CHECKERS_OWN.fullmatch(name):
                name = f"own-{name}"
        self._names[path] = name
        self._files[name] = _INCLUDE.sub(lambda m: f'{m[1]}"{self._include(path, m[2])}"', text)
        return name

    def _include(self, includer: str, written: str) -> str:
        """What the directive has to name. It is left alone if the file is none of ours."""
        wanted = written.replace("\\", "/")
        name = posixpath.basename(wanted)
        is_common = (paths.ROOT / "common").joinpath(name[:200]).is_file()
        if is_common and f"/{wanted}".endswith(f"/common/{name}"):
            return name if name not in self._names.values() else written
        path = self._find(includer, wanted, by_name=not is_common)
        if path in self._names:
            return self._names[path]
        text = self._read(path) if path else None
        if given := self._supplied.get(name):
            if text is not None and source.tokens(text) != source.tokens(source.read(given)):
                self._remarks.append(f"The exercise's own {name} was used, rather than {path}.")
            return given.relative_to(self._exercise.folder).as_posix()
        if path is None or text is None or len(self._names) >= MOST_FILES:
            return written
        return self._add(path, text)

    def _find(self, includer: str, wanted: str, by_name: bool) -> str | None:
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(includer), wanted))
        if len(exact) < 250 and exact in self._others:
            return exact
        alike = [path for path in self._others if by_name and _plain(path) == _plain(wanted)]
        alike.sort(key=lambda path: -len(posixpath.commonprefix([path, exact]).split("/")))
        if len({self._read(path) for path in alike[:5]}) > 1:
            self._remarks.append(f"{alike[0]} was taken for {wanted}, rather than {alike[1]}.")
        return alike[0] if alike else None

    def _read(self, path: str) -> str | None:
        try:
            return self._others[path]()
        except (source.NotSourceError, OSError) as error:
            self._remarks.append(f"{path}: {error}.")
            return None

    def _source_to_link(self) -> tuple[str, str] | None:
        """A file that defines a function which the answer so far only declares."""
        entry = self._exercise.function.name
        declared, defined = _functions("\n".join(self._files.values()))
        if len(self._names) >= MOST_FILES or not (needed := declared - defined - {entry}):
            return None
        sources = [p for p in self._others if p not in self._names and _is_compiled(p)]
        for path in sources[:MOST_FILES]:
            text = self._read(path) or ""
            defines = _functions(text)[1]
            if defines & needed and entry not in defines:
                return path, text
        return None


def _plain(path: str) -> str:
    return _SECOND_COPY.sub("", posixpath.basename(path).casefold().removesuffix(".txt"))


def _is_compiled(path: str) -> bool:
    return _plain(path).endswith((".cu", ".cpp", ".cc", ".c"))


def _functions(text: str) -> tuple[set[str], set[str]]:
    """The names that are declared, and those that are defined."""
    code = re.sub(
        r"(?m)^[ \t]*#.*|__launch_bounds__ *\([^()]*\)", "", source.without_comments(text)
    )
    found: dict[str, set[str]] = {";": set(), "{": set(), "}": set()}
    pieces = re.split(r"([;{}])", code)
    for statement, end in zip(pieces[0::2], pieces[1::2], strict=False):
        head = _FUNCTION_HEAD.fullmatch(statement.partition("(")[0].strip()[-200:])
        if head and statement.rstrip().endswith(")"):
            found[end].add(head[1])
    return found[";"], found["{"]
