"""The course's ladders: which lessons hold their steps, and what a GPU took for each."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORD = ROOT / "docs/benchmarks.json"


@dataclass(frozen=True)
class Ladder:
    title: str
    programs: str  # Lessons, separated by spaces.
    size: str  # Their options on the emulator.
    case: tuple[str, str] | None = None  # In the record. Without one, the lesson's own output.
    second_input: bool = False  # The lesson runs each step on two inputs, and this is the later.
    renamed: Mapping[str, str] = field(
        default_factory=dict
    )  # From a lesson's name to the record's.
    left_out: str = ""  # A step.


MATMULS = "matmul_naive matmul_tiled matmul_registers matmul_pipelined"
HISTOGRAMS = "histogram_ladder histogram_tuned"
CONVOLUTIONS = "conv_ladder conv_tuned"
SCANS = "scan_tiles scan_ladder scan_tuned"
SORTS = "sort_by_bit sort_by_byte sort_tuned"
SPARSE = "spmv_formats spmv_balanced"

FITTED = (
    Ladder("vector add", "add_tuned", "--n 2^16", ("vector add", "2^28")),
    Ladder("grid sizes", "grid_stride", "--n 2^16"),
    Ladder("matrix add", "matrix_add", "--nx 512 --ny 128"),
    Ladder("divergence", "divergence", "--n 2^12"),
    Ladder("occupancy", "occupancy", "--n 2^16"),
    Ladder("memory spaces", "memory_spaces", "--n 2^13"),
    Ladder("coalescing", "coalescing", "--n 2^14"),
    Ladder("roofline", "roofline", "--n 2^11"),
    Ladder(
        "transpose",
        "transpose transpose_tuned",
        "--nx 256 --ny 256",
        ("transpose", "4096x4096"),
        renamed={"tuned": "64x64 tiles, loads first"},
    ),
    Ladder(
        "sum",
        "sum_ladder sum_tuned",
        "--n 2^19",
        ("sum", "2^24"),
        renamed={"tuned": "float4, four loads in flight"},
    ),
    # "planned" chooses its tiles by the size, so a small product would run another kernel.
    Ladder("matmul", MATMULS, "--m 512 --n 512 --k 32", ("matmul", "4096^3"), left_out="planned"),
    Ladder("histogram", HISTOGRAMS, "--n 2^20", ("histogram", "2^26")),
    Ladder(
        "histogram, equal bytes",
        HISTOGRAMS,
        "--n 2^20",
        ("histogram of equal bytes", "2^26"),
        second_input=True,
    ),
    Ladder(
        "convolution, 3x3",
        CONVOLUTIONS,
        "--nx 256 --ny 128 --radius 1",
        ("convolution", "8192^2, 3x3"),
    ),
    Ladder(
        "convolution, 7x7",
        CONVOLUTIONS,
        "--nx 256 --ny 128 --radius 3",
        ("convolution", "8192^2, 7x7"),
    ),
)

# The model was frozen before it met these.
HELD_OUT = (
    Ladder("block shapes", "block_shapes", "--nx 256 --ny 256"),
    Ladder("stencil", "stencil", "--n 2^15"),
    Ladder("3D stencil", "stencil_3d", "--nx 128 --ny 32 --nz 32"),
    Ladder("scan", SCANS, "--n 2^18", ("scan", "2^24")),
    Ladder("compaction", "compact", "--n 2^18", ("compaction", "2^24")),
    Ladder("merge", "merge", "--n 2^16", ("merge", "2^24")),
    Ladder("sort", SORTS, "--n 2^16", ("sort", "2^24")),
    Ladder("sparse, regular", SPARSE, "--n 2^13", ("spmv", "regular")),
    Ladder("sparse, power law", SPARSE, "--n 2^13", ("spmv", "power-law"), second_input=True),
    Ladder("search, regular", "bfs", "--n 2^13"),
    Ladder("search, power law", "bfs", "--n 2^13", second_input=True),
)


def step_name(label: str) -> str:
    """Without a launch's shape, which differs between devices."""
    return re.sub(r"\s+", " ", re.sub(r"<<<.*>>>", "", label)).strip()


def gpu_name() -> str:
    return str(json.loads(RECORD.read_bytes())["machine"]["device"])


def gpu_times(ladder: Ladder) -> list[tuple[str, float]]:
    """Each step's milliseconds, as recorded."""
    record = json.loads(RECORD.read_bytes())
    if ladder.case is None:
        timed = re.findall(r"^(.+?) +([\d.]+) ms  spread", record["outputs"][ladder.programs], re.M)
        steps = [(step_name(label), float(ms)) for label, ms in timed]
        names = len(dict(steps))  # Those of a second input repeat the first's.
        return steps[-names:] if ladder.second_input else steps[:names]
    case = next(each for each in record["cases"] if (each["family"], each["size"]) == ladder.case)
    ours = [each for each in case["timings"] if each["role"] in ("step", "tuned")]
    return [(each["name"], each["median_ms"]) for each in ours if each["name"] != ladder.left_out]
