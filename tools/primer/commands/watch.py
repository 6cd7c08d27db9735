"""`primer watch`: checks on every save, and moves on when an exercise is solved."""

from __future__ import annotations

import argparse
import os
import select
import sys
import time
from pathlib import Path

from primer import backend, interruptions
from primer.cli import Subparsers
from primer.exercises import catalog, practice, workspace
from primer.exercises.model import Exercise

POLL_SECONDS = 0.2


def register(commands: Subparsers) -> None:
    parser = commands.add_parser("watch", help="check on every save, and move on when it passes")
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: the first not solved")
    catalog.add_option(parser)
    practice.add_output_option(parser)
    backend.add_option(parser)
    parser.set_defaults(handler=watch)


def watch(args: argparse.Namespace) -> int:
    interruptions.treat_as_ctrl_c()
    exercises = catalog.load_all(args.exercises)
    current = (
        catalog.find(args.name, args.exercises) if args.name else practice.next_unsolved(exercises)
    )
    chosen = backend.choose(args.backend)
    chosen.announce()
    keyboard = _Keyboard()
    while current:
        if not _work_on(current, chosen.name, keyboard, args.show_output):
            return 0
        current = practice.next_unsolved(exercises, after=current)
    print("Every exercise is solved.")
    return 0


class _Keyboard:
    """Lines from standard input, without blocking on it or minding that it is closed."""

    def __init__(self) -> None:
        self._open = sys.stdin is not None
        self._typed = b""

    def poll(self) -> str | None:
        if b"\n" not in self._typed:
            if not self._open:
                time.sleep(POLL_SECONDS)
            elif select.select([sys.stdin], [], [], POLL_SECONDS)[0]:
                try:
                    chunk = os.read(sys.stdin.fileno(), 1024)
                except OSError:  # As under nohup.
                    chunk = b""
                self._open = bool(chunk)
                self._typed += chunk
            return None
        line, _, self._typed = self._typed.partition(b"\n")
        return line.decode(errors="replace").strip().lower()


def _work_on(exercise: Exercise, backend_name: str, keyboard: _Keyboard, show_output: bool) -> bool:
    """Returns once it is solved or skipped, or with False when the student quits."""
    file = workspace.working_copy(exercise)
    # A starter that has only just been copied would fail, and push the task off the screen.
    checked = _contents(file) if workspace.start(exercise) else None
    print(f"\n=== {exercise.name} ===\n\n{workspace.task(exercise)}\n")
    prompt = f"Watching {workspace.shown(file)}. Type h (hint), s (skip) or q (quit), then Enter."
    if checked is not None:
        print(prompt, flush=True)
    previous = _contents(file)
    while True:
        # Some editors save in several steps, so the file has to be the same twice in a row.
        contents = _contents(file)
        if contents is not None and contents == previous != checked:
            checked = contents
            print(f"--- {time.strftime('%H:%M:%S')} ---")
            if practice.check(exercise, file, practice.fresh_seed(), backend_name, show_output):
                return True
            print(prompt, flush=True)
        previous = contents
        match keyboard.poll():
            case "h" | "hint":
                practice.hint(exercise)
                sys.stdout.flush()
            case "s" | "skip":
                return True
            case "q" | "quit":
                return False
            case str():
                print(prompt, flush=True)


def _contents(file: Path) -> bytes | None:
    """Compared instead of the time of the last change, which some file systems round."""
    try:
        return file.read_bytes()
    except OSError:
        return None
