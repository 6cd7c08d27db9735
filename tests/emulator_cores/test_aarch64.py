"""The emulator, built for 64-bit Arm and run under qemu-user, says what the native one says."""

import os
import random
import shutil
import subprocess
import unittest

from cores_support import ROOT, SCRATCH, build, run
from random_kernels import Author
from random_oracle import NO_PLANT, Simulation, choose_plant
from random_source import source_of

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
TOOLS = ["qemu-aarch64", "aarch64-linux-gnu-g++", "cmake"]


@unittest.skipUnless(all(map(shutil.which, TOOLS)), "needs qemu-user and g++-aarch64-linux-gnu")
class Arm(unittest.TestCase):
    maxDiff = None

    def build_emulator(self):
        folder, toolchain = SCRATCH / "arm", ROOT / "cmake/aarch64-qemu.cmake"
        configure = ["-S", ROOT / "emulator", "-B", folder, "--toolchain", toolchain]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1")
        for step in ([*configure, "-DPRIMER_WERROR=ON"], ["--build", folder, "--parallel", jobs]):
            done = subprocess.run(["cmake", *step], capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, done.stdout[-2000:] + done.stderr)
        return [*QEMU, folder / "bin/cuemu"]

    def test_barriers_shuffles_and_races(self):
        generator = random.Random(5)
        kernels = [Author(generator).compose() for _ in range(8)]
        source = SCRATCH / "random.cu"
        source.write_text(source_of(kernels), encoding="utf-8")
        for needed in ("__syncthreads();", "call();", "__shfl_xor_sync", "atomicAdd"):
            self.assertIn(needed, source.read_text("utf-8"))
        cuemu = self.build_emulator()
        native, arm, fast = (
            build(source),
            build(source, cuemu=cuemu),
            build(source, "--fast", cuemu=cuemu),
        )

        messages = ""
        for number, kernel in enumerate(kernels):
            right = run(*QEMU, arm, number, 1, 0, 0, 0, THREADS=3)
            self.assertEqual((right.code, right.stderr), (0, ""))
            self.assertEqual(right.stdout.splitlines()[:-1], Simulation(kernel, 1, NO_PLANT).lines)
            self.assertEqual(run(*QEMU, fast, number, 1, 0, 0, 0, THREADS=3), right)
            for plant in [choose_plant(kernel, generator) for _ in range(3)]:
                arguments = [number, 1, plant.step.line, *plant[1:]]
                planted = run(*QEMU, arm, *arguments, THREADS=3)
                self.assertEqual(planted.stderr, run(native, *arguments).stderr, arguments)
                messages += planted.stderr
        self.assertIn("race on shared memory", messages)
        self.assertIn("race on global memory", messages)
