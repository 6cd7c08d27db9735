"""Benchmark results as SVG that reads on a light and on a dark page."""

import math
from html import escape

from primer.benchmarks.results import Case, Results
from primer.benchmarks.tables import rate_text, showcase

WIDTH = 760
STYLE = """
text{font:13px system-ui,sans-serif;fill:#1f2328} .title{font-size:15px;font-weight:600}
.bg{fill:#fff} .line{stroke:#57606a;fill:none} .grid{stroke:#e4e7eb}
.step{fill:#8cc4f5} .tuned{fill:#2da44e} .peer{fill:#f5b366} .bound,.plain,.scale{fill:#afb8c1}
@media (prefers-color-scheme:dark){text{fill:#e6edf3} .bg{fill:#161b22} .line{stroke:#9198a1}
.grid{stroke:#30363d} .step{fill:#3474ad} .peer{fill:#b06d1f}
.bound,.plain,.scale{fill:#57606a}}
"""
ROLES = {
    "step": "lesson step",
    "tuned": "lesson's best",
    "peer": "library",
    "bound": "limit",
    "plain": "memory alone",
    "scale": "for scale",
}


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, role: str) -> str:
    return f'<rect class="{role}" x="{x}" y="{y}" width="{width:.1f}" height="{height}" rx="2"/>'


def line(points: list[tuple[float, float]], kind: str) -> str:
    return f'<polyline class="{kind}" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'


def picture(title: str, height: int, roles: list[str], shapes: list[str]) -> str:
    legend = []
    for i, role in enumerate(role for role in ROLES if role in roles):
        x = 20 + 122 * i
        legend += [box(x, height - 27, 14, 14, role), text(x + 20, height - 15, ROLES[role])]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" role="img">',
            f"<title>{escape(title)}</title><style>{STYLE}</style>",
            f'<rect class="bg" width="{WIDTH}" height="{height}" rx="8"/>',
            f'<text class="title" x="20" y="30">{escape(title)}</text>',
            *shapes,
            *legend,
            "</svg>\n",
        ]
    )


def ladder(case: Case, device: str) -> str:
    left, longest, pitch = 290, 400, 28
    fastest = max(case.rate(timing) for timing in case.timings)
    shapes = []
    for row, timing in enumerate(case.timings):
        y, length = 50 + row * pitch, longest * case.rate(timing) / fastest
        shapes += [
            text(left - 8, y + 15, timing.name, "end"),
            box(left, y, length, 20, timing.role),
            text(left + length + 6, y + 15, rate_text(case, timing)),
        ]
    title = f"{case.family.capitalize()}, {case.size}: {case.unit} on {device}"
    roles = [timing.role for timing in case.timings]
    return picture(title, 90 + pitch * len(case.timings), roles, shapes)


def roofline(results: Results) -> str:
    """Speed against operations per byte of least traffic, both on logarithmic axes."""
    families = results.families()
    multiply = showcase(families["matmul"])
    compute_roof = max(multiply.rate(timing) for timing in multiply.timings)
    memory_roof = multiply.peak_gb_per_s / 1000

    def place(intensity: float, teraflops: float) -> tuple[float, float]:
        return 80 + 125 * (math.log10(intensity) + 1.5), 380 - 105 * (math.log10(teraflops) + 1)

    least, most = 10**-1.5, 10**3.7
    shapes = [text(400, 422, "operations per byte that must move", "middle")]
    shapes.append(text(20, 56, "TFLOP/s"))
    for tick in (0.1, 1, 10, 100):
        ends = [place(least, tick), place(most, tick)]
        shapes += [line(ends, "grid"), text(72, ends[0][1] + 4, f"{tick:g}", "end")]
    for tick in (0.1, 1, 10, 100, 1000):
        ends = [place(tick, 0.1), place(tick, 100)]
        shapes += [line(ends, "grid"), text(ends[0][0], 398, f"{tick:g}", "middle")]
    ridge = place(compute_roof / memory_roof, compute_roof)
    start = max(least, 0.1 / memory_roof)
    shapes += [
        line([place(start, start * memory_roof), ridge, place(most, compute_roof)], "line"),
        text(ridge[0], ridge[1] - 10, f"fastest FP32 measured: {compute_roof:.1f}"),
        text(*place(1.5, 2 * memory_roof * 1.5), f"memory: {memory_roof * 1000:.0f} GB/s", "end"),
    ]

    label_y = -math.inf
    for timing in sorted(multiply.timings, key=lambda timing: timing.median_ms):
        if timing.role not in ("step", "tuned"):
            continue
        x, y = place(multiply.operations / multiply.bytes, max(multiply.rate(timing), 0.1))
        label_y = max(y + 18, label_y + 16) if timing.role == "tuned" else max(y + 4, label_y + 16)
        shapes.append(f'<circle class="{timing.role}" cx="{x:.1f}" cy="{y:.1f}" r="5"/>')
        shapes.append(text(x - 12, label_y, f"matmul: {timing.name}", "end"))
    for case in (showcase(families[name]) for name in ("vector add", "sum") if name in families):
        x, y = place(case.operations / case.bytes, case.operations / case.ours.median_ms / 1e9)
        shapes.append(f'<circle class="tuned" cx="{x:.1f}" cy="{y:.1f}" r="5"/>')
        shapes.append(text(x + 12, y + 12, case.family))
    return picture(f"Roofline of {results.machine['device']}", 465, ["step", "tuned"], shapes)
