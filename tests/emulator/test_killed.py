"""Whatever stops cuemu, each of its outputs is whole or absent."""

import os
import resource
import shutil
import signal
import stat
import subprocess

from cuemu_support import CUEMU, HELLO, HELLO_OUTPUT, RUNNER, CuemuTest, needs

# Stands in for g++ or ar. When it is about to write a file in out/, it writes the start of one and
# signals its process group, which is that of the cuemu that the test started. cuemu finishes an
# object itself, so with OBJECT set that is done to the compiler's.
TOOL = """#!/bin/sh
previous=""
for word do
    [ "$word" = -c ] && compiles=$OBJECT
    case $compiles:$previous:$word in *:-o:out/* | *:rcs:out/* | yes:-o:*)
        printf '\\177ELF' > "$word"
        chmod +x "$word"
        kill -s "$SIGNAL" 0 ;;
    esac
    previous=$word
done
exec "{real}" "$@"
"""
GOALS = {"program": [], "a.o": ["-c"], "liba.a": ["-lib"]}


class Killed(CuemuTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.out.mkdir()
        self.write("a.cu", HELLO)

    def start(self, *arguments, variables=(), **options):
        return subprocess.run(
            [*RUNNER, CUEMU, *arguments],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder), **dict(variables)},
            start_new_session=True,
            check=False,
            **options,
        )

    def stop(self, name, ending):
        for tool in ("g++", "ar"):
            self.write(f"tools/{tool}", TOOL.format(real=shutil.which(tool)))
            (self.folder / "tools" / tool).chmod(0o755)
        variables = {"PATH": f"{self.folder}/tools:{os.environ['PATH']}", "SIGNAL": ending.name[3:]}
        variables["OBJECT"] = "yes" if name == "a.o" else ""
        flags = [*GOALS[name], "-ccbin", "g++", "-o", f"out/{name}"]
        self.assertEqual(self.start("a.cu", *flags, variables=variables).returncode, -ending)

    @needs("g++")
    def test_a_kill_leaves_no_output_or_else_the_earlier_one(self):
        for name in GOALS:
            with self.subTest(name):
                self.stop(name, signal.SIGKILL)
                self.assertFalse((self.out / name).exists())
        self.build("a.cu", "-o", "out/program")
        self.stop("program", signal.SIGKILL)
        self.assertEqual(self.output_of("out/program"), HELLO_OUTPUT)

    @needs("g++")
    def test_a_signal_that_can_be_caught_leaves_nothing(self):
        self.stop("program", signal.SIGTERM)
        self.assertEqual(list(self.out.iterdir()), [])

    def test_a_write_that_fails_half_way_leaves_no_output(self):
        size = len(self.build("-E", "a.cu").encode())

        def limit():  # The preprocessed source fits; the rewritten one is longer.
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size + 16, size + 16))

        done = self.start("-cuda", "a.cu", "-o", "out/a.ii", preexec_fn=limit, capture_output=True)
        self.assertIn(b"cannot write out/a.", done.stderr)
        self.assertEqual((done.returncode, list(self.out.iterdir())), (1, []))

    def test_devices_are_written_and_never_replaced(self):
        (self.out / "null").symlink_to(os.devnull)
        self.build("-c", "a.cu", "-o", "out/null")
        self.assertTrue(stat.S_ISCHR((self.out / "null").stat().st_mode))
        with (self.out / "log").open("w+") as log:
            self.start("-MM", "a.cu", "-MF", "/dev/fd/1", stdout=log)
            self.assertEqual(log.read().split(), ["a.o:", "a.cu"])

    def test_an_output_that_cannot_be_written_is_named(self):
        for output in ("gone/a.o", "out"):
            done = self.cuemu("-c", "a.cu", "-o", output)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"{output}[:']")
