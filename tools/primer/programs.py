"""From the words on a command line to a program that can be run."""

import argparse
import contextlib
import os
import re
import shutil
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

SOURCES = (".cu", ".cpp", ".cc", ".cxx", ".c")
HEADERS = (".cuh", ".h", ".hh", ".hpp", ".hxx")
_UNSAFE_FOR_NVCC = re.compile(r"""[,$`"\\]""")


@dataclass(frozen=True)
class Sources:
    """The user's own files, and how to compile them."""

    files: Sequence[Path]
    folders: Sequence[Path] = ()  # -I
    macros: Sequence[str] = ()  # -D
    libraries: Sequence[str] = ()  # -l

    @property
    def has_options(self) -> bool:
        return bool(self.folders or self.macros or self.libraries)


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


def add_options(parser: argparse.ArgumentParser) -> None:
    """For a command with the positional `what`: it goes on with `named_sources(args)`."""
    for flag, name, value, meaning in (
        ("-I", "folders", "DIR", "look for headers in DIR"),
        ("-D", "macros", "NAME[=VALUE]", "define a macro"),
        ("-l", "libraries", "NAME", "link a library; CUDA's own are found without this"),
    ):
        parser.add_argument(
            flag, dest=name, action="append", default=[], metavar=value, help=meaning
        )


def named_sources(args: argparse.Namespace) -> Sources:
    """It has no files if the words name parts of the course."""
    folders = list(map(Path, args.folders))
    sources = Sources(_named_files(args.what), folders, args.macros, args.libraries)
    if sources.has_options and not sources.files:
        raise UsageError("-I, -D and -l are for files. Name the .cu file itself.")
    for folder in sources.folders:
        if not folder.is_dir():
            raise UsageError(f"-I {folder}: there is no such folder.")
    for macro in sources.macros:
        if not re.fullmatch(r"[A-Za-z_]\w*(\([\w ,.]*\))?(=.*)?", macro):
            raise UsageError(f"-D {macro}: write NAME or NAME=VALUE.")
    return sources


def _named_files(words: list[str]) -> list[Path]:
    """Headers are passed over, so that `src/*` works."""
    files = [Path(word) for word in words if word.lower().endswith(SOURCES + HEADERS)]
    if files and len(files) != len(words):
        other = next(word for word in words if Path(word) not in files)
        raise UsageError(
            f"{other} is not a .cu, .cpp or .c file. Name either files or parts of the course, "
            "not both."
        )
    for file in files:
        if not file.is_file():
            raise UsageError(f"there is no file {file}.{_in_the_course(file)}")
    if not files and not paths.chapters():
        raise UsageError("this pack has exercises but no lessons. Name a .cu file to run.")
    compiled = {file.resolve(): file for file in files if file.suffix.lower() not in HEADERS}
    if files and not compiled:
        raise UsageError(f"{files[0]} is a header. Name the file that includes it.")
    return list(compiled.values())


def _lesson_name(file: Path) -> str | None:
    """A lesson's own source is built by CMake, which knows the libraries that it needs."""
    folder = file.resolve().parent
    return f"{folder.name}/{file.stem}" if folder in paths.chapters() else None


def named_lessons(words: list[str], sources: Sources, chosen: Backend) -> Lessons | None:
    """The course's programs that the words name, or None if the files are the user's own."""
    files = sources.files
    lesson = _lesson_name(files[0]) if len(files) == 1 and not sources.has_options else None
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


def one_lesson(lessons: Lessons) -> course.Program:
    if len(lessons.programs) != 1:
        names = ", ".join(program.name for program in lessons.programs)
        raise UsageError(f"this command takes one program. Name one of these: {names}.")
    return lessons.programs[0]


def _flags(sources: Sources, chosen: Backend, scratch: Path) -> list[str]:
    """nvcc splits a value at commas and hands it to a shell, so such text goes by way of a file."""
    flags = []
    # The course's own headers are on the path, so a student's file can include "common.h".
    for number, folder in enumerate((*sources.folders, paths.ROOT / "common")):
        if chosen.name == "gpu" and _UNSAFE_FOR_NVCC.search(str(folder)):
            (link := scratch / f"headers-{number}").symlink_to(folder.resolve())
            folder = link
        flags.append(f"-I{folder}")
    for number, macro in enumerate(sources.macros):
        if chosen.name == "gpu" and _UNSAFE_FOR_NVCC.search(macro):
            header = scratch / f"macro-{number}.h"
            header.write_bytes(os.fsencode(f"#define {macro.replace('=', ' ', 1)}\n"))
            flags.append(f"--pre-include={header}")
        else:
            flags.append(f"-D{macro}")
    return flags + [f"-l{library}" for library in sources.libraries]


@contextlib.contextmanager
def compiled(sources: Sources, chosen: Backend, extra: Sequence[str] = ()) -> Iterator[Path]:
    """A program built from the user's own files, which lasts until the block ends."""
    files = sources.files
    with tempfile.TemporaryDirectory(prefix="primer-") as scratch:
        flags = ["-lineinfo", *_flags(sources, chosen, Path(scratch)), *extra]
        units = needs.units_of(files, sources.folders)
        flags += needs.flags(units, chosen.name == "emulator")
        advice = _as_exercise(files[0].stem)
        if needs.includes_mpi(units):
            if shutil.which("mpicxx"):  # It knows where MPI's header and libraries are.
                flags.append("-ccbin=mpicxx")
            else:  # Still try: the #include may be under an #if.
                advice = " For mpi.h: sudo apt install libopenmpi-dev openmpi-bin"
        program = Path(scratch) / files[0].stem
        command = [*toolchain.compiler(chosen), *flags, *map(str, files), "-o", str(program)]
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2, check=False).returncode:
            names = ", ".join(map(str, files))
            raise PrimerError(f"{names} did not compile.{advice}")
        yield program


def shell_code(program: Path, code: int) -> int:
    """A process's exit code as a shell would give it. Names the signal, if one stopped it."""
    if code >= 0:
        return code
    say(f"primer: {program.name} was stopped by a signal: {signal.strsignal(-code)}")
    return 128 - code
