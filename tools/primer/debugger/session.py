"""Runs gdb on a program that cuemu built with -G."""

import os
import shutil
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from primer.errors import Unavailable
from primer.programs import shell_code
from primer.subjects import Subject

SCRIPT = Path(__file__).with_name("in_gdb.py")
INSTALL = "Install it: sudo apt install gdb"


def find_gdb() -> str:
    gdb = shutil.which("gdb")
    if not gdb:
        raise Unavailable(f"debugging needs gdb. {INSTALL}")
    trial = subprocess.run(
        [gdb, "-nx", "-batch", "-ex", "python pass"], capture_output=True, check=False
    )
    if trial.returncode != 0:
        raise Unavailable(f"{gdb} has no Python. Debugging needs the full gdb. {INSTALL}")
    return gdb


def run(gdb: str, subject: Subject, commands: Sequence[str], batch: bool) -> int:
    words = [gdb, "-batch" if batch else "-quiet", "-iex", "set debuginfod enabled off"]
    words += ["-x", str(SCRIPT)]
    if subject.main_file:
        words += ["-ex", f"python count_lines_in({subject.main_file!a})"]
    words += [word for command in commands for word in ("-ex", command)]
    words += ["--args", str(subject.program), *subject.arguments]
    # An exercise is judged with none of the student's settings, so it is debugged with none.
    kept = {k: v for k, v in os.environ.items() if not (subject.case and k.startswith("CUEMU_"))}
    with subprocess.Popen(words, cwd=subject.folder, env=kept) as process:
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for gdb.
        try:
            return shell_code(Path(gdb), process.wait())
        except KeyboardInterrupt:  # We were told to end.
            process.terminate()
            raise
        finally:
            signal.signal(signal.SIGINT, usual)
