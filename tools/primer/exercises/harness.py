"""Writes the main() that calls an answer, from the function that the manifest declares."""

from __future__ import annotations

import re
from pathlib import Path

from primer.exercises import source
from primer.exercises.bundle import Bundle
from primer.exercises.model import STREAM, Exercise, Function, Parameter

MAIN = "checker-main.cu"  # No file of an exercise or an answer can have this name.
INPUT = "input.bin"
OUTPUT = "output.bin"
TIMES = "times.bin"
WITNESSED = "witness.bin"
SETUP_FAILED = 77

# The emulator names a buffer after the variable in the line that allocated it.
_ALLOCATE = {
    "device": "primerNote(cudaMalloc(&{name}, {bytes}));",
    "managed": "primerNote(cudaMallocManaged(&{name}, {bytes}));",
    "pinned": "primerNote(cudaMallocHost(&{name}, {bytes}));",
    "host": "{name} = ({type} *)malloc({bytes});",
}
_FREE = {"device": "cudaFree", "managed": "cudaFree", "pinned": "cudaFreeHost", "host": "free"}
_DEVICE_ARRAY = re.compile(r"__(managed|device|constant)__ [\w *]*?(\w+) \[")


def units(answer: Bundle) -> list[str]:
    """The files to give the compiler."""
    return [MAIN, *(f"checker-part{number}.cu" for number in range(len(answer.linked)))]


def files(exercise: Exercise, answer: Bundle, witnessed: bool) -> dict[str, str]:
    """Every source of the checking program, by file name, but for the author's own headers."""
    sources = dict(answer.files)
    if exercise.harness.is_file():
        sources["harness.cuh"] = source.read(exercise.harness)
    header = "witness.h" if witnessed else "harness.h"
    if witnessed:
        sources = {n: t.replace("<<<", "<<<PrimerLaunch() = ") for n, t in sources.items()}
    for name in ("harness.h", header):
        sources[name] = Path(__file__).with_name(name).read_text(encoding="utf-8")
    lines = [
        f'#include "{header}"',
        f"{exercise.function.declaration};",
        "static void primerWatchArrays(void);",
        "int main(void) {",
        *(f"    {statement}" for statement in _main(exercise.function)),
        "}",
        # The answer comes last, so that its macros cannot reach main(). It may have its own main().
        "#define main answerMain",
        f'#define PRIMER_ANSWER "{exercise.file_name}"',
        '#include "harness.cuh"' if "harness.cuh" in sources else "#include PRIMER_ANSWER",
        f"static void primerWatchArrays(void) {{{_watch_arrays(answer) if witnessed else ''}}}",
    ]
    sources[MAIN] = "\n".join(lines) + "\n"
    for number, (unit, name) in enumerate(zip(units(answer)[1:], answer.linked, strict=True)):
        sources[unit] = f'#include "{header}"\n#define main partMain{number}\n#include "{name}"\n'
    return sources


def _watch_arrays(answer: Bundle) -> str:
    """Arrays that are declared outside any braces, and so are never allocated."""
    outside, depth = [], 0
    for name in answer.files.keys() - answer.linked:
        for token in source.tokens(answer.files[name]):
            depth += (token == "{") - (token == "}")
            outside += [token] if depth == 0 else []
    arrays = dict(found[::-1] for found in _DEVICE_ARRAY.findall(" ".join(outside)))
    return "".join(
        f"primerWatchSymbol({name}, {int(space == 'managed')});"
        for name, space in sorted(arrays.items())
    )


def _main(function: Function) -> list[str]:
    return [
        f'FILE *primerInput = primerOpen("{INPUT}", "rb");',
        "primerWatchArrays();",
        "while (primerNextRound(primerInput)) {",
        *(f"    {statement}" for statement in _round(function)),
        "}",
        "return 0;",
    ]


def _round(function: Function) -> list[str]:
    arrays = [(p, p.layout.place) for p in function.parameters if p.layout]
    outputs = [(p, place) for p, place in arrays if p.is_output]
    streams = [p.name for p in function.parameters if p.type == STREAM]
    call = f"::{function.name}({', '.join(map(_argument, function.parameters))});"
    lines = [line for parameter in function.parameters for line in _set_up(parameter)]
    lines += [
        "primerBegin(primerInput);",
        call if function.returns == "void" else f"{function.returns} primerResult = {call}",
        "primerStopClock();",
        f'FILE *primerOutput = primerOpen("{OUTPUT}", "wb");',
        *(f"primerNote(cudaStreamSynchronize({name}));" for name in streams),
    ]
    # Results on the device may still be on their way. Any other kind is due when the call returns.
    if outputs and all(place == "device" for _, place in outputs):
        lines.append("primerNote(cudaDeviceSynchronize());")
    lines += [f"primerSave(primerOutput, {_span(p, place)});" for p, place in outputs]
    if function.returns != "void":
        lines.append("primerSave(primerOutput, &primerResult, sizeof primerResult, 0);")
    lines += [f"{_FREE[place]}({p.name});" for p, place in arrays]
    lines += [f"cudaStreamDestroy({name});" for name in streams]
    return [*lines, "primerFinish(primerOutput);"]


def _set_up(parameter: Parameter) -> list[str]:
    name = parameter.name
    if parameter.type == STREAM:
        return [f"{STREAM} {name};", f"primerNote(cudaStreamCreate(&{name}));"]
    if parameter.layout is None:
        return [f"{parameter.type} {name};", f"primerRead(primerInput, &{name}, sizeof {name});"]
    place = parameter.layout.place
    size = f"primer_{name}.offset + primer_{name}.bytes"
    return [
        f"PrimerExtent primer_{name} = primerReadExtent(primerInput);",
        f"{parameter.type} *{name} = NULL;",
        _ALLOCATE[place].format(name=name, type=parameter.type, bytes=size),
        f"primerFill(primerInput, {_span(parameter, place)});",
    ]


def _argument(parameter: Parameter) -> str:
    name = parameter.name
    return f"{name} + primer_{name}.offset / sizeof *{name}" if parameter.layout else name


def _span(parameter: Parameter, place: str) -> str:
    return f"{_argument(parameter)}, primer_{parameter.name}.bytes, {int(place == 'device')}"
