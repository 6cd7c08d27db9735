"""NCCL between processes. Its ranks within one process are among the cases in host_features.cu."""

import os
import subprocess
import unittest
from pathlib import Path

from checks_support import RUNNER, build

ID_BYTES = 128
RIGHT = ["eachCall", "manyInPlaceWithNoWait", "twoRanksInEach", "oneIsLate"]
# What each of the three processes must say. None: nothing.
WRONG = {
    "countsDiffer": ["ranks disagree in ncclAllReduce(.|\n)*with count 2"] * 3,
    "oneLeavesOut": ["waits for rank 2, which has ended, or destroyed"] * 2 + [None],
    "allReceiveFirst": [f"ncclRecv on rank {n} waits for rank {(n + 1) % 3}" for n in range(3)],
    "resultReadTooSoon": ["race(.|\n)*ncclAllReduce"] * 3,
    "countInBytes": ["out-of-bounds read in ncclAllReduce"] * 3,
    "oneNeverJoins": ["ncclCommInitRank on rank . waits for rank 2"] * 2 + [None],
}


def start(case):
    processes = [
        subprocess.Popen(
            [*RUNNER, build(Path("nccl_processes.cu")), case],
            env=os.environ | {"PROCESS": str(number), "CUEMU_DEVICES": "6"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        for number in range(3)
    ]
    identity = processes[0].stdout.read(ID_BYTES)
    for process in processes[1:]:
        process.stdin.write(identity)
    return processes


class Processes(unittest.TestCase):
    def test_each_case(self):
        expected = dict.fromkeys(RIGHT, [None] * 3) | WRONG
        running = {case: start(case) for case in expected}  # Several only wait, so all run at once.
        for processes in running.values():
            for process in processes:
                self.addCleanup(process.kill)
        for case, patterns in expected.items():
            for number, (process, pattern) in enumerate(zip(running[case], patterns, strict=True)):
                with self.subTest(case=case, process=number):
                    said = process.communicate(timeout=120)[1].decode()
                    self.assertEqual(process.returncode, 1 if pattern else 0, said)
                    if pattern:
                        self.assertRegex(said, rf"nccl_processes.cu:\d+: error: .*{pattern}")
                    else:
                        self.assertEqual(said, "")
