"""primer charts: redraws the docs' charts and tables from the recorded benchmark."""

import argparse
from pathlib import Path

from primer import paths
from primer.benchmarks import blocks, charts, results, tables
from primer.cli import Subparsers
from primer.console import say

RECORD = Path("docs/benchmarks.json")
SUPPLEMENTS = "docs/benchmarks-*.json"


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "charts",
        help="redraw the docs' charts and tables from the recorded benchmark",
        description=f"Reads {RECORD}, which `primer bench --out {RECORD}` writes. What that lacks "
        f"may stand in {SUPPLEMENTS}.",
    )
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    parser.set_defaults(handler=refresh)


def wanted_files(root: Path) -> dict[Path, str]:
    recorded = results.load(root / RECORD)
    filler = blocks.Filler(root, recorded, *map(results.load, sorted(root.glob(SUPPLEMENTS))))
    files = {page: filler.fill(page) for page in blocks.pages(root)}
    for block in filler.missing:
        say(f"not recorded: {block}")
    for family, record in filler.record_of.items():
        chart = charts.ladder(tables.showcase(filler.families[family]), record.machine["device"])
        files[blocks.chart_path(root, family)] = chart
    if "matmul" in filler.record_of:
        files[blocks.chart_path(root, "roofline")] = charts.roofline(filler.record_of["matmul"])
    return files


def refresh(args: argparse.Namespace) -> int:
    stale = {
        path: text
        for path, text in wanted_files(paths.ROOT).items()
        if not path.exists() or path.read_text("utf-8") != text
    }
    for path, text in stale.items():
        say(f"{'out of date:' if args.check else 'writing'} {path.relative_to(paths.ROOT)}")
        if not args.check:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
    if not stale:
        say(f"The charts and tables match {RECORD}.")
    return 1 if stale and args.check else 0
