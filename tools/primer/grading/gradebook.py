"""Puts the roster, the submissions and the adjustments together, into a grade for each student."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from primer.console import did_you_mean, say
from primer.errors import UsageError
from primer.grading import marking, people, text
from primer.grading.ledger import Submission
from primer.grading.marking import Work
from primer.grading.model import Grade, Mark, Task, Verdict
from primer.grading.paperwork import dates, late, tables
from primer.grading.paperwork.adjustments import Adjustment, Line
from primer.grading.paperwork.roster import Person
from primer.grading.people import Directory, Identity

_NUMBERED_ALONE = ("canvas", "moodle", "brightspace")  # Their numbers mean nothing elsewhere.


@dataclass(eq=False)
class Student:
    who: Identity
    person: Person | None = None  # On the roster.
    own: list[Submission] = field(default_factory=list)
    shared: list[Submission] = field(default_factory=list)  # Their team's.
    doubts: list[str] = field(default_factory=list)
    adjustments: dict[str, Adjustment] = field(default_factory=dict)  # By exercise, or by "".

    def latest(self, exercise: str) -> list[Submission]:
        """More than one if they came in the same run."""
        having = [s for s in self.own if exercise in s.work.choices]
        having = having or [s for s in self.shared if exercise in s.work.choices]
        last = max((submission.run(exercise) for submission in having), default=0)
        return [submission for submission in having if submission.run(exercise) == last]

    def work(self, exercise: str) -> Work:
        found = self.latest(exercise) or self.own or self.shared
        if not found or exercise not in found[0].work.choices:
            return found[0].work if found else Work()
        answers = {a.kept: a for s in found for a in s.work.choices[exercise].answers}
        choice = found[0].work.choices[exercise]
        if found[1:]:
            choice = replace(choice, answers=tuple(answers.values()))
        return replace(found[0].work, choices={exercise: choice})


def enrol(submissions: Sequence[Submission], roster: Sequence[Person]) -> list[Student]:
    students = [Student(person.who, person) for person in roster]
    listed = Directory((student.who, student) for student in students)
    teams = collections.defaultdict(list)
    for student in students:
        teams[_team_key(student.who.team)].append(student)
    teams.pop("", None)
    strangers = []
    for submission in submissions:
        who = submission.who
        if members := teams.get(_team_key(who.name)):
            for member in members:
                member.shared.append(submission)
        elif len(found := _look_up(who, listed)) == 1:
            _assign(submission, found[0])
        else:
            doubt = (
                "Several students on the roster fit this name." if found else "Not on the roster."
            )
            strangers.append(Student(who, own=[submission], doubts=[doubt] if roster else []))
    if roster and submissions and len(strangers) == len(submissions):
        raise UsageError(_mismatch(submissions[0].who, roster[0].who))
    # Canvas lists the instructor's own view of the course as a student.
    students = [s for s in students if s.own or s.shared or s.who.name != "Student, Test"]
    students += strangers
    _share_within_teams(students)
    students.sort(key=lambda s: (s.who.name.casefold(), s.who.name, s.who.id))
    _tell_apart(students)
    return students


def _team_key(name: str) -> str:
    return "".join(people.words(name))


def _look_up(who: Identity, listed: Directory[Student]) -> list[Student]:
    numbered = listed.with_id(who.id) if who.id else []
    if who.platform in _NUMBERED_ALONE:
        nameless = who.name == who.id or who.name.casefold().startswith("participant")
        numbered = [
            student
            for student in numbered
            if people.resemble(who.name, student.who.name)
            or (who.platform == student.who.platform and (nameless or who.platform == "canvas"))
        ]
    by_handle = next(filter(None, map(listed.with_id, who.handles)), [])
    named = numbered or by_handle or listed.named(who.name)
    if who.platform == "canvas":  # The same name under another number is another person.
        named = [s for s in named if s.who.platform != "canvas" or s.who.id == who.id]
    return named or ([] if who.platform else listed.ending(who.name))


def _assign(submission: Submission, student: Student) -> None:
    who, listed = submission.who, student.who
    student.own.append(submission)
    student.who = replace(listed, team=listed.team or who.team)
    if who.platform != listed.platform:
        return
    if who.id != listed.id and who.platform == "moodle":
        student.doubts.append(
            f"The download numbers them {who.id}, and the worksheet {listed.id}. Is the worksheet "
            "of another assignment?"
        )
    is_renamed = who.name != who.id and not people.resemble(who.name, listed.name)
    if who.platform == "canvas" and is_renamed and not listed.team:
        student.doubts.append(
            f"The download calls them {who.name}. If that is a team, add Canvas's export of the "
            "groups as a second --roster."
        )


def _mismatch(handed_in: Identity, listed: Identity) -> str:
    if handed_in.id.startswith("anon_"):
        return (
            "the download is anonymous, so nobody in it can be found on the roster. Grade without "
            "--roster, or post the grades in Canvas and download again."
        )
    return (
        f"nobody in the download is on the roster: one is called {handed_in.name}, and the roster "
        f"begins with {listed.name}. Is it of another course?"
    )


def _share_within_teams(students: Sequence[Student]) -> None:
    handed_in: dict[str, list[Submission]] = collections.defaultdict(list)
    for student in (student for student in students if student.who.team):
        handed_in[student.who.team] += student.own + student.shared
    for student in (student for student in students if student.who.team):
        theirs = list(dict.fromkeys(handed_in[student.who.team]))
        student.shared = [submission for submission in theirs if submission not in student.own]
        versions = collections.defaultdict(set)
        for submission in theirs:
            for name, choice in submission.work.choices.items():
                versions[name].add(frozenset(choice.to_check))
        if any(len(each) > 1 for each in versions.values()):
            student.doubts.append(f"The members of {student.who.team} handed in different answers.")


def _tell_apart(students: Sequence[Student]) -> None:
    """Namesakes get their number after their name."""
    uses = collections.Counter(student.who.name for student in students)
    taken: set[str] = set()
    for student in students:
        name, number = student.who.name, student.who.id
        name += f" ({number})" if uses[name] > 1 and number else ""
        while name in taken:
            name += " (again)"
        taken.add(name)
        student.who = replace(student.who, name=name)


class Finder:
    """Finds whom an instructor means by a name, a login, a number or a team."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._directory = Directory(
            (who, student)
            for student in students
            for who in (student.who, *(s.who for s in student.own))
        )

    def find(self, name: str, number: str = "") -> list[Student]:
        """Raises ValueError if it is unclear. Only a team gives several."""
        named = self._directory.named(name.removeprefix("'")) if name else []
        numbered = self._directory.with_id(number) if number else []
        if named and numbered and not set(named) & set(numbered):
            raise ValueError(
                f"{name} does not have the id {number}, which is {numbered[0].who.name}'s"
            )
        found = [student for student in named if student in numbered] or numbered or named
        if found[1:]:
            choices = text.listing([student.who.name for student in found])
            raise ValueError(f"{name or number} may be {choices}. Give the id too")
        key = _team_key(name)
        return found or [s for s in self._students if key and _team_key(s.who.team) == key]

    def nobody(self, name: str) -> str:
        guess = did_you_mean(name, (student.who.name for student in self._students))
        return f"there is no student or team called '{name}'.{guess}"


def submissions_of(students: Sequence[Student], name: str) -> list[Submission]:
    finder = Finder(students)
    try:
        found = finder.find(name)
    except ValueError as error:
        raise UsageError(f"--forget: {error}") from None
    if not found:
        raise UsageError(f"--forget: {finder.nobody(name)}")
    return [
        each for student in found for each in student.own + (student.shared if found[1:] else [])
    ]


def adjust(students: Sequence[Student], lines: Sequence[Line]) -> None:
    finder = Finder(students)
    for line in lines:
        with line.row.blamed():
            found = finder.find(line.student, line.id)
            if not found:
                nobody = finder.nobody(line.student or line.id)
                # An extension is given before the work comes, but points must never go astray.
                if replace(line.adjustment, extension=None, comment="") != Adjustment():
                    raise ValueError(f"{nobody} Those who handed in nothing need --roster.")
                say(f"warning: {line.row.where} is not applied yet: {text.shown_name(nobody)}")
            for student in found:
                earlier = student.adjustments.get(line.exercise, Adjustment())
                student.adjustments[line.exercise] = earlier.joined(line.adjustment)


def to_check(students: Sequence[Student], tasks: Sequence[Task]) -> Iterator[tuple[Task, str]]:
    for task in tasks:
        for work in (student.work(task.name) for student in students):
            if task.name in work.choices and not work.failure:
                yield from ((task, kept) for kept in work.choices[task.name].to_check)


def arrival(
    student: Student, exercise: str, policy: late.Policy
) -> tuple[late.Arrival, late.Extension]:
    """The instructor's word comes first, then the download's, then the roster's."""
    listed, granted = student.person.arrival(policy) if student.person else (late.Arrival(), None)
    choice = student.work(exercise).choices.get(exercise)
    if choice is None:
        return late.Arrival(), None
    said = [student.adjustments.get(key, Adjustment()) for key in (exercise, "")]
    stated = next(filter(None, (each.submitted for each in said)), None)
    time = stated or (datetime.fromisoformat(choice.time) if choice.time else listed.time)
    extension = next(filter(None, (each.extension for each in said)), granted)
    return late.Arrival(time, choice.late or listed.late or choice.late, listed.late_by), extension


def grade(
    student: Student,
    tasks: Sequence[Task],
    verdict_of: Callable[[Task, str], Verdict],
    policy: late.Policy,
) -> Grade:
    marks: list[Mark] = []
    times, doubts = [], list(student.doubts)
    for task in tasks:
        came, extension = arrival(student, task.name, policy)
        lateness = policy.assess(came, extension)
        added_later = any(each.run(task.name) > 1 for each in student.latest(task.name))
        if policy.rate and added_later and came == late.Arrival() and extension != late.WAIVED:
            doubt = f"It was added later at an unknown time, and is not charged. {late.GIVE_TIME}"
            lateness = late.Lateness(doubt=doubt)
        mark = marking.mark(student.work(task.name), task, verdict_of)
        adjustment = student.adjustments.get(task.name, Adjustment())
        marks.append(replace(mark, lateness=lateness, adjustment=adjustment))
        times += [came.time] if came.time else []
    if student.person and student.person.has_submitted and not (student.own or student.shared):
        doubts.append("The roster says that they submitted, but no download has their files.")
    used = student.own or student.shared
    return Grade(
        student=student.who.name,
        id=student.who.id,
        marks=tuple(marks),
        refusals=tuple(refusal for each in used for refusal in each.work.refusals),
        doubts=tuple(doubts),
        team=student.who.team,
        submitted=dates.shown(max(times, key=datetime.timestamp)) if times else "",
        enrolled=student.person is not None,
        aliases=tuple(each.who.name for each in student.own),
        adjustment=student.adjustments.get("", Adjustment()),
    )


def moodle_teams(students: Sequence[Student]) -> dict[str, str]:
    """The number of each team, if Moodle named the download's folders after teams."""
    return {
        student.who.team: each.who.id
        for student in students
        for each in student.shared
        if each.who.platform == "moodle"
        and tables.key(each.who.name) == tables.key(student.who.team)
    }
