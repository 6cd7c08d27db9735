"""Writes random kernels as one CUDA program: `program KERNEL LAUNCHES LINE CULPRIT INDEX`.

Only the last launch has the plant. Each step gets a line of its own, and learns its number here.
"""

from random_kernels import SPARE, TYPES, Access, Wait

STIRS = 300  # Long enough for other cores to join a launch.
STEP_TEXTS = {
    "load": "{{ {type} x = {element}; v = v * 31 + {fields}; }}",
    "store": "{element} = {value};",
    "update": "{element} += v;",
    "add": "atomicAdd(&{element}, v | 1);",
    "max": "atomicMax(&{element}, v);",
    "ticket": "v ^= atomicAdd(&{element}, v);",
    "float": "atomicAdd((float *)&{element}, (float)(v >> v % 24));",
    "print": 'printf("block %u has %u\\n", b, v);',
    "stir": f"for (int i = 0; i < {STIRS}; i++) v = v * 5 + 1;",
    "loose sum": "atomicAdd(&loose->sum, (float)(v >> v % 24));",
    "loose order": "atomicExch(&loose->order[atomicAdd(&loose->count, 1) % 4096], v);",
}


def access_text(step):
    count, width = TYPES[step.type]
    name = step.array.name
    pointer = name if step.type == step.array.type else f"(({step.type} *){name})"
    index = "plant.index" if not step.index else f"BENT({step.index})"
    cast = "(unsigned char)" if width == 1 else ""
    parts = ", ".join(f"{cast}(v + {i})" for i in range(count))
    return STEP_TEXTS[step.action].format(
        type=step.type,
        element=f"{pointer}[{index}]",
        fields="x" if count == 1 else " + ".join(f"x.{name}" for name in "xyzw"[:count]),
        value="v" if count == 1 else f"{step.type}{{{parts}}}",
    )


def step_text(step, kernel):
    if isinstance(step, Wait):
        skippers = kernel.threads if step.group == "block" or kernel.threads % 32 else 32
        return f"if (!PLANTED_FOR({skippers})) {step.text}" if step.plantable else step.text
    if not isinstance(step, Access):
        text, guard = STEP_TEXTS[step.action], step.guard
    else:
        text, guard = access_text(step), step.guard if step.index else "PLANTED"
    return text if guard == "1" else f"if ({guard}) {text}"


def add_kernel(lines, name, kernel):
    arrays = [array for array in kernel.arrays if array.space == "global"]
    parameters = "".join(f", {array.type} *{array.name}" for array in arrays)
    lines.append(f"__global__ void {name}(Plant plant, Loose *loose{parameters}) {{")
    for array in kernel.arrays:
        if array.space == "shared":
            count = array.count + SPARE
            lines.append(f"    __shared__ __align__(16) {array.type} {array.name}[{count}];")
        elif array.space == "dynamic":
            lines.append("    extern __shared__ uint4 dynamic[];")
            lines.append(f"    {array.type} *{array.name} = ({array.type} *)dynamic;")
    lines.append("    unsigned t = threadIdx.y * blockDim.x + threadIdx.x;")
    lines.append("    unsigned b = blockIdx.y * gridDim.x + blockIdx.x;")
    lines.append(f"    unsigned id = b * {kernel.threads} + t, v = id * 2654435761u;")
    lines.append(
        f"    for (int r = 0; r < {kernel.rounds}; r++) {{" if kernel.rounds > 1 else "    {"
    )
    for step in kernel.steps:
        step.line = len(lines) + 1
        lines.append(f"        {step_text(step, kernel)}")
    lines += ["    }", "}"]


def add_launcher(lines, name, kernel):
    arrays = [array for array in kernel.arrays if array.space == "global"]
    dynamic = sum(array.bytes for array in kernel.arrays if array.space == "dynamic")
    lines.append(f"static void {name}Run(int launches, Plant plant) {{")
    lines.append("    Loose *loose = allocate<Loose>(sizeof(Loose), sizeof(Loose), 0);")
    for array in arrays:
        filling = "0, 0" if array.factor is None else f"{array.used_bytes}, {array.factor}"
        lines.append(f"    auto {array.name} = allocate<{array.type}>({array.bytes}, {filling});")
    shape = f"dim3{kernel.grid}, dim3{kernel.block}, {dynamic}"
    arguments = "".join(f", {array.name}" for array in arrays)
    lines.append("    while (launches--)")
    lines.append(f"        {name}<<<{shape}>>>(launches ? Plant{{}} : plant, loose{arguments});")
    lines += [f'    show("{each.name}", {each.name}, {each.used_bytes});' for each in arrays]
    lines += ['    show("loose", loose, sizeof(Loose));', "}"]


def source_of(kernels):
    lines = ['#include "random_kernels.h"']
    for number, kernel in enumerate(kernels):
        add_kernel(lines, f"k{number}", kernel)
        add_launcher(lines, f"k{number}", kernel)
    launchers = ", ".join(f"k{number}Run" for number in range(len(kernels)))
    lines += [
        "int main(int, char **argv) {",
        f"    void (*runs[])(int, Plant) = {{{launchers}}};",
        "    Plant plant = {(unsigned)atoi(argv[3]), (unsigned)atoi(argv[4]), atoi(argv[5])};",
        "    runs[atoi(argv[1])](atoi(argv[2]), plant);",
        "}",
    ]
    return "\n".join(lines) + "\n"
