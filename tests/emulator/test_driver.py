"""The command line: nvcc's flags, several files, make, dependencies, and where cuemu may live."""

import shlex
import shutil
import unittest
from pathlib import Path

from cuemu_support import CUEMU, HELLO, HELLO_OUTPUT, RUNNER, CuemuTest, needs

PROJECT = {
    "inc/kernels.cuh": """\
#pragma once
#include <cuda_runtime.h>
__global__ void scale(int *x, int factor);
__constant__ int onePerFile = 1;
void scaleOnDevice(int *d_x);
""",
    "kernels.cu": """\
#include "kernels.cuh"
__global__ void scale(int *x, int factor) { x[threadIdx.x] *= factor * onePerFile; }
""",
    "launch.cu": """\
#include "kernels.cuh"
void scaleOnDevice(int *d_x) { scale<<<1, 2>>>(d_x, FACTOR); }
""",
    "fill.c": """\
#include <cuda_runtime.h>
void fill(int *d_x) { int new[2] = {1, 2}; cudaMemcpy(d_x, new, 8, cudaMemcpyHostToDevice); }
""",
    "main.cpp": """\
#include <cuda_runtime.h>
#include <stdio.h>
void scaleOnDevice(int *d_x);
extern "C" void fill(int *d_x);
int main() {
    int *d_x, x[2];
    cudaMalloc(&d_x, sizeof x);
    fill(d_x);
    scaleOnDevice(d_x);
    cudaMemcpy(x, d_x, sizeof x, cudaMemcpyDeviceToHost);
    printf("%d %d\\n", x[0], x[1]);
    return cudaFree(d_x);
}
""",
    "Makefile": """\
NVCC = nvcc
FLAGS = -O3 -g -G -std=c++11 -lineinfo -Iinc -I/usr/local/cuda/include -DFACTOR=7 -m64 \\
  -gencode arch=compute_70,code=sm_70 -Xcompiler -Wall,-Wextra -Xptxas -v --use_fast_math
app: main.o fill.o libkernels.a
\t$(NVCC) -arch=sm_70 main.o fill.o -L. -lkernels -L/usr/local/cuda/lib64 -lcudart -lm -o $@
libkernels.a: kernels.o launch.o
\t$(NVCC) -lib $^ -o $@
%.o: %.cu
\t$(NVCC) $(FLAGS) -c $< -o $@
%.o: %.cpp
\t$(NVCC) $(FLAGS) -c $<
%.o: %.c
\t$(NVCC) $(FLAGS) -c $<
""",
}


class Building(CuemuTest):
    @needs("make")
    def test_a_course_makefile_builds_with_nvcc_set_to_cuemu(self):
        for name, text in PROJECT.items():
            self.write(name, text)
        done = self.call("make", f"NVCC={shlex.quote(CUEMU)}", MAKEFLAGS="")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.output_of("./app"), "7 14\n")

    def test_relocatable_code_shares_device_variables_and_functions(self):
        self.write("a.cu", "__device__ int base = 40;\n__device__ int two() { return 2; }\n")
        self.write(
            "b.cu",
            "#include <stdio.h>\nextern __device__ int base;\n__device__ int two();\n"
            '__global__ void k() { printf("%d\\n", base + two()); }\n'
            "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n",
        )
        self.build("-dc", "a.cu", "b.cu")
        self.build("-dlink", "a.o", "b.o", "-o", "link.o")
        self.assertEqual(self.build_and_run("a.o", "b.o", "link.o"), "42\n")

    def test_x_cu_takes_any_name_and_run_passes_arguments_and_the_exit_code(self):
        if RUNNER:
            self.skipTest("cuemu cannot start a program for another processor")
        source = HELLO.replace("main()", "main(int, char **v)").replace(
            "return ", "return atoi(v[2]) + "
        )
        done = self.cuemu("-x", "cu", self.write("a.txt", source), "-run", "-run-args", "1,5")
        self.assertEqual((done.returncode, done.stdout), (5, HELLO_OUTPUT))

    def test_every_spelling_of_a_value_reaches_the_preprocessor(self):
        self.write("one/one.h", "#define ONE 1\n")
        self.write("two words/two.h", "#define TWO 2\n")
        self.write("pre.h", "#define PRE 3\n")
        self.write("a.cu", "#include <one.h>\n#include <two.h>\nONE TWO PRE A B C D E __CUEMU__\n")
        flags = ["--include-path=one", "-I", "two words", "-include", "pre.h", "-DA=4", "-D", "B,C"]
        flags += ["--define-macro", "D=f(5,6)", "-DE", "-UE", "-O", "2", "-Werror", "all-warnings"]
        words = self.build("-E", "a.cu", *flags).split()
        self.assertEqual(words[-9:], ["1", "2", "3", "4", "1", "1", "f(5,6)", "E", "1"])

    def test_the_newest_architecture_named_sets_cuda_arch(self):
        self.write("a.cu", "__global__ void k(int *p) { *p = __CUDA_ARCH__; }\n")
        self.assertIn("*p = 800;", self.build("-E", "a.cu", "-arch=native"))
        flags = ["-gencode=arch=compute_90a,code=sm_90a", "-arch", "sm_35"]
        self.assertIn("*p = 900;", self.build("-E", "a.cu", *flags))

    def test_dependencies_name_the_users_own_headers(self):
        self.write("my dir/a.h", "int a;\n".encode("utf-16"))
        self.write("b.h", "int b;\n")
        self.write("a.cu", '#include "my dir/a.h"\n#include <b.h>\n')
        self.assertEqual(
            self.build("-MM", "-MP", "-I.", "a.cu").replace(" \\\n ", ""),
            "a.o: a.cu my\\ dir/a.h ./b.h\nmy\\ dir/a.h:\n./b.h:\n",
        )
        self.build("-MD", "-MF", "deps", "-I.", "-c", "a.cu", "-o", "out.o")
        rule = (self.folder / "deps").read_text()
        self.assertTrue(rule.startswith("out.o: a.cu"), rule)
        self.assertIn("cuda_runtime.h", rule)
        self.assertNotIn("scratch", rule)


class BadUsage(CuemuTest):
    def test_each_is_named_and_exits_2(self):
        self.write("a.cu", HELLO)
        self.write("b.cu", HELLO)
        cases = {
            "": "no input file",
            "a.cu --colour": "unknown option --colour",
            "a.cu -o": "-o needs a value",
            "a.cu -c=1": "-c takes no value",
            "a.cu -ptx": "does not support -ptx",
            "a.cu -arch=fast": "such as sm_80",
            "a.cu -std=c99": "such as c++17",
            "a.cu -x rust": "cu, c++ or c",
            "a.cu --default-stream mine": "legacy or per-thread",
            "a.cu -Xcompiler -fsanitize=address": "cannot be combined",
            "a.cu --shared": "does not support -shared",
            "notes.txt": "-x cu",
            "-c a.cu b.cu -o a.o": "2 source files",
            "-c a.o": "no source file",
            "a.cu -o ./a.cu": "would overwrite an input",
            "a.cu -o b.cu": "would overwrite a source",
        }
        for arguments, message in cases.items():
            with self.subTest(arguments):
                done = self.cuemu(*arguments.split())
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(message, done.stderr)
        self.assertEqual((self.folder / "a.cu").read_text(), HELLO)
        self.assertEqual((self.folder / "b.cu").read_text(), HELLO)

    def test_missing_things_are_named_and_exit_1(self):
        self.write("a.cu", HELLO)
        (self.folder / "folder.cu").mkdir()
        for arguments, variables, message in [
            (["gone.cu"], {}, "cannot read gone.cu: No such file"),
            (["gone.o"], {}, "cannot find gone.o"),
            (["folder.cu"], {}, "it is a folder"),
            (["a.cu", "-ccbin", "no-such-c++"], {}, "cannot find the host compiler no-such-c++"),
            (["a.cu"], {"CUEMU_CXX": "false"}, "does not work as a host compiler"),
            (["a.cu"], {"TMPDIR": str(self.folder / "gone")}, "Set TMPDIR"),
        ]:
            with self.subTest(message):
                done = self.cuemu(*arguments, **variables)
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.stderr)

    def test_help_and_version(self):
        self.assertIn("make NVCC=cuemu", self.build("--help"))
        self.assertRegex(self.build("--version"), r"^cuemu \d+\.\d+\.\d+")


class Relocation(CuemuTest):
    def copy_to(self, name):
        prefix, built = self.folder / name, Path(CUEMU).resolve()
        shutil.copytree(built.parents[1] / "lib/cuemu", prefix / "lib/cuemu")
        (prefix / "bin").mkdir()
        return Path(shutil.copy(built, prefix / "bin"))

    def test_a_moved_copy_works_through_a_link_and_explains_a_missing_half(self):
        moved = self.copy_to("mes outils é")
        (self.folder / "nvcc").symlink_to(moved)
        done = self.call(*RUNNER, "./nvcc", self.write("a.cu", HELLO), "-v")
        self.assertIn("mes outils é/lib/cuemu/include", done.stderr)
        self.assertEqual(self.output_of(), HELLO_OUTPUT)

        shutil.rmtree(moved.parents[1] / "lib")
        done = self.call(*RUNNER, "./nvcc", "a.cu")
        self.assertEqual(done.returncode, 1)
        self.assertIn("Keep bin/ and lib/ together", done.stderr)

    @needs("bwrap")
    def test_it_needs_only_usr_its_prefix_and_one_writable_folder(self):
        sandbox = ["bwrap", "--unshare-all", "--ro-bind", "/usr", "/usr"]
        for name in ("bin", "lib", "lib64"):
            sandbox += ["--symlink", f"usr/{name}", f"/{name}"]
        if self.call(*sandbox, "/usr/bin/true").returncode != 0:
            self.skipTest("bubblewrap cannot make a sandbox here")
        sandbox += ["--ro-bind", str(self.copy_to("prefix").parents[1]), "/opt/cuemu"]
        sandbox += ["--bind", str(self.folder), "/box", "--chdir", "/box"]
        sandbox += ["--setenv", "TMPDIR", "/box/scratch", "--setenv", "PATH", "/usr/bin"]
        done = self.call(*sandbox, "/opt/cuemu/bin/cuemu", self.write("a.cu", HELLO))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.output_of(), HELLO_OUTPUT)


if __name__ == "__main__":
    unittest.main()
