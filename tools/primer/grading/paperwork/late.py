"""The late policy. `grade` and the Gradescope autograder both apply it."""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from primer.errors import UsageError
from primer.grading import text
from primer.grading.paperwork import dates

OPTIONS = ("due", "late_penalty", "late_cap", "grace", "dates")
WAIVED = timedelta(days=36500)  # An extension without an end.
GIVE_TIME = "Give the time as `submitted` in adjustments.csv."

Extension = datetime | timedelta | None

_PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "week": timedelta(weeks=1)}
_RATE = re.compile(r"(?i)(\d+(?:\.\d+)?) *%(?: *(?:/|per|an?) *(day|hour|week))?")


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("late work")
    group.add_argument("--due", metavar="WHEN", help="the deadline, such as '2026-10-05 23:59'")
    group.add_argument(
        "--late-penalty",
        metavar="RATE",
        help="of the points earned: 10%%/day or 2%%/hour for each one begun, or 20%% once",
    )
    group.add_argument("--late-cap", metavar="PERCENT", help="the most that it costs, as in 50%%")
    group.add_argument("--grace", metavar="LENGTH", help="lateness that is free, as in 15min")
    group.add_argument("--dates", choices=dates.ORDERS, help="how to read a date such as 5/10/2026")


@dataclass(frozen=True)
class Arrival:
    """Whatever is known of when an answer came."""

    time: datetime | None = None
    late: bool | None = None  # The platform's word.
    late_by: timedelta | None = None  # The platform's measure.


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    share: float = 0  # Of the points earned, that it costs.
    said: str = ""  # To the student.
    doubt: str = ""  # For the instructor.


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    rate: float = 0
    period: str = ""  # Nothing for a penalty that applies once.
    cap: float = 1
    grace: timedelta = timedelta()
    order: str = ""  # Of the day and the month, in dates.

    def described(self) -> str:
        """For students."""
        due = f"It is due at {dates.shown(self.due.astimezone())}. " if self.due else ""
        if not self.rate:
            return due.strip()
        each = f" for each {self.period} begun" if self.period else ""
        cap = f", up to {100 * self.cap:g}%" if self.cap < 1 else ""
        grace = f" The first {_spoken(self.grace)} are free." if self.grace else ""
        return f"{due}Late work loses {100 * self.rate:g}% of the points earned{each}{cap}.{grace}"

    def cannot_place(self, arrival: Arrival) -> bool:
        return arrival.late is None and not (arrival.time and self.due)

    def assess(self, arrival: Arrival, extension: Extension = None) -> Lateness:
        if extension == WAIVED:
            return Lateness()
        more = extension if isinstance(extension, timedelta) else timedelta()
        due = extension if isinstance(extension, datetime) else self.due
        if arrival.time and due:
            over = timedelta(seconds=int(arrival.time.timestamp() - due.timestamp())) - more
        elif arrival.late_by and not isinstance(extension, datetime):
            over = arrival.late_by - more
        else:
            return self._without_time(arrival, extension) if arrival.late else Lateness()
        if over <= self.grace:
            return Lateness()
        periods = math.ceil(over / _PERIODS[self.period]) if self.period else 1
        return self._costing(periods, f"Handed in {_spoken(over)} late")

    def _without_time(self, arrival: Arrival, extension: Extension) -> Lateness:
        """Canvas says only that an answer is late."""
        fix = "Add --due." if arrival.time else GIVE_TIME
        if extension:
            doubt = (
                f"Nothing says whether it came within the extension, so it is not charged. {fix}"
            )
            return Lateness(doubt=doubt if self.rate else "")
        charged = self._costing(1, "Handed in late")
        doubt = f"It is late by an unknown time, and is charged for one {self.period}. {fix}"
        return Lateness(True, charged.share, charged.said, doubt if self.period else "")

    def _costing(self, periods: int, said: str) -> Lateness:
        share = min(periods * self.rate, self.cap)
        cost = f", which costs {text.points(100 * share)}% of the points earned" if share else ""
        return Lateness(True, share, f"{said}{cost}.")


def policy(options: Mapping[str, Any]) -> Policy:
    given = {name: str(options.get(name) or "").strip() for name in OPTIONS}
    name = "due"
    try:
        due = dates.moment(given[name], given["dates"], deadline=True) if given[name] else None
        name = "grace"
        grace = dates.length(given[name]) if given[name] else timedelta()
        name = "late_penalty"
        rate, period = _rate(given[name] or "0%", "10%/day, 2%/hour or 20%")
        name = "late_cap"
        cap, capped_period = _rate(given[name] or "100%", "50%")
        if capped_period:
            raise ValueError("it must read like 50%")
    except ValueError as error:
        raise UsageError(f"--{name.replace('_', '-')}: {error}") from None
    return Policy(due, rate, period, cap, grace, given["dates"])


def _rate(written: str, example: str) -> tuple[float, str]:
    if not (found := _RATE.fullmatch(written)) or float(found[1]) > 100:
        raise ValueError(f"'{written}' must read like {example}, and be at most 100%")
    return float(found[1]) / 100, (found[2] or "").lower()


def _spoken(length: timedelta) -> str:
    hours, minutes = divmod(math.ceil(length.total_seconds() / 60), 60)
    parts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(text.count(number, unit) for unit, number in parts.items() if number)
