"""primer charts: redraws the docs' charts and tables from the recorded benchmark."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from primer import paths
from primer.benchmarks import charts, results, tables
from primer.cli import Subparsers
from primer.console import say
from primer.errors import PrimerError

RECORD = Path("docs/benchmarks.json")
OTHER_RECORDS = "docs/benchmarks_*.json"
PAGES = (Path("README.md"), Path("docs/performance.md"))
REGION = re.compile(r"(<!-- bench: (.+?) -->\n).*?(<!-- /bench -->)", re.DOTALL)


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "charts",
        help="redraw the docs' charts and tables from the recorded benchmark",
        description=f"Reads {RECORD}, which `primer bench --out {RECORD}` writes.",
    )
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    parser.set_defaults(handler=refresh)


def target_table(recorded: results.Results) -> str:
    return f"{tables.machine_line(recorded)}\n\n{tables.targets(recorded.cases)}"


def fill_regions(page: str, recorded: results.Results, others: Sequence[Path] = ()) -> str:
    """Each of `others` is another card's record, and fills the region that bears its name."""
    regions = {family: tables.ladder(cases) for family, cases in recorded.families().items()}
    regions["headline"] = tables.headline(recorded)
    regions["targets"] = target_table(recorded)
    regions |= {path.name: target_table(results.load(path)) for path in others}

    def fill(region: re.Match[str]) -> str:
        if region[2] not in regions:
            raise PrimerError(f"{RECORD} has nothing for '{region[2]}'. Record every benchmark.")
        return f"{region[1]}\n{regions[region[2]]}\n\n{region[3]}"

    return REGION.sub(fill, page)


def wanted_files(root: Path) -> dict[Path, str]:
    recorded = results.load(root / RECORD)
    others = list(root.glob(OTHER_RECORDS))
    files = {root / p: fill_regions((root / p).read_text("utf-8"), recorded, others) for p in PAGES}
    folder = root / "docs" / "charts"
    for family, cases in recorded.families().items():
        chart = charts.ladder(tables.showcase(cases), recorded.machine["device"])
        files[folder / f"{family.replace(' ', '_')}.svg"] = chart
    files[folder / "roofline.svg"] = charts.roofline(recorded)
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
