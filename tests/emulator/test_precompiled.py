"""The precompiled prelude changes nothing but the time that a compile takes."""

import shutil
from pathlib import Path

from cuemu_support import CUEMU, HELLO, HELLO_OUTPUT, CuemuTest, needs

CLASHES = "int malloc;\n__device__ int atomicAdd(int *, int) { int unused; return min(1); }\n"


@needs("g++")
class Precompiled(CuemuTest):
    def setUp(self):
        super().setUp()
        prefix, built = self.folder / 'my "tools" é', Path(CUEMU).resolve()
        home = prefix / "lib/cuemu"
        shutil.copytree(built.parents[1] / "lib/cuemu", home, ignore=lambda *_: ["precompiled"])
        self.stored = home / "precompiled"
        self.stored.mkdir()
        (prefix / "bin").mkdir()
        self.copy = shutil.copy(built, prefix / "bin")
        self.write("a.cu", HELLO)

    def cuemu(self, *arguments):
        return self.call(self.copy, *arguments, CUEMU_CXX="g++")

    def precompile(self):
        self.build("--precompile", self.write("empty.cu", "\n"))
        (file,) = self.stored.iterdir()
        return file

    def compiles(self, *arguments):
        return self.cuemu("-v", *arguments).stderr.count("c++-cpp-output")

    def test_objects_and_messages_are_the_same(self):
        def outcome():
            self.build("-c", "a.cu")
            return (self.folder / "a.o").read_bytes(), self.errors_for(CLASHES, "-Xcompiler=-Wall")

        without = outcome()
        self.precompile()
        self.assertEqual(outcome(), without)
        self.assertEqual([self.compiles("-c", name) for name in ("a.cu", "bad.cu")], [1, 1])

    def test_only_the_usual_flags_load_it_and_a_damaged_one_is_passed_over(self):
        file = self.precompile()
        for damaged in (file.read_bytes()[:100_000], b"from another g++"):
            file.write_bytes(damaged)
            self.assertEqual(self.compiles("a.cu", "-Xcompiler=-Wall,-Wextra"), 2)
            self.assertEqual(self.output_of(), HELLO_OUTPUT)
        for flag in ("-Dmalloc=other", "-std=c++20"):
            self.assertEqual(self.compiles("-c", "a.cu", flag), 1)
