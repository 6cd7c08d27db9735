"""Clones, builds, installs and packages once; deletes the clone; then uses both results."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from scratch_checkout import ROOT, make_repository

NOBODY = 65534
TOOLS = ("python3", "cmake")
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("PRIMER_")}
ENVIRONMENT["PRIMER_BACKEND"] = "emulator"


def run(*command, code=0, environment=ENVIRONMENT, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=environment, **options
    )
    if done.returncode != code:
        raise AssertionError(f"{command} gave {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def listing(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@unittest.skipUnless(shutil.which("git"), "needs git")
class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="primer-install-")
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        cls.scratch.chmod(0o755)
        cls.url = make_repository(cls.scratch / "origin")
        clone, build = cls.scratch / "clone", cls.scratch / "clone" / "build"
        run("git", "clone", cls.url, clone)
        run("cmake", "-S", clone, "-B", build, "-DPRIMER_BACKEND=emulator", "-DPRIMER_ONLY=none")
        run("cmake", "--build", build, "--parallel", os.cpu_count())
        run("cmake", "--install", build, "--prefix", cls.scratch / "my prefix")
        run("cpack", cwd=build)
        run("tar", "-xzf", *build.glob("*.tar.gz"), cwd=cls.scratch)
        shutil.rmtree(clone)
        cls.prefixes = [cls.scratch / "my prefix", *cls.scratch.glob("cuda-primer-*")]
        run("chmod", "-R", "a+rX,a-w", *cls.prefixes)
        cls.addClassCleanup(run, "chmod", "-R", "u+w", *cls.prefixes)

    def student(self, prefix):
        """Runs the installed primer in a new home. Root ignores read-only, so it steps down."""
        home = Path(tempfile.mkdtemp(dir=self.scratch))
        home.chmod(0o777)
        environment = ENVIRONMENT | {"HOME": str(home), "XDG_CACHE_HOME": ""}
        options = {}
        if os.getuid() == 0 and all(shutil.which(tool, path="/usr/bin") for tool in TOOLS):
            environment["PATH"] = "/usr/bin:/bin"
            options = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        return home, lambda *words, code=0: run(
            prefix / "bin/primer", *words, code=code, environment=environment, cwd=home, **options
        )

    def test_primer_works_from_any_folder(self):
        self.assertEqual(len(self.prefixes), 2)
        for prefix in self.prefixes:
            before = listing(prefix)
            home, primer = self.student(prefix)
            self.assertIn("Verified", primer("run", "vector_add"))
            shutil.copy(ROOT / "tests/install/consumer/app.cu", home)
            self.assertIn("Verified", primer("run", "app.cu"))
            name = json.loads(primer("list", "--json"))[0]["name"]
            primer("start", name)
            primer("check", name, code=1)
            (home / "work" / f"{name}.cu").write_text(primer("solution", name))
            primer("check", name)
            self.assertEqual(listing(prefix), before)

    def consume(self, *settings):
        build = tempfile.mkdtemp(dir=self.scratch)
        run("cmake", "-S", ROOT / "tests/install/consumer", "-B", build, *settings)
        run("cmake", "--build", build)
        self.assertIn("Arrays match: 3 elements", run(Path(build) / "app"))

    def test_headers_with_cuemu(self):
        for prefix in self.prefixes:
            self.consume(f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCUEMU={prefix}/bin/cuemu")
        self.consume(f"-DREPOSITORY={self.url}", f"-DCUEMU={self.prefixes[0]}/bin/cuemu")

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_headers_with_nvcc(self):
        self.consume(f"-DCMAKE_PREFIX_PATH={self.prefixes[1]}")
        self.consume(f"-DREPOSITORY={self.url}")
