"""A build that is killed while it writes a file must recover by itself on the next run."""

import os
import shutil
import signal
import subprocess
import sys
import unittest

from front_door import ROOT, PrimerTest

# Stands in for a compiler. While the file `armed` exists, it writes half of the output whose name
# has that file's text in it, and kills its process group, which is the test's own child's.
COMPILER = """#!/bin/sh
previous=""
for word do
    if [ "$previous" = -o ] && [ -e "{armed}" ] && echo "$word" | grep -q -f "{armed}"; then
        rm "{armed}"
        printf '\\177ELF' > "$word"
        chmod +x "$word"
        kill -KILL 0
    fi
    previous=$word
done
exec "{real}" "$@"
"""


class KilledBuild(PrimerTest):
    def setUp(self):
        super().setUp()
        self.course = self.scratch / "my course"
        for folder in ("cmake", "common", "tools"):
            shutil.copytree(ROOT / folder, self.course / folder)
        shutil.copy(ROOT / "CMakeLists.txt", self.course)
        self.launcher = shutil.copy(ROOT / "primer", self.course)
        self.write("my course/20_toy/toy.cu", "int main() { return 7; }\n")
        self.lists = self.write("my course/20_toy/CMakeLists.txt", "primer_program(toy)\n")
        self.armed = self.scratch / "armed"

    def compiler(self, name, real):
        return self.write(name, COMPILER.format(armed=self.armed, real=real), 0o755)

    def killed_at(self, output, *command):
        self.armed.write_text(output)
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, start_new_session=True
        )
        self.assertEqual(done.returncode, -signal.SIGKILL, done.stdout + done.stderr)

    def test_primer_killed_while_configuring_compiling_and_regenerating(self):
        run = [sys.executable, self.launcher, "run", "toy"]
        self.environment["PRIMER_CUEMU"] = str(self.compiler("cuemu", os.environ["PRIMER_CUEMU"]))
        self.environment["CC"] = str(self.compiler("cc", shutil.which("cc")))
        self.killed_at("cmTC_", *run)
        self.killed_at("bin/toy", *run)
        self.assertIn("cut short", self.primer(7, "run", "toy").stderr)

        # CMake runs again inside the next build, and dies with two of its files half written.
        self.lists.write_text(f"""primer_program(toy)
            if(EXISTS "{self.armed}")
              file(REMOVE "{self.armed}")
              file(WRITE "${{PROJECT_BINARY_DIR}}/Makefile" "half a ru")
              file(WRITE "${{PROJECT_BINARY_DIR}}/programs.txt" "20_t")
              execute_process(COMMAND sh -c "kill -KILL 0")
            endif()""")
        self.killed_at("no output", *run)
        self.primer(7, "run", "toy")

        (self.scratch / "build/emulator/primer.configured").write_text("['-S', '/ho")
        self.assertNotIn("cut short", self.primer(7, "run", "toy").stderr)

    def test_primer_killed_while_it_links_a_file_of_ones_own(self):
        file = self.write("homework.cu", "int main() { return 7; }\n")
        self.environment["CUEMU_CXX"] = str(self.compiler("c++", shutil.which("c++")))
        self.environment["TMPDIR"] = str(self.scratch)
        self.killed_at("/homework", sys.executable, self.launcher, "run", file)
        self.primer(7, "run", file)

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_cmake_alone_killed_while_nvcc_compiles_and_while_it_links(self):
        build = self.scratch / "build"
        self.environment["CUDACXX"] = str(self.compiler("nvcc", shutil.which("nvcc")))
        self.environment["CUDAHOSTCXX"] = str(self.compiler("g++", shutil.which("g++")))
        settings = ["-DPRIMER_BACKEND=gpu", "-DCMAKE_CUDA_ARCHITECTURES=80", "-GUnix Makefiles"]
        settings.append(f"-DPRIMER_CUEMU={os.environ['PRIMER_CUEMU']}")
        quietly = {"env": self.environment, "check": True, "stdout": subprocess.DEVNULL}
        subprocess.run(["cmake", "-S", self.course, "-B", build, *settings], **quietly)
        self.killed_at("toy.cu.o", "cmake", "--build", build)
        self.killed_at("bin/toy", "cmake", "--build", build)
        subprocess.run(["cmake", "--build", build], **quietly)
        self.assertEqual(subprocess.run([build / "bin/toy"]).returncode, 7)
