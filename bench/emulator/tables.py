"""Turns a record into the tables of docs/emulator-speed.md, and holds it to the targets."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from record import RELEASE, Part, Record, Setting, Timing

BLOCK = re.compile(r"^(<!-- speed: (\w+) -->\n).*?(<!-- /speed -->)", re.DOTALL | re.MULTILINE)
NOT_RECORDED = "*Not recorded yet.*"
MODES = {True: "checks on", False: "checks off"}
LEAST_DATA = 16e6  # Below this, a process's own few megabytes hide what the data costs.

Rows = list[list[str]]


@dataclass(frozen=True)
class Target:
    label: str
    value: float
    bound: float
    is_floor: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.is_floor else self.value <= self.bound


def markdown(rows: Rows) -> str:
    lines = [rows[0], ["---", *["---:"] * (len(rows[0]) - 1)], *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def seconds(timing: Timing) -> str:
    return f"{timing.seconds:.{2 if timing.seconds >= 0.1 else 3}f} s"


def times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio >= 10 else 2}f}×"


def ratios(part: Part, slower: Setting, faster: Setting) -> dict[str, float]:
    return {w: part.one(w, slower).seconds / part.one(w, faster).seconds for w in part.workloads()}


def gains(part: Part, checks: bool) -> dict[str, float]:
    return ratios(part, Setting("release", checks), Setting("current", checks))


def gains_from_two_cores(part: Part, checks: bool) -> dict[str, float]:
    return ratios(part, Setting("current", checks), Setting("current", checks, 2))


def memory_ratio(timing: Timing) -> float:
    return timing.peak_bytes / timing.data_bytes


def with_much_data(part: Part) -> list[str]:
    return list(dict.fromkeys(t.workload for t in part.timings if t.data_bytes >= LEAST_DATA))


def kernel_rows(part: Part, checks: bool) -> Rows:
    rows = [["Workload", "Size", RELEASE, "One core", "Gain", "Two cores", "Further gain"]]
    first, second = gains(part, checks), gains_from_two_cores(part, checks)
    for name in part.workloads():
        old = part.one(name, Setting("release", checks))
        one, two = (part.one(name, Setting("current", checks, cores)) for cores in (1, 2))
        cells = [seconds(old), seconds(one), times(first[name]), seconds(two), times(second[name])]
        rows.append([f"`{name}`", f"{old.size:,}", *cells])
    means = [f"**{times(geometric_mean(each.values()))}**" for each in (first, second)]
    return [*rows, ["Geometric mean", "", "", "", means[0], "", means[1]]]


def memory_rows(part: Part) -> Rows:
    rows = [["Workload", "Data"]]
    settings = []
    for checks, mode in MODES.items():
        rows[0] += [f"{RELEASE}, {mode}", "Now, one core", "Two cores"]
        settings += [Setting("release", checks), *(Setting("current", checks, n) for n in (1, 2))]
    for name in with_much_data(part):
        timings = [part.one(name, setting) for setting in settings]
        data = f"{timings[0].data_bytes / 1e6:.0f} MB"
        rows.append([f"`{name}`", data, *(times(memory_ratio(each)) for each in timings)])
    return rows


def homework_rows(part: Part) -> Rows:
    rows = [["Command", "Size", "Cores", "Time"]]
    for each in part.timings:
        command = f"`./primer run {each.workload}.cu{'' if each.setting.checks else ' --fast'}`"
        rows.append([command, f"{each.size:,}", str(each.setting.cores), seconds(each)])
    return rows


def host_rows(part: Part) -> Rows:
    rows = [["Workload", "Size", "`g++ -O2`"]]
    rows[0] += [f"{name}, {mode}" for mode in MODES.values() for name in (RELEASE, "Now")]
    settings = [s for on in MODES for s in (Setting("release", on), Setting("current", on))]
    for name in part.workloads():
        plain = part.one(name, Setting("g++"))
        cells = [times(ratios(part, setting, plain.setting)[name]) for setting in settings]
        rows.append([f"`{name}`", f"{plain.size:,}", seconds(plain), *cells])
    return rows


def growth_rows(part: Part) -> Rows:
    rows = [
        ["Workload", "Size", "Time", "At ten times the size", "Memory", "At ten times the size"]
    ]
    for name in part.workloads():
        for checks, mode in MODES.items():
            small, large = part.each(name, Setting("current", checks))
            cells = [seconds(small), times(large.seconds / small.seconds)]
            cells += [
                f"{small.peak_bytes / 1e6:.0f} MB",
                times(large.peak_bytes / small.peak_bytes),
            ]
            rows.append([f"`{name}`, {mode}", f"{small.size:,}", *cells])
    return rows


def edit_rows(part: Part) -> Rows:
    settings = [Setting("release", True), Setting("current", True), Setting("current")]
    rows = [[f"`{w}`", *(seconds(part.one(w, s)) for s in settings)] for w in part.workloads()]
    return [["File", RELEASE, "Now", "Now, `--fast`"], *rows]


def pocl_rows(part: Part) -> Rows:
    rows = [["Workload", "Size", "Cores", "`cuemu --fast`", "PoCL", "PoCL's kernel alone"]]
    for name in part.workloads():
        for cores in (1, 2):
            ours = part.one(name, Setting("current", False, cores))
            theirs = part.one(name, Setting("pocl", False, cores))
            cells = [seconds(ours), seconds(theirs), f"{theirs.kernel_seconds:.3f} s"]
            rows.append([f"`{name}`", f"{ours.size:,}", str(cores), *cells])
    return rows


def mode_targets(record: Record, checks: bool) -> Iterator[Target]:
    mode, current = MODES[checks], Setting("current", checks)
    if part := record.parts.get("kernels"):
        first, second = gains(part, checks).values(), gains_from_two_cores(part, checks).values()
        yield Target(f"Gain on one core, {mode}", geometric_mean(first), 3 if checks else 4, True)
        yield Target(f"The least gain of any workload, {mode}", min(first), 1, True)
        yield Target(f"Further gain on two cores, {mode}", geometric_mean(second), 1.7, True)
        if large := with_much_data(part):
            settings = [current, Setting("current", checks, 2)]
            most = max(memory_ratio(part.one(name, each)) for name in large for each in settings)
            yield Target(f"The most memory for its data, {mode}", most, 4 if checks else 1.3)
    if part := record.parts.get("host"):
        mean = geometric_mean(ratios(part, current, Setting("g++")).values())
        yield Target(f"Host code against `g++ -O2`, {mode}", mean, 3 if checks else 1.5)
    if part := record.parts.get("growth"):
        pairs = [part.each(name, current) for name in part.workloads()]
        time = max(large.seconds / small.seconds for small, large in pairs)
        memory = max(large.peak_bytes / small.peak_bytes for small, large in pairs)
        yield Target(f"The most time at ten times the size, {mode}", time, 12.5)
        yield Target(f"The most memory at ten times the size, {mode}", memory, 12.5)


def targets(record: Record) -> list[Target]:
    found = [target for checks in MODES for target in mode_targets(record, checks)]
    if part := record.parts.get("edit"):
        cost = 1 / geometric_mean(gains(part, True).values())
        found.append(Target(f"Compiling and running a small file, against {RELEASE}", cost, 1))
    return found


def target_rows(record: Record) -> Rows:
    rows = [["Measure", "Found", "Target", "Verdict"]]
    for each in targets(record):
        bound = f"{'at least' if each.is_floor else 'at most'} {each.bound:g}×"
        rows.append([each.label, times(each.value), bound, "met" if each.met else "**missed**"])
    return rows


# Each block of the page, with the part that it shows.
TABLES: dict[str, tuple[str, Callable[[Part], Rows]]] = {
    "homework": ("homework", homework_rows),
    "checked": ("kernels", lambda part: kernel_rows(part, True)),
    "fast": ("kernels", lambda part: kernel_rows(part, False)),
    "memory": ("kernels", memory_rows),
    "host": ("host", host_rows),
    "growth": ("growth", growth_rows),
    "edit": ("edit", edit_rows),
    "pocl": ("pocl", pocl_rows),
}


def blocks(record: Record) -> dict[str, str]:
    """The text of each block that the record can fill."""
    if not record.parts:
        return {}
    tables = {
        name: rows(record.parts[part])
        for name, (part, rows) in TABLES.items()
        if part in record.parts
    }
    tables["targets"] = target_rows(record)
    dates = " and ".join(sorted({part.date for part in record.parts.values()}))
    texts = {name: markdown(rows) for name, rows in tables.items() if len(rows) > 1}
    return {"machine": f"Measured on {dates}: {record.machine}.", **texts}


def fill(page: str, record: Record) -> str:
    texts = blocks(record)
    return BLOCK.sub(lambda old: f"{old[1]}\n{texts.get(old[2], NOT_RECORDED)}\n\n{old[3]}", page)
