"""One small project of CUDA, C++ and C, built by `primer run`, by make and by CMake."""

import os
import re
import shlex
import shutil
import subprocess
import unittest

from front_door import ROOT, PrimerTest

from primer import toolchain

FILES = {
    "include/scale.h": "#include <cublas_v2.h>\nvoid scale(float *d_x, int n);\n",
    "src/twice.cu": "__device__ float twice(float x) { return 2 * x; }\n",
    "src/scale.cu": """#include <scale.h>
__device__ float twice(float x);
__global__ void scaleKernel(float *x) { x[threadIdx.x] = twice(x[threadIdx.x]); }
void scale(float *d_x, int n) { scaleKernel<<<1, n>>>(d_x); }
""",
    "src/one.c": "int one(void) { int class = 1; return class; }\n",
    "src/main.cpp": """#include "scale.h"
#include <cuda_runtime.h>
#include <stdio.h>
extern "C" int one(void);
int main(int argc, char **) {
    float *h_x, *d_x, sum;
    cudaMallocHost(&h_x, 32);
    for (int i = 0; i < 8; i++)
        h_x[i] = one();
    cudaMalloc(&d_x, 32);
    cudaMemcpy(d_x, h_x, 32, cudaMemcpyHostToDevice);
    scale(d_x, 7 + argc);
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSasum(handle, 8, d_x, 1, &sum);
    printf("%s %g\\n", WORD, sum);
    cublasDestroy(handle);
    cudaFree(d_x);
    cudaFreeHost(h_x);
}
""",
    "Makefile": """NVCC = nvcc
CXXFLAGS = -O2 -g -Wall -std=c++11 -Iinclude -DWORD='"sum"' -MMD
app: src/main.o src/one.o src/scale.o src/twice.o
\t$(CXX) $^ $(LIBS) -o $@
%.o: %.cu
\t$(NVCC) -Iinclude -dc $< -o $@
""",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.22)
project(Demo LANGUAGES C CXX)
set(CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
set(CMAKE_CXX_STANDARD 11)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(kernels SHARED src/scale.cu src/twice.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON
                      CUDA_RESOLVE_DEVICE_SYMBOLS ON CUDA_ARCHITECTURES "75;80-real")
target_include_directories(kernels PUBLIC include)
add_executable(app src/main.cpp src/one.c)
target_compile_definitions(app PRIVATE "WORD=\\"sum\\"")
target_link_libraries(app PRIVATE kernels CUDA::cudart CUDA::cublas)
""",
}
SOURCES = [name for name in FILES if name.startswith("src/")]
MACRO = r'-DWORD="a, $b `c` \"d\""'


class Project(PrimerTest):
    def setUp(self):
        super().setUp()
        self.scratch /= "my project"
        for name, text in FILES.items():
            self.write(name, text)

    def call(self, code, *command):
        environment = os.environ | {"MAKEFLAGS": "", "LC_ALL": "C"}
        done = subprocess.run(
            command, cwd=self.scratch, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def assert_works_and_is_checked(self, program):
        done = self.call(0, program)
        self.assertEqual((done.stdout, done.stderr), ("sum 16\n", ""))
        self.assertIn("scale.cu:3: error: out-of-bounds", self.call(1, program, "one more").stderr)

    def test_primer_run_with_counters(self):
        words = [*SOURCES[:2], "-I", "include", MACRO, *SOURCES[2:], "include/scale.h"]
        done = self.primer(0, "run", *words, "--counters")
        self.assertEqual(done.stdout, 'a, $b `c` "d" 16\n')
        self.assertRegex(done.stderr, r"(?s)a model of a GPU.*kernel scaleKernel")

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_primer_run_with_nvcc(self):
        self.environment["CUDAARCHS"] = "75"
        self.write("a, $b/one.h", '#include <stdio.h>\nextern "C" int one(void);\n')
        main = self.write("main.cu", "#include <one.h>\nint main() { return !puts(WORD) * one(); }")
        words = [main, "src/one.c", "-Ia, $b", MACRO]
        done = self.primer(0, "run", *words, "--backend", "gpu", "--counters")
        self.assertEqual(done.stdout, 'a, $b `c` "d"\n')
        self.assertIn("ncu --set full", done.stderr)

    def test_bad_options_are_named(self):
        for words, text in (
            (["src/main.cpp", "-Ilost"], "-I lost: there is no such folder"),
            (["src/main.cpp", "-D", "1x"], "write NAME or NAME=VALUE"),
            (["src/main.cpp", "Makefile"], "Makefile is not a .cu, .cpp or .c file"),
            (["include/scale.h"], "is a header"),
            (["02", "-DN=1"], "are for files"),
        ):
            self.assertIn(text, self.primer(2, "run", *words).stderr)

    def test_a_link_by_gcc_gives_a_remedy_that_works(self):
        cuemu = shlex.quote(str(toolchain.cuemu()))
        self.call(0, "make", f"NVCC={cuemu}", f"CXX={cuemu}", "src/main.o")
        for libraries in ("", "-lcudart_of_a_toolkit"):
            said = self.call(2, "make", f"NVCC={cuemu}", f"LIBS={libraries}").stderr.splitlines()
            self.assertIn("Run `make NVCC=cuemu CXX=cuemu`", said[0])
            self.assertLessEqual(len(said), 4, said)
        self.call(0, "make", f"NVCC={cuemu}", f"CXX={cuemu}", "LIBS=-L/no/lib64 -lcudart -lcublas")
        self.assert_works_and_is_checked("./app")

    def test_cmake_needs_one_option(self):
        cmake = os.environ.get("PRIMER_CMAKE", "cmake")
        option = ["--toolchain", ROOT / "emulator/cmake/toolchain.cmake"]
        saves_time = f"-DCUEMU={toolchain.cuemu()}"
        installed = self.write("real-toolkit/lib64/libsanitizer-public.so", "").parents[1]
        configure = ["env", f"CUDA_PATH={installed}", cmake, "-B", "build", *option, saves_time]
        self.assertEqual(self.call(0, *configure).stderr, "")
        self.assertEqual(self.call(0, cmake, "--build", "build").stderr, "")
        self.assert_works_and_is_checked("build/app")
        cache = (self.scratch / "build/CMakeCache.txt").read_text()
        self.assertEqual(re.findall(".*(?:/usr/local/cuda|real-toolkit).*", cache), [])
