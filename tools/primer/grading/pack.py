"""The student pack and the Gradescope autograder. Both are built from lists of what may go in."""

from __future__ import annotations

import json
import re
import secrets
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from primer import encoding, paths
from primer.errors import PrimerError
from primer.exercises import engine, manifest, source, speed, supplied
from primer.exercises.model import MANIFEST
from primer.grading import text
from primer.grading.model import Task
from primer.grading.paperwork import late

ASSIGNMENT = "assignment.json"

Files = dict[str, bytes]  # By path inside the pack.

_TEMPLATES = Path(__file__).with_name("templates")
_CHECKER = (
    *("LICENSE*", "common/*.h", "emulator/CMakeLists.txt", "emulator/[a-z]*/**/*"),
    *("tools/primer/*.py", "tools/primer/exercises/*.py", "tools/primer/exercises/*.h"),
)
_STUDENT_COMMANDS = "check debug doctor editor hint list reset run solution start trace watch"
_FOR_STUDENTS = (
    *("primer", "cmake/PrimerBackend.cmake", "cmake/probe_gpu.cu"),
    *("tools/primer/trace/*.py", "tools/primer/trace/web/[a-z]*"),
    *("tools/primer/debugger/*.py", ".clangd", "tools/primer/clangd/*"),
    *(f"tools/primer/commands/{name}.py" for name in ("__init__", *_STUDENT_COMMANDS.split())),
)
_PAGE = re.compile(rb"docs/[\w-]+\.md")
_LINK = re.compile(r"(!?)\[([^\]]*)\]\((?!https?:|#)([^)#]*)[^)]*\)")


def _ours(*patterns: str) -> Iterator[tuple[str, bytes]]:
    for pattern in patterns:
        for path in paths.ROOT.glob(pattern):
            relative = path.relative_to(paths.ROOT)
            built = any(
                (paths.ROOT / up / "CMakeCache.txt").exists() for up in relative.parents[:-2]
            )
            if path.is_file() and not built:
                yield relative.as_posix(), path.read_bytes()


def _template(name: str, /, **values: str) -> bytes:
    contents = (_TEMPLATES / name).read_text(encoding="utf-8")
    return string.Template(contents).safe_substitute(values).encode()


def _checker(tasks: Sequence[Task], hidden: bool) -> Files:
    files = dict(_ours(*_CHECKER))
    if "emulator/CMakeLists.txt" not in files:
        raise PrimerError(
            "a handout needs the emulator's source: run it from a clone of CUDA Primer"
        )
    for exercise in (task.exercise for task in tasks):
        for path in supplied.for_checker(exercise, hidden):
            inside = path.relative_to(exercise.folder).as_posix()
            files[f"exercises/{exercise.name}/{inside}"] = path.read_bytes()
        if not hidden and (exercise.hidden_files or any(case.hidden for case in exercise.cases)):
            files[f"exercises/{exercise.name}/{MANIFEST}"] = manifest.without_hidden(exercise)
        if speed.has_costs(exercise):
            name = f"exercises/{exercise.name}/{MANIFEST}"
            cases = tuple(case for case in exercise.cases if hidden or not case.hidden)
            with engine.Examiner(replace(exercise, cases=cases), seed=1) as examiner:
                files[name] = manifest.with_costs(files[name], examiner.solution_costs)
    return files


def _cited_pages(files: Files) -> Files:
    """With their pictures. A link to anything that is not in the pack becomes plain text."""
    pages = dict(_ours(*{page.decode() for data in files.values() for page in _PAGE.findall(data)}))

    def checked(link: re.Match[str]) -> str:
        if link[1]:
            pages.update(_ours(f"docs/{link[3]}") if ".." not in link[3] else ())
        return link[0] if f"docs/{link[3]}" in pages else link[2]

    for name, data in list(pages.items()):
        pages[name] = _LINK.sub(checked, data.decode()).encode()
    return pages


def _workflow(tasks: Sequence[Task]) -> bytes:
    """Classroom's reporter looks for each step's result under the step's id in capitals."""
    steps = (
        _template("classroom_step.yml", name=task.name, points=text.points(task.points))
        for task in tasks
    )
    results = (
        f"          {task.name.upper()}_RESULTS: ${{{{ steps.{task.name}.outputs.result }}}}"
        for task in tasks
    )
    return _template(
        "classroom.yml",
        steps=b"".join(steps).decode().rstrip(),
        results="\n".join(results),
        runners=",".join(task.name for task in tasks),
    )


def student_pack(tasks: Sequence[Task], policy: late.Policy) -> Files:
    rows = "\n".join(
        f"| {_in_table(t.exercise.title)} | {text.points(t.points)} | `{t.exercise.file_name}` |"
        for t in tasks
    )
    has_hidden = any(case.hidden for task in tasks for case in task.exercise.cases)
    terms = ["Grading also uses cases that are not in this pack." * has_hidden, policy.described()]
    files = {
        **_checker(tasks, hidden=False),
        **dict(_ours(*_FOR_STUDENTS)),
        "README.md": _template(
            "pack_readme.txt", rows=rows, first=tasks[0].name, terms=" ".join(filter(None, terms))
        ).rstrip()
        + b"\n",
        ".gitignore": _template("pack_gitignore.txt"),
        ".github/workflows/classroom.yml": _workflow(tasks),
    }
    files |= _cited_pages(files)
    _refuse_leaks(files, tasks)
    return files


def _in_table(title: str) -> str:
    return re.sub(r"[\\|<>*`\[\]]", r"\\\g<0>", text.shown_name(title))


def autograder(tasks: Sequence[Task], late_options: Mapping[str, str]) -> Files:
    assignment = {
        "version": 1,
        "points": {task.name: task.points for task in tasks},
        "late": late_options,
        "secret": secrets.token_hex(16),  # With it, a submission decides its own seed.
    }
    return {
        **_checker(tasks, hidden=True),
        **dict(_ours("tools/primer/grading/**/*.py")),
        **{name: (_TEMPLATES / name).read_bytes() for name in ("setup.sh", "run_autograder")},
        ASSIGNMENT: (json.dumps(assignment, indent=1) + "\n").encode(),
    }


def _refuse_leaks(files: Files, tasks: Sequence[Task]) -> None:
    """An author may have pasted a solution into a starter or a header, even as a comment."""
    texts = {
        name: encoding.decode(data, "replace")
        for name, data in files.items()
        if name.startswith("exercises/") and len(data) <= source.SIZE_LIMIT
    }
    public = {name: "".join(each.replace("//", "").split()) for name, each in texts.items()}
    bare = {name: "".join(source.tokens(each)) for name, each in texts.items()}
    for task in tasks:
        if not task.exercise.solution.is_file():
            continue
        solution = "".join(source.tokens(source.read(task.exercise.solution)))
        for name in public:
            if solution and (solution in public[name] or solution in bare[name]):
                raise PrimerError(f"{name} holds the solution of {task.name}. Nothing was written.")
