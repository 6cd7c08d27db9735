"""What a run of measure.py found, as it is kept in docs/emulator-speed.json."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

VERSION = 1
RELEASE = "f2f818f"

Runner = Literal["release", "current", "g++", "pocl"]


class BenchError(Exception):
    pass


@dataclass(frozen=True)
class Setting:
    runner: Runner
    checks: bool = False
    cores: int = 1


@dataclass(frozen=True)
class Timing:
    workload: str
    size: int
    setting: Setting
    runs: int
    seconds: float
    cpu_seconds: float
    data_bytes: int = 0
    peak_bytes: int = 0
    kernel_seconds: float = 0  # Only PoCL gives it.


@dataclass(frozen=True)
class Part:
    """Timings that were taken in one run, and so can be compared."""

    date: str
    timings: list[Timing]

    def workloads(self) -> list[str]:
        return list(dict.fromkeys(timing.workload for timing in self.timings))

    def each(self, workload: str, setting: Setting) -> list[Timing]:
        return [t for t in self.timings if (t.workload, t.setting) == (workload, setting)]

    def one(self, workload: str, setting: Setting) -> Timing:
        return self.each(workload, setting)[0]


@dataclass(frozen=True)
class Record:
    machine: str
    parts: dict[str, Part] = field(default_factory=dict)

    def as_json(self) -> str:
        return json.dumps({"version": VERSION, **asdict(self)}, indent=1) + "\n"


def load(path: Path) -> Record:
    if not path.exists():
        return Record("")
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != VERSION:
            raise BenchError(f"{path} has version {stored['version']}, and this reads {VERSION}")
        record = Record(stored["machine"])
        for name, part in stored["parts"].items():
            timings = [Timing(**t | {"setting": Setting(**t["setting"])}) for t in part["timings"]]
            record.parts[name] = Part(part["date"], timings)
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError(f"{path} is not a record of this benchmark: {error!r}") from None
    return record
