"""What a results folder is for: its exercises, their points and the options that decide a grade.

The folder remembers them all. A later command changes only what it mentions.
"""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from primer import paths
from primer.errors import UsageError
from primer.exercises import catalog, manifest
from primer.exercises.model import MANIFEST, Exercise
from primer.grading import model
from primer.grading.limits import MIB, Limits
from primer.grading.model import DEFAULT_POINTS, Task
from primer.grading.paperwork import late

OPTIONS = ("seed", "backend", "time_limit", "memory_limit", "layout", "column", *late.OPTIONS)
FORGET = "none"  # As an option's value.


@dataclass
class Assignment:
    tasks: list[Task]  # With none, the exercises that the class handed in.
    options: dict[str, Any]
    guessed: list[Task] = field(default_factory=list)  # The folder did not say where these are.

    @property
    def seed(self) -> int:
        return int(self.options["seed"])

    @property
    def backend(self) -> str:
        return str(self.options["backend"])

    @property
    def limits(self) -> Limits:
        memory = self.options.get("memory_limit", Limits.memory // MIB) * MIB
        return Limits(run_seconds=self.options.get("time_limit"), memory=memory)

    def record(self, out: Path) -> dict[str, Any]:
        """A guess is not written down, so that the next run doubts it too."""
        known = [task for task in self.tasks if task not in self.guessed]
        return {
            **self.options,
            "points": {task.name: task.points for task in self.tasks},
            "exercises": {task.name: _places(task.exercise, out) for task in known},
        }


def _is_ours(exercise: Exercise) -> bool:
    return exercise.folder.parent.parent in paths.chapters()


def _places(exercise: Exercise, out: Path) -> list[str]:
    """Nothing for one of the course's. The relative path is for a term that is moved whole."""
    relative = os.path.relpath(exercise.folder, out.resolve())
    return [] if _is_ours(exercise) else [relative, str(exercise.folder)]


def settle(
    record: Mapping[str, Any],
    words: Sequence[str],
    folders: Sequence[Path],
    given: Mapping[str, Any],
    out: Path,
) -> Assignment:
    options = {"seed": secrets.randbelow(10**9), "backend": "emulator"}
    options |= {name: record[name] for name in OPTIONS if name in record}
    options |= {name: given[name] for name in OPTIONS if given.get(name) is not None}
    options = {name: value for name, value in options.items() if value != FORGET}

    points: dict[str, float] = dict(record.get("points", {}))
    exercises = {e.name: e for folder in folders for e in catalog.load_under(folder)}
    named = []
    for name, worth in map(model.split_task, words):
        if name not in points:
            exercise = catalog.find(name, folders)
            if exercise.name not in points or os.path.isdir(name):
                exercises[exercise.name] = exercise
            name = exercise.name
        if name in named:
            raise UsageError(f"{name} is named twice")
        if worth == 0 and (name not in points or len(points) == 1):
            raise UsageError(f"{name}=0: the points must be a positive number, as in {name}=2.5")
        named.append(name)
        points[name] = points.get(name, DEFAULT_POINTS) if worth is None else worth
        points = {name: worth for name, worth in points.items() if worth}

    assignment = Assignment([], options)
    for name, worth in points.items():
        places = record.get("exercises", {}).get(name)
        task = Task(exercises.get(name) or _remembered(name, places, out), worth)
        assignment.tasks.append(task)
        is_guess = places is None and name in record.get("points", {}) and name not in exercises
        if is_guess and _is_ours(task.exercise):
            assignment.guessed.append(task)
    return assignment


def _remembered(name: str, places: Sequence[str] | None, out: Path) -> Exercise:
    if places is None:
        if not catalog.is_exercise(name):
            raise UsageError(f"{out} does not say where {name} is. Add --exercises DIR this once.")
        return catalog.find(name)
    candidates = [out.resolve() / place for place in places]
    for folder in candidates or paths.ROOT.glob(f"[0-9][0-9]_*/exercises/{name}"):
        if (folder / MANIFEST).is_file():
            return manifest.load(folder)
    raise UsageError(
        f"{out} was graded with {places[-1] if places else name}, which is no longer there. "
        "Say where it is now with --exercises DIR."
    )
