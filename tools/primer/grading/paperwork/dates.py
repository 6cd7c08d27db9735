"""Dates and lengths of time, as people, spreadsheets and course platforms write them.

A time with no zone is this machine's. Each function raises ValueError with the cause and the fix.
"""

from __future__ import annotations

import contextlib
import re
from datetime import date, datetime, time, timedelta, timezone

ORDERS = ("dmy", "mdy")
EXAMPLE = "2026-10-05 23:59 or 5 Oct 2026"

_CLOCK = re.compile(
    r"(?i)(?:(?<!\d)(?P<h>\d\d?)(?::(?P<m>\d\d)(?::(?P<s>\d\d)(?:[.,]\d+)?)?|(?=\s*[ap]\.?m)))"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?P<zone>(?:Z|UTC|GMT)?\s*(?:[-+]\d\d(?::?\d\d)?)?)$"
)
_MONTHS = "january february march april may june july august september october november december"
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|at|t")
_UNITS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1, "y": 365 * 86400}
_LENGTH = re.compile(
    r"(?i)(\d+(?:[.,]\d\d?)?) *(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?"
    r"|s(?:ec(?:ond)?s?)?|years?)(?![a-z])"
)


def moment(text: str, order: str = "", deadline: bool = False) -> datetime:
    """A deadline lasts to the end of the minute or the day that it names."""
    text = " ".join(text.split())
    clock = _CLOCK.search(text)
    day = _day(text[: clock.start()] if clock else text, order, text)
    if not clock:
        return datetime.combine(day, time(23, 59, 59) if deadline else time())
    hour, zone = int(clock["h"]), None
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    if offset := re.search(r"([-+]\d\d):?(\d\d)?", clock["zone"]):
        minutes = int(offset[1][0] + (offset[2] or "0"))
        zone = timezone(timedelta(hours=int(offset[1]), minutes=minutes))
    elif clock["zone"]:
        zone = timezone.utc
    if hour > 24 or int(clock["m"] or 0) > 59 or int(clock["s"] or 0) > 59:
        raise ValueError(f"'{text}' has no such time of day")
    second = int(clock["s"] or 59 * deadline)
    since_midnight = timedelta(hours=hour, minutes=int(clock["m"] or 0), seconds=second)
    return datetime.combine(day, time(), zone) + since_midnight


def _day(text: str, order: str, whole: str) -> date:
    tokens = [t for t in re.findall(r"[^\W\d_]+|\d+", text.lower()) if not _FILLER.fullmatch(t)]
    numbers = [token for token in tokens if token.isdecimal()]
    months = [
        number
        for token in tokens
        for number, name in enumerate(_MONTHS.split(), 1)
        if len(token) > 2 and name.startswith(token)
    ]
    readings: list[tuple[str, int | str, str]] = []
    if len(tokens) == 3 and len(months) == 1 and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        readings = [(year, months[0], day)]
    elif len(tokens) == len(numbers) == 3:
        a, b, c = numbers
        if len(a) == 4:
            readings = [(a, b, c)]
        elif "." in text.strip(" .") and not order:  # Nobody puts the month first with dots.
            readings = [(c, b, a)]
        else:
            readings = [(c, b, a)] * (order != "mdy") + [(c, a, b)] * (order != "dmy")
    elif len(tokens) == 1 and re.fullmatch(r"20\d{6}", tokens[0]):
        readings = [(tokens[0][:4], tokens[0][4:6], tokens[0][6:])]
    found = set()
    for year, month, day in readings:
        with contextlib.suppress(ValueError, OverflowError):
            found.add(date(int(year) + 2000 * (len(year) == 2), int(month), int(day)))
    found = {day for day in found if 1990 < day.year < 2200}
    if len(found) > 1:
        first, second = (f"{day.day} {day:%B}" for day in sorted(found))
        raise ValueError(
            f"'{whole}' may be {first} or {second}. Add --dates dmy or --dates mdy, or write the "
            "month's name"
        )
    if not found:
        raise ValueError(f"'{whole}' is not a date such as {EXAMPLE}")
    return found.pop()


def length(text: str) -> timedelta:
    """Such as `2 days 3 hours` or `15m`."""
    if not _LENGTH.search(text) or _LENGTH.sub("", text).strip(" +,") or len(text) > 40:
        raise ValueError(f"'{text}' is not a length of time such as 2 days, 36h or 15min")
    pieces = _LENGTH.findall(text)
    seconds = sum(float(n.replace(",", ".")) * _UNITS[unit[0].lower()] for n, unit in pieces)
    return timedelta(seconds=min(seconds, 1e9))


def shown(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M %z}".strip()
