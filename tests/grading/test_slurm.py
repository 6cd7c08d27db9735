"""`grade --slurm`, against Slurm itself."""

import json
import os
import shutil
import subprocess
import unittest

import slurm_cluster
from grading_support import (
    EXERCISE,
    PARTLY_RIGHT,
    RIGHT,
    needs_bubblewrap,
    needs_emulator,
    primer,
    read_grades,
    scratch_folder,
    write_tree,
)

from primer import paths, toolchain

# reference.py runs inside the task, so it can have Slurm cancel that task, as a lost node would.
LOSES_ITS_TASK = """
import os, pathlib, subprocess, time
for loss in sorted(pathlib.Path({losses!r}).glob("*"))[:1]:
    loss.unlink()
    task = "{{SLURM_ARRAY_JOB_ID}}_{{SLURM_ARRAY_TASK_ID}}".format(**os.environ)
    subprocess.run(["scancel", "--full", "--signal=KILL", task], check=True)
    time.sleep(60)
"""


@needs_bubblewrap
@needs_emulator
@unittest.skipUnless(slurm_cluster.INSTALLED, "needs slurmctld, slurmd and slurm-client")
class OnSlurm(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.settings = slurm_cluster.start(cls.addClassCleanup)

    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)
        self.download, self.out = self.scratch / "class", self.scratch / "results"
        write_tree(self.download, {"ada/vector_add.cu": RIGHT})
        self.exercise = shutil.copytree(EXERCISE.folder, self.scratch / "vector_add")
        (self.exercise / "solution.cu").unlink()
        manifest = self.exercise / "exercise.json"
        fields = {**json.loads(manifest.read_text()), "cases": [{"n": 33}, {"n": 600}]}
        manifest.write_text(json.dumps(fields))

    def grade(self, *words, exits=0, **settings):
        words = ("grade", self.download, self.exercise, "--out", self.out, "--seed", 1, *words)
        return primer(*words, exits=exits, env={**self.settings, **settings})

    def lose_tasks(self, count):
        losses = write_tree(self.scratch / "losses", dict.fromkeys(map(str, range(count)), ""))
        with (self.exercise / "reference.py").open("a") as reference:
            reference.write(LOSES_ITS_TASK.format(losses=str(losses)))

    def test_the_same_grades_and_feedback_as_a_local_run(self):
        files = {f"s{n}/vector_add.cu": f"error {n}" for n in range(10)}
        write_tree(self.download, {**files, "bob/vector_add.cu": PARTLY_RIGHT})
        shutil.copy(EXERCISE.solution, self.exercise)

        def reports():
            paths = [self.out / "grades.csv", *self.out.glob("feedback/*")]
            return {path.name: path.read_text() for path in paths}

        self.assertIn("an array of 2", self.grade("--slurm"))
        on_slurm = reports()
        self.assertEqual([r["total"] for r in read_grades(self.out).values()][:3], ["10", "5", "0"])
        shutil.rmtree(self.out)
        self.grade()
        self.assertEqual(reports(), on_slurm)

    def test_a_lost_task_is_tried_again(self):
        self.lose_tasks(1)
        self.assertIn("Trying those again", self.grade("--slurm"))
        self.assertEqual(read_grades(self.out)["ada"]["total"], "10")

    def test_a_task_that_is_always_lost_is_an_error_and_no_zero(self):
        self.lose_tasks(3)
        self.assertIn("lost 3 times", self.grade("--slurm", exits=1))
        row = read_grades(self.out)["ada"]
        self.assertEqual((row["total"], row["status"]), ("", "error"))

    def test_a_refusal_is_passed_on(self):
        said = self.grade("--slurm", "--slurm-option=--partition=absent", exits=1)
        self.assertRegex(said, "(?is)invalid partition.*Nothing was changed")

    def test_each_task_asks_for_a_gpu(self):
        """The emulator stands in for nvcc, outside the sandbox."""
        tools = scratch_folder(self.addCleanup)
        shutil.copytree(toolchain.cuemu().resolve().parents[1] / "lib/cuemu", tools / "lib/cuemu")
        nvcc = f"""#!/bin/sh
        [ "$1" = --list-gpu-code ] && echo sm_90 && exit
        while case $1 in -gencode*) shift ;; *) false ;; esac; do :; done
        exec "{tools}/bin/cuemu" "$@"
        """
        write_tree(tools, {"bin/nvcc": nvcc, "bin/cuemu": toolchain.cuemu().read_bytes()})
        for path in (tools, *tools.rglob("*")):
            path.chmod(0o755)
        settings = {"CUDACXX": str(tools / "bin/nvcc"), "PRIMER_BUILD": str(self.scratch / "build")}
        said = self.grade("--slurm", "--backend", "gpu", "--no-sandbox", **settings)
        self.assertEqual(read_grades(self.out)["ada"]["total"], "10")
        job = ["scontrol", "show", "job", said.partition("Slurm job ")[2].partition(",")[0]]
        shown = subprocess.check_output(job, env={**os.environ, **self.settings}, text=True)
        self.assertRegex(shown, r"TresPerNode=gres.gpu:1")

    @unittest.skipUnless(shutil.which("mpicxx"), "needs libopenmpi-dev and openmpi-bin")
    def test_the_mpi_lessons_script_starts_a_rank_for_each_task(self):
        lesson = paths.ROOT / "21_multi_gpu" / "mpi_ranks"
        build = [toolchain.cuemu(), "-ccbin=mpicxx", f"{lesson}.cu", "-o", lesson.name]
        subprocess.run(build, cwd=self.scratch, check=True)
        as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        job = ["sbatch", "--wait", "--output=said", "--nodes=1", "--ntasks-per-node=2"]
        job += ["--gpus-per-node=1", f"{lesson}.sbatch", "--n", "1000"]
        environment = {**os.environ, **self.settings, **as_root}
        done = subprocess.run(job, cwd=self.scratch, env=environment, timeout=120)
        said = (self.scratch / "said").read_text()
        self.assertEqual((done.returncode, said.count("Verified")), (0, 2), said)
        self.assertIn("Rank 1 of 2: 500 numbers from 500", said)
