"""cuemu warns of the lines that nvcc rejects, and of no others. nvcc_cases.txt has the snippets."""

import re
import shutil
import unittest
from dataclasses import dataclass, replace
from pathlib import Path

from cuemu_support import CuemuTest, needs

WARNING = re.compile(
    r"^case(\d+)\.cu:(\d+): warning: nvcc will reject this: (.*)\n(?: *\d+ \| .*\n)?  hint: (.*)",
    re.MULTILINE,
)
NVCC_ERROR = re.compile(r"^case(\d+)\.cu\((\d+)\): error", re.MULTILINE)
PTXAS_ERROR = re.compile(r"^ptxas .*, line (\d+); error", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    number: int
    name: str
    options: tuple
    source: str
    hint: str = ""
    edits: tuple = ()
    more_flags: tuple = ()

    @property
    def flags(self):
        return tuple(option for option in self.options if option.startswith("-"))

    @property
    def includes(self):
        return re.findall(r"^#include .*\n", self.source, re.MULTILINE)

    @property
    def marks(self):
        lines = enumerate(self.source.splitlines(), 1)
        return {number: line.split("//! ")[1] for number, line in lines if "//! " in line}

    def mended(self):
        source = re.sub("//! .*", "", self.source)
        for old, new in self.edits:
            assert old in source, f"{self.name}: nothing to edit"
            source = source.replace(old, new.strip().replace("\\n", "\n"), 1)
        options = self.options + self.more_flags
        return replace(self, number=self.number + 1000, source=source, options=options)


def read_cases():
    text = re.sub(r"(?m)^#( .*)?\n", "", Path(__file__).with_name("nvcc_cases.txt").read_text())
    for number, block in enumerate(re.split(r"(?m)^== ", text)[1:]):
        heading, body = block.split("\n", 1)
        name, options = re.fullmatch(r"(.*?)((?: alone| bare| global| -\S+)*)", heading).groups()
        yield Case(
            number,
            name,
            tuple(options.split()),
            re.sub(r"(?m)^(hint|edit|flag): .*\n", "", body),
            "".join(re.findall(r"(?m)^hint: (.*)", body)),
            tuple(re.findall(r"(?m)^edit: (.*) =>(.*)", body)),
            tuple(re.findall(r"(?m)^flag: (.*)", body)),
        )


CASES = list(read_cases())
REJECTED = [case for case in CASES if case.marks]
ACCEPTED = [case for case in CASES if not case.marks]
MENDED = [case.mended() for case in REJECTED]


def batches(cases):
    """Cases share a file if they have the same flags and, where that matters, the same headers."""
    groups = {}
    for case in cases:
        headers = tuple(case.includes) if "bare" in case.options else None
        groups.setdefault((case.flags, headers, "global" in case.options), []).append(case)
    return groups.values()


def one_file(cases):
    text = "".join(dict.fromkeys(line for case in cases for line in case.includes))
    for case in cases:
        body = re.sub(r"(?m)^#include .*", "", case.source)
        body = f'#line 1 "case{case.number}.cu"\n{body}'
        text += body if "global" in case.options else f"namespace case{case.number} {{\n{body}}}\n"
    return text


class CuemuVerdictTest(CuemuTest):
    def assert_verdicts(self, cases, *flags):
        done = self.cuemu("-c", self.write("all.cu", one_file(cases)), *cases[0].flags, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        found = WARNING.findall(done.stderr)
        self.assertEqual(len(found), done.stderr.count("nvcc will reject"), done.stderr)
        for case in cases:
            with self.subTest(case.name, flags=flags):
                own = [each[1:] for each in found if int(each[0]) == case.number]
                self.assertEqual({int(line) for line, _, _ in own}, set(case.marks), own)
                for line, cause, hint in own:
                    self.assertIn(case.marks[int(line)], cause)
                    self.assertIn(case.hint, hint)

    def test_each_case_and_its_mended_form(self):
        for batch in [*batches(CASES), max(batches(MENDED), key=len)]:
            self.assert_verdicts(batch)

    def test_a_case_raises_its_own_suspicion(self):
        for case in REJECTED:
            if "alone" in case.options:
                self.assert_verdicts([case], "--fast")

    @needs("clang++")
    def test_with_clang(self):
        self.assert_verdicts(max(batches(CASES), key=len), "-ccbin", "clang++")

    def test_the_program_works_and_no_flag_hides_the_warning_or_makes_it_an_error(self):
        source = """\
#include <stdio.h>
float relu(float x) { return x > 0 ? x : 0; }
template <class T> __global__ void show(T x) { printf("%g\\n", relu(x) + min(x, 2)); }
int main() { show<<<1, 1>>>(3.0f); return cudaDeviceSynchronize(); }
"""
        line = source.splitlines()[2]
        expected = (
            "a b.cu:3: warning: nvcc will reject this: kernel show calls host function relu\n"
            f"    3 | {line}\n  hint: mark relu `__host__ __device__`.\n"
            "a b.cu:3: warning: nvcc will reject this: min(float, int) is ambiguous\n"
            f"    3 | {line}\n  hint: cast both arguments to one type: `(float)`.\n"
        )
        for flags in (["-w", "-G"], ["-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror"]):
            done = self.cuemu(self.write("a b.cu", source), *flags)
            self.assertEqual((done.returncode, done.stderr), (0, expected))
            self.assertEqual(self.output_of(), "5\n")

    def test_a_variable_size_is_named_without_the_checks_too(self):
        source = "__global__ void k(int *p, int n) {\nint a[n];\na[*p] = 1; *p = a[0]; }\n"
        done = self.cuemu("-c", "--fast", self.write("a.cu", source))
        self.assertEqual(done.returncode, 0)
        self.assertIn("a.cu:2: warning: nvcc will reject this: an array in device", done.stderr)

    def test_ordinary_code_is_compiled_once(self):
        source = """\
#include <stdio.h>
  // A comment may name __CUDA_ARCH__.
int n = 4;
struct Timer { Timer() {} double seconds() { return 0; } };
template <class T> __global__ void k(T *p, int n, double x) {
    const int lane = threadIdx.x % warpSize;
    p[lane] = min(lane, n) + sqrt(x) + fmax(x, 0.0);
}
int main() { Timer t; k<<<1, 1>>>((int *)0, n, t.seconds()); }
"""
        commands = self.cuemu("-v", "-c", self.write("a.cu", source)).stderr.splitlines()
        self.assertEqual(len(commands), 2, commands)  # The preprocessor and the compiler.


@unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
class NvccVerdictTest(CuemuTest):
    def setUp(self):
        super().setUp()
        if "release 13." not in self.call("nvcc", "--version").stdout:
            self.skipTest("needs nvcc 13")

    def nvcc(self, cases, *goal):
        source = self.write("all.cu", one_file(cases))
        return self.call("nvcc", *goal, "-w", source, *cases[0].flags)

    def lines_from_ptxas(self, cases, messages):
        """ptxas names lines of the PTX, where the latest .loc before each gives the source's."""
        if "too much global constant data" in messages:  # It names no line for this.
            crowded = [case for case in cases if "constant memory" in case.name]
            yield from ((case.number, line) for case in crowded for line in case.marks)
            return
        self.nvcc(cases, "-ptx", "-lineinfo")
        ptx = (self.folder / "all.ptx").read_text()
        files = dict(re.findall(r'\.file\s+(\d+) ".*case(\d+)\.cu"', ptx))
        for number in PTXAS_ERROR.findall(messages):
            before = "\n".join(ptx.splitlines()[: int(number)])
            file, line = re.findall(r"\.loc\s+(\d+) (\d+)", before)[-1]
            yield files[file], line

    def test_it_rejects_the_marked_lines(self):
        # nvcc stops after the first stage that finds errors, so the rest go round again.
        for left in batches(REJECTED):
            needs_host_pass = bool({"bare", "global"} & set(left[0].options))
            while left:
                # Without the host's pass it is quicker, and a line that it names is rejected.
                done = self.nvcc(left, "-c" if needs_host_pass else "-cubin", "-lineinfo")
                if done.returncode == 0 and not needs_host_pass:
                    needs_host_pass = True
                    continue
                self.assertNotEqual(done.returncode, 0, f"accepted: {[case.name for case in left]}")
                found = NVCC_ERROR.findall(done.stderr)
                found = found or list(self.lines_from_ptxas(left, done.stderr))
                self.assertTrue(found, done.stderr)
                for case in list(left):
                    lines = {int(line) for number, line in found if int(number) == case.number}
                    if lines:
                        left.remove(case)
                        with self.subTest(case.name):
                            self.assertLessEqual(set(case.marks), lines)

    def test_it_accepts_the_rest_and_what_the_hints_lead_to(self):
        for batch in batches(ACCEPTED + MENDED):
            # The flags concern device code only, and half of the time goes into the host's.
            goal = ["-cubin"] if batch[0].flags else ["-c", "-Xcompiler", "-fsyntax-only"]
            done = self.nvcc(batch, *goal, "-Xptxas", "-O0")
            self.assertEqual(done.returncode, 0, done.stderr)
