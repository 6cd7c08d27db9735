"""Reads the report that the emulator leaves: its diagnostics and its counters."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from primer.exercises.result import Mistake

VERSION = 1

_NO_MISTAKE = "emulated-time"  # The one note that is not about a failure.
_PAGES = ("pagesOnDemand", "pagesPrefetched")
_COPIES = {"bytesToDevice": "hostToDevice", "bytesToHost": "deviceToHost"}
# Any other counter comes from the emulator's model of warps, which runs only on request.
ALWAYS_COUNTED = ("launches", "threads", "bytesRead", "bytesWritten", *_PAGES, *_COPIES)


@dataclass(frozen=True)
class Report:
    errors: tuple[Mistake, ...]
    warnings: tuple[Mistake, ...]
    handled: tuple[Mistake, ...]  # Faults and failed calls whose error code was looked at.
    counters: Mapping[str, float]  # Whichever the emulator has, summed over the kernels.
    blind_kernels: int  # How many wrote to memory and read none.
    dearest: str  # What bounds the kernel with the largest modelled cost, if that was counted.


def parse(text: bytes, quote: Callable[[str], str]) -> Report | None:
    """None for anything but a whole report of our version: the answer's process wrote it."""
    try:
        data = json.loads(text)
        if data["version"] != VERSION:
            return None
        return Report(
            _diagnostics(data, "error", quote),
            _diagnostics(data, "warning", quote),
            tuple(n for n in _diagnostics(data, "note", quote) if n.kind != _NO_MISTAKE),
            _counters(data),
            sum(bool(each["bytesWritten"] and not each["bytesRead"]) for each in data["kernels"]),
            quote(_dearest(data)),
        )
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None


def _diagnostics(data: Any, severity: str, quote: Callable[[str], str]) -> tuple[Mistake, ...]:
    chosen = [found for found in data["diagnostics"] if found["severity"] == severity]
    if not all(re.fullmatch(r"[a-z-]{1,40}", found["kind"]) for found in chosen):
        raise ValueError("not a kind of diagnostic")
    return tuple(Mistake(found["kind"], quote(str(found["text"]))) for found in chosen[:10])


def _dearest(data: Any) -> str:
    priced = [each for each in data["kernels"] if "costText" in each]
    return str(max(priced, key=lambda each: each["counters"]["cost"])["costText"]) if priced else ""


def _counters(data: Any) -> dict[str, float]:
    counters = defaultdict[str, float](int, dict.fromkeys(ALWAYS_COUNTED, 0))
    for kernel in data["kernels"]:
        for name, value in {**kernel, **kernel["counters"]}.items():
            if name != "line" and isinstance(value, int | float):
                counters[name] += value
    counters.update({name: int(data[name]) for name in _PAGES})
    counters.update({name: int(data["copies"][way]["bytes"]) for name, way in _COPIES.items()})
    if not all(0 <= count < 2**64 for count in counters.values()):
        raise ValueError("not a count")
    return dict(counters)
