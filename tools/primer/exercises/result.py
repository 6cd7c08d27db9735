"""What a check concludes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from primer.exercises.model import VISIBILITIES, Case

MISSED_TARGET = "missed-target"
MISSED_TIER = "missed-tier"
NVCC_REJECTS = "nvcc-rejects"

# The checker's own kinds of mistake. The emulator's diagnostics keep the kind that it gives them.
MISTAKES = {
    "unreadable": "The file is not source text",
    "compile-error": "Does not compile",
    NVCC_REJECTS: "nvcc will reject it",
    "crash": "Crashed",
    "timeout": "Ran out of time",
    "memory-limit": "Used too much memory",
    "process-limit": "Started too many processes",
    "output-flood": "Printed too much",
    "early-exit": "Ended the program instead of returning",
    "cuda-error": "Left a CUDA error behind",
    "never-written": "Part of the output was never written",
    "wrong-values": "Wrong values",
    "wrong-text": "Printed the wrong lines",
    "no-kernel": "No kernel was launched",
    "host-computed": "Computed on the host",
    "library": "Uses a library that the exercise does not offer",
    MISSED_TARGET: "Right values, but a target is missed",
    MISSED_TIER: "Right values, but a tier of speed is missed",
    "not-run": "Not run",
}


def describe(kind: str) -> str:
    """A heading for a kind of mistake, whether the checker's or the emulator's."""
    return MISTAKES.get(kind) or kind.replace("-", " ").replace("_", " ").capitalize()


@dataclass(frozen=True)
class Mistake:
    kind: str  # Stable, for counting across a class.
    feedback: str  # Plain text. It may quote anything that the student's program printed.


@dataclass(frozen=True)
class CaseResult:
    case: Case
    mistake: Mistake | None
    lost: float  # The share of its weight that it costs.
    printed: str = field(default="", compare=False)  # On the emulator. Untrusted, and never stored.

    @property
    def passed(self) -> bool:
        return self.mistake is None


@dataclass(frozen=True)
class TierResult:
    label: str
    weight: float
    reached: bool
    why: str  # If it was missed.


@dataclass(frozen=True)
class Part:
    """Cases that a student gets to see at the same time, or the tiers of speed."""

    title: str  # Empty for the cases that every student has.
    visibility: str
    earned: float  # Both as shares of the whole exercise.
    worth: float
    feedback: str


@dataclass(frozen=True)
class Result:
    exercise: str
    backend: str  # Where the compared outputs came from: "gpu" or "emulator".
    cases: tuple[CaseResult, ...]  # One for every case that counts, even if nothing could run.
    notes: tuple[str, ...] = ()  # Warnings, and why the GPU was not used.
    picture: bytes | None = None  # A PNG of the answer's output, for exercises that draw one.
    tiers: tuple[TierResult, ...] = ()
    speed_share: float = 0
    speed_required: bool = False  # It has not passed until it reaches every tier.
    doubts: tuple[Mistake, ...] = ()  # These cost nothing, and ask for a person to look.
    rejection: Mistake | None = None  # It costs nothing either, but the answer has not passed.

    @property
    def passed(self) -> bool:
        fast = not self.speed_required or all(tier.reached for tier in self.tiers)
        return fast and not self.rejection and all(case.passed for case in self.cases)

    @property
    def score(self) -> float:
        """From 0 to 1."""
        return round(sum(part.earned for part in self.parts()), 9)

    @property
    def kinds(self) -> list[str]:
        """The kinds of mistake, in the order in which they were made."""
        kinds = [case.mistake.kind for case in self.cases if case.mistake]
        slow = not kinds and not all(tier.reached for tier in self.tiers)
        rejected = [NVCC_REJECTS] if self.rejection else []
        return list(dict.fromkeys([MISSED_TIER] if slow else kinds)) + rejected

    @property
    def mistake(self) -> str | None:
        return next(iter(self.kinds), None)

    @property
    def feedback(self) -> str:
        """For whoever holds the whole exercise, so it conceals nothing."""
        return joined(self.parts(conceal=False))

    def parts(self, conceal: bool = True) -> list[Part]:
        """A case that the starter passes earns nothing, and breaking it costs its weight."""
        parts: list[Part] = []
        earning = sum(each.case.weight for each in self.cases if not each.case.starter_passes)
        unit = (1 - self.speed_share) / earning if earning else 0
        balance = 0.0
        for visibility in VISIBILITIES:
            if not (group := [each for each in self.cases if each.case.visibility == visibility]):
                continue
            worth = sum(each.case.weight for each in group if not each.case.starter_passes)
            before = max(balance, 0)
            balance += worth - sum(each.lost * each.case.weight for each in group)
            told = [_explain(group, conceal)]
            if not parts:
                told += self._rejected()
                told += self.notes
            earned = (max(balance, 0) - before) * unit
            title = "hidden cases" if parts else ""
            parts.append(Part(title, visibility, earned, worth * unit, "\n\n".join(told)))
        if self.tiers:
            reached = sum(tier.weight for tier in self.tiers if tier.reached)
            earned = self.speed_share * reached / sum(tier.weight for tier in self.tiers)
            # The tiers tell whether the hidden cases are right, so they are shown no sooner.
            parts.append(
                Part("speed", parts[-1].visibility, earned, self.speed_share, self._speed())
            )
        return parts

    def _rejected(self) -> list[str]:
        heading = "It runs on the emulator, but nvcc will not compile it for a GPU"
        return [f"{heading}:\n{_indent(self.rejection.feedback)}"] if self.rejection else []

    def _speed(self) -> str:
        lines = []
        for tier in self.tiers:
            lines.append(f"  {'ok  ' if tier.reached else 'MISS'}  {tier.label}")
            lines += [f"          {tier.why}"] if tier.why else []
        if any(not tier.reached and not tier.why for tier in self.tiers):
            lines.append("  Speed counts once every case gives the right values.")
        return "\n".join(lines)


def joined(parts: Sequence[Part]) -> str:
    return "\n\n".join(
        f"{part.title.capitalize()}:\n{part.feedback}" if part.title else part.feedback
        for part in parts
    )


def _explain(group: Sequence[CaseResult], conceal: bool) -> str:
    """A line for each case, then the first mistake of each kind in full."""
    secret = [conceal and each.case.concealed for each in group]
    only = group[0].mistake
    if only and all(each.mistake == only for each in group) and not any(secret):
        return f"{describe(only.kind)}:\n{_indent(only.feedback)}"
    labels = [f"case {i + 1}" if secret[i] else each.case.label for i, each in enumerate(group)]
    weighted = len({each.case.weight for each in group}) > 1
    table: list[str] = []
    details: dict[str, str] = {}
    for each, label, is_secret in zip(group, labels, secret, strict=True):
        weight = f"  (weight {each.case.weight:g})" if weighted else ""
        line = f"{label:{max(map(len, labels))}}{weight}"
        if each.mistake is None:
            table.append(f"  ok    {line}".rstrip())
            continue
        table.append(
            f"  {'FAIL' if each.lost == 1 else 'PART'}  {line}  {describe(each.mistake.kind)}"
        )
        if not is_secret:
            details.setdefault(
                each.mistake.kind, f"With {label}:\n{_indent(each.mistake.feedback)}"
            )
    return "\n\n".join(["\n".join(table), *details.values()])


def _indent(text: str) -> str:
    return "\n".join(f"  {line}".rstrip() for line in text.splitlines())
