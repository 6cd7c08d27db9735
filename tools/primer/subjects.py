"""What `trace` and `debug` look into: the user's files, a lesson, or one case of an exercise."""

import argparse
import contextlib
import re
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from primer import backend, cmake, course, paths, programs
from primer.console import say
from primer.errors import PrimerError, UsageError
from primer.exercises import bundle, catalog, engine, practice, problem, source, workspace
from primer.exercises.execution import Program
from primer.exercises.model import MANIFEST, Exercise
from primer.exercises.result import CaseResult, Result
from primer.exercises.runner import LocalRunner

EMULATOR = backend.choose("emulator")


@dataclass(frozen=True)
class ChosenCase:
    words: list[str]  # The exercise's name, and the options that choose this case again.
    passed: bool
    verdict: str


@dataclass(frozen=True)
class Subject:
    """A program on the emulator, and how to start it."""

    program: Path
    arguments: list[str] = field(default_factory=list)
    folder: Path | None = None  # In which it has to run.
    main_file: str = ""  # The source that a bare line number should mean.
    case: ChosenCase | None = None


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", nargs="+", help="such as homework.cu or vector_add")
    parser.add_argument(
        "--case",
        help="of an exercise: its number, or its values such as n=33 (default: the first to fail)",
    )
    parser.add_argument("--seed", type=int, help="of an exercise: the inputs of an earlier check")
    catalog.add_option(parser)
    programs.add_options(parser)


def choose(
    args: argparse.Namespace, flags: Sequence[str] = ()
) -> tuple[str, AbstractContextManager[Subject]]:
    """Its name, and the subject, which is built with `flags` only when it is entered."""
    if named := _named_answer(args):
        exercise, file = named
        if args.passed or args.folders or args.macros or args.libraries:
            raise UsageError(
                f"{exercise.name} is an exercise: it takes no -I, -D, -l or arguments."
            )
        return exercise.name, _answer(exercise, file, args.case, args.seed, flags)
    if args.case is not None or args.seed is not None:
        raise UsageError("--case and --seed are for exercises. A program's own options go after --")
    sources = programs.named_sources(args)
    if lessons := programs.named_lessons(args.what, sources, EMULATOR):
        lesson = programs.one_lesson(lessons)
        if not flags:
            return lesson.name, _lesson(lessons.folder, lesson, args.passed)
        sources = programs.Sources([Path(workspace.shown(lesson.source))])
    return sources.files[0].stem, _files(sources, flags, args.passed)


def _named_answer(args: argparse.Namespace) -> tuple[Exercise, Path] | None:
    first, *others = args.what
    if Path(first).suffix.lower() in programs.SOURCES + programs.HEADERS:
        file = Path(first)
        if others or not catalog.is_exercise(file.stem, args.exercises) or not _lacks_main(file):
            return None
        return catalog.find(file.stem, args.exercises), file

    is_exercise = catalog.is_exercise(first, args.exercises) or Path(first, MANIFEST).is_file()
    if others[1:] or (paths.chapters() and not is_exercise):
        return None
    exercise = catalog.find(first, args.exercises)
    # A lesson's program may have the same name. It is meant until the student has begun an answer.
    lesson = next(paths.ROOT.glob(f"[0-9][0-9]_*/{exercise.file_name}"), None)
    if lesson and not others and args.case is None and args.seed is None:
        if args.passed or not workspace.working_copy(exercise).exists():
            return None
        say(f"This is your answer. For the lesson's program, name {workspace.shown(lesson)}.")
    return exercise, workspace.answer(exercise, Path(others[0]) if others else None)


def _lacks_main(file: Path) -> bool:
    try:
        return not re.search(r"\bmain\s*\(", source.without_comments(source.read(file)))
    except (OSError, source.NotSourceError):
        return False


@contextlib.contextmanager
def _lesson(folder: Path, lesson: course.Program, arguments: list[str]) -> Iterator[Subject]:
    say(f"Building {lesson.name}")
    cmake.build(folder, [lesson.name])
    yield Subject(folder / "bin" / lesson.name, arguments)


@contextlib.contextmanager
def _files(
    sources: programs.Sources, flags: Sequence[str], arguments: list[str]
) -> Iterator[Subject]:
    main = next((file for file in sources.files if file.suffix == ".cu"), sources.files[0])
    with programs.compiled(sources, EMULATOR, flags) as program:
        yield Subject(program, arguments, main_file=str(main))


@contextlib.contextmanager
def _answer(
    exercise: Exercise, file: Path, wanted: str | None, seed: int | None, flags: Sequence[str]
) -> Iterator[Subject]:
    seed = practice.fresh_seed() if seed is None else seed
    number = _number_of_case(exercise, wanted) if wanted is not None else None
    result = engine.check(exercise, file, seed)
    if result.mistake in ("unreadable", "compile-error"):
        say(result.feedback)
        raise PrimerError(f"{workspace.shown(file)} did not compile.")
    chosen = _choose_case(exercise, result, number)
    label = chosen.case.label
    words = [exercise.name, "--case", label, "--seed", str(seed)]
    if chosen.mistake:
        verdict = f"It fails with {label}:\n{chosen.mistake.feedback}"
    else:
        verdict = f"It passes with {label}{'' if wanted else ', and with every other case'}."
    say(f"{workspace.shown(file)}: {verdict}\n(`{shlex.join(words[1:])}` repeats these inputs.)\n")
    with tempfile.TemporaryDirectory(prefix="primer-") as scratch:
        program = Program(exercise, bundle.on_disk(exercise, file), Path(scratch), LocalRunner())
        if mistake := program.compile(flags):
            raise PrimerError(f"{workspace.shown(file)} did not compile:\n{mistake.feedback}")
        folder = program.folder_for(problem.prepare(exercise, chosen.case, seed))
        case = ChosenCase(words, chosen.passed, verdict)
        yield Subject(program.path, [], folder, exercise.file_name, case)


def _labels(exercise: Exercise) -> list[str]:
    """In the order in which `check` lists them."""
    cases = sorted(exercise.cases, key=lambda case: case.hidden)
    return [case.label for case in cases if case.run != "gpu"]


def _number_of_case(exercise: Exercise, wanted: str) -> int:
    labels = _labels(exercise)
    if wanted in labels:
        return labels.index(wanted)
    for number, label in enumerate(labels):
        if wanted == str(number + 1) or set(wanted.split()) <= set(label.split()):
            return number
    listing = "".join(f"\n  {number}: {label}" for number, label in enumerate(labels, 1))
    raise UsageError(f"{exercise.name} has no case '{wanted}'. Its cases are:{listing}")


def _choose_case(exercise: Exercise, result: Result, number: int | None) -> CaseResult:
    by_label = {each.case.label: each for each in result.cases}
    cases = [by_label[label] for label in _labels(exercise)]
    if number is not None:
        return cases[number]
    failing = (each for each in cases if not each.passed)
    telling = (each for each in cases if not each.case.starter_passes)
    return next(failing, None) or next(telling, cases[0])
