"""What the files in bench/ say about themselves, so that no list has to name them."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path

from primer.errors import PrimerError

OPERATIONS = "Operations: "


@dataclass(frozen=True)
class Benchmark:
    name: str
    about: str  # its opening comment, which docs/performance.md shows
    operations: list[str]  # the families of its cases
    chapters: list[str]  # the folders whose .cu files it includes


def _programs(file: Path) -> set[Path]:
    """The .cu files that `file` includes, itself or through a header in huge/."""
    names = re.findall(r'(?m)^#include "(.+)"', file.read_text("utf-8"))
    included = [(file.parent / name).resolve() for name in names]
    headers = [path for path in included if path.parent.name == "huge"]
    return {path for path in included if path.suffix == ".cu"}.union(*map(_programs, headers))


def _read(file: Path) -> Benchmark:
    text = file.read_text("utf-8")
    opening = itertools.takewhile(lambda line: line.startswith("//"), text.splitlines())
    about, found, operations = "\n".join(line[3:] for line in opening).partition(OPERATIONS)
    if not found:
        raise PrimerError(f"the opening comment of {file} must end with `// {OPERATIONS}a, b`.")
    chapters = sorted({program.parent.name for program in _programs(file)})
    names = [name.strip() for name in operations.split(",")]
    return Benchmark(file.stem, about.strip(), names, chapters)


def benchmarks(root: Path) -> list[Benchmark]:
    """In the order of the course."""
    found = [_read(file) for file in root.glob("bench/*.cu")]
    return sorted(found, key=lambda benchmark: (benchmark.chapters[-1:], benchmark.name))
