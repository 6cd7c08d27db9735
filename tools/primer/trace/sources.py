"""The pieces of source that the page shows beside a launch."""

import functools
from pathlib import Path

from primer import encoding
from primer.trace.recording import Record

LINES_BEFORE, LINES_AFTER, FURTHEST_HEADING = 5, 2, 25
LONGEST_LINE = 200
LARGEST_FILE = 16 << 20  # as for cuemu


@functools.cache
def _lines_of(path: str) -> list[str]:
    file = Path(path)
    try:
        if not file.is_file() or file.stat().st_size > LARGEST_FILE:
            return []
        data = file.read_bytes()
    except OSError:
        return []
    # Not splitlines(), which also splits at characters that a compiler does not count.
    return encoding.decode(data, errors="replace").split("\n")


def _shortened(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…"


def _start_of_context(lines: list[str], line: int) -> int:
    """The heading of the function, if it is near: an index makes sense only from there."""
    for number in range(min(line, len(lines)), max(line - FURTHEST_HEADING, 0), -1):
        if "__global__" in lines[number - 1] or "__device__" in lines[number - 1]:
            return number
    return max(line - LINES_BEFORE, 1)


def excerpt(launch: Record) -> list[tuple[str, int, str]]:
    """The file, number and text of the lines around each that touches memory."""
    shown: dict[tuple[str, int], str] = {}
    for path, line in {(site["path"], site["line"]) for site in launch["sites"]}:
        lines = _lines_of(path)
        shown.setdefault((path, line), "(the source of this line was not found)")
        last = min(line + LINES_AFTER, len(lines))
        for number in range(_start_of_context(lines, line), last + 1):
            shown[path, number] = _shortened(lines[number - 1])
    return [(path, number, text) for (path, number), text in sorted(shown.items())]
