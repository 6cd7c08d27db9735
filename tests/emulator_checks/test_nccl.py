"""NCCL between processes. Its ranks within one process are among the cases in host_features.cu."""

import os
import select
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
    @classmethod
    def setUpClass(cls):
        # Several cases only wait, so all run at once.
        cls.running = {case: start(case) for case in [*RIGHT, *WRONG, "oneWaitsElsewhere"]}
        for processes in cls.running.values():
            for process in processes:
                cls.addClassCleanup(process.kill)

    def test_each_case(self):
        expected = dict.fromkeys(RIGHT, [None] * 3) | WRONG
        for case, patterns in expected.items():
            processes = self.running[case]
            for number, (process, pattern) in enumerate(zip(processes, patterns, strict=True)):
                with self.subTest(case=case, process=number):
                    said = process.communicate(timeout=120)[1].decode()
                    self.assertEqual(process.returncode, 1 if pattern else 0, said)
                    if pattern:
                        self.assertRegex(said, rf"nccl_processes.cu:\d+: error: .*{pattern}")
                    else:
                        self.assertEqual(said, "")

    def test_long_wait_is_named_and_may_still_end(self):
        processes = self.running["oneWaitsElsewhere"]
        self.assertTrue(select.select([processes[0].stderr], [], [], 120)[0], "it said nothing")
        self.assertRegex(
            processes[0].stderr.readline().decode(),
            r"nccl_processes.cu:\d+: warning: ncclAllReduce on rank 0 has waited .* for rank 2",
        )
        for process in reversed(processes):
            said = process.communicate(timeout=120)[1].decode()
            self.assertEqual(process.returncode, 0, said)
