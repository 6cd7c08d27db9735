"""A closed terminal and a full disk lose nothing, leave nothing running, and blame nobody."""

import contextlib
import fcntl
import os
import shlex
import signal
import subprocess
import sys
import time
import unittest

from exercise_support import InScratchFolder, needs_emulator

from primer import namespaces, paths
from primer.exercises import catalog

PRIMER = [sys.executable, str(paths.ROOT / "primer")]
RIGHT = catalog.find("vector_add").solution
# It holds a lock for as long as it lives, and gives up by itself after a minute.
LINGERS = """#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>
void vectorAdd(const float *, const float *, float *, size_t) {
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    int lock = open(getenv("LOCK"), O_WRONLY);
    flock(lock, LOCK_EX);
    write(lock, "x", 1);
    sleep(60);
}"""


@needs_emulator
class Ending(InScratchFolder):
    def soon(self, condition, seconds):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def end_check(self, ending):
        """Returns what it left in the temporary folder."""
        answer, lock, temporary = (self.scratch / name for name in ("a.cu", "lock", "tmp"))
        answer.write_text(LINGERS)
        temporary.mkdir()
        environment = {**os.environ, "LOCK": str(lock), "TMPDIR": str(temporary)}
        command = [*PRIMER, "check", "vector_add", answer]

        def is_free():
            with contextlib.suppress(BlockingIOError):
                return not fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

        terminal, ours = os.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), ours)
        command = ["setsid", "--ctty", *command]
        with lock.open("w") as file, subprocess.Popen(command, env=environment, **streams) as check:
            os.close(ours)
            self.soon(lambda: lock.stat().st_size, 120)
            self.assertFalse(is_free())
            if ending:
                check.send_signal(ending)
            os.close(terminal)
            self.soon(is_free, 5)
        return list(temporary.glob("primer-*"))

    def test_the_terminal_is_closed(self):
        self.assertEqual(self.end_check(None), [])

    def test_the_check_is_killed_outright(self):
        self.end_check(signal.SIGKILL)


@needs_emulator
@unittest.skipIf(namespaces.trouble(), "needs bubblewrap, to make a small disk")
class FullDisk(InScratchFolder):
    def on_disk(self, kib, script):
        """Runs a shell script with `primer`, in which $DISK is a disk of that size."""
        disk = self.scratch / "disk"
        disk.mkdir(exist_ok=True)
        mount = ["bwrap", "--dev-bind", "/", "/", "--size", str(kib << 10), "--tmpfs", disk]
        script = f'primer() {{ {shlex.join(PRIMER)} "$@"; echo "exit $?"; }}\n{script}'
        environment = {**os.environ, "DISK": str(disk), "RIGHT": str(RIGHT)}
        return subprocess.check_output(
            [*mount, "sh", "-c", script], env=environment, stderr=subprocess.STDOUT, text=True
        )

    def test_start_leaves_no_empty_answer_and_reset_keeps_the_old_one(self):
        said = self.on_disk(
            64,
            """export PRIMER_WORK="$DISK"; cd "$DISK"
            echo mine >mirror.cu; cat /dev/zero >filler 2>/dev/null
            primer start vector_add; primer reset mirror
            echo files: *; cat mirror.cu
            rm filler; primer start vector_add >/dev/null; grep -c TODO vector_add.cu""",
        )
        self.assertRegex(said, r"^(primer: error: the disk that holds .* is full.*\nexit 1\n){2}")
        self.assertRegex(said, r"files: filler mirror.cu\nmine\n[1-9]\n$")

    def test_check_names_the_disk_wherever_it_runs_out(self):
        for kib in (4, 64, 256, 700):
            said = self.on_disk(kib, 'export TMPDIR="$DISK"; primer check vector_add "$RIGHT"')
            self.assertRegex(said, r"(is full.*\nexit 1|Passed.*\nexit 0)\n$", kib)
            self.assertNotIn("Does not compile", said)
            self.assertTrue(kib > 64 or "is full" in said)
