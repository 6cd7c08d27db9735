"""What nvcc would reject, and what the emulator lacks: each is named, at the user's own line."""

import re
import unittest

from cuemu_support import CuemuTest, needs

# Every case below starts on line 4.
PREAMBLE = """\
__global__ void kernel(int *p) { *p = 0; }
__device__ int onDevice(int x) { return x; }
int onHost(int x) { return x; }
"""

MISTAKES = {
    "void f(int *p) { kernel(p); }": "cannot call kernel kernel without <<< >>>",
    "void f() { onHost<<<1, 1>>>(1); }": "onHost is launched with <<< >>>, but it is not a kernel",
    "void f() { onDevice<<<1, 1>>>(1); }": "it is not a kernel",
    "int f() { return onDevice(1); }": "host function f cannot call __device__ function onDevice",
    "void f() { __syncthreads(); }": "cannot call __device__ function __syncthreads",
    "int f() { return threadIdx.x; }": "host function f cannot use threadIdx",
    "__global__ void k() { onHost(1); }": "kernel k cannot call host function onHost",
    "__device__ int d() { return rand(); }": "cannot call host function rand",
    "__global__ void k() { std::cout << 1; }": "cannot use std::cout",
    "__global__ void k() { std::vector<int> v; }": "cannot use std::vector",
    "__device__ int d() { return std::min(1, 2); }": "cannot call host function std::min",
    "__global__ void k() { throw 1; }": "cannot use exceptions",
    "__global__ int k() { return 1; }": "kernel k must return void",
    "__global__ void *k();": "kernel k must return void",
    "__global__ k() {}": "the return type is missing",
    "__global__ void k(int x) { return x; }": "cannot return a value",
    "struct S { __global__ void k() {} };": "cannot be a member",
    "__global__ void k() { __shared__ int s = 0; }": "cannot have an initializer",
    "__global__ void k(int n) { __shared__ int s[n]; }": "needs a constant size",
    "__global__ void k(int n) { int a[n]; }": "device code needs a constant size",
    "__device__ void d(int n) { int i, a[2][n]; onDevice(**a); }": "needs a constant size",
    "_global_ void k() {} void f() { k<<<1, 1>>>(); }": "write __global__",
    "void f() { __shared__ int s[4]; }": "cannot be declared in host function f",
    "void f() { __constant__ int c; }": "cannot be declared in host function f",
    "void f(int *p) { kernel<<<1>>>(p); }": "needs a grid size and a block size",
    "void f(int *p) { kernel<<<1, 1>>(p); }": "has no closing >>>",
    "void f(int *p) { kernel<<1, 1>>(p); }": "three angle brackets",
    "void f() { kernel<<<1, 1>>>; }": "arguments are missing",
    "void f() { if (1) { }": "this '{' is never closed",
    "void f() { onHost(1; }": "this '(' is never closed",
    "void f() { onHost(1)); }": "this ')' closes nothing",
}

# These are the host compiler's to find, in text that the rewriter has changed.
COMPILER_ERRORS = {
    "__global__ void k(int *p) {\n__shared__ int s[4];\nif (*p) s[0] = typo;\n}": (6, "typo"),
    "void f(float *p) {\nkernel<<<1,\n1>>>(\nNULL);\nkernel<<<1, 1>>>(p, 2);\n}": (8, ""),
    "#define GO(k) k<<<1, 1>>>(NULL)\nvoid f() {\nGO(kernal);\n}": (6, "kernal"),
    "__global__ void k(float *p) {\natomicMax(p, 1.0f);\n}": (5, "atomicMax"),
    "__global__ void k() {\nthreadIdx.x = 1;\n}": (5, ""),
    "__global__ void k(int *p) {\n#ifdef __CUDA_ARCH__\n*p = typo;\n#endif\n}": (6, "typo"),
}

LACKING = {
    "#include <cusparse.h>": "cuSPARSE (cusparse.h)",
    '#include "nvrtc.h"': "NVRTC",
    "#include <cuda_fp8.h>": "smaller than half",
    '__device__ void d() { asm volatile("wgmma.fence.sync.aligned;"); }': "PTX",
    "void f() { cuInit(0); }": "the driver API (cuInit)",
    "cudaIpcMemHandle_t handle;": "memory shared between processes",
    "auto get = cudaGraphKernelNodeGetParams;": "graphs (cudaGraphKernelNodeGetParams)",
    "using namespace nvcuda::wmma::experimental;": "4-bit and 1-bit",
    "template <class T> __device__ T zero;": "variable templates",
}

# A pointer's type, a call that CUDA has no overload for, the hint, and the line that follows it.
WIDE = "(unsigned long long *)"
ATOMICS = (
    ("size_t", "atomicAdd(p, 1)", f"`{WIDE}`", f"atomicAdd({WIDE}p, 1)"),
    ("long long", "atomicAdd(p, 1LL)", f"`{WIDE}`", f"atomicAdd({WIDE}p, 1LL)"),
    ("int64_t", "atomicMin(p, *p)", "`(long long *)`", "atomicMin((long long *)p, *p)"),
    ("volatile int", "*p = atomicAdd(p, 1)", "`(int *)`", "*p = atomicAdd((int *)p, 1)"),
    ("float", "atomicSub(&p[1], 2)", "the negative with atomicAdd", "atomicAdd(&p[1], -2)"),
    ("int", "atomicAdd(p[0], 1)", "with `&` in front", "atomicAdd(&p[0], 1)"),
    ("unsigned", "atomicInc(p)", "and then one value", "atomicInc(p, 9)"),
    ("int", "atomicAdd(p, p)", "and then one value", "atomicAdd(p, *p)"),
    ("const int", "atomicAdd(p, 1)", "remove `const`", ""),
    ("float", "atomicMax(p, 1.0f)", "a loop around atomicCAS", ""),
    ("short", "atomicAdd_block(p, 1)", "int, unsigned, unsigned long long, float or double", ""),
    ("int", "atomicInc(p, 1)", "takes a pointer to unsigned.", ""),
    ("int", "__shared__ char s[4]; atomicOr(s, 1)", "takes a pointer to int", ""),
)

# Right code that looks like one of the mistakes above.
LOOK_ALIKES = """\
#include <algorithm>
#include <ostream>
void kernel(float) {}
void overloadOnHost() { kernel(1.0f); }
__host__ __device__ int both(int x) { return x; }
constexpr int constant(int x) { return x; }
namespace cpu { int twin(int x) { return x; } }
__device__ int twin(int x) { return both(x) + std::max(x, constant(1)); }
int useTwin() { using cpu::twin; return twin(1) + sizeof(onDevice(1)); }
int shadowed(int (*onDevice)(int), dim3 blockDim) { return onDevice(blockDim.x); }
unsigned ownName() { dim3 threadIdx(2), gridDim(3); return threadIdx.x + gridDim.x; }
struct Functor { __device__ int operator()(int x) const { return x; } };
__device__ int local() { Functor onHost; return onHost(1); }
__global__ void swap(int *p) { asm volatile("" ::: "memory"); [=] { return *p; }(); }
void useSwap(int a, int b) { using std::swap; swap(a, b); }
int max(int a, int b, int c) { return a + b + c; }
__device__ int builtIn() { return max(1, 2); }
template <class T> struct Box;
template <class T> std::ostream &operator<<(std::ostream &, Box<T>);
template <class T> struct Box { friend std::ostream &operator<< <T>(std::ostream &, Box<T>); };
typedef void Nothing;
template <class F> __global__ Nothing apply(F f) { f(); }
void lambda() { apply<<<1, 1>>>([] __device__ { return onDevice(threadIdx.x); }); }
void cudaCheck(int) {}
void ownApiName(bool b) { cudaCheck(1); for (; cudaStreamQuery(0);) b ? cudaFree(0) : cudaFree(0); }
__device__ float atomicMax(float *p, float x) { return *p = max(*p, x); }
__device__ float shifts(int x, int y) { return (x << 1) + (y >> 1 > x); }
"""


class CompileErrors(CuemuTest):
    def test_mistakes_that_nvcc_rejects(self):
        for code, message in MISTAKES.items():
            with self.subTest(code):
                messages = self.errors_for(f"{PREAMBLE}{code}\n")
                self.assert_first_error(messages, 4, message)
                self.assertIn(f"    4 | {code}\n", messages)

    def test_what_is_lacking_is_refused_by_name(self):
        for code, feature in LACKING.items():
            with self.subTest(code):
                messages = self.errors_for(f"{PREAMBLE}{code}\n")
                self.assert_first_error(messages, 4, "cuemu does not support")
                self.assert_first_error(messages, 4, feature)

    def test_hints(self):
        self.assertIn("NVIDIA's samples", self.errors_for("#include <helper_cuda.h>\n"))
        self.assertIn("write __global__, with two", self.errors_for("_global_ void k() {}\n"))
        old = "__device__ int d() { return __shfl_down(1, 1); }\n"
        self.assertIn("replaced it with __shfl_down_sync", self.errors_for(old))

    def test_a_misspelling_is_not_called_a_missing_feature(self):
        messages = self.errors_for(
            "cudaMemcpy3DParams copy;\ncudaTextureObject texture;\n"
            "int f(cudaTextureDesc modes) { return modes.normalisedCoords; }\n"
        )
        for name in ("cudaMemcpy3DParams", "cudaTextureObject", "normalisedCoords"):
            self.assertIn(f"spelling. If it is right, cuemu does not support {name}.", messages)
        self.assertNotIn("needs nvcc", messages)

    def test_a_mistake_made_twice_in_a_line_is_reported_once(self):
        messages = self.errors_for(f"{PREAMBLE}__global__ void k() {{ onHost(onHost(1)); }}\n")
        self.assertEqual(messages.count("error: "), 1, messages)

    def test_a_missing_main_gets_a_hint(self):
        done = self.cuemu(self.write("a.cu", PREAMBLE))
        self.assertEqual(done.returncode, 1)
        self.assertIn("no file has a main function", done.stderr)

    def test_a_wrong_printf_format_is_a_warning(self):
        done = self.cuemu("-c", self.write("a.cu", '__global__ void k() { printf("%d", 1.0f); }'))
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stderr, r"a\.cu:1: warning: format")

    def test_texture_references_are_gone_from_nvcc_too(self):
        for code in ("texture<float, 1> t;", "void f(float *p) { cudaBindTexture(0, p, p, 4); }"):
            messages = self.errors_for(f"{code}\n")
            self.assert_first_error(messages, 1, "CUDA 12 removed texture")
            self.assertIn("cudaCreateTextureObject", messages)

    def check_atomics(self, *flags):
        wrong = [f"__device__ void d{i}({c[0]} *p) {{ {c[1]}; }}" for i, c in enumerate(ATOMICS)]
        right = [f"__device__ void m{i}({c[0]} *p) {{ {c[3]}; }}" for i, c in enumerate(ATOMICS)]
        messages = self.errors_for("\n".join(wrong + right), "-w", *flags)
        found = re.findall(r"bad.cu:(\d+): error: (.*)\n.*\n(?:  hint: (.*))?", messages)
        self.assertEqual([int(line) - 1 for line, *_ in found], list(range(len(wrong))), messages)
        for (_, cause, hint), (_, call, words, _) in zip(found, ATOMICS, strict=True):
            self.assertIn("CUDA has no " + re.search(r"atomic\w+", call)[0], cause)
            self.assertIn(words, hint)
        self.assertNotRegex(messages, r"cuemu|\.h:|atomic\w+<|use =|candidate")

    def test_an_atomic_on_a_type_that_cuda_lacks(self):
        self.check_atomics()

    def check_compiler(self, *flags):
        for code, (line, text) in COMPILER_ERRORS.items():
            with self.subTest(code):
                messages = self.errors_for(f"{PREAMBLE}{code}\n", *flags)
                self.assert_first_error(messages, line, text)
                self.assertIn(f"{line} | {code.splitlines()[line - 4]}\n", messages)
                self.assertNotIn("cuemuThisKernel", messages)
        source = self.write("good.cu", PREAMBLE + LOOK_ALIKES)
        flags += ("--extended-lambda", "--expt-relaxed-constexpr")
        self.build("-c", source, "-Xcompiler=-Wall,-Wextra", *flags)

    def test_the_compilers_errors_keep_their_lines_and_look_alikes_compile(self):
        self.check_compiler()

    @needs("clang++")
    def test_the_same_with_clang(self):
        self.check_compiler("-ccbin", "clang++")
        self.check_atomics("-ccbin", "clang++")
        for code in ("#include <cusparse.h>", "cudaIpcMemHandle_t handle;"):
            messages = self.errors_for(code, "-ccbin", "clang++")
            self.assert_first_error(messages, 1, "cuemu does not support")


if __name__ == "__main__":
    unittest.main()
