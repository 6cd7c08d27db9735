"""What a student can do in gdb: one program, built once, with a kernel for each question."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from debugging_support import DebugTest, needs_gdb

from primer import toolchain

PROGRAM = """\
#include <assert.h>
#include <stdio.h>
#define TILE 64
__device__ int twice(int x) {
    return 2 * x; // twice
}
template <int BLOCK, class T> __global__ void reverse(T *data, int n) {
    __shared__ T tile[BLOCK]; // first
    int i = blockIdx.x * BLOCK + threadIdx.x;
    tile[threadIdx.x] = data[i]; // load
    __syncthreads(); // barrier
    T v = tile[BLOCK - 1 - threadIdx.x]; // swap
    v = __shfl_down_sync(0xffffffff, v, 1); // shuffle
    data[i] = twice(v); // store
} // end
// The runtime has a function of this name too.
__global__ void add(int *data, char mistake) {
    int i = blockIdx.x * blockDim.x + threadIdx.x; // add
    if (mistake == 'o' && i == 70) data[i + 58] = 1; // overrun
    if (mistake == 'n' && i == 70) *(int *)8 = 1; // null
    if (mistake == 'd' && i == 70) data[i] = 1 / (i - 70) + 5 / (i - 70); // divide
    if (mistake == 'a') assert(i != 70); // assert
    if (mistake == 'r' && (i == 69 || i == 70)) data[0] = i; // race
    while (mistake == 'e' && i == 70) i = 70; // endless
    __syncthreads(); // wait
}
int main(int, char **argv) {
    int h[128], *d;
    for (int i = 0; i < 128; i++) h[i] = i;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    dim3 blockDim(argv[1][0] == 'l' ? 2000 : TILE);
    reverse<TILE><<<2, blockDim>>>(d, 128); // launch
    cudaDeviceSynchronize(); // sync
    puts("reversed"); // after
    add<<<2, TILE>>>(d, argv[1][0]);
    cudaDeviceSynchronize();
    cudaFree(d);
}
"""
# Parameters and names that the function around a kernel's body has to cope with.
SHAPES = """\
#include <stdio.h>
struct Loud { int x = 3; Loud() {} Loud(const Loud &o) : x(o.x) {} __host__ __device__ ~Loud() {
    if (x == 4) printf("destroyed in the kernel\\n"); } };
template <class A, class B> struct Pair { A a; B b; };
typedef int Count;
__global__ void odd(Loud loud, Pair<int, char> pair, const Count, unsigned long, int (*f)(int),
                    const float *__restrict__ const p, int rows[][2], int odd = 9) {
    loud.x++;
    printf("%d %d %d\\n", loud.x, pair.a, odd + (f || p || rows));
}
template <class... Ts> __global__ void all(Ts... values) { printf("%d\\n", (values + ...)); }
namespace a::b { namespace {
__device__ int down(char c) { return c; }
__global__ void down(int n) { if (n) down<<<1, 1>>>(n - 1); else printf("%d\\n", down('A')); }
} }
__global__ void none(void) { int none = 1; if (none < 2) return; }
int main() {
    odd<<<1, 1>>>(Loud(), {5, 'c'}, 0, 0, nullptr, nullptr, nullptr);
    all<<<1, 1>>>(1, 2, 3);
    a::b::down<<<1, 1>>>(2);
    none<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
"""
LINE = {text.rpartition("// ")[2]: number for number, text in enumerate(PROGRAM.splitlines(), 1)}
SEVENTY = "[In block (1,0,0), thread (6,0,0)]"


def lines_shown(answers):
    """The comments of the source lines that gdb printed."""
    return [re.findall(r"(?m)^\d+\t.*?(?:// (\w+))?$", answer) for answer in answers]


@needs_gdb
class Stepping(DebugTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="primer test é ")
        cls.addClassCleanup(folder.cleanup)
        source, cls.program = Path(folder.name, "k.cu"), Path(folder.name, "k")
        source.write_text(PROGRAM)
        command = [toolchain.cuemu(), "-G", source, "-o", cls.program]
        subprocess.run(command, check=True)

    def session(self, mistake, *commands):
        return self.gdb([self.program, "--", mistake], *commands)

    def test_a_condition_stops_in_that_thread_and_its_values_print(self):
        wanted = {
            "threadIdx": "{x = 6, y = 0, z = 0}",
            "blockIdx.x * blockDim.x + gridDim.x": "66",
            "n": "128",
            "tile[5]@2": "{69, 70}",
            "data[i]": "70",
        }
        stop = f"break {LINE['barrier']} if i == 70"
        _, run, trace, names, *values = self.session(
            "-", stop, "run", "backtrace", "info locals", *(f"print {name}" for name in wanted)
        )
        self.assertIn(SEVENTY, run)
        self.assertEqual(lines_shown([run]), [["barrier"]])
        self.assertRegex(trace, r"\A#0  reverse<64, int> \(data=0x\w+, n=128\) at .*k.cu:\d+\n\Z")
        self.assertEqual(re.findall(r"(?m)^(\w+) = ", names), ["tile", "i", "v"])
        self.assertIn("tile = {64, 65, ", names)
        for value, expected in zip(values, wanted.values(), strict=True):
            self.assertIn(f" = {expected}", value)

    def test_next_and_step_keep_to_the_thread_and_to_the_users_code(self):
        # Every other thread passes the second breakpoint while this one waits.
        stops = (f"break {LINE['load']} if i == 70", "run", f"break {LINE['load']}")
        after = ("print i", "print v", "step", "backtrace", "finish", "info breakpoints")
        rounds = [["delete", *stops, *[command] * 4, *after] for command in ("next", "step")]
        both = self.session("-", *rounds[0], *rounds[1])
        for answers in (both[4 : len(rounds[0])], both[len(rounds[0]) + 4 :]):
            self.assertEqual(
                lines_shown(answers[:4]), [["barrier"], ["swap"], ["shuffle"], ["store"]]
            )
            i, v, _, trace, finish, points = answers[4:]
            self.assertEqual((i.split()[-1], v.split()[-1]), ("70", "120"))
            self.assertRegex(trace, r"\A#0  twice \(x=120\).*\n#1 .* reverse<64, int> .*\n\Z")
            self.assertRegex(finish, r"Value returned is \$\d+ = 240")
            self.assertEqual(re.findall(r"only if (.*)", points), ["i == 70"])

    def test_the_end_of_a_thread_leads_to_the_next_and_then_to_the_host(self):
        stop = f"break {LINE['end']} if i == 70 || i == 127"
        answers = self.session("-", stop, "run", "next", "continue", "next", "next")
        self.assertIn("[The end of block (1,0,0), thread (6,0,0)]", answers[2])
        self.assertIn("[In block (1,0,0), thread (7,0,0)]", answers[2])
        self.assertIn("[In host code]", answers[4])
        self.assertEqual(lines_shown(answers[4:]), [["sync"], ["after"]])

    def test_a_kernels_name_stops_in_its_first_thread_and_not_at_the_launch(self):
        stops = ("tbreak reverse", "break add if threadIdx.x == 6 && blockIdx.x == 1")
        first, second = self.session("-", *stops, "run", "continue")[2:]
        self.assertIn("[In block (0,0,0), thread (0,0,0)]", first)
        self.assertIn(SEVENTY, second)
        self.assertEqual(lines_shown([first, second]), [["first"], ["add"]])

    def test_host_code_steps_over_a_launch_and_keeps_its_own_names(self):
        answers = self.session("-", f"break {LINE['launch']}", "run", "p blockDim.x", "s", "s")
        self.assertEqual(answers[2], "$1 = 64\n")
        self.assertEqual(lines_shown(answers[3:]), [["sync"], ["after"]])

    def test_it_stops_at_the_first_mistake(self):
        marks = ("overrun", "null", "divide", "assert", "race")
        commands = [each for mark in marks for each in (f"run {mark}", "print i")]
        *answers, launch = self.session("-", *commands, "run launch")
        for mark, run, i in zip(marks, answers[::2], answers[1::2], strict=True):
            with self.subTest(mark):
                self.assertIn(
                    f"k.cu:{LINE[mark]}: {'race in' if mark == 'race' else 'error:'} ", run
                )
                self.assertIn(SEVENTY, run)
                self.assertEqual(lines_shown([run]), [[mark]])
                self.assertRegex(i, r" = 70\n")
        self.assertIn("the launch of reverse failed", launch)
        self.assertEqual(lines_shown([launch]), [["launch"]])

    def test_mistakes_of_other_threads_do_not_end_a_step(self):
        stop = f"break {LINE['wait']} if i == 64"
        _, _, step, i, _, _, run = self.session(
            "overrun", stop, "run", "next", "p i", "delete", "set stop-at-mistakes off", "run"
        )
        self.assertRegex(
            step, r"Meanwhile.*\n.*out-of-bounds write in kernel add, block 1, thread 6"
        )
        self.assertEqual(i, "$1 = 64\n")
        self.assertIn("exited with code 01", run)

    def test_ctrl_c_stops_an_endless_kernel_and_leaves_gdb_running(self):
        child, terminal = pty.fork()
        if child == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            words = [sys.executable, self.launcher, "debug", self.program, "--", "endless"]
            settings = {"TERM": "dumb", "CUEMU_MAX_STEPS": str(10**15)}
            os.execve(sys.executable, words, self.environment | settings)
        self.addCleanup(os.close, terminal)

        def answer(typed, ending):
            os.write(terminal, typed)
            seen = ""
            while ending not in seen:
                self.assertTrue(select.select([terminal], [], [], 120)[0], seen)
                seen += os.read(terminal, 4096).decode()
            return seen

        self.assertIn("`run` starts the program", answer(b"", "(gdb) "))
        answer(f"tbreak {LINE['endless']} if i == 70\nrun\n".encode(), "// endless")
        answer(b"continue\n", "Continuing.")
        select.select([], [], [], 0.5)
        self.assertIn("// endless", answer(b"\x03", "(gdb) "))
        answer(b"print i\n", "$1 = 70")
        os.write(terminal, b"quit\n")
        self.assertEqual(os.waitpid(child, 0)[1], 0)


@needs_gdb
class Files(DebugTest):
    def test_several_files_with_options_and_arguments(self):
        self.write("my inc/size.h", "#define SIZE (2 * HALF)\n")
        self.write("main.cpp", "void go(char *);\nint main(int, char **v) {\n    go(v[1]);\n}\n")
        kernel = """#include "size.h"
            __global__ void k(char first) {
                first++;
            }
            void go(char *word) { k<<<1, SIZE>>>(*word); cudaDeviceSynchronize(); }"""
        self.write("Al's files/a é.cu", kernel)
        words = ["main.cpp", "Al's files/a é.cu", "-I", "my inc", "-DHALF=4", "--", "$x y"]
        answers = self.gdb(words, "break 3 if threadIdx.x == 7", "run", "print first")
        self.assertIn("thread (7,0,0)", answers[1])
        self.assertEqual(answers[2], "$1 = 36 '$'\n")


class WithoutGdb(DebugTest):
    def test_a_build_for_gdb_runs_as_any_other(self):
        source, program = self.write("shapes.cu", SHAPES), self.scratch / "shapes"
        subprocess.run([toolchain.cuemu(), "-G", "-rdc=true", source, "-o", program], check=True)
        self.assertEqual(subprocess.check_output([program], text=True), "4 5 9\n6\n65\n")

    def test_its_absence_gives_the_line_that_installs_it(self):
        self.environment["PATH"] = str(self.scratch)
        self.assertIn("sudo apt install gdb", self.primer(77, "debug", "a.cu").stderr)
