"""Broken installations, played by stand-ins for nvcc and the driver."""

import os
import re
import shutil
import subprocess

from front_door import ROOT, PrimerTest

# Lists CUDA 13's architectures, and "compiles" by copying the script `probe` beside it.
NVCC = """#!/bin/sh
case $1 in
--version) echo "Cuda compilation tools, release 13.0, V13.0.88" ;;
--list-gpu-code) printf 'sm_%s\\n' 75 80 86 90 100 120 ;;
*) for output; do :; done; cp "$(dirname "$0")/probe" "$output" ;;
esac
"""
TOO_NEW = "host_config.h:143: error: #error -- unsupported GNU version! gcc versions later than 15 \
are not supported! The nvcc flag"


class Installation(PrimerTest):
    def setUp(self):
        super().setUp()
        self.environment |= {"PRIMER_BACKEND": "auto", "PRIMER_ALWAYS_PROBE": "1"}

    def pretend(self, probe, nvcc=NVCC):
        self.write("cuda/probe", f"#!/bin/sh\n{probe}\n", 0o755)
        self.environment["CUDACXX"] = str(self.write("cuda/nvcc", nvcc, 0o755))

    def choice(self, requested):
        command = ["cmake", f"-DPRIMER_BACKEND={requested}", f"-DSCRATCH={self.scratch}/probes"]
        command += ["-P", ROOT / "cmake/PrimerBackend.cmake"]
        text = subprocess.check_output(command, env=self.environment, text=True)
        answer = dict(re.findall(r"-- (\w+)=(.*)", text))
        return answer["USES"], answer["ARCHITECTURES"]

    def test_working_gpus(self):
        self.pretend("echo 86 Small; echo 90 Big; echo 90 Big")
        self.assertEqual(self.choice("auto"), ("gpu", "86;90"))
        self.assertEqual(self.choice("emulator"), ("emulator", ""))
        self.assertIn("Ready. Back end: gpu (found Small, Big", self.primer(0, "doctor").stdout)

    def test_gpu_newer_than_the_toolkit_gets_ptx(self):
        self.pretend("echo 130 Future")
        self.assertEqual(self.choice("auto"), ("gpu", "120"))

    def test_gpu_older_than_the_toolkit(self):
        self.pretend('echo 61 Old; [ -z "$1" ]')
        self.assertEqual(self.choice("auto")[0], "emulator")
        text = self.primer(1, "doctor", "--backend", "gpu").stdout
        self.assertRegex(text, r"PROBLEM +GPU +Old \(sm_61\).*no code.*\n +fix: install an older")

    def test_cuda_11_is_too_old(self):
        self.pretend("echo 86 Fine", NVCC.replace("13.0", "11.8"))
        self.assertEqual(self.choice("auto")[0], "emulator")
        text = self.primer(0, "doctor").stdout
        self.assertIn("Back end: emulator (the toolkit, CUDA 11.8, is too old", text)

    def test_gpu_back_end_never_falls_back(self):
        self.pretend("echo cudaErrorNoDevice >&2; exit 1")
        self.assertEqual(self.choice("auto"), ("emulator", ""))
        every_generation = "75-real;80-real;90-real;100-real;120-real;120-virtual"
        self.assertEqual(self.choice("gpu"), ("gpu", every_generation))

    def test_no_nvcc(self):
        self.environment["CUDACXX"] = "no-such-nvcc"
        self.assertIn("emulator (nvcc was not found)", self.primer(0, "doctor").stdout)
        self.assertIn("needs nvcc", self.primer(1, "run", "--backend", "gpu").stderr)

    def test_no_cccl(self):
        self.environment |= {"CUDACXX": "no-such-nvcc", "CUEMU_CCCL": str(self.scratch)}
        text = self.primer(0, "doctor").stdout
        self.assertRegex(text, r"Thrust .*not found\n +fix: python3 -m pip install")

    def test_compiler_too_new(self):
        self.pretend("", NVCC.replace("*) for", f"*) echo '{TOO_NEW}'; exit 1; for"))
        text = self.primer(0, "doctor").stdout
        self.assertRegex(text, r"too new.*later than 15.*\n +fix: .*NVCC_CCBIN")
        self.assertIn("Back end: emulator (nvcc cannot compile", text)

    def test_no_compiler_and_no_cmake(self):
        self.environment |= {"PATH": str(self.scratch), "CXX": ""}
        text = self.primer(1, "doctor").stdout
        self.assertIn("no C++ compiler was found", text)
        self.assertRegex(text, "PROBLEM +CMake +not found")
        self.assertIn("Install CMake", self.primer(1, "run").stderr)


class Sandbox(PrimerTest):
    def diagnosis(self, bwrap):
        """With no compiler in sight, so that the sandbox is all that is tried."""
        self.scratch.chmod(0o755)
        self.write("prlimit", "", 0o755)
        if bwrap:
            self.write("bwrap", f"#!/bin/sh\n{bwrap}\n", 0o755)
        self.environment |= {"PATH": str(self.scratch), "CXX": ""}
        return self.primer(1, "doctor").stdout

    def test_it_is_tried_and_not_just_looked_for(self):
        self.assertRegex(self.diagnosis(""), r"absent +bubblewrap.*\n.*apt install bubblewrap")
        self.assertRegex(self.diagnosis("exit 0"), "ok +bubblewrap ran a program")
        self.assertRegex(self.diagnosis("echo no >&2; exit 1"), "PROBLEM +bubblewrap.*start: no")

    def test_the_remedy_for_apparmor(self):
        text = self.diagnosis("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
        self.assertRegex(text, r"AppArmor.*Ubuntu 24.04.*\n.*userns,.*\n.*apparmor_parser -r")


class Driver(PrimerTest):
    """The real nvcc and runtime, with a libcuda that reports a version and nothing else."""

    def diagnosis(self, version):
        if not shutil.which("nvcc"):
            self.skipTest("needs nvcc")
        source = f"int cuDriverGetVersion(int *v) {{ *v = {version}; return 0; }}"
        library = self.scratch / "libcuda.so.1"
        command = ["cc", "-shared", "-fPIC", self.write("driver.c", source), "-o", library]
        subprocess.run(command, check=True)
        self.environment["LD_LIBRARY_PATH"] = f"{self.scratch}:{os.getenv('LD_LIBRARY_PATH', '')}"
        return self.primer(1, "doctor", "--backend", "gpu").stdout

    def test_too_old(self):
        self.assertIn("the driver is too old: it supports CUDA 11.4", self.diagnosis(11040))

    def test_missing(self):
        self.assertIn("no NVIDIA driver is installed", self.diagnosis(0))
