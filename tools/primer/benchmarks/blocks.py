"""The marked blocks through which pages show the record. docs/contributing.md lists the kinds."""

import os
import re
from pathlib import Path

from primer.benchmarks import results, sources, tables
from primer.benchmarks.results import Case, Results
from primer.errors import PrimerError

BLOCK = re.compile(r"^(<!-- bench: ([^\n]+?) -->\n).*?(<!-- /bench -->)", re.DOTALL | re.MULTILINE)
NOT_RECORDED = "*Not recorded yet: `./primer bench` measures this on a GPU.*"


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted([*root.glob("[0-9][0-9]_*/*.md"), *root.glob("docs/*.md")])]


def lesson_commands(root: Path) -> list[str]:
    """The programs, with their arguments, whose output some page shows."""
    names = [block[2] for page in pages(root) for block in BLOCK.finditer(page.read_text("utf-8"))]
    return list(dict.fromkeys(n.removeprefix("output ") for n in names if n.startswith("output ")))


def chart_path(root: Path, family: str) -> Path:
    return root / "docs" / "charts" / (re.sub(r"\W+", "_", family) + ".svg")


def target_table(recorded: Results, cases: list[Case]) -> str:
    return f"{tables.machine_line(recorded)}\n\n{tables.targets(cases)}"


class Filler:
    def __init__(self, root: Path, recorded: Results):
        self.root = root
        self.recorded = recorded
        self.benchmarks = sources.benchmarks(root)
        declared = [name for benchmark in self.benchmarks for name in benchmark.operations]
        self.families = {name: list[Case]() for name in declared} | recorded.families()
        self.missing: list[str] = []  # the blocks that the record could not fill

    def fill(self, page: Path) -> str:
        def replace(block: re.Match[str]) -> str:
            text = self._text(block[2], page)
            if not text:
                self.missing.append(f"{page.relative_to(self.root)}: {block[2]}")
            return f"{block[1]}\n{text or NOT_RECORDED}\n\n{block[3]}"

        return BLOCK.sub(replace, page.read_text("utf-8"))

    def _text(self, name: str, page: Path) -> str:
        """Empty where the record lacks what the block asks for."""
        recorded = self.recorded
        kind, _, rest = name.partition(" ")
        if name == "headline":
            return f"{tables.headline(self.families)}\n\n{tables.machine_line(recorded)}"
        if name == "shortfall":
            return tables.shortfall(recorded.cases)
        if name == "operations":
            return "\n\n".join(self._section(benchmark, page) for benchmark in self.benchmarks)
        if name.endswith(".json"):  # another card's record
            other = results.load(self.root / "docs" / name)
            return target_table(other, other.cases)
        if kind == "output":
            output = recorded.outputs.get(rest)
            return f"```text\n{output.rstrip()}\n```" if output else ""
        if kind == "targets":
            cases = self._cases(rest, page) if rest else recorded.cases
            return target_table(recorded, cases) if cases else ""
        if kind == "chart":
            return self._chart(rest, page) if self._cases(rest, page) else ""
        return self._table(name, page)

    def _cases(self, family: str, page: Path) -> list[Case]:
        if family not in self.families:
            raise PrimerError(
                f"{page} shows '{family}', which no file in bench/ names among its operations."
            )
        return self.families[family]

    def _chart(self, family: str, page: Path) -> str:
        link = os.path.relpath(chart_path(self.root, family), page.parent)
        return f"![{family.capitalize()}, step by step]({link})"

    def _table(self, name: str, page: Path) -> str:
        """FAMILY, or FAMILY at SIZE, or FAMILY at SIZE: CONTENDER; CONTENDER"""
        what, _, rows = name.partition(": ")
        family, _, size = what.partition(" at ")
        cases, device = self._cases(family, page), self.recorded.machine["device"]
        if not size:
            return f"{tables.ladder(cases)}\n\nMeasured on {device}." if cases else ""
        for case in cases:
            timings = {timing.name: timing for timing in case.timings}
            wanted = rows.split("; ") if rows else list(timings)
            if case.size == size and set(wanted) <= set(timings):
                return tables.one_size(case, [timings[row] for row in wanted], device)
        return ""

    def _section(self, benchmark: sources.Benchmark, page: Path) -> str:
        def link(text: str, path: str) -> str:
            return f"[{text}]({os.path.relpath(self.root / path, page.parent)})"

        lessons = [link(f"chapter {c[:2]}", f"{c}/README.md") for c in benchmark.chapters]
        source = link(f"{benchmark.name}.cu", f"bench/{benchmark.name}.cu")
        parts = [f"## {', '.join(benchmark.operations).capitalize()}"]
        parts.append(f"{source} times {' and '.join(lessons)}.\n{benchmark.about}")
        for family in benchmark.operations:
            cases = self.families[family]
            parts += [self._chart(family, page), tables.ladder(cases)] if cases else [NOT_RECORDED]
        return "\n\n".join(parts)
