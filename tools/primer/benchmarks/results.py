"""One run of `primer bench`, as it is stored in JSON."""

import dataclasses
import itertools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from primer.errors import UsageError

VERSION = 1


@dataclass(frozen=True)
class Timing:
    name: str
    role: str  # step, tuned, peer, bound or scale: see bench/harness.h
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

    def having(self, role: str) -> list[Timing]:
        return [timing for timing in self.timings if timing.role == role]

    @property
    def ours(self) -> Timing:
        return min(self.having("tuned"), key=lambda timing: timing.median_ms)

    @property
    def rival(self) -> Timing:
        """The tightest bound where there is one, else the fastest library."""
        if bounds := self.having("bound"):
            return max(bounds, key=lambda timing: timing.median_ms)
        return min(self.having("peer"), key=lambda timing: timing.median_ms)

    @property
    def ratio(self) -> float:
        return self.rival.median_ms / self.ours.median_ms

    @property
    def share_of_peak(self) -> float:
        return self.bytes / self.ours.median_ms / 1e6 / self.peak_gb_per_s

    @property
    def unit(self) -> str:
        return "TFLOP/s" if self.operations > 10 * self.bytes else "GB/s"

    def rate(self, timing: Timing) -> float:
        if self.unit == "TFLOP/s":
            return self.operations / timing.median_ms / 1e9
        return self.bytes / timing.median_ms / 1e6


@dataclass(frozen=True)
class Results:
    machine: dict[str, str]  # device, driver, cuda, pytorch, date
    cases: list[Case]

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


def load(path: Path) -> Results:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
        if document["version"] != VERSION:
            raise UsageError(
                f"{path} has format version {document['version']}, and this primer reads "
                f"version {VERSION}. Update primer."
            )
        cases = [
            Case(**{**case, "timings": [Timing(**timing) for timing in case["timings"]]})
            for case in document["cases"]
        ]
        return Results(document["machine"], cases)
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is not a file from `primer bench --out`: {error!r}") from error
