"""The runtime is layers: nothing in it uses what lies above, and no files use each other."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from cores_support import ROOT, SCRATCH
from layers import LAYERS, problems, sources_in

SOUND = {
    "support/text.h": "// Text.\nint length(void);\n",
    "support/text.c": '// Text.\n#include "text.h"\nint length(void) { return 1; }\n',
    "api/call.h": "// A call.\nint call(void);\n",
    "api/call.c": '// A call.\n#include "support/text.h"\nint call(void) { return length(); }\n',
}


def problems_of(runtime):
    """Compiles each file by itself, unoptimised, so that no reference is folded away."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    files = [source for source in sources_in(runtime) if source.suffix == ".c"]
    objects = {source: folder / f"{number}.o" for number, source in enumerate(files)}
    for source, file in objects.items():
        flags = ["-std=gnu11", "-D_GNU_SOURCE", f"-I{runtime}", f"-I{runtime.parent}/include"]
        subprocess.run(["cc", "-c", "-w", *flags, runtime / source, "-o", file], check=True)
    return problems(runtime, objects)


@unittest.skipUnless(shutil.which("nm") and shutil.which("cc"), "needs nm and cc")
class Layers(unittest.TestCase):
    maxDiff = None

    def test_the_runtime(self):
        runtime = ROOT / "emulator/runtime"
        self.assertEqual(problems_of(runtime), [])
        self.assertLessEqual(set(LAYERS), {source.parts[0] for source in sources_in(runtime)})

    def problems_with(self, files):
        runtime = Path(tempfile.mkdtemp(dir=SCRATCH))
        for name, text in (SOUND | files).items():
            (runtime / name).parent.mkdir(exist_ok=True)
            (runtime / name).write_text(text)
        return problems_of(runtime)

    def test_the_check_can_fail(self):
        self.assertEqual(self.problems_with({}), [])
        calls = "// Why.\nint {1}(void);\nint {0}(void) {{ return {1}(); }}\n".format
        cases = {
            "model/a.h includes api/call.h, in a higher layer": {
                "model/a.h": '// Why.\n#include "../api/call.h"\n'
            },
            "model/a.c uses call of api/call.c, in a higher layer": {
                "model/a.c": calls("a", "call")
            },
            "these use each other: model/b -> model/a -> model/b": {
                "model/a.c": calls("a", "b"),
                "model/b.c": calls("b", "a"),
            },
            "these use each other: host/b -> host/a -> host/b": {
                "host/a.h": '// Why.\n#include "host/b.h"\n',
                "host/b.h": '// Why.\n#include "host/a.h"\n',
            },
            "model/a.h does not open with a comment": {"model/a.h": "int a(void); // Late.\n"},
            "misc/a.h is in no layer": {"misc/a.h": "// Why.\n"},
        }
        for message, files in cases.items():
            with self.subTest(message):
                found = self.problems_with(files)
                self.assertEqual(
                    [sorted(set(each.split())) for each in found], [sorted(set(message.split()))]
                )
