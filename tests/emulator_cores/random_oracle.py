"""What a random kernel must print, and which mistakes a plant makes, found by brute force."""

import functools
import itertools
import struct
import zlib
from collections import defaultdict, namedtuple

from random_kernels import GROUPS, TYPES, Access, Wait, size_of
from random_source import STIRS

Plant = namedtuple("Plant", "step culprit index")
Touch = namedtuple("Touch", "time id step bytes")
Mistake = namedtuple("Mistake", "kind lines about")
NO_PLANT = Plant(None, 0, 0)
ON_THE_HOST = frozenset()
ATOMICS = ("add", "max", "ticket", "float")
WORD = 1 << 32


class Unclear(Exception):
    """The emulator's documented allowances leave this plant's verdict open."""


@functools.cache
def formula(text):
    return eval(f"lambda t, b, id: {text.replace('/', '//')}")


def evaluate(text, kernel, thread):
    return formula(text)(thread % kernel.threads, thread // kernel.threads, thread)


def bytes_used(kernel, step, thread, plant):
    """None if the thread does not take the step."""
    planted = plant.step is step and plant.culprit == thread
    if not (evaluate(step.guard, kernel, thread) if step.index else planted):
        return None
    index = plant.index if planted else evaluate(step.index, kernel, thread)
    return range(index * size_of(step.type), (index + 1) * size_of(step.type))


def skips(kernel, step, thread, plant):
    together = kernel.threads if step.group == "block" or kernel.threads % 32 else 32
    return plant.step is step and plant.culprit // together == thread // together


def as_float(bits):
    return struct.unpack("f", struct.pack("I", bits))[0]


def as_bits(number):
    return struct.unpack("I", struct.pack("f", number))[0]


def perform(step, old, v):
    """The new fields of the element, and the thread's new value."""
    match step.action:
        case "load":
            return old, (v * 31 + sum(old)) % WORD
        case "store":
            return [(v + i) % WORD for i in range(len(old))], v
        case "update":
            return [old[0] + v], v
        case "add":
            return [old[0] + (v | 1)], v
        case "max":
            return [max(old[0], v)], v
        case "ticket":
            return [old[0] + v], v ^ old[0]
    return [as_bits(as_float(old[0]) + as_float(as_bits(v >> v % 24)))], v


class Simulation:
    """Takes the blocks in order, and each step for all of a block's threads."""

    def __init__(self, kernel, launches, plant):
        self.kernel, self.lines, self.stored = kernel, [], {}
        self.memory = {
            array: bytearray(i * (array.factor or 0) % 251 for i in range(array.bytes))
            for array in kernel.arrays
        }
        for each in [*[NO_PLANT] * (launches - 1), plant]:
            for first in range(0, kernel.blocks * kernel.threads, kernel.threads):
                values = {i: i * 2654435761 % WORD for i in range(first, first + kernel.threads)}
                for time, step in enumerate(kernel.steps * kernel.rounds):
                    values = {i: self.take(time, step, i, values, each) for i in values}
        for array in (array for array in kernel.arrays if array.space == "global"):
            self.lines.append(
                f"{array.name} {zlib.adler32(self.memory[array][: array.used_bytes])}"
            )

    def take(self, time, step, thread, values, plant):
        kernel, v = self.kernel, values[thread]
        if isinstance(step, Wait):
            if step.shuffles and not skips(kernel, step, thread, plant):
                return (v + 3 * values[thread ^ GROUPS[step.group][2]]) % WORD
        elif not isinstance(step, Access):
            if step.action == "print" and evaluate(step.guard, kernel, thread):
                self.lines.append(f"block {thread // kernel.threads} has {v}")
            if step.action == "stir" and evaluate(step.guard, kernel, thread):
                return (v * 5**STIRS + (5**STIRS - 1) // 4) % WORD
        elif used := bytes_used(kernel, step, thread, plant):
            memory, (count, width) = self.memory[step.array], TYPES[step.type]
            layout = f"{count}{' BH I   Q'[width]}"
            new, v = perform(step, struct.unpack_from(layout, memory, used.start), v)
            struct.pack_into(layout, memory, used.start, *(each % 256**width for each in new))
            self.stored[time, thread] = dict(zip(used, memory[used.start : used.stop], strict=True))
        return v


def touches(kernel, array, threads, plant):
    for time, step in enumerate(kernel.steps * kernel.rounds):
        if isinstance(step, Access) and step.array is array:
            for thread in threads:
                if used := bytes_used(kernel, step, thread, plant):
                    yield Touch(time, thread, step, used)


def comes_before(kernel, first, second, plant):
    if first.id // kernel.threads != second.id // kernel.threads or first.time >= second.time:
        return False
    start, informed = first.id - first.id % kernel.threads, {first.id}
    for step in (kernel.steps * kernel.rounds)[first.time : second.time]:
        if isinstance(step, Wait) and not skips(kernel, step, first.id, plant):
            if step.group == "block":
                return True
            group = formula(GROUPS[step.group][1])
            met = {group(thread - start, 0, 0) for thread in informed}
            informed = {start + t for t in range(kernel.threads) if group(t, 0, 0) in met}
    return second.id in informed


def style_of(touch):
    return (
        "atomic"
        if touch.step.action in ATOMICS
        else "read"
        if touch.step.action == "load"
        else "write"
    )


def races(kernel, first, second, plant):
    styles = {style_of(first), style_of(second)}
    if first.id == second.id or styles in ({"read"}, {"atomic"}):
        return False
    return not comes_before(kernel, *sorted([first, second], key=lambda each: each.time), plant)


def describe_race(kernel, first, second):
    where = "between blocks"
    if first.id // kernel.threads == second.id // kernel.threads:
        one_warp = first.id % kernel.threads // 32 == second.id % kernel.threads // 32
        where = "within a warp" if one_warp else "between warps"
    return where, "-".join(sorted([style_of(first), style_of(second)]))


def mistakes_in(kernel, array, launches, plant):
    """Only what the culprit's block does can be wrong, as the kernel is right without the plant."""
    start = plant.culprit - plant.culprit % kernel.threads
    block, is_global = range(start, start + kernel.threads), array.space == "global"
    threads = range(kernel.blocks * kernel.threads) if is_global else block
    filled = array.used_bytes if is_global and (array.factor is not None or launches > 1) else 0
    everything, by_byte = list(touches(kernel, array, threads, plant)), defaultdict(list)
    for touch in everything:
        for byte in touch.bytes:
            by_byte[byte].append(touch)
    stored = {byte for touch in everything if style_of(touch) != "read" for byte in touch.bytes}
    if is_global and not stored.issuperset(range(filled, array.used_bytes)):
        yield Mistake("uninitialized-read", ON_THE_HOST, (None, size_of(array.type) < 4))
    for touch in (touch for touch in everything if touch.id in block):
        line = touch.step.line
        if touch.bytes.start < 0 or touch.bytes.stop > array.bytes:
            if 0 <= touch.bytes.start < array.bytes:
                raise Unclear  # Its first fields are inside.
            yield Mistake("out-of-bounds", frozenset([line]), ())
            continue
        if touch.step.action != "store" and touch.bytes.stop > filled:
            written = [
                byte < filled
                or any(
                    other.step.action != "load" and comes_before(kernel, other, touch, plant)
                    for other in by_byte[byte]
                )
                for byte in touch.bytes
            ]
            if not all(written):
                yield Mistake("uninitialized-read", frozenset([line]), (touch, any(written)))
        if isinstance(plant.step, Wait) or (touch.step, touch.id) == plant[:2]:
            others = dict.fromkeys(itertools.chain(*(by_byte[byte] for byte in touch.bytes)))
            for other in (other for other in others if races(kernel, touch, other, plant)):
                kind = "global-race" if is_global else "shared-race"
                yield Mistake(kind, frozenset([line, other.step.line]), (touch, other))


def is_excusable(kernel, launches, plant, race):
    first, second = race.about
    if first.step.action == second.step.action == "store":  # Equal values do not race.
        if first.step.type == second.step.type and TYPES[first.step.type][1] >= 4:
            return False  # Whole words are too seldom equal to be worth a simulation.
        stored = Simulation(kernel, launches, plant).stored
        ours, theirs = stored[first.time, first.id], stored[second.time, second.id]
        return all(theirs.get(byte, value) == value for byte, value in ours.items())
    if (style_of(first) == "atomic") != (style_of(second) == "atomic"):
        # A thread may peek before its own atomic, and reset a counter after it.
        plain = second if style_of(first) == "atomic" else first
        own = touches(kernel, plain.step.array, [plain.id], plant)
        return any(style_of(each) == "atomic" and {*each.bytes} & {*plain.bytes} for each in own)
    return False


def verdict(kernel, launches, plant):
    """The mistakes that may be named, and lists of them from each of which one must be."""
    if plant.step is None:
        return [], []
    arrays = kernel.arrays if isinstance(plant.step, Wait) else [plant.step.array]
    possible = [each for array in arrays for each in mistakes_in(kernel, array, launches, plant)]
    outside = [each for each in possible if each.kind == "out-of-bounds"]
    racing = [each for each in possible if each.kind.endswith("race")]
    unwritten = [each for each in possible if each.kind == "uninitialized-read"]
    if racing and is_excusable(kernel, launches, plant, racing[0]):
        raise Unclear
    if racing:  # A read that comes too early may be named as unwritten.
        involved = {touch for race in racing for touch in race.about}
        return possible, [racing + [each for each in unwritten if each.about[0] in involved]]
    actions = {s.action for s in kernel.steps if isinstance(s, Access) and s.array in arrays}
    if not possible and "max" in actions and getattr(plant.step, "action", "") == "add":
        raise Unclear  # It is no mistake, but the order of a sum and a maximum matters.
    if unwritten and all(each.about[1] for each in unwritten):
        raise Unclear  # A read is unwritten only if all its bytes are.
    return possible, [group for group in (outside, unwritten) if group]


def choose_plant(kernel, random):
    """Usually a mistake, and otherwise a near miss. Half of them are in the last block."""
    step = random.choice([step for step in kernel.steps if step.plantable])
    block = random.choice([kernel.blocks - 1, random.randrange(kernel.blocks)])
    mates = range(block * kernel.threads, (block + 1) * kernel.threads)
    culprit = random.choice([mates[0], mates[-1], *random.sample(mates, 4)])
    if isinstance(step, Wait):
        return Plant(step, culprit, 0)
    size, array = size_of(step.type), step.array
    if random.random() < 0.2:
        edges = [-1, -(-array.bytes // size), array.bytes // size - 1, -(-array.used_bytes // size)]
        return Plant(step, culprit, random.choice(edges))
    anyone = random.sample(range(kernel.blocks * kernel.threads), 8)
    near = [culprit ^ random.choice([0, 1, 2, 5, 6, 9])]
    victims = random.choice([near, near, random.sample(mates, 8), anyone, anyone])
    aims = [random.choice(touch.bytes) for touch in touches(kernel, array, victims, NO_PLANT)]
    return Plant(step, culprit, random.choice(aims or [0]) // size)
