"""The student pack, and the autograder's two scripts in Gradescope's layout."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import unittest
import zipfile

from grading_support import (
    EXERCISE,
    PARTLY_RIGHT,
    REJECTED,
    RIGHT,
    answer_with,
    needs_bubblewrap,
    needs_emulator,
    primer,
    scratch_folder,
    write_tree,
)

from primer import toolchain
from primer.exercises import catalog, source
from primer.grading import pack
from primer.grading.model import Task
from primer.grading.paperwork import late

PAGE = rb"docs/[\w-]+\.md"
# A student's or Gradescope's machine knows nothing of this checkout.
ALONE = {name: value for name, value in os.environ.items() if not name.startswith("PRIMER_")}


def unzip(file, folder):
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            os.chmod(archive.extract(member, folder), member.external_attr >> 16 & 0o777)


class Contents(unittest.TestCase):
    def test_no_solution_of_any_exercise(self):
        exercises = catalog.load_all()
        tasks = [Task(exercise) for exercise in exercises]
        for files in (pack.student_pack(tasks, late.Policy()), pack.autograder(tasks, {})):
            public = {name.rpartition("/")[2] for name in files if name.startswith("exercises/")}
            self.assertEqual(
                public - {"harness.cuh"}, {"exercise.json", "reference.py", "starter.cu"}
            )
            self.assertEqual(
                {name for name in files if name.endswith(".cu") and "exercises/" not in name}
                - {"cmake/probe_gpu.cu"},
                set(),
            )
            everything = "".join(b"".join(files.values()).decode(errors="replace").split())
            for exercise in exercises:
                for secret in (exercise.solution, exercise.answers):
                    self.assertNotIn("".join(source.read(secret).split()), everything, secret)

    @needs_emulator
    def test_private_files_stay_out_and_a_pasted_solution_is_refused(self):
        scratch = scratch_folder(self.addCleanup)
        folder = shutil.copytree(EXERCISE.folder, scratch / "private" / "adding")
        write_tree(folder, {"solution.cu~": RIGHT, "notes.md": RIGHT, ".git/HEAD": ""})
        primer("handout", "adding", "--exercises", folder.parent, "--out", scratch / "out")
        handed = sorted(os.listdir(scratch / "out/student-pack/exercises/adding"))
        self.assertEqual(handed, ["exercise.json", "reference.py", "starter.cu"])
        self.assertIn(
            "already exists", primer("handout", folder, "--out", scratch / "out", exits=2)
        )

        commented = "".join(f"// {line}\n" for line in source.without_comments(RIGHT).splitlines())
        for pasted in (RIGHT, commented):
            (folder / "starter.cu").write_text(pasted)
            said = primer("handout", folder, "--out", scratch / "leak", exits=1)
            self.assertIn("starter.cu holds the solution", said)
        self.assertFalse((scratch / "leak").exists())


class Pack(unittest.TestCase):
    def setUp(self):
        tasks = [Task(EXERCISE, 5), Task(catalog.find("box_blur"), 15)]
        self.files = pack.student_pack(tasks, late.Policy())

    def test_every_page_that_it_cites_is_in_it(self):
        cited = {page for data in self.files.values() for page in re.findall(PAGE, data)}
        self.assertGreater(len(cited), 2)
        self.assertEqual({page.decode() for page in cited} - self.files.keys(), set())

    @unittest.skipUnless(importlib.util.find_spec("yaml"), "needs PyYAML")
    def test_the_workflow_reports_each_exercise_to_classroom(self):
        workflow = importlib.import_module("yaml").safe_load(
            self.files[".github/workflows/classroom.yml"]
        )
        *_, add, blur, report = workflow["jobs"]["run-autograding-tests"]["steps"]
        self.assertEqual([step["with"]["max-score"] for step in (add, blur)], [5, 15])
        self.assertEqual(report["with"]["runners"], f"{add['id']},{blur['id']}")
        self.assertEqual(report["env"]["BOX_BLUR_RESULTS"], "${{ steps.box_blur.outputs.result }}")
        self.assertIn("primer check box_blur", blur["with"]["command"])


@needs_emulator
class OwnAssignment(unittest.TestCase):
    """It has a header, a data file, a hidden case with data of its own, and a late policy."""

    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)
        self.scratch.chmod(0o755)
        self.folder = shutil.copytree(EXERCISE.folder, self.scratch / "vector_add")
        hidden = {"n": 4321, "data": "secret.txt", "hidden": True, "weight": 3}
        self.set_cases({"n": 33, "data": "open.txt"}, hidden)
        reference = """from pathlib import Path
def inputs(n, data):
    return dict.fromkeys("ab", [float((Path(__file__).parent / data).read_text())] * n)
def expected(a):
    return {"c": [2 * x for x in a]}
"""
        include = '#include "support.cuh"\n'
        files = {"open.txt": "1", "secret.txt": "2", "support.cuh": "#define ZERO 0\n"}
        files |= {"starter.cu": include, "solution.cu": include + RIGHT, "reference.py": reference}
        write_tree(self.folder, files)

    def set_cases(self, *cases):
        fields = json.loads((self.folder / "exercise.json").read_text())
        (self.folder / "exercise.json").write_text(json.dumps({**fields, "cases": cases}))

    def hand_out(self, *words, exits=0):
        return primer("handout", self.folder, "--out", self.scratch / "out", *words, exits=exits)

    def test_a_pack_that_would_not_work_is_not_written(self):
        reference = self.folder / "reference.py"
        reference.write_text(reference.read_text().replace("/ data", '/ (data + ".txt")'))
        self.set_cases({"n": 33, "data": "open"})
        self.assertRegex(
            self.hand_out(exits=1), r'(?s)fails in the student pack.*open.txt.*"files"'
        )
        self.set_cases({"n": 33, "data": "open"}, {"n": 5, "data": "secret", "Hidden": True})
        self.assertIn("Did you mean hidden", self.hand_out(exits=1))
        self.assertFalse((self.scratch / "out").exists())

    def test_hidden_cases_and_lateness_on_gradescope(self):
        self.hand_out("--late-penalty", "10%/day")
        given = self.scratch / "out/student-pack/exercises/vector_add"
        usual = {"exercise.json", "reference.py", "starter.cu"}
        self.assertEqual(set(os.listdir(given)) - usual, {"open.txt", "support.cuh"})
        self.assertNotRegex((given / "exercise.json").read_text(), "4321|secret")

        root = self.scratch / "autograder"
        unzip(self.scratch / "out/autograder.zip", root / "source")
        (root / "source/build").symlink_to(toolchain.cuemu().resolve().parents[1])

        def submit(text, own_deadline):
            metadata = {
                "created_at": "2026-10-07T09:00:00.365935-07:00",
                "assignment": {"due_date": "2026-10-05T23:00:00.000000-07:00"},
                "users": [{"assignment": {"due_date": f"{own_deadline}T23:00:00.000000-07:00"}}],
            }
            files = {"submission/vector_add.cu": text}
            write_tree(root, {**files, "submission_metadata.json": json.dumps(metadata)})
            subprocess.run([root / "source/run_autograder"], env=ALONE, check=True)
            return json.loads((root / "results/results.json").read_text())

        results = submit(RIGHT, "2026-10-05")
        tests = [(test["score"], test["visibility"]) for test in results["tests"]]
        self.assertEqual(
            tests, [(2.5, "visible"), (7.5, "after_published"), (-2, "after_published")]
        )
        self.assertEqual(results["score"], 8)
        results = submit(PARTLY_RIGHT, "2026-10-07")
        self.assertEqual(results["score"], 2.5)
        self.assertNotIn("4321", json.dumps([test["output"] for test in results["tests"]]))


@needs_emulator
class Handout(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = scratch_folder(cls.addClassCleanup)
        cls.root = cls.scratch / "autograder"
        primer("handout", "vector_add=5", "box_blur=15", "--out", cls.scratch)
        unzip(cls.scratch / "autograder.zip", cls.root / "source")
        shutil.copy(cls.root / "source" / "run_autograder", cls.root)
        # With a tool missing, setup.sh would install it, which is not for a test to do.
        if not all(map(shutil.which, ("cc", "c++", "make", "cmake", "addr2line", "python3"))):
            raise unittest.SkipTest("needs the tools that setup.sh installs")
        setup = ["bash", cls.root / "source" / "setup.sh"]
        done = subprocess.run(setup, env=ALONE, capture_output=True, text=True)
        assert "ready for vector_add, box_blur" in done.stdout, done.stdout + done.stderr
        for path in (cls.scratch, cls.root):
            path.chmod(0o755)

    def submit(self, files, exits=0, env=ALONE):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        write_tree(self.root / "submission", files)
        done = subprocess.run([self.root / "run_autograder"], env=env, capture_output=True)
        self.assertEqual(done.returncode, exits, done.stderr)
        return json.loads((self.root / "results" / "results.json").read_text())

    def test_scores(self):
        blur = catalog.find("box_blur").solution.read_text()
        files = {"hw/Vector_Add (1).cu": PARTLY_RIGHT.encode("utf-16"), "box_blur.cu": blur}
        results = self.submit(files)
        self.assertEqual(results["score"], 18)
        tests = [
            (t["score"], t["max_score"], t["status"], t["visibility"]) for t in results["tests"]
        ]
        self.assertEqual(tests, [(3, 5, "failed", "visible"), (15, 15, "passed", "visible")])
        self.assertIn("n=1025", results["tests"][0]["output"])

    def test_what_nvcc_rejects_keeps_its_points_and_is_marked(self):
        results = self.submit({"vector_add.cu": REJECTED})
        marked, scored = results["tests"][:2]
        self.assertEqual((marked["status"], marked["max_score"]), ("failed", 0))
        self.assertRegex(marked["output"], r"review: vector_add.cu:\d+: nvcc will reject this")
        self.assertEqual(scored["score"], 5)
        self.assertIn("std::swap(i, n)", scored["output"])

    def test_the_same_files_get_the_same_inputs(self):
        texts = ("mistake", "mistake", "another")
        first, again, other = (self.submit({"vector_add.cu": text}) for text in texts)
        self.assertEqual(first, again)
        self.assertNotEqual(first["extra_data"]["seed"], other["extra_data"]["seed"])

    def test_nothing_handed_in(self):
        results = self.submit({"essay.pdf": b"%PDF"})
        self.assertEqual(results["score"], 0)
        self.assertIn(
            "vector_add.cu is missing. Handed in: essay.pdf", results["tests"][0]["output"]
        )

    def test_the_checker_and_the_results_are_out_of_reach(self):
        reference = self.root / "source/exercises/vector_add/reference.py"
        forged = self.root / "results/results.json"
        tries = f'if (!getuid() || fopen("{reference}", "r") || fopen("{forged}", "w")) abort();'
        library = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
        embeds = (
            f'asm(".incbin \\"{reference}\\"");\n{catalog.find("box_blur").solution.read_text()}'
        )
        results = self.submit({"vector_add.cu": answer_with(tries, library), "box_blur.cu": embeds})
        self.assertEqual([test["score"] for test in results["tests"]], [5, 0])
        self.assertIn("Does not compile", results["tests"][1]["output"])

    def test_a_broken_autograder_writes_results_without_a_score(self):
        for part in ("build/lib/cuemu/libcuemu_runtime.a", "tools/primer/grading/gradescope.py"):
            path = self.root / "source" / part
            aside = path.rename(path.with_name("aside"))
            try:
                results = self.submit({"vector_add.cu": RIGHT}, exits=1)
            finally:
                aside.rename(path)
            self.assertEqual(list(results), ["output"])
            self.assertIn("Tell your instructor", results["output"])

    def test_results_come_before_gradescopes_time_limit(self):
        self.submit({})
        sleeper = answer_with("sleep(60);", "#include <unistd.h>\n")
        write_tree(self.root / "submission", {"vector_add.cu": sleeper})
        script = (
            "import json, pathlib; from primer.grading import gradescope\n"
            "print(json.dumps(gradescope.results(pathlib.Path.cwd().parent, seconds=1)))"
        )
        environment = {**self.with_emulator(), "PYTHONPATH": "tools"}
        printed = subprocess.check_output(
            [sys.executable, "-c", script], cwd=self.root / "source", env=environment
        )
        self.assertIn("time for the whole submission", json.loads(printed)["tests"][0]["output"])

    def with_emulator(self):
        return {**ALONE, "PRIMER_CUEMU": str(self.root / "source/build/bin/cuemu")}

    def test_the_student_pack_works_alone(self):
        unzip(self.scratch / "student-pack.zip", self.scratch / "home")
        home = self.scratch / "home" / "student-pack"
        # setup.sh has built these very sources, so that a second build would show nothing new.
        same = ["diff", "-r", home / "emulator", self.root / "source" / "emulator"]
        self.assertEqual(subprocess.run(same).returncode, 0)

        def student(*words, exits=0):
            done = subprocess.run(
                ["./primer", *words],
                cwd=home,
                env=self.with_emulator(),
                capture_output=True,
                text=True,
            )
            self.assertEqual(done.returncode, exits, done.stdout + done.stderr)
            return done.stdout + done.stderr

        listed = {item["name"] for item in json.loads(student("list", "--json"))}
        self.assertEqual(listed, {"vector_add", "box_blur"})
        student("start", "vector_add")
        student("check", "vector_add", "--backend", "emulator", exits=1)
        student("trace", "vector_add", exits=1)
        self.assertIn("It fails with n=1", (home / "vector_add.trace.html").read_text())
        if shutil.which("gdb"):
            commands = ("-ex", "break vectorAdd", "-ex", "run", "-ex", "print n")
            self.assertIn("$1 = 1\n", student("debug", "vector_add", "--batch", *commands))
        database = re.search(r"CompilationDatabase: (.*)", (home / ".clangd").read_text())[1]
        self.assertTrue((home / database / "compile_flags.txt").is_file())
        (home / "work" / "vector_add.cu").write_text(RIGHT)
        student("check", "vector_add")
        self.assertIn("without its solution", student("solution", "vector_add", exits=1))
        program = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n"
        (home / "mine.cu").write_text(program)
        student("run", "mine.cu", "--backend", "emulator")
        student("trace", "mine.cu")
        self.assertIn("<script", (home / "mine.trace.html").read_text())


if os.geteuid() != 0:  # Only root can change user, so the autograder then falls back on bubblewrap.
    Handout, OwnAssignment = map(needs_bubblewrap, (Handout, OwnAssignment))
