"""`primer grade` from end to end, on the emulator."""

import json
import os
import shutil
import signal
import subprocess
import unittest

from grading_support import (
    EXERCISE,
    PARTLY_RIGHT,
    REJECTED,
    RIGHT,
    STARTER,
    answer_with,
    command,
    needs_bubblewrap,
    needs_emulator,
    primer,
    read_grades,
    scratch_folder,
    write_tree,
    zipped,
)

LIBRARY = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
ON_THE_HOST = """
void vectorAdd(const float *a, const float *b, float *c, size_t n) {
    static float x[20000], y[20000];
    cudaMemcpy(x, a, n * 4, cudaMemcpyDeviceToHost);
    cudaMemcpy(y, b, n * 4, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++) x[i] += y[i];
    cudaMemcpy(c, x, n * 4, cudaMemcpyHostToDevice);
}
"""


def feedback_of(out, student):
    return (out / read_grades(out)[student]["feedback"]).read_text()


@needs_bubblewrap
@needs_emulator
class OneClass(unittest.TestCase):
    """A class is graded once, and each test looks at some of its students."""

    @classmethod
    def setUpClass(cls):
        scratch = scratch_folder(cls.addClassCleanup)
        download, cls.out = scratch / "class", scratch / "results"
        private = [EXERCISE.solution, download / "right" / "vector_add.cu", cls.out / "run.json"]
        looks = "".join(
            f'if (access("{path}", F_OK) == 0) puts("seen"), abort();' for path in private
        )
        answers = {
            "right": RIGHT,
            "=cmd <b>": RIGHT,
            "partly": PARTLY_RIGHT,
            "rejected": REJECTED,
            "starter": STARTER,
            "typo": RIGHT.replace("b[i];", "b[i]"),
            "boasts": answer_with('puts("PASSED <b>\\x1b[2J"); exit(0);', LIBRARY),
            "host": ON_THE_HOST,
            "crashes": answer_with("abort();", LIBRARY),
            "endless": answer_with("for (int i = 0; i < 600; i++) usleep(100000);", LIBRARY),
            "floods": answer_with('for (int i = 0; i < 4000; i++) printf("%1000d", i);', LIBRARY),
            "includes": f'#include "{EXERCISE.solution}"\n',
            "embeds": answer_with("", f'asm(".incbin \\"{EXERCISE.solution}\\"");\n'),
            "looks": answer_with(looks, LIBRARY),
        }
        files = {f"{student}/vector_add.cu": text for student, text in answers.items()}
        files["Zoë/hw.zip"] = zipped({"Vector_Add (1).cu.txt": RIGHT.encode("utf-16")})
        files["absent/"] = b""
        write_tree(download, files)
        for path in (scratch, *scratch.rglob("*")):
            path.chmod(0o755)
        cls.said = primer("grade", download, "--out", cls.out, "--time-limit", 3)
        cls.grades = read_grades(cls.out)

    def assert_earns(self, student, total, why=""):
        self.assertEqual(
            (self.grades[student]["total"], self.grades[student]["max"]), (total, "10")
        )
        self.assertIn(why, feedback_of(self.out, student))

    def test_everyone_has_a_row(self):
        self.assertEqual(len(self.grades), 16)
        self.assert_earns("absent", "0", "Handed in: nothing")
        self.assertIn("absent (missing)", self.said)

    def test_right_answers(self):
        for student in ("right", "Zoë", "'=cmd <b>"):
            self.assert_earns(student, "10")

    def test_what_nvcc_rejects_keeps_its_points_and_is_marked(self):
        self.assert_earns("rejected", "10", "std::swap(i, n);")
        row = self.grades["rejected"]
        self.assertEqual(row["status"], "review")
        self.assertRegex(" ".join(row.values()), r"vector_add.cu:4: nvcc will reject this: \w")
        self.assertIn("rejected (review)", self.said)

    def test_partial_credit(self):
        self.assert_earns("partly", "6", "n=1025")
        self.assert_earns("starter", "0", "starter, unchanged")
        self.assert_earns("typo", "0", "Does not compile")

    def test_tricks_earn_nothing(self):
        self.assert_earns("boasts", "0", "Ended the program")
        self.assert_earns("host", "0", "No kernel")

    def test_runaways_cost_only_themselves(self):
        self.assert_earns("crashes", "0", "SIGABRT")
        self.assert_earns("endless", "0", "time limit")
        self.assertEqual(self.grades["endless"]["mistakes"], "Ran out of time")
        self.assert_earns("floods", "0", "printing too much")

    def test_solutions_and_classmates_are_out_of_sight(self):
        self.assert_earns("includes", "0", "Does not compile")
        self.assert_earns("embeds", "0", "Does not compile")
        self.assert_earns("looks", "10")

    def test_overview_and_progress(self):
        page = (self.out / "overview.html").read_text()
        self.assertRegex(page, r"(?s)Commonest mistakes.*?<summary><span>Does not compile")
        self.assertIn("=cmd &lt;b&gt;", page)
        self.assertRegex(self.said, r"Checked 1 of 12(.|\n)*Checked 12 of 12")


@needs_bubblewrap
@needs_emulator
class Regrading(unittest.TestCase):
    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)
        self.download, self.out = self.scratch / "class", self.scratch / "results"

    def grade(self, *words, **options):
        return primer("grade", self.download, *words, "--out", self.out, **options)

    def one_case_exercise(self):
        folder = shutil.copytree(EXERCISE.folder, self.scratch / "private" / "vector_add")
        fields = {**json.loads((folder / "exercise.json").read_text()), "cases": [{"n": 300}]}
        (folder / "exercise.json").write_text(json.dumps(fields))
        return folder

    def test_only_what_changed_is_checked_again(self):
        folder = self.one_case_exercise()
        (folder / "solution.cu").unlink()
        task = f"{folder}=4"
        wrong = RIGHT.replace("a[i] + b[i];", "a[i] - b[i];")
        write_tree(self.download, {"ada/vector_add.cu": wrong})
        self.assertIn("Checked 1 of 1", self.grade(task))
        first, seed = feedback_of(self.out, "ada"), read_grades(self.out)["ada"]["seed"]
        self.assertNotIn("Checked", self.grade(task))
        self.assertEqual(feedback_of(self.out, "ada"), first)

        self.assertIn("Checked 1 of 1", self.grade(task, "--seed", int(seed) + 1))
        self.assertNotEqual(feedback_of(self.out, "ada"), first)
        shutil.rmtree(self.out)
        self.grade(task, "--seed", seed)
        self.assertEqual(feedback_of(self.out, "ada"), first)

        reference = (folder / "reference.py").read_text()
        subtracts = "\ndef expected(a, b):\n    return {'c': [x - y for x, y in zip(a, b)]}\n"
        (folder / "reference.py").write_text(reference + subtracts)
        self.grade(task)
        self.assertEqual(read_grades(self.out)["ada"]["total"], "4")
        write_tree(self.download, {"ada/vector_add.cu": RIGHT})
        self.grade(task)
        self.assertEqual(read_grades(self.out)["ada"]["total"], "0")

    def test_resumes_after_an_interruption(self):
        sleeper = answer_with("sleep(2);", LIBRARY)
        files = {"ada/vector_add.cu": f"{RIGHT}// ada\n", "bob/vector_add.cu": sleeper}
        write_tree(self.download, files)
        task = self.one_case_exercise()
        words = command("grade", self.download, task, "--out", self.out, "-j", 1)
        temporary = scratch_folder(self.addCleanup)
        temporary.chmod(0o755)
        environment = {**os.environ, "TMPDIR": str(temporary)}
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment) as run:
            next(line for line in run.stderr if "Checked 1 of 2" in line)
            run.send_signal(signal.SIGTERM)
            self.assertIn("to resume", run.stderr.read())
        self.assertEqual((run.returncode, list(temporary.iterdir())), (130, []))
        self.assertFalse((self.out / "grades.csv").exists())
        self.assertRegex(self.grade(task), r"1 of 2 different answers.*\nChecked 1 of 1")
        self.assertEqual([row["total"] for row in read_grades(self.out).values()], ["10", "10"])

    def test_a_failure_of_the_grader_is_no_zero(self):
        folder = self.one_case_exercise()
        (folder / "solution.cu").unlink()
        broken = self.scratch / "broken"
        reference = (folder / "reference.py").read_text()
        write_tree(self.download, {"ada/vector_add.cu": RIGHT, "bob/": b""})
        for failure, why in (("raise OSError('no disk')", "no disk"), ("os._exit(1)", "died")):
            fails = f"import os\nif os.path.exists({str(broken)!r}):\n    {failure}\n"
            (folder / "reference.py").write_text(reference + fails)
            broken.touch()
            self.assertIn(why, self.grade(folder, exits=1))
            ada, bob = read_grades(self.out).values()
            self.assertEqual((ada["total"], ada["status"], bob["total"]), ("", "error", "0"))
        broken.unlink()
        self.grade(folder)
        self.assertEqual(read_grades(self.out)["ada"]["total"], "10")

    def test_a_compiler_that_breaks_midway_is_no_zero(self):
        folder = self.one_case_exercise()
        # The solution's check loads this after its compile, and it deletes the grader's own copy.
        breaks = "import os, pathlib\npathlib.Path(os.environ['PRIMER_CUEMU']).unlink(True)\n"
        (folder / "reference.py").write_text((folder / "reference.py").read_text() + breaks)
        write_tree(self.download, {"ada/vector_add.cu": f"{RIGHT}// ada\n"})
        self.assertIn("even a correct program", self.grade(folder, exits=1))
        self.assertEqual(read_grades(self.out)["ada"]["total"], "")

    def test_an_exercise_that_fails_its_own_solution(self):
        folder = self.one_case_exercise()
        (folder / "solution.cu").write_text(STARTER)
        write_tree(self.download, {"ada/vector_add.cu": RIGHT})
        self.assertIn("solution of vector_add does not pass", self.grade(folder, exits=1))
        self.assertFalse((self.out / "grades.csv").exists())

    def test_refuses_without_bubblewrap_unless_told(self):
        write_tree(self.download, {"ada/vector_add.cu": RIGHT})
        self.assertIn("--no-sandbox", self.grade(exits=1, env={"PATH": str(self.scratch)}))
        tools = write_tree(
            scratch_folder(self.addCleanup), {"bwrap": "#!/bin/sh\necho no >&2\nexit 1\n"}
        )
        for path in (tools, tools / "bwrap"):
            path.chmod(0o755)
        failing = {"PATH": f"{tools}:{os.environ['PATH']}"}
        self.assertRegex(self.grade(exits=1, env=failing), r"(?s)did not start: no.*--no-sandbox")
        self.assertFalse(self.out.exists())
        self.grade("--no-sandbox", env=failing)
        self.assertEqual(read_grades(self.out)["ada"]["total"], "10")

    def test_bad_usage(self):
        write_tree(self.download, {"ada/homework.cu": RIGHT})
        self.assertIn("homework.cu", self.grade(exits=2))
        self.assertIn("Did you mean vector_add", self.grade("vector_ad", exits=2))
        self.assertIn("--jobs", self.grade("--jobs", 0, exits=2))
        self.assertIn("itself", primer("grade", self.download, "--out", self.download, exits=2))
        self.assertEqual(list(self.scratch.iterdir()), [self.download])
