"""The settings with which clangd reads CUDA in a folder outside the course."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from primer import paths

SETTINGS = ".clangd"

_FLAGS = Path(__file__).with_name("clangd") / "compile_flags.txt"
_TEMPLATE = """\
# Lets clangd read CUDA with the emulator's headers. `primer editor` wrote it, for this machine.
CompileFlags:
  Add: {headers}
  Remove: [--host]
---
If:
  PathMatch: .*\\.(cpp|cc|cxx|hpp)
CompileFlags:
  Add: [-std=gnu++17]
---
If:
  PathMatch: .*\\.(cu|cuh|h)
CompileFlags:
  CompilationDatabase: None # It would have nvcc's flags.
  Add: {cuda}
Diagnostics:
  UnusedIncludes: None
  Suppress: [asm_invalid_output_constraint, asm_invalid_input_constraint, ref_bad_target]
"""


def is_covered(folder: Path) -> bool:
    """clangd looks upwards, so the course's own file serves every folder in it."""
    return folder.resolve().is_relative_to(paths.ROOT)


def settings(folders: Sequence[Path] = (), macros: Sequence[str] = ()) -> str:
    """The arguments are the project's own -I and -D."""
    headers = [f"-I{folder.resolve()}" for folder in folders] + [f"-D{macro}" for macro in macros]
    cuda = []
    for flag in _FLAGS.read_text(encoding="utf-8").split():
        if folder := re.fullmatch(r"(-I|-isystem)(.+)", flag):
            headers.append(f"{folder[1]}{(_FLAGS.parent / folder[2]).resolve()}")
        else:
            cuda.append(flag)
    return _TEMPLATE.format(headers=json.dumps(headers, ensure_ascii=False), cuda=json.dumps(cuda))
