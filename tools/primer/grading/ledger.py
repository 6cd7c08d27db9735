"""Everything that the class has handed in, over all the runs into one results folder.

A download only ever adds to it: a new student, or a newer answer to an exercise.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from primer.console import say
from primer.grading import people
from primer.grading.marking import Answer, Choice, Work
from primer.grading.model import Verdict
from primer.grading.people import Identity


@dataclass(eq=False)
class Submission:
    who: Identity
    work: Work
    # For each exercise, every answer that it has had: the run, the download and the kept answers.
    history: dict[str, list[tuple[int, str, list[str]]]] = field(default_factory=dict)

    def run(self, exercise: str) -> int:
        return self.history[exercise][-1][0] if exercise in self.history else 0

    @property
    def is_carried(self) -> bool:
        return bool(self.work.choices) and all(c.carried for c in self.work.choices.values())


def to_json(submissions: Sequence[Submission]) -> list[dict[str, Any]]:
    return [dataclasses.asdict(submission) for submission in submissions]


def from_json(data: Sequence[Mapping[str, Any]]) -> list[Submission]:
    def choice(fields: Mapping[str, Any]) -> Choice:
        answers = tuple(Answer(**answer) for answer in fields["answers"])
        carried = fields["carried"] and (
            fields["carried"][0],
            Verdict.from_json(fields["carried"][1]),
        )
        return replace(Choice(**fields), answers=answers, carried=carried)

    def submission(fields: Mapping[str, Any]) -> Submission:
        who, work = Identity(**fields["who"]), Work(**fields["work"])
        choices = {name: choice(each) for name, each in fields["work"]["choices"].items()}
        work = replace(work, choices=choices, refusals=tuple(work.refusals))
        return Submission(replace(who, handles=tuple(who.handles)), work, fields["history"])

    return [submission(fields) for fields in data]


def add(submissions: list[Submission], works: Mapping[Identity, Work], download: str) -> None:
    run = 1 + max((s.run(name) for s in submissions for name in s.history), default=0)
    known = dict(_recognised(submissions, works))
    for who, work in works.items():
        if who not in known:
            known[who] = Submission(who, Work())
            submissions.append(known[who])
        earlier = known[who]
        if who.id:
            earlier.who = who
        if work.failure:  # The download is damaged, and what it seems to hold may be wrong.
            earlier.work = replace(earlier.work, failure=work.failure)
            continue
        choices = {name: c for name, c in earlier.work.choices.items() if not c.was_missing}
        for name in choices.keys() - work.choices.keys():
            if choices[name].answers:
                say(f"{who.name} has no {name}.cu in this download, and keeps the earlier one.")
        for name, choice in work.choices.items():
            history = earlier.history.setdefault(name, [])
            kept = [answer.kept for answer in choice.answers]
            if not history or history[-1][2] != kept:
                if history and _is_older(choice, choices[name], history, download, kept):
                    say(f"{who.name} keeps the later {name}.cu from {history[-1][1]}.")
                    continue
                history.append((run, download, kept))
            else:  # The same answer, handed in again, is as early as it was the first time.
                said = [each for each in (choices[name].late, choice.late) if each is not None]
                time = choices[name].time or choice.time
                choice = replace(choice, time=time, late=all(said) if said else None)
            choices[name] = choice
        earlier.work = replace(work, choices=choices)


def _is_older(
    new: Choice, old: Choice, history: Sequence[Sequence[object]], download: str, kept: list[str]
) -> bool:
    """A regrade from the first download must not undo a resubmission."""
    if new.time and old.time and new.time != old.time:
        first, second = (datetime.fromisoformat(each.time).timestamp() for each in (new, old))
        return first < second
    return history[-1][1] != download and any(seen[2] == kept for seen in history)


def _recognised(
    submissions: Sequence[Submission], incoming: Collection[Identity]
) -> Iterator[tuple[Identity, Submission]]:
    """Pairs them off, surest first. Only a match of one with one counts."""

    def exactly(who: Identity) -> set[object]:
        return {(who.name, who.id)}

    def by_number(who: Identity) -> set[object]:
        """A name can change. Brightspace's number is not always one student's."""
        return {who.id} if who.id and who.platform != "brightspace" else set()

    def by_name(who: Identity) -> set[object]:
        return {*filter(None, (*people.spellings(who.name), who.id))}

    old, new = list(submissions), list(incoming)
    for keys in (exactly, by_number, by_name):
        index: dict[object, list[Submission]] = {}
        for submission in old:
            for key in keys(submission.who):
                index.setdefault(key, []).append(submission)
        wanted: dict[Submission, list[Identity]] = {}
        for who in new:
            found = {*itertools.chain(*(index.get(key, ()) for key in keys(who)))}
            found = {each for each in found if keys is exactly or _may_be(who, each.who)}
            if len(found) == 1:
                wanted.setdefault(found.pop(), []).append(who)
        pairs = {whos[0]: submission for submission, whos in wanted.items() if len(whos) == 1}
        for who, submission in pairs.items():
            if keys is by_name and who.name != submission.who.name:
                say(f"{who.name} is taken to be {submission.who.name}.")
            yield who, submission
        taken = set(pairs.values())
        old = [submission for submission in old if submission not in taken]
        new = [who for who in new if who not in pairs]


def _may_be(a: Identity, b: Identity) -> bool:
    if a.id and b.id:
        return a.id == b.id and (
            a.platform == b.platform or people.resemble(a.name, b.name) or a.name == a.id
        )
    return bool(a.id or b.id) or a.name.casefold() == b.name.casefold()
