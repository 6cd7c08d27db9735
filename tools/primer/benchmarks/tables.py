"""Benchmark results as Markdown tables, which also read well in a terminal."""

import math

from primer.benchmarks.results import Case, Results, Timing


def markdown(rows: list[list[str]]) -> str:
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        for row in ruled
    )


def rate_text(case: Case, timing: Timing) -> str:
    rate = case.rate(timing)
    return f"{rate:.{0 if rate >= 100 else 1 if rate >= 1 else 2}f}"


def ratio_text(case: Case) -> str:
    """Rounded down, so that a ratio just short of its target never prints as the target."""
    return f"{math.floor(case.ratio * 1000 + 1e-9) / 1000:.3f}×" if case.ratio else "none"


def verdict(case: Case) -> str:
    def outcome(short: bool) -> str:
        if short and case.level_with:
            return f"met, by being within 3% of {case.level_with.name}"
        return "MISSED" if short else "met"

    parts = []
    if case.target:
        judged = case.rival or case.level_with
        word = outcome(case.short_of_ratio or not case.rival) if judged else "not judged"
        parts.append(f"{case.target:.2f}× {word}")
    if case.target_share:
        word = outcome(case.short_of_share)
        parts.append(f"{case.target_share:.0%} of peak {word} ({case.share_of_peak:.1%})")
    if case.target_rate:
        share = f" ({case.share_of_peak:.1%} of peak bandwidth)" if case.peak_gb_per_s else ""
        parts.append(f"{case.target_rate:.0f} {case.unit} {outcome(case.short_of_rate)}{share}")
    return "; ".join(parts) or "none"


def machine_line(results: Results) -> str:
    machine = results.machine
    pytorch = f"PyTorch {machine['pytorch']}" if "pytorch" in machine else "no PyTorch"
    return (
        f"{machine['device']}, driver {machine['driver']}, CUDA {machine['cuda']}, {pytorch}, "
        f"{machine['date']}."
    )


def machine_lines(records: list[Results]) -> str:
    """The first machine, and then each other one with what was measured on it."""
    others = [f"For {', '.join(other.families())}: {machine_line(other)}" for other in records[1:]]
    return "\n".join([*map(machine_line, records[:1]), *others])


def targets(cases: list[Case]) -> str:
    rows = [["Operation", "Size", "Ours", "Compared with", "Ratio", "Target"]]
    for case in cases:
        ours = f"{rate_text(case, case.ours)} {case.unit}"
        rival = f"{case.rival.name}, {rate_text(case, case.rival)}" if case.rival else "nothing"
        rows.append([case.family, case.size, ours, rival, ratio_text(case), verdict(case)])
    return markdown(rows)


def ladder(cases: list[Case]) -> str:
    """Every contender of one family, with a column for each size."""
    rows = [[f"{cases[0].unit} (spread)", *(case.size for case in cases)]]
    fullest_first = sorted(cases, key=lambda case: -len(case.timings))  # Some sizes skip steps.
    for name in dict.fromkeys(timing.name for case in fullest_first for timing in case.timings):
        cells = [
            "".join(
                f"{rate_text(case, timing)} ({timing.spread:.1%})"
                for timing in case.timings
                if timing.name == name
            )
            for case in cases
        ]
        rows.append([name, *cells])
    return markdown(rows)


def one_size(case: Case, timings: list[Timing], device: str) -> str:
    """Time and rate of each of these contenders. The peak is left out where it is no limit."""
    by_memory = case.unit == "GB/s" or case.target_rate > 0
    with_peak = by_memory and case.peak_gb_per_s > 0 and not case.having("bound")
    rows = [[f"{case.size} on {device}", "ms", case.unit, "Of peak"]]
    for timing in timings:
        share = f"{case.share(timing):.0%}" if with_peak else ""
        rows.append([timing.name, f"{timing.median_ms:.4f}", rate_text(case, timing), share])
    return markdown(rows if with_peak else [row[:-1] for row in rows])


def showcase(cases: list[Case]) -> Case:
    """The size that stands for a family: the largest of those with the most of the ladder."""
    return max(cases, key=lambda case: (len(case.having("step")), bool(case.target), case.bytes))


def headline(families: dict[str, list[Case]]) -> str:
    """Each operation's worst ratio beside its best, over every size, with a target or without."""

    def cell(case: Case) -> str:
        return f"{ratio_text(case)} {case.rival.name}, at {case.size}" if case.rival else "no peer"

    rows = [["Operation", "Ours, up to", "Worst ratio", "Best ratio"]]
    for family, cases in families.items():
        if not cases:
            rows.append([family, "not recorded", "", ""])
            continue
        top = max(cases, key=lambda case: case.rate(case.ours))
        ranked = sorted([c for c in cases if c.rival] or cases, key=lambda case: case.ratio or 0)
        ours = f"{rate_text(top, top.ours)} {top.unit}"
        rows.append([family, ours, cell(ranked[0]), cell(ranked[-1])])
    return markdown(rows)


def _listed(cases: list[Case]) -> str:
    return "; ".join(f"{case.family} at {case.size} ({ratio_text(case)})" for case in cases)


def shortfall(cases: list[Case]) -> str:
    missed = [case for case in cases if case.missed]
    level = [case for case in cases if case.short and not case.missed]
    aimed = [case for case in cases if case.target or case.target_share or case.target_rate]
    open_ = sum(bool(c.target) and not (c.rival or c.level_with or c.missed) for c in aimed)
    met = len(aimed) - len(missed) - open_
    text = f"The target is met in {met} of the {len(aimed)} recorded cases that have one."
    text += (
        f" Met only by being within 3% of memory's own speed: {_listed(level)}." if level else ""
    )
    text += f" Missed: {_listed(missed)}." if missed else ""
    return text + (f" Not judged, for want of a peer: {open_}." if open_ else "")
