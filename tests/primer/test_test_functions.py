"""The CMake functions that register tests, tried on a made-up chapter."""

import os
import re
import shutil
import subprocess

from front_door import ROOT, PrimerTest

PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    static int runs = 0;
    if (argc == 1)
        return 0; // the usual end
    if (strcmp(argv[1], "run") == 0)
        return argc != 4 || argv[4] || ++runs != atoi(argv[2]);
    fprintf(stderr, "%s\\n", argv[2]);
    exit(atoi(argv[1]));
}
"""
TESTS = """primer_program(toy MAY_SKIP "a time machine")
primer_test(toy skipped_by_program ARGS 77 "skipped: needs a time machine")
primer_test(toy skipped_by_test ARGS 77 "skipped: too cold" MAY_SKIP cold)
primer_test(toy skipped_as_managed ARGS 77 "skipped: needs managed memory" LABELS managed)
primer_test(toy skipped_as_huge ARGS 2 "not enough device memory" LABELS huge)
primer_test(toy failed_for_another_reason ARGS 77 "skipped: needs managed memory")
primer_test(toy failed_with_no_reason ARGS 77 "a time machine")
primer_test(toy failed_without_77 ARGS 1 "skipped: needs a time machine, TEST SKIPPED")
primer_test(toy failed_as_not_huge ARGS 2 "not enough device memory")
primer_test(toy passed_as_expected ARGS 77 "skipped: too cold" EXIT 77)
primer_program(lacks MISSING "MPI. Install it: apt install mpi")
primer_test(lacks skipped_for_its_library)
primer_test(lacks passed_with_the_line EXIT 77 MATCH "this needs MPI. Install it: apt install mpi")
primer_fault(toy failed_skip FROM "return 0; //" TO "return 77; //")
primer_runs(toy passed_in_one_process EACH "run 1" "run 2" "run 3" ARGS more)
primer_runs(toy failed_in_the_middle EACH "run 1" "run 9" "run 3" ARGS more)
primer_runs(toy failed_by_leaving_early EACH "0 early" "run 9" ARGS more)
"""


class Functions(PrimerTest):
    def test_each_test_ends_as_its_name_says(self):
        course, build = self.scratch / "course", self.scratch / "build"
        for folder in ("cmake", "common"):
            shutil.copytree(ROOT / folder, course / folder)
        shutil.copy(ROOT / "CMakeLists.txt", course)
        self.write("course/20_toy/toy.cu", PROGRAM)
        self.write("course/20_toy/CMakeLists.txt", TESTS)
        settings = ["-DPRIMER_BACKEND=emulator", f"-DPRIMER_CUEMU={os.environ['PRIMER_CUEMU']}"]
        for step in (["-S", course, "-B", build, *settings], ["--build", build]):
            subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)
        command = ["ctest", "--test-dir", build, "-E", "default"]
        report = subprocess.run(command, capture_output=True, text=True).stdout
        outcomes = re.findall(r"Test +#\d+: \w+\.(?:fault_)?(\w+) [ .*]*(\w+)", report)
        self.assertEqual(len(outcomes), len(TESTS.splitlines()) - 2, report)
        for name, outcome in outcomes:
            self.assertEqual(outcome.lower(), name.split("_")[0], name)

    def test_a_program_is_skipped_until_cccl_is_installed(self):
        course, build = self.scratch / "course", self.scratch / "build"
        for folder in ("cmake", "common"):
            shutil.copytree(ROOT / folder, course / folder)
        shutil.copy(ROOT / "CMakeLists.txt", course)
        self.write("course/20_toy/toy.cu", "#include <cuda/std/version>\nint main() {}\n")
        self.write("course/20_toy/CMakeLists.txt", "primer_program(toy)")
        settings = ["-DPRIMER_BACKEND=emulator", f"-DPRIMER_CUEMU={os.environ['PRIMER_CUEMU']}"]
        subprocess.check_output(["cmake", "-S", course, "-B", build, *settings])

        def build_and_test():
            environment = {**os.environ, "CUEMU_CCCL": str(self.scratch / "cccl")}
            subprocess.check_output(["cmake", "--build", build], env=environment)
            return subprocess.check_output(["ctest", "--test-dir", build, "-V"], text=True)

        self.assertRegex(build_and_test(), r"(?s)this needs CCCL.*pip install.*\*Skipped")
        self.write("cccl/thrust/version.h", "#define THRUST_VERSION 300000\n")
        for header in ("cuda/std/version", "nv/target"):
            self.write(f"cccl/{header}", "")
        limits = "namespace cuda::std { template <class> class numeric_limits; }"
        self.write("cccl/cuda/std/limits", limits)
        self.assertRegex(build_and_test(), r"toy.default \.* +Passed")
