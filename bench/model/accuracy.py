"""Holds the emulator's modelled cost to a GPU's recorded times, over the course's ladders.

Exits with 1 unless at least 9 in 10 of the pairs that differ by 1.5x are in the GPU's order.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import comparison
from costs import CompareError, Lessons
from ladders import FITTED, HELD_OUT, gpu_name


def measure(lessons: Lessons) -> comparison.Sets:
    sets = {"fitted": FITTED, "held out": HELD_OUT}
    return {name: [lessons.measure(each) for each in ladders] for name, ladders in sets.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuemu", type=Path, required=True, help="the emulator to judge")
    parser.add_argument("--steps", action="store_true", help="also print every step")
    parser.add_argument("--save", action="store_true", help=f"update {comparison.PAGE.name}")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            sets = measure(Lessons(Path(folder), options.cuemu.absolute()))
    except CompareError as error:
        sys.exit(f"accuracy.py: {error}")
    print(f"The modelled cost beside the record of an {gpu_name()}\n")
    if options.steps:
        print(comparison.steps(sets))
    print(comparison.summary(sets), end="")
    if options.save:
        comparison.PAGE.write_text(comparison.filled_page(sets), "utf-8")
    return 0 if comparison.meets_target([each for found in sets.values() for each in found]) else 1


if __name__ == "__main__":
    sys.exit(main())
