"""What an exercise is, once its manifest has been read."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

MANIFEST = "exercise.json"

SECONDS = 10.0  # For a case, unless the exercise says otherwise.
RUNS = ("checked", "unchecked", "gpu")
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")  # Gradescope's words.
STREAM = "cudaStream_t"

# C types, and the letter that Python's `array` module has for each.
TYPE_CODES = {
    **{"float": "f", "double": "d", "bool": "B", "char": "b", "signed char": "b"},
    **{"unsigned char": "B", "short": "h", "unsigned short": "H", "int": "i", "unsigned": "I"},
    **{"uint": "I", "long": "q", "unsigned long": "Q", "long long": "q", "unsigned long long": "Q"},
    **{"int8_t": "b", "uint8_t": "B", "int16_t": "h", "uint16_t": "H", "int32_t": "i"},
    **{"uint32_t": "I", "int64_t": "q", "uint64_t": "Q", "size_t": "Q", "ptrdiff_t": "q"},
    "cudaError_t": "i",
}
_VECTOR = re.compile(r"(u?)(char|short|int|long|longlong)([1-4])|(float|double)([1-4])")


def components(name: str) -> tuple[str, int]:
    """A type as so many of a plain one: float4 is four of float."""
    if name == "dim3":
        return "unsigned", 3
    if not (found := _VECTOR.fullmatch(name)):
        return name, 1
    if found[4]:
        return found[4], int(found[5])
    plain = f"{'unsigned ' * len(found[1])}{found[2]}".replace("longlong", "long long")
    return plain.replace("unsigned int", "unsigned"), int(found[3])


@dataclass(frozen=True)
class Layout:
    """Where an array lives and how large it is. Sizes are expressions over a case's values."""

    place: str  # device, host, pinned or managed
    direction: str  # in, out or inout
    shape: tuple[str, ...]
    offset: str  # Elements between the start of the allocation and the pointer passed.


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # Of one element.
    layout: Layout | None = None  # None for a number passed by value.

    @property
    def is_input(self) -> bool:
        return self.layout.direction != "out" if self.layout else self.type != STREAM

    @property
    def is_output(self) -> bool:
        return self.layout is not None and self.layout.direction != "in"


@dataclass(frozen=True)
class Function:
    """The host function that the checker calls."""

    declaration: str
    name: str
    returns: str
    parameters: tuple[Parameter, ...]

    @property
    def places(self) -> set[str]:
        return {parameter.layout.place for parameter in self.parameters if parameter.layout}


@dataclass(frozen=True)
class Case:
    values: Mapping[str, int | float | str]
    starter_passes: bool = False
    weight: float = 1
    visibility: str = "visible"
    concealed: bool = False  # Students are never told its values.
    seconds: float = SECONDS
    run: str = "checked"
    measured: bool = False  # The tiers of speed are judged on it.

    @property
    def hidden(self) -> bool:
        return self.visibility != "visible"

    @property
    def label(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.values.items())


@dataclass(frozen=True)
class Target:
    """A comparison over the emulator's counters that a right answer must also satisfy."""

    require: str
    when: str
    advice: str


@dataclass(frozen=True)
class Tier:
    """A step in the points for speed."""

    require: str  # A comparison over the counters, or nothing.
    time: float  # The most that it may take on a GPU, in times the solution's; or 0.
    cost: float  # The same for the emulator's modelled cost.
    weight: float
    advice: str


@dataclass(frozen=True)
class Tolerance:
    absolute: float = 1e-6
    relative: float = 1e-5


@dataclass(frozen=True)
class Exercise:
    folder: Path
    title: str
    kind: str  # write, fix or optimise
    order: float
    function: Function
    cases: tuple[Case, ...]
    hints: tuple[str, ...]
    targets: tuple[Target, ...]
    target_share: float  # Of a case, that missing a target costs.
    tiers: tuple[Tier, ...]
    speed_share: float  # Of the exercise, that the tiers earn.
    solution_costs: Mapping[str, float]  # By a case's label. A handout has these and no solution.
    files: tuple[str, ...]  # Patterns.
    hidden_files: tuple[str, ...]
    tolerance: Tolerance
    picture: str | None  # The output array to draw.
    needs_kernel: bool
    strict: bool  # The emulator's warnings fail a case too.
    meaningless: Mapping[str, str]  # Keys of cases that nothing reads, each with a guess or none.

    @property
    def needs_gpu(self) -> bool:
        """Whether some of its points cannot be given without one."""
        timed_only = any(not (tier.require or tier.cost) for tier in self.tiers)
        return timed_only or any(case.run == "gpu" for case in self.cases)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def chapter(self) -> str:
        parent = self.folder.parent
        in_chapter = parent.name == "exercises" and parent.parent.name[:2].isdigit()
        return parent.parent.name if in_chapter else parent.name

    @property
    def file_name(self) -> str:
        return f"{self.name}.cu"

    @property
    def starter(self) -> Path:
        return self.folder / "starter.cu"

    @property
    def reference(self) -> Path:
        return self.folder / "reference.py"

    @property
    def harness(self) -> Path:
        return self.folder / "harness.cuh"

    @property
    def solution(self) -> Path:
        return self.folder / "solution.cu"

    @property
    def answers(self) -> Path:
        return self.folder / "answers.txt"
