"""Says whose score a run has changed, and why, from what decided each score last time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from primer.grading import model, people, text
from primer.grading.model import Grade, Mark

FILE = "changes.txt"

Snapshot = dict[str, Any]

# What can change a verdict, in the order of likelihood.
_CAUSES = {
    "answer": "a different answer was handed in",
    "exercise": "the exercise has changed",
    "seed": "the seed has changed",
    "limits": "the limits or the back end have changed",
    "checker": "the checker has changed",
}


def snapshot(grade: Grade, inputs: Mapping[str, Mapping[str, object]]) -> Snapshot:
    """`inputs` has, for each exercise, the values of the causes that the whole class shares."""
    return {
        "names": [grade.student, *grade.aliases],
        "id": grade.id,
        "total": _shown(grade),
        "override": [grade.adjustment.override, grade.adjustment.excused],
        "penalty": grade.penalty,
        "extra": grade.extra,
        "marks": {
            mark.task.name: {
                "score": mark.verdict.score,
                "worth": mark.task.points,
                "override": mark.adjustment.override,
                "answer": mark.answer,
                "missing": mark.status == "missing",
                "mistake": next(map(model.describe, mark.verdict.mistakes), "No mistake"),
                **inputs.get(mark.task.name, {}),
            }
            for mark in grade.marks
        },
    }


def _shown(grade: Grade) -> str:
    if grade.total is None:
        return "excused" if grade.is_settled else "not graded"
    return f"{text.points(grade.total)} of {text.points(grade.maximum)}"


def describe(
    before: Sequence[Snapshot], grades: Sequence[Grade], now: Sequence[Snapshot]
) -> list[str]:
    waiting = dict(enumerate(before))
    pairs: dict[int, Snapshot] = {}
    for keys in (
        lambda row: [(row["names"][0], row["id"])],
        lambda row: [row["id"]] if row["id"] else [],
        lambda row: row["names"],
        lambda row: people.spellings(row["names"][0]),
    ):
        index = {key: number for number, row in waiting.items() for key in keys(row)}
        for number, row in enumerate(now):
            found = next((index[key] for key in keys(row) if index.get(key) in waiting), None)
            if number not in pairs and found is not None:
                pairs[number] = waiting.pop(found)
    lines = []
    for number, (grade, new) in enumerate(zip(grades, now, strict=True)):
        if (old := pairs.get(number)) is None:
            lines.append(f"{grade.student}: new, {new['total']}")
            continue
        reasons = "; ".join(_reasons(old, new, grade))
        if old["total"] != new["total"]:
            lines.append(f"{grade.student}: {old['total']} -> {new['total']} ({reasons})")
        elif reasons:
            lines.append(f"{grade.student}: still {new['total']} ({reasons})")
    return lines + [f"{row['names'][0]}: removed, was {row['total']}" for row in waiting.values()]


def _reasons(old: Snapshot, new: Snapshot, grade: Grade) -> Iterator[str]:
    if old["override"] != new["override"]:
        yield f"adjustments.csv {'sets' if grade.is_settled else 'no longer sets'} the total"
    for name in sorted(old["marks"].keys() - new["marks"].keys()):
        yield f"{name} was dropped"
    for mark in grade.marks:
        if (then := old["marks"].get(mark.task.name)) is None:
            yield f"{mark.task.name} was added"
        else:
            yield from _of_mark(then, new["marks"][mark.task.name], mark, grade.is_settled)
    for key, what in (("penalty", "the late penalty"), ("extra", "`extra` in adjustments.csv")):
        if old[key] != new[key]:
            yield f"{what} went from {text.points(old[key])} to {text.points(new[key])}"


def _of_mark(old: Snapshot, new: Snapshot, mark: Mark, is_settled: bool) -> Iterator[str]:
    name = mark.task.name
    if old["worth"] != new["worth"]:
        yield f"{name} is now worth {text.points(new['worth'])}, not {text.points(old['worth'])}"
    if old["override"] != new["override"]:
        yield f"adjustments.csv {'no longer sets' if new['override'] is None else 'sets'} {name}"
    if None in (old["score"], new["score"]):
        if old["score"] != new["score"]:
            yield f"{name}: the grader {'failed' if new['score'] is None else 'has now checked it'}"
    elif abs(old["score"] - new["score"]) * old["worth"] > 0.006:
        causes = [cause for key, cause in _CAUSES.items() if old.get(key) != new.get(key)]
        if old["missing"]:
            causes = ["it has now been handed in"]
        elif "checker" not in old:
            causes = ["an earlier release's check was repeated"]
        stands = ", but the override stands" if is_settled or new["override"] is not None else ""
        found = f'"{new["mistake"]}"'
        if not old["missing"] and old.get("mistake", new["mistake"]) != new["mistake"]:
            found += f' in place of "{old["mistake"]}"'
        yield f"{name}: {' and '.join(causes) or 'it was checked again'}, giving {found}{stands}"
