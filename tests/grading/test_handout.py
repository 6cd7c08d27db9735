"""The student pack, and the autograder's two scripts in Gradescope's layout."""

import json
import os
import shutil
import subprocess
import sys
import unittest
import zipfile

from grading_support import (
    EXERCISE,
    PARTLY_RIGHT,
    RIGHT,
    answer_with,
    needs_bubblewrap,
    needs_emulator,
    primer,
    scratch_folder,
    write_tree,
)

from primer.exercises import catalog, source
from primer.grading import pack
from primer.grading.model import Task
from primer.grading.paperwork import late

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
        (home / "work" / "vector_add.cu").write_text(RIGHT)
        student("check", "vector_add")
        self.assertIn("without its solution", student("solution", "vector_add", exits=1))


if os.geteuid() != 0:  # Only root can change user, so the autograder then falls back on bubblewrap.
    Handout = needs_bubblewrap(Handout)
