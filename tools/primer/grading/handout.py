"""Writes the pack and the autograder, once each solution has passed in a copy of them."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from primer import files, interruptions, toolchain
from primer.console import say
from primer.errors import PrimerError, UsageError
from primer.exercises import manifest, supplied
from primer.exercises.model import MANIFEST, Exercise
from primer.grading import pack, text
from primer.grading.intake import archives
from primer.grading.model import Task
from primer.grading.paperwork import late

PACK = "student-pack"
AUTOGRADER = "autograder.zip"


def write(tasks: Sequence[Task], options: Mapping[str, object], out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is a file. Name a folder.")
    for name in (PACK, f"{PACK}.zip", AUTOGRADER):
        if (out / name).exists():  # The pack may hold someone's work by now.
            raise UsageError(f"{out / name} already exists. Remove it, or choose another --out.")
    policy = late.policy(options)
    late_options = {name: str(options[name]) for name in late.OPTIONS if options.get(name)}
    if policy.due:  # Gradescope's machines are in another time zone.
        late_options["due"] = policy.due.astimezone().isoformat()
    for task in tasks:
        _inspect(task.exercise)
    students, autograder = pack.student_pack(tasks, policy), pack.autograder(tasks, late_options)

    with tempfile.TemporaryDirectory(prefix="primer-") as scratch:
        copy, graders = Path(scratch, PACK), Path(scratch, "autograder")
        _unpack(students, copy)
        _unpack({n: data for n, data in autograder.items() if n.startswith("exercises/")}, graders)
        for exercise in (task.exercise for task in tasks):
            _prove(exercise, copy, "the student pack")
            if any(case.hidden for case in exercise.cases):
                _prove(exercise, copy, "the autograder", "--exercises", str(graders))
    try:
        _unpack(students, out / PACK)
        zipped = archives.zipped({f"{PACK}/{name}": data for name, data in students.items()})
        files.write_together(
            {out / f"{PACK}.zip": zipped, out / AUTOGRADER: archives.zipped(autograder)}
        )
    except BaseException:
        shutil.rmtree(out / PACK, ignore_errors=True)
        raise


def _inspect(exercise: Exercise) -> None:
    """For what would pass the proof on this machine, and still be wrong."""
    for key, guess in exercise.meaningless.items():
        if guess:  # A misspelt "hidden" would publish the case.
            raise PrimerError(
                f'{exercise.folder / MANIFEST}: "{key}" in a case means nothing.{guess}'
            )
    manifest.warn([exercise])
    for name in supplied.strings_in_reference(exercise):
        if os.path.isabs(name) and os.path.isfile(name):
            raise PrimerError(
                f"{exercise.reference} names {name}, which no student has. Put it in the "
                "exercise's folder, and open it as Path(__file__).parent / NAME."
            )
    given = supplied.own_files(exercise).intersection(supplied.for_checker(exercise, hidden=False))
    if given:
        names = sorted(str(path.relative_to(exercise.folder)) for path in given)
        say(f"With {exercise.name}, students also get {text.listing(names, 20)}.")
    if exercise.needs_gpu:
        say(f"warning: Gradescope has no GPU, so some of {exercise.name} is not counted there.")


def _unpack(contents: pack.Files, folder: Path) -> None:
    with files.writing_in(folder):
        for name, data in contents.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o755 if data.startswith(b"#!") else 0o644)


def _prove(exercise: Exercise, copy: Path, where: str, *options: str) -> None:
    """With the pack's own `primer`. Only the emulator is ours, built from the same source."""
    has_solution = exercise.solution.is_file()
    answer = exercise.solution if has_solution else exercise.starter
    command = [sys.executable, "-E", "primer", "check", exercise.name, str(answer), *options]
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("PRIMER_")
    }
    environment |= {"PRIMER_CUEMU": str(toolchain.cuemu()), "PRIMER_BACKEND": "emulator"}
    with subprocess.Popen(
        interruptions.guarded(command),
        cwd=copy,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        assert process.stdout
        said = process.stdout.read().replace(f"{copy}/", "")
        process.wait()
    if not has_solution and "Not yet" in said and "Does not compile" not in said:
        say(f"warning: {exercise.name} has no solution.cu, so {where} is not proved for it.")
    elif process.returncode:
        told = "\n".join(
            line for line in said.splitlines() if not line.startswith(("Back end", "For a hint"))
        )
        raise PrimerError(
            f"{answer.name} of {exercise.name} fails in {where}:\n{told}\nNothing was written. If "
            f'it needs a file of the exercise\'s folder, list that under "files" in {MANIFEST}.'
        )
