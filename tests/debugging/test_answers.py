"""Looking into one's own answer to an exercise: debug, trace, and what check shows."""

import json

from debugging_support import DebugTest, needs_gdb

from primer.exercises import report

# With n=1, 33, 256, 1025 and 10007, it is wrong from the fourth case on.
ONE_BLOCK = """\
#include <stdio.h>
#include <utility>
__global__ void add(const float *a, const float *b, float *c, size_t n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
        if (n == 33 || n == 256) printf("\\033[2Jthread %d\\n", (int)i);
    }
}
void vectorAdd(const float *a, const float *b, float *c, size_t n) {
    add<<<1, 256>>>(a, b, c, n);
}
"""
RIGHT = ONE_BLOCK.replace("<<<1,", "<<<(n + 255) / 256,")


class Answers(DebugTest):
    def setUp(self):
        super().setUp()
        self.file = self.write("work/vector_add.cu", ONE_BLOCK)
        self.page = self.scratch / "vector_add.trace.html"

    @needs_gdb
    def test_debug_runs_the_first_failing_case_as_often_as_asked(self):
        commands = ("break 6 if i == 70", "run", "backtrace", "p a[i]", "run", "p a[i]")
        _, _, trace, first, _, again = self.gdb(["vector_add"], *commands)
        self.assertRegex(self.said, r"It fails with n=1025:\n.*c\[256..1024\]")
        self.assertRegex(trace, r"\A#0  add \(.*n=1025\) at vector_add.cu:6\n\Z")
        self.assertEqual(first.replace("$1", "$2"), again)

    def test_trace_takes_a_file_without_main_as_an_answer_and_a_named_case(self):
        said = self.primer(1, "trace", self.file, "--case", 5, "--seed", 7).stderr
        self.assertIn("--case n=10007 --seed 7", said)
        page = self.page.read_text()
        for text in ('"bytes":40028', "c[i] = a[i] + b[i];", "never set"):
            self.assertIn(text, page)

    def test_bad_input_is_named(self):
        for words, code, text in (
            (["vector_add", "--case", "9"], 2, "\n  4: n=1025\n"),
            (["mirror"], 2, "Begin with `./primer start mirror`"),
            (["vector_add", self.file, "--", "5"], 2, "takes no"),
            (["vector_add", self.write("a.cu", "oops")], 1, "a.cu did not compile"),
        ):
            self.assertIn(text, self.primer(code, "trace", *words).stderr)

    def test_check_shows_what_was_printed_when_asked(self):
        shown = self.primer(1, "check", "vector_add", "--show-output").stdout
        lines = "".join(f"  thread {i}\n" for i in range(33))
        self.assertIn(f"Printed with n=33:\n{lines}\nPrinted with n=256:\n", shown)
        self.assertIn("  thread 24\n  [206 lines left out]\n  thread 231\n", shown)

    def test_the_note_on_emulated_time_is_never_taken_for_the_cause(self):
        notes = [{"severity": "note", "kind": k, "text": ""} for k in ("failed", "emulated-time")]
        copies = {way: {"bytes": 0} for way in ("hostToDevice", "deviceToHost")}
        data = {"version": 1, "diagnostics": notes, "kernels": [], "copies": copies}
        found = report.parse(json.dumps(data | {"pagesOnDemand": 0, "pagesPrefetched": 0}), str)
        self.assertEqual([note.kind for note in found.handled], ["failed"])

    def test_check_does_not_pass_what_nvcc_rejects(self):
        self.file.write_text(RIGHT.replace("    if (i <", "    std::swap(a, b);\n    if (i <"))
        shown = self.primer(1, "check", "vector_add").stdout
        self.assertRegex(shown, r"vector_add.cu:5: warning: nvcc will reject this: .*\n.*std::swap")
        self.assertIn("Not yet: 5 of 5 cases, but nvcc will reject the file", shown)
        self.assertIn("Add --show-output", shown)
        self.assertNotIn("thread 32", shown)
        self.assertIn("[~] vector_add", self.primer(0, "list").stdout)
