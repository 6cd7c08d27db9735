import json
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

from front_door import ROOT, PrimerTest

from primer import needs
from primer.commands.run import execute
from primer.commands.test import count_outcomes

ECHO = """#include <stdio.h>
#include <stdlib.h>
__global__ void greet() { printf("kernel\\n"); }
int main(int argc, char **argv) {
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("%c %s\\n", getchar(), argv[1]);
    return atoi(argv[2]);
}
"""
WAITS = """#include <stdio.h>
#include <unistd.h>
int main(int, char **argv) {
    for (int tries = 0; tries < 6000 && access(argv[1], F_OK) != 0; tries++)
        usleep(10000);
    puts(access(argv[1], F_OK) == 0 ? "it was built" : "it never came");
}
"""
OVERRUN = """__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main() {
    int *d_v;
    cudaMalloc(&d_v, 10 * sizeof(int));
    fill<<<1, 11>>>(d_v);
    cudaDeviceSynchronize();
    cudaFree(d_v);
}
"""
USES_SEVEN = """extern __device__ int seven;
__global__ void show() { printf("%d\\n", seven); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""
RANKS = """#include <mpi.h>
#include <nccl.h>
int main() {
    int rank, *d_x;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    ncclUniqueId id;
    if (rank == 0) ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    cudaSetDevice(rank);
    ncclComm_t comm;
    ncclCommInitRank(&comm, 2, id, rank);
    int x = 20 + 2 * rank;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, &x, sizeof x, cudaMemcpyHostToDevice);
    ncclAllReduce(d_x, d_x, 1, ncclInt, ncclSum, comm, 0);
    if (rank == 0) MPI_Barrier(MPI_COMM_WORLD); // The other rank must get its sum meanwhile.
    cudaMemcpy(&x, d_x, sizeof x, cudaMemcpyDeviceToHost);
    if (rank == 1) MPI_Barrier(MPI_COMM_WORLD);
    printf("%d\\n", x);
    cudaFree(d_x);
    return MPI_Finalize();
}
"""
# Makes a program that prints the emulator's setting, and the arguments that it was built with.
NVCC = """#!/bin/sh
[ "$1" != --list-gpu-code ] || exec echo sm_90
for output; do :; done
case $output in /*) ;; *) exit ;; esac
printf '#!/bin/sh\\necho "checks=$CUEMU_CHECKS %s"' "$*" > "$output" && chmod +x "$output"
"""


class OwnFile(PrimerTest):
    def test_streams_arguments_and_exit_code_pass_through(self):
        file = self.write("mes devoirs/été.cu", ECHO)
        done = self.primer(7, "run", file, "--", "--backend", 7, stdin="x")
        self.assertEqual(done.stdout, "kernel\nx --backend\n")
        self.assertIn("Back end: emulator", done.stderr)
        self.assertEqual(list(file.parent.iterdir()), [file])

    def test_a_mistake_fails_the_run(self):
        self.write("overrun.cu", OVERRUN)
        self.assertIn("overrun.cu:1: error", self.primer(1, "run", "overrun.cu").stderr)

    def test_fast_skips_the_checks_and_says_so(self):
        self.write("overrun.cu", OVERRUN)
        spy = f'#!/bin/sh\necho "cuemu $*"\nexec "{self.environment["PRIMER_CUEMU"]}" "$@"\n'
        self.environment["PRIMER_CUEMU"] = str(self.write("cuemu", spy, 0o755))
        said = self.primer(0, "run", "overrun.cu", "--fast").stderr
        self.assertRegex(said, r"Checks are off \(--fast\).*\ncuemu .* --fast ")
        self.assertNotIn("--fast", self.primer(1, "run", "overrun.cu").stderr)

        self.environment["CUEMU_CHECKS"] = "0"
        said = self.primer(0, "run", "overrun.cu").stderr
        self.assertRegex(said, r"Checks are off \(CUEMU_CHECKS=0\).*\ncuemu .* --fast ")

    def test_fast_still_counts_when_asked_to(self):
        self.write("fill.cu", OVERRUN.replace("1, 11", "1, 10"))
        self.environment |= {"CUEMU_COUNTERS": "1", "CUEMU_REPORT": "report.json"}
        self.primer(0, "run", "--fast", "fill.cu")
        report = json.loads((self.scratch / "report.json").read_text())
        self.assertEqual(report["kernels"][0]["counters"]["globalSectors"], 2)

    def test_fast_does_not_reach_nvcc(self):
        self.environment["CUDACXX"] = str(self.write("nvcc", NVCC, 0o755))
        self.write("overrun.cu", OVERRUN)
        done = self.primer(0, "run", "overrun.cu", "--fast", "--backend", "gpu")
        self.assertIn("--fast changes nothing on a GPU", done.stderr)
        self.assertRegex(done.stdout, r"^checks= .*overrun.cu")
        self.assertNotIn("--fast", done.stdout)

    def test_libraries_and_rdc_reach_nvcc(self):
        self.environment["CUDACXX"] = str(self.write("cuda/nvcc", NVCC, 0o755))
        self.write("mine.h", "#include <cublas_v2.h>\n// #include <cufft.h>\n")
        file = self.write("a.cu", '#include "mine.h"\n__global__ void k() { {} k<<<1, 1>>>(); }')
        done = self.primer(0, "run", "--backend", "gpu", file)
        self.assertIn(" -lcublas -rdc=true -lcudadevrt ", done.stdout)

    @unittest.skipUnless(shutil.which("mpicxx"), "needs libopenmpi-dev and openmpi-bin")
    def test_ranks_under_mpirun_share_nccl(self):
        command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", sys.executable]
        command += [self.launcher, "run", self.write("ranks.cu", RANKS)]
        environment = self.environment | {"CUEMU_DEVICES": "2"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        self.assertEqual((done.returncode, done.stdout), (0, "42\n42\n"), done.stderr)

    def test_without_mpi_the_line_to_install_it_is_given(self):
        self.environment |= {"PATH": "", "PRIMER_CUEMU": shutil.which("false")}
        said = self.primer(1, "run", self.write("ranks.cu", RANKS)).stderr
        self.assertIn("apt install libopenmpi-dev", said)

    def test_files_share_device_code(self):
        one = self.write("one.cu", "__device__ int seven = 7;")
        two = self.write("two.cu", USES_SEVEN)
        self.assertEqual(self.primer(0, "run", one, two).stdout, "7\n")

    def test_only_what_is_needed(self):
        cases = {
            (ECHO, OVERRUN): [],
            ('__device__ int f(); __device__ int f() { puts("<<<"); }', ""): [],
            ("__device__ int a[] = {f(1)}; int main() { k<<<1, 1>>>(); }",): [],
            ("#include <curand.h>\n#include <curand_kernel.h>",): [],
            ("__device__ float f(float x);", ""): ["-rdc=true"],
            ("curandCreateGenerator(&g, 0);", '# include "nccl.h"'): ["-lnccl", "-lcurand"],
            ("void f() { g([=] __device__(int) {}); k<<<1, 1>>>(); }",): ["--extended-lambda"],
        }
        for units, expected in cases.items():
            self.assertEqual(needs.flags(units), expected, units)
        self.assertEqual(needs.flags(["cg::this_cluster();"]), [])
        self.assertEqual(needs.flags(["cg::this_cluster();"], emulated=True), ["-arch=sm_90"])

    def test_a_kill_ends_the_program_and_removes_it(self):
        file = self.write("echo.cu", ECHO.replace('printf("%c', 'fflush(stdout);\nprintf("%c'))
        with subprocess.Popen(
            [sys.executable, self.launcher, "run", file, "--", "unseen", "0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self.environment | {"TMPDIR": str(self.scratch)},
        ) as primer:
            self.assertEqual(primer.stdout.readline(), b"kernel\n")
            primer.terminate()
            self.assertEqual(primer.wait(), 130)
            primer.stdin.close()
            self.assertEqual(primer.stdout.read(), b"")
        self.assertEqual(list(self.scratch.iterdir()), [file])

    def test_an_interruption_while_the_program_starts_ends_it_too(self):
        started, start = [], subprocess.Popen

        def interrupted(command):
            started.append(start(command))
            self.addCleanup(started[0].kill)
            signal.raise_signal(signal.SIGINT)
            return started[0]

        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, usual)
        with mock.patch("subprocess.Popen", interrupted), self.assertRaises(KeyboardInterrupt):
            execute(Path("sleep"), ["60"])
        self.assertEqual(started[0].wait(30), -signal.SIGKILL)

    def test_compile_error(self):
        self.write("typo.cu", "int main() {\n    retrun 0;\n}\n")
        done = self.primer(1, "run", "typo.cu")
        self.assertIn("typo.cu:2", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_bad_usage(self):
        self.assertIn("no file absent.cu", self.primer(2, "run", "absent.cu").stderr)
        self.assertIn("go after --", self.primer(2, "run", "02", "--n", "5").stderr)
        self.assertIn("not both", self.primer(2, "run", "02", "a.cu").stderr)
        self.assertIn("needs a GPU", self.primer(77, "bench").stderr)
        self.assertIn("Did you mean sum?", self.primer(2, "bench", "summ").stderr)


class Course(PrimerTest):
    """A copy of the build with one real chapter, and one added as any author would add it."""

    def setUp(self):
        super().setUp()
        course = self.scratch / "my course"
        for folder in ("cmake", "common", "tools", "02_vector_add"):
            shutil.copytree(ROOT / folder, course / folder)
        shutil.copy(ROOT / "CMakeLists.txt", course)
        self.launcher = shutil.copy(ROOT / "primer", course)

    def test_selection_summary_and_a_new_chapter(self):
        done = self.primer(0, "run", "2", "--", "--n", 33)
        self.assertIn("33 elements", done.stdout)
        self.assertIn("Did you mean vector_add?", self.primer(2, "run", "vectoradd").stderr)
        self.primer(2, "run", "my course/02_vector_add/vector_add.cu", "--", "--n", 0)

        self.write("my course/20_new/fails.cu", "int main() { return 1; }\n")
        self.write("my course/20_new/needs_gpu.cu", "")
        self.write(
            "my course/20_new/CMakeLists.txt",
            'primer_program(fails)\nprimer_program(needs_gpu GPU_ONLY "it\'s about `PTX`")\n',
        )
        done = self.primer(1, "run")
        self.assertIn("FAILED: 20_new/fails (exit code 1)", done.stderr)
        self.assertIn("2 passed, 1 failed, 1 skipped", done.stderr)
        self.assertIn("because it's about `PTX`.", self.primer(77, "run", "needs_gpu").stderr)
        self.assertIn("0 passed, 1 failed, 1 skipped", self.primer(1, "run", "03-20").stderr)

        done = self.primer(1, "test", "--", "-R", r"\.default")
        self.assertTrue(done.stdout.endswith("2 passed, 1 failed, 1 skipped\n"), done.stdout)

    def test_fast_runs_a_lesson_unchecked_and_a_rejection_shows_on_every_run(self):
        swaps = "#include <utility>\n__global__ void k(int a, int b) { std::swap(a, b); }\n"
        self.write("my course/20_new/overrun.cu", swaps + OVERRUN)
        self.write("my course/20_new/CMakeLists.txt", "primer_program(overrun)\n")
        fast, checked = self.primer(0, "run", "20", "--fast"), self.primer(1, "run", "20")
        self.assertIn("Checks are off", fast.stderr)
        self.assertIn("out-of-bounds", checked.stderr)
        for done in (fast, checked):
            self.assertIn("overrun.cu:2: warning: nvcc will reject this", done.stderr)

    def test_later_chapters_are_built_while_a_program_runs(self):
        self.write("my course/20_first/waits.cu", WAITS)
        self.write("my course/20_first/CMakeLists.txt", "primer_program(waits)\n")
        self.write("my course/21_second/later.cu", "int main() {}\n")
        self.write("my course/21_second/CMakeLists.txt", "primer_program(later)\n")
        self.write("my course/22_third/typo.cu", "int main() { retrun 0; }\n")
        self.write("my course/22_third/CMakeLists.txt", "primer_program(typo)\n")
        done = self.primer(1, "run", "20-22", "--", self.scratch / "build/emulator/bin/later")
        self.assertEqual(done.stdout, "it was built\n")
        self.assertRegex(done.stderr, r"(?s)21_second/later\n.*typo.cu:1.*building failed")


class Outcomes(PrimerTest):
    def test_a_test_that_could_not_start_is_no_skip(self):
        junit = """<testsuite><testcase status="run"/><testcase status="fail"/>
            <testcase status="notrun"><skipped message="SKIP_RETURN_CODE=77"/></testcase>
            <testcase status="notrun"><skipped message="Unable to find executable"/></testcase>
            </testsuite>"""
        self.assertEqual(count_outcomes(junit), {"passed": 1, "failed": 2, "skipped": 1})
