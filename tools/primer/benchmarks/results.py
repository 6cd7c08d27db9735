"""One run of `primer bench`, as it is stored in JSON."""

import dataclasses
import itertools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from primer import encoding
from primer.errors import UsageError

VERSION = 3  # 2 added `items`, `item_name`, `outputs` and the role "plain"; 3, `target_rate`.
PLAIN_MARGIN = 1.03  # A kernel this close to a plain copy or read has met every target.


@dataclass(frozen=True)
class Timing:
    name: str
    role: str  # step, tuned, peer, bound, plain or scale: see bench/harness.h
    median_ms: float
    spread: float
    runs: int


@dataclass(frozen=True)
class Case:
    family: str
    size: str
    bytes: float
    operations: float
    target: float  # 0 for none
    target_share: float  # 0 for none
    peak_gb_per_s: float
    timings: list[Timing]
    items: float = 0
    item_name: str = ""  # such as "keys", where the rate counts those
    target_rate: float = 0  # items a second; with one, rates count single items, not billions

    def having(self, role: str) -> list[Timing]:
        return [timing for timing in self.timings if timing.role == role]

    @property
    def ours(self) -> Timing:
        return min(self.having("tuned"), key=lambda timing: timing.median_ms)

    @property
    def rival(self) -> Timing | None:
        """The tightest bound where there is one, else the fastest library, if any took part."""
        if bounds := self.having("bound"):
            return max(bounds, key=lambda timing: timing.median_ms)
        return min(self.having("peer"), key=lambda timing: timing.median_ms, default=None)

    @property
    def ratio(self) -> float | None:
        return self.rival.median_ms / self.ours.median_ms if self.rival else None

    @property
    def level_with(self) -> Timing | None:
        """The fastest plain copy or read of the same bytes, if ours is within the margin of it."""
        plain = min(self.having("plain"), key=lambda timing: timing.median_ms, default=None)
        return plain if plain and self.ours.median_ms <= PLAIN_MARGIN * plain.median_ms else None

    @property
    def short_of_ratio(self) -> bool:
        return self.ratio is not None and self.ratio < self.target

    @property
    def short_of_share(self) -> bool:
        return bool(self.target_share) and self.share_of_peak < self.target_share

    @property
    def short_of_rate(self) -> bool:
        return self.rate(self.ours) < self.target_rate

    @property
    def short(self) -> bool:
        return self.short_of_ratio or self.short_of_share or self.short_of_rate

    @property
    def missed(self) -> bool:
        return self.short and not self.level_with

    @property
    def share_of_peak(self) -> float:
        return self.share(self.ours)

    def share(self, timing: Timing) -> float:
        return self.bytes / timing.median_ms / 1e6 / self.peak_gb_per_s

    @property
    def unit(self) -> str:
        if self.item_name:
            return f"{'' if self.target_rate else 'G '}{self.item_name}/s"
        return "TFLOP/s" if self.operations > 10 * self.bytes else "GB/s"

    def rate(self, timing: Timing) -> float:
        if self.target_rate:
            return self.items / timing.median_ms * 1e3
        if self.unit == "TFLOP/s":
            return self.operations / timing.median_ms / 1e9
        return (self.items if self.item_name else self.bytes) / timing.median_ms / 1e6


@dataclass(frozen=True)
class Results:
    machine: dict[str, str]  # device, driver, cuda, pytorch, date
    cases: list[Case]
    outputs: dict[str, str] = dataclasses.field(default_factory=dict)  # of lessons, by command

    def families(self) -> dict[str, list[Case]]:
        families: dict[str, list[Case]] = {}
        for case in self.cases:
            families.setdefault(case.family, []).append(case)
        return families


def _fields(kind: Any, row: dict[str, Any]) -> dict[str, Any]:
    return {field.name: row[field.name] for field in dataclasses.fields(kind) if field.name in row}


def cases_from_rows(rows: list[dict[str, Any]]) -> list[Case]:
    """Groups the lines that bench/harness.h prints, one for each contender."""
    cases = []
    for _, group in itertools.groupby(rows, key=lambda row: (row["family"], row["size"])):
        members = list(group)
        timings = [Timing(**_fields(Timing, row)) for row in members]
        cases.append(Case(**_fields(Case, members[0]), timings=timings))
    return cases


def save(results: Results, path: Path) -> None:
    document = {"version": VERSION, **dataclasses.asdict(results)}
    path.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")


def _timing(stored: dict[str, Any]) -> Timing:
    if (stored["name"], stored["role"]) == ("a plain copy", "scale"):  # as version 1 has it
        return Timing(**{**stored, "role": "plain"})
    return Timing(**stored)


def load(path: Path) -> Results:
    try:
        document = json.loads(encoding.decode(path.read_bytes()))
        if document["version"] not in range(1, VERSION + 1):
            raise UsageError(
                f"{path} has format version {document['version']}, and this primer reads "
                f"up to version {VERSION}. Update primer."
            )
        cases = [
            Case(**{**case, "timings": [_timing(timing) for timing in case["timings"]]})
            for case in document["cases"]
        ]
        return Results(document["machine"], cases, document.get("outputs", {}))
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is not a file from `primer bench --out`: {error!r}") from error
