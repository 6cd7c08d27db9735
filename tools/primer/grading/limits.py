"""Every limit that a submission is held to. docs/sandbox.md states them."""

from dataclasses import dataclass

MIB = 1 << 20

DOWNLOAD_SIZE = 2048 * MIB  # A class's archive, unpacked.
DOWNLOAD_FILES = 200_000
ARCHIVE_SIZE = 100 * MIB  # All of one student's archives together, unpacked.
ARCHIVE_FILES = 10_000
ARCHIVE_DEPTH = 3
MOST_CANDIDATES = 5  # Different files that could be the answer to one exercise.
MEMORY_PER_BYTE = 16  # Of a case's data, on top of the limit. The emulator's checks need most.


@dataclass(frozen=True)
class Limits:
    """Time is CPU time plus time asleep, so that a busy machine changes nobody's grade."""

    compile_seconds: float = 30
    run_seconds: float | None = None  # For each case, in place of the exercise's own.
    memory: int = 512 * MIB
    processes: int = 32  # Threads count too.
    disk: int = 64 * MIB
    files: int = 256
