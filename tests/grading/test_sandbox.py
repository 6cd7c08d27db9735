"""The guards around untrusted code, tried by probe.c on files and a listener made here."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock

from grading_support import needs_bubblewrap, scratch_folder, write_tree

from primer.exercises.runner import Command
from primer.grading import syscalls, watchdog
from primer.grading.bubblewrap import View
from primer.grading.limits import MIB, Limits
from primer.grading.sandbox import GraderError, Sandbox, Settings

PR_SET_DUMPABLE = 4
LIMITS = Limits(memory=64 * MIB, processes=12, disk=4 * MIB, files=20)


@unittest.skipUnless(sys.platform == "linux" and shutil.which("cc"), "needs Linux and cc")
class Probing(unittest.TestCase):
    view = None

    @classmethod
    def setUpClass(cls):
        cls.tools = scratch_folder(cls.addClassCleanup)
        cls.probe = cls.tools / "probe"
        subprocess.run(["cc", Path(__file__).with_name("probe.c"), "-o", cls.probe], check=True)
        for path in (cls.tools, cls.probe):
            path.chmod(0o755)

    def own_folder(self):
        return Path(tempfile.mkdtemp(dir=scratch_folder(self.addCleanup)))

    def attempt(self, what, argument, stage="run", view=None, seconds=60, gpu=False, **limits):
        folder = self.own_folder()
        command = Command(
            stage, (str(self.probe), what, str(argument)), folder, (self.tools,), seconds
        )
        self.sandbox = Sandbox(Settings(view or self.view, replace(LIMITS, **limits)))
        outcome = self.sandbox.run(replace(command, gpu=gpu))
        self.assertEqual(watchdog.children(os.getpid()), [])
        return outcome

    def assert_denied(self, what, argument, **options):
        outcome = self.attempt(what, argument, **options)
        self.assertEqual((outcome.status, outcome.stopped), (1, None), (what, argument))

    def assert_allowed(self, what, argument, **options):
        outcome = self.attempt(what, argument, **options)
        self.assertEqual((outcome.status, outcome.stopped), (0, None), (what, argument, outcome))

    def public_folder(self):
        """Open to every user, so that only the sandbox can be what hides it."""
        folder = write_tree(scratch_folder(self.addCleanup), {"a": "", "b": "", "private/c": ""})
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o777)
        return folder


class Guards:
    """What holds with and without bubblewrap."""

    def test_exit_codes_come_through(self):
        for code in (0, 1, 127):
            self.assertEqual(self.attempt("exit", code).status, code)
        self.assertIn(self.attempt("raise", signal.SIGSEGV.value).status, (-11, 139))
        self.assertFalse(self.sandbox.may_have_starved)
        self.attempt("raise", signal.SIGKILL.value)
        self.assertTrue(self.sandbox.may_have_starved)

    def test_time(self):
        self.assertEqual(self.attempt("spin", 20, seconds=0.2).stopped, "time")
        self.assertEqual(self.attempt("sleep", 20, seconds=0.2).stopped, "time")
        self.assertEqual(self.attempt("sleep", 20, "compile", compile_seconds=0.2).stopped, "time")

    def test_memory_of_all_processes_together(self):
        for stage in ("compile", "run"):
            self.assertEqual(self.attempt("memory", 100, stage).stopped, "memory")
        self.assertEqual(self.attempt("memory", 20, seconds=0.3).stopped, "time")

    def test_processes(self):
        outcome = self.attempt("fork", 40)
        self.assertEqual(outcome.stopped, "processes")
        self.assert_allowed("fork-and-leave", 3)

    def test_output(self):
        for what, amount in (("flood", 8), ("one-file", 8), ("files", 8), ("deleted-files", 8)):
            self.assertEqual(self.attempt(what, amount).stopped, "output", what)
        self.assertEqual(self.attempt("empty-files", 40).stopped, "output")
        self.assert_allowed("files", 2)

    def test_network(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
            self.assert_denied("connect", port)
            if self.view:
                self.assert_denied("connect", port, stage="compile")
            listener.setblocking(False)
            self.assertRaises(BlockingIOError, listener.accept)
            subprocess.run([self.probe, "connect", str(port)], check=True)

    def test_calls_that_only_a_compiler_needs(self):
        for what in ("mkdir", "symlink", "map-shared"):
            self.assert_denied(what, "name")
            self.assert_allowed(what, "name", stage="compile")

    def test_environment(self):
        with mock.patch.dict(os.environ, COURSE_TOKEN="example"):
            self.assert_denied("getenv", "COURSE_TOKEN")
        self.assert_allowed("getenv", "PATH")

    def test_an_answer_is_told_to_take_one_core(self):
        command = Command("run", ("printenv", "CUEMU_THREADS"), self.own_folder(), (), 60)
        with mock.patch.dict(os.environ, CUEMU_THREADS="8"):
            self.assertEqual(Sandbox(Settings(self.view)).run(command).stdout, "1\n")


@needs_bubblewrap
class WithBubblewrap(Guards, Probing):
    view = View((), ())

    def test_the_kernel_refuses_more_processes(self):
        with mock.patch.object(watchdog, "SAMPLE_SECONDS", 600):
            started = int(self.attempt("fork-and-leave", 40).stdout)
        self.assertIn(started, range(1, LIMITS.processes))

    def test_when_the_grader_is_an_ordinary_user(self):
        child = os.fork()
        if child == 0:
            try:
                if os.geteuid() == 0:
                    os.setgroups([])
                    os.setgid(19_999)
                    os.setuid(19_999)
                    syscalls.prctl(PR_SET_DUMPABLE, 1)  # As after a login; else /proc is closed.
                self.test_the_kernel_refuses_more_processes()
                self.test_only_its_own_folder()
                self.test_memory_of_all_processes_together()
                self.doCleanups()
                os._exit(0)
            finally:
                traceback.print_exc()
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_only_its_own_folder(self):
        folder = self.public_folder()
        for stage in ("compile", "run"):
            self.assert_denied("read", folder / "a", stage=stage)
            self.assert_denied("read", __file__, stage=stage)
            self.assert_allowed("write", "mine", stage=stage)
        for place in (folder, self.tools, Path("/"), Path("/dev/shm")):
            self.assert_denied("write", place / "primer-test-file")

    def test_secrets_inside_a_visible_folder(self):
        folder = self.public_folder()
        hidden = (folder / "b", folder / "private", folder / "private" / "c")
        view = View((folder,), hidden)
        self.assert_allowed("read", folder / "a", view=view)
        self.assert_denied("write", folder / "a", view=view)
        self.assert_denied("read", folder / "b", view=view)
        self.assert_denied("read", folder / "private" / "c", view=view)
        self.assert_denied("write", folder / "private" / "new", view=view)

    def test_only_a_run_on_the_gpu_sees_the_drivers_folder(self):
        driver, other = write_tree(self.public_folder(), {"libcuda.so.1": ""}), self.public_folder()
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=f"{driver}:{other}"):
            self.assert_allowed("read", driver / "a", gpu=True)
            self.assert_denied("read", other / "a", gpu=True)
            self.assert_denied("read", driver / "a")

    def test_a_sandbox_that_does_not_start_is_the_graders_failure(self):
        folder = self.own_folder()
        command = Command("run", ("true",), folder, (folder / "absent",), 60)
        with self.assertRaisesRegex(GraderError, "did not start.*absent"):
            Sandbox(Settings(self.view)).run(command)


class WithoutBubblewrap(Guards, Probing):
    def test_root_gives_up_its_rights(self):
        secret = self.public_folder() / "a"
        self.assert_allowed("read", secret)
        secret.chmod(0o600 if os.geteuid() == 0 else 0)
        self.assert_denied("read", secret)


class SystemCallNumbers(unittest.TestCase):
    def test_against_the_kernels_headers(self):
        headers = {"x86_64": "*/asm/unistd_64.h", "aarch64": "asm-generic/unistd.h"}
        found = {machine: list(Path("/usr/include").glob(p)) for machine, p in headers.items()}
        if not any(found.values()):
            self.skipTest("needs the kernel's headers")
        for column, machine in enumerate(syscalls.ARCHITECTURES):
            for header in found[machine]:
                defined = dict(re.findall(r"#define __NR(?:3264)?_(\w+) (\d+)", header.read_text()))
                for name, numbers in syscalls.NUMBERS.items():
                    if name in defined or name not in ("fchmodat2", "memfd_secret"):  # Recent.
                        self.assertEqual(str(numbers[column]), str(defined.get(name)), name)
