"""The comparison as Markdown, and its place in docs/cost-accuracy.md."""

import re
from collections.abc import Sequence
from statistics import median

from costs import Outcome, Pair
from ladders import ROOT

PAGE = ROOT / "docs/cost-accuracy.md"
BLOCK = re.compile(r"(?<=<!-- comparison -->\n).*?(?=<!-- /comparison -->)", re.DOTALL)

Sets = dict[str, list[Outcome]]


def pairs_of(outcomes: Sequence[Outcome]) -> list[Pair]:
    return [pair for outcome in outcomes for pair in outcome.pairs]


def meets_target(outcomes: Sequence[Outcome]) -> bool:
    pairs = pairs_of(outcomes)
    return 10 * sum(pair.agrees for pair in pairs) >= 9 * len(pairs) > 0


def _table(header: str, rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {header} |", "|---" * (header.count("|") + 1) + "|"]
    return "".join(f"{line}\n" for line in [*lines, *(f"| {' | '.join(row)} |" for row in rows)])


def _score(pairs: Sequence[Pair]) -> str:
    return f"{sum(pair.agrees for pair in pairs)} of {len(pairs)}" if pairs else "no such pair"


def _total(name: str, pairs: Sequence[Pair]) -> list[str]:
    share = sum(pair.agrees for pair in pairs) / len(pairs)
    off = median(max(pair.in_model / pair.on_gpu, pair.on_gpu / pair.in_model) for pair in pairs)
    return [name, f"{_score(pairs)} ({share:.0%})", f"{off:.1f}×"]


def summary(sets: Sets) -> str:
    every = [(name, outcome) for name, outcomes in sets.items() for outcome in outcomes]
    totals = [_total(name.capitalize(), pairs_of(outcomes)) for name, outcomes in sets.items()]
    totals.append(_total("All", pairs_of([outcome for _, outcome in every])))
    ladders = [
        [each.ladder.title, name, f"`{each.ladder.size}`", _score(each.pairs)]
        for name, each in every
    ]
    misses = [
        [each.ladder.title, p.faster.name, p.slower.name, f"{p.on_gpu:.1f}×", f"{p.in_model:.1f}×"]
        for _, each in every
        for p in each.pairs
        if not p.agrees
    ]
    return "\n".join(
        [
            _table("Ladders | Pairs in the GPU's order | Median error of a pair's ratio", totals),
            _table("Ladder | Set | Size on the emulator | Pairs in the GPU's order", ladders),
            _table("Missed in | Faster on the GPU | Slower | GPU's ratio | Model's", misses),
        ]
    )


def steps(sets: Sets) -> str:
    rows = [
        [each.ladder.title, step.name, f"{step.milliseconds:.4f}", str(step.cost), step.bound]
        for outcomes in sets.values()
        for each in outcomes
        for step in each.steps
    ]
    return _table("Ladder | Step | GPU, ms | Cost | Bound", rows)


def filled_page(sets: Sets) -> str:
    return BLOCK.sub(lambda _: summary(sets), PAGE.read_text("utf-8"))
