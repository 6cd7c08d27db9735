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
    def __init__(self, root: Path, *records: Results):
        """Each operation, and each program's output, comes from the first record that has it."""
        self.root = root
        self.benchmarks = sources.benchmarks(root)
        self.families = {name: list[Case]() for each in self.benchmarks for name in each.operations}
        self.record_of: dict[str, Results] = {}
        self.outputs: dict[str, str] = {}
        self.records: list[Results] = []  # with only those cases
        for record in records:
            cases = [case for case in record.cases if case.family not in self.record_of]
            shown = Results(record.machine, cases)
            self.families |= shown.families()
            self.record_of |= dict.fromkeys(shown.families(), shown)
            self.outputs = record.outputs | self.outputs
            self.records += [shown] if cases else []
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
        kind, _, rest = name.partition(" ")
        if name == "headline":
            return f"{tables.headline(self.families)}\n\n{tables.machine_lines(self.records)}"
        if name == "shortfall":
            return tables.shortfall([case for record in self.records for case in record.cases])
        if name == "targets":
            return "\n\n".join(target_table(record, record.cases) for record in self.records)
        if name == "operations":
            return "\n\n".join(self._section(benchmark, page) for benchmark in self.benchmarks)
        if name.endswith(".json"):  # another card's record
            other = results.load(self.root / "docs" / name)
            return target_table(other, other.cases)
        if kind == "output":
            output = self.outputs.get(rest)
            return f"```text\n{output.rstrip()}\n```" if output else ""
        if kind == "targets":
            cases = self._cases(rest, page)
            return target_table(self.record_of[rest], cases) if cases else ""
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
        if not (cases := self._cases(family, page)):
            return ""
        device = self.record_of[family].machine["device"]
        if not size:
            return f"{tables.ladder(cases)}\n\nMeasured on {device}."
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
