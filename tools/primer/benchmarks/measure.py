"""Runs the built benchmarks and lessons. One that fails costs its own rows and no others."""

import contextlib
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from primer import paths
from primer.benchmarks import results
from primer.console import say
from primer.errors import Unavailable, UsageError


class Measurer:
    """Starts bench/host.py at once, so that PyTorch loads while the caller builds."""

    def __init__(self, device: int, with_torch: bool):
        self._device = f"--device={device}"
        self._command = [sys.executable, str(paths.ROOT / "bench" / "host.py"), self._device]
        self._command += [] if with_torch else ["--no-torch"]
        self._host = self._start()
        self.measured = results.Results({}, [])
        self.failed: list[str] = []

    def _start(self) -> "subprocess.Popen[str]":
        pipe = subprocess.PIPE
        return subprocess.Popen(self._command, stdin=pipe, stdout=pipe, text=True, bufsize=1)

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError), self._host:
            self._host.kill()

    def library(self, name: str, file: Path) -> None:
        if self._host.poll() is not None:
            self.close()
            self._host = self._start()
        assert self._host.stdin and self._host.stdout
        self._host.stdin.write(f"{file}\n")
        rows: list[dict[str, Any]] = []
        for line in self._host.stdout:
            if line == "done\n":
                break
            if line.startswith('{"family"'):
                rows.append(json.loads(line))
                if rows[-1]["role"] == "tuned":
                    say(f"  verified and timed {rows[-1]['family']}, {rows[-1]['size']}")
            elif line.startswith("{"):
                self.measured.machine.update(json.loads(line))
            elif not self._note_device(line):
                say(line.rstrip())
        else:
            self._fail(name, self._host.wait())
        self.measured.cases.extend(results.cases_from_rows(rows))

    def lesson(self, command: str, programs: Path) -> None:
        self.close()  # Some GPUs admit one process at a time.
        name, *arguments = shlex.split(command)
        done = subprocess.run(
            [programs / name, *arguments, self._device],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode == 0:
            say(f"  verified and recorded {command}")
            self._note_device(done.stdout.partition("\n")[0])
            self.measured.outputs[command] = done.stdout
        elif done.returncode != Unavailable.exit_code:
            self._fail(command, done.returncode)

    def _note_device(self, line: str) -> bool:
        if line.startswith("Device "):
            self.measured.machine["device"] = line.partition(": ")[2].strip()
        return line.startswith("Device ")

    def _fail(self, name: str, code: int) -> None:
        if code == UsageError.exit_code and "device" not in self.measured.machine:
            raise UsageError("the benchmark stopped; see above.")  # There is no such device.
        say(f"  FAILED: {name} (exit code {code})")
        self.failed.append(name)
