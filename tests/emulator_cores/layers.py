"""Finds where the runtime's source and object files break its layers."""

import graphlib
import os
import re
import subprocess
from collections import defaultdict

# From the bottom up. A file may use its own layer and those before it.
LAYERS = ["support", "symbols", "model", "memory", "report", "counters", "checks", "trace"]
LAYERS += ["workers", "streams", "host", "process", "hooks", "api", "libraries"]
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)


def sources_in(runtime):
    return sorted(path.relative_to(runtime) for path in runtime.rglob("*.[ch]"))


def includes(runtime):
    """(user, used, how) for each #include of one of the runtime's own files."""
    sources = {os.path.normpath(runtime / source): source for source in sources_in(runtime)}
    for source in sources.values():
        for name in INCLUDE.findall((runtime / source).read_text("utf-8")):
            places = [os.path.normpath(runtime / folder / name) for folder in (source.parent, "")]
            if used := next((sources[place] for place in places if place in sources), None):
                yield source, used, "includes"


def references(objects):
    """The same for each symbol that one object file takes from another. `objects` is by source."""
    needed, owners = [], {}
    sources = {str(file): source for source, file in objects.items()}
    listing = subprocess.check_output(["nm", "--extern-only", "-A", "-P", *sources], text=True)
    for line in listing.splitlines():
        file, _, entry = line.rpartition(": ")
        symbol, kind, *_ = entry.split()
        if kind in "Uvw":
            needed.append((sources[file], symbol))
        else:
            owners[symbol] = sources[file]
    return [(user, owners[name], f"uses {name} of") for user, name in needed if name in owners]


def cycle_among(arrows):
    """A header and its .c file count as one, since using either leads to the other."""
    graph = defaultdict(set)
    for user, used, _ in arrows:
        if user.with_suffix("") != used.with_suffix(""):
            graph[str(used.with_suffix(""))].add(str(user.with_suffix("")))
    try:
        graphlib.TopologicalSorter({name: sorted(graph[name]) for name in sorted(graph)}).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def problems(runtime, objects):
    found = []
    heights = {}
    for source in sources_in(runtime):
        if source.parts[0] in LAYERS:
            heights[source] = LAYERS.index(source.parts[0])
        elif source.name == "compiler_flags.h":  # It is for the driver, and uses nothing.
            heights[source] = -1
        else:
            found.append(f"{source} is in no layer")
        if not re.match(r"(//|/\*) \S", (runtime / source).read_text("utf-8")):
            found.append(f"{source} does not open with a comment")
    arrows = [*includes(runtime), *references(objects)]
    for user, used, how in arrows:
        if heights.get(used, -1) > heights.get(user, len(LAYERS)):
            found.append(f"{user} {how} {used}, in a higher layer")
    if cycle := cycle_among(arrows):
        found.append(f"these use each other: {' -> '.join(cycle)}")
    return found
