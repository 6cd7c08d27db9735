"""From the words on a command line to a program that can be run."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer import course, needs, paths, toolchain
from primer.backend import Backend
from primer.console import say
from primer.errors import PrimerError, UsageError
from primer.exercises import catalog


@dataclass(frozen=True)
class Lessons:
    folder: Path  # the build folder
    programs: list[course.Program]


def _in_the_course(file: Path) -> str:
    """A sentence that offers the lesson's file of that name; or nothing."""
    for chapter in paths.chapters():
        for found in (chapter / file.name, chapter / "faulty" / file.name):
            if found.is_file():
                return f" Did you mean {os.path.relpath(found)}?"
    return ""


def _as_exercise(name: str) -> str:
    """A sentence for someone who tries to run an exercise; or nothing."""
    if not catalog.is_exercise(name):
        return ""
    return f" {name} is an exercise: `{paths.command()} check {name}` needs no main."


def named_files(words: list[str]) -> list[Path]:
    """The .cu files that the words name; none if they name parts of the course."""
    files = [Path(word) for word in words if word.lower().endswith(".cu")]
    if files and len(files) != len(words):
        raise UsageError("name either .cu files or parts of the course, not both.")
    for file in files:
        if not file.is_file():
            raise UsageError(f"there is no file {file}.{_in_the_course(file)}")
    if not files and not paths.chapters():
        raise UsageError("this pack has exercises but no lessons. Name a .cu file to run.")
    return files


def _lesson_name(file: Path) -> str | None:
    """A lesson's own source is built by CMake, which knows the libraries that it needs."""
    folder = file.resolve().parent
    return f"{folder.name}/{file.stem}" if folder in paths.chapters() else None


def named_lessons(words: list[str], files: list[Path], chosen: Backend) -> Lessons | None:
    """The course's programs that the words name, or None if the files are the user's own."""
    lesson = _lesson_name(files[0]) if len(files) == 1 else None
    if files and not lesson:
        return None
    folder = course.configure(chosen)
    everything = course.programs(folder)
    if files and files[0].resolve() not in [program.source for program in everything]:
        return None
    for word in words:
        if not files and not course.matches(word, everything) and catalog.is_exercise(word):
            raise UsageError(f"{word} is an exercise. Use `{paths.command()} check {word}`.")
    return Lessons(folder, course.select([lesson] if lesson else words, everything))


@contextlib.contextmanager
def compiled(files: list[Path], chosen: Backend, extra: Sequence[str] = ()) -> Iterator[Path]:
    """A program built from the user's own files, which lasts until the block ends."""
    # The course's own headers are on the path, so a student's file can include "common.h".
    flags = ["-lineinfo", f"-I{paths.ROOT / 'common'}", *extra]
    flags += needs.flags_for_files(files, emulated=chosen.name == "emulator")
    with tempfile.TemporaryDirectory(prefix="primer-") as scratch:
        program = Path(scratch) / files[0].stem
        command = [*toolchain.compiler(chosen), *flags, *map(str, files), "-o", str(program)]
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2, check=False).returncode:
            raise PrimerError(f"{files[0]} did not compile.{_as_exercise(files[0].stem)}")
        yield program


def shell_code(program: Path, code: int) -> int:
    """A process's exit code as a shell would give it. Names the signal, if one stopped it."""
    if code >= 0:
        return code
    say(f"primer: {program.name} was stopped by a signal: {signal.strsignal(-code)}")
    return 128 - code
