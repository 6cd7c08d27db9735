"""Makes up kernels that have no mistake until one is planted at run time.

Each thread stirs a value `v` through a list of steps. An index or a guard is an expression that C
and Python read alike, of the thread's number `t`, its block's number `b`, and `id` in the grid.
"""

from dataclasses import dataclass, field

# A type's number of fields, and the bytes of each.
TYPES = {
    "unsigned char": (1, 1),
    "unsigned short": (1, 2),
    "unsigned": (1, 4),
    "unsigned long long": (1, 8),
    "uchar4": (4, 1),
    "uint2": (2, 4),
    "uint4": (4, 4),
    "Triple": (3, 4),
}
COMMON_TYPES = [*TYPES, "unsigned", "unsigned", "unsigned", "unsigned char"]
SPARE = 16  # Elements at the end of each array that nothing uses or writes.

# Who meets at a wait: the lanes' mask, an expression that is equal for those who meet, and a
# distance for `^` that stays among them.
GROUPS = {
    "block": (None, "0", None),
    "warp": ("0xffffffffu", "t / 32", 5),
    "half": ("0xffffu << (t & 16)", "t / 16", 9),
    "parity": ("0x55555555u << t % 2", "t / 32 * 2 + t % 2", 6),
}
BLOCK_WAITS = [*["__syncthreads();"] * 6, "(void)__syncthreads_count(v & 1);"]
CALLED_WAITS = ["meet();", "meetBelow<2>();", "{ void (*volatile call)() = meet; call(); }"]


def size_of(type_name):
    fields, width = TYPES[type_name]
    return fields * width


@dataclass(eq=False)
class Array:
    name: str
    space: str  # "global", "shared" or "dynamic"
    type: str
    count: int
    factor: int | None = None  # If the host fills it, byte i is i * factor % 251.

    @property
    def used_bytes(self):
        return self.count * size_of(self.type)

    @property
    def bytes(self):
        return (self.count + SPARE) * size_of(self.type)


@dataclass(eq=False)
class Access:
    """A plant bends one thread's index. One without an index happens only when it is planted."""

    action: str  # "load", "store", "update", or an atomic: "add", "max", "ticket" or "float"
    array: Array
    type: str
    index: str | None
    guard: str = "1"
    plantable: bool = True
    line: int = 0


@dataclass(eq=False)
class Wait:
    """A plant makes one block or warp skip it."""

    group: str
    text: str
    shuffles: bool = False
    plantable: bool = False
    line: int = 0


@dataclass(eq=False)
class Other:
    action: str  # "print", "stir", "loose sum" or "loose order"
    guard: str = "1"
    plantable: bool = False
    line: int = 0


@dataclass
class Kernel:
    grid: tuple
    block: tuple
    rounds: int
    arrays: list = field(default_factory=list)
    steps: list = field(default_factory=list)

    @property
    def blocks(self):
        return self.grid[0] * self.grid[1]

    @property
    def threads(self):
        return self.block[0] * self.block[1]


class Author:
    """Each episode adds a few steps that are right whatever other episodes do."""

    def __init__(self, random):
        self.random = random
        grid = random.choice([(1, 1), (2, 1), (7, 1), (3, 4), (19, 1), (6, 5)])
        block = random.choice([(32, 1), (48, 1), (64, 1), (16, 4), (96, 1), (8, 16)])
        self.kernel = Kernel(grid, block, random.choice([1, 1, 2]))
        self.threads, self.total = self.kernel.threads, self.kernel.threads * self.kernel.blocks
        self.leader = f"t == {random.randrange(self.threads)}"
        self.block_waits = BLOCK_WAITS + (CALLED_WAITS if random.random() < 0.35 else [])

    def array(self, space, count, type_name=None, factor=None):
        if space == "dynamic" and any(each.space == space for each in self.kernel.arrays):
            space = "shared"
        type_name = type_name or self.random.choice(COMMON_TYPES)
        self.kernel.arrays.append(
            Array(f"a{len(self.kernel.arrays)}", space, type_name, count, factor)
        )
        return self.kernel.arrays[-1]

    def access(self, action, array, index, guard="1", **more):
        self.stray(array)
        self.kernel.steps.append(Access(action, array, array.type, index, guard, **more))
        self.stray(array)

    def stray(self, array):
        if self.random.random() < 0.35:
            action = self.random.choice(["load", "load", "store", "store", "add"])
            view = self.random.choice([array.type, self.random.choice(list(TYPES))])
            self.kernel.steps.append(
                Access(action, array, "unsigned" if action == "add" else view, None)
            )

    def wait(self, group):
        mask, _, distance = GROUPS[group]
        shuffles = bool(mask) and self.random.random() < 0.4
        if shuffles:
            function = self.random.choice(["__shfl_xor_sync", "fromLane"])
            text = f"v += 3 * {function}({mask}, v, {distance});"
        else:
            text = f"__syncwarp({mask});" if mask else self.random.choice(self.block_waits)
        self.kernel.steps.append(Wait(group, text, shuffles, self.random.random() < 0.6))

    def some(self):
        return self.random.choice(["1", "1", "t % 3", "t < 20", "b % 2 == 0", "id % 7 == 3"])

    def spread(self):
        """An element of its own for each thread of the grid."""
        across, back = f"t * {self.kernel.blocks} + b", f"{self.total - 1} - id"
        return self.random.choice(["id", "id", "id", "id ^ 1", across, back])

    def gather(self):
        array = self.array("global", self.total, factor=7)
        for _ in range(self.random.randint(1, 2)):
            index = self.random.choice(["id", "b", "t", f"(id * 37 + 11) % {self.total}"])
            self.access("load", array, index, self.some())

    def scatter(self):
        array = self.array("global", self.total, factor=self.random.choice([None, 3]))
        index = self.spread()
        for _ in range(self.random.choice([1, 1, 1, 2])):
            self.access("store", array, index)

    def in_place(self):
        array, index = self.array("global", self.total, factor=5), self.spread()
        for action in ["update"] if TYPES[array.type][0] == 1 else ["load", "store"]:
            self.access(action, array, index)

    def exchange(self):
        space = self.random.choice(["shared", "shared", "dynamic", "global"])
        if space == "global":
            array = self.array(space, self.total, factor=self.random.choice([None, 9]))
        else:
            array = self.array(space, self.threads)
        first = f"b * {self.threads} + " if space == "global" else ""
        self.access("store", array, f"{first}t")
        for _ in range(self.random.randint(1, 2)):
            group = self.random.choice(["block", "block", *GROUPS])
            others = [f"{self.threads - 1} - t", f"(t + 1) % {self.threads}", "t / 32", "0"]
            other = self.random.choice(others) if group == "block" else f"t ^ {GROUPS[group][2]}"
            self.wait(group)
            self.access("load", array, f"{first}({other})", self.some())
            self.wait(group)
            self.access("update" if TYPES[array.type][0] == 1 else "store", array, f"{first}t")

    def count_globally(self):
        bins = self.array("global", 16, "unsigned", 0)
        self.access(self.random.choice(["add", "max"]), bins, "id * 5 % 16", self.some())

    def count_in_shared(self):
        bins = self.array("shared", 16, "unsigned")
        self.access("store", bins, "t", "t < 16")
        self.wait("block")
        self.access(self.random.choice(["add", "max"]), bins, "t / 3 % 16", self.some())
        self.wait("block")
        self.access("load", bins, "t % 16")
        self.wait("block")

    def in_block_order(self):
        """One thread of each block does these, so only the order of blocks decides the result."""
        array = self.array("global", 16, "unsigned", 0)
        action = self.random.choice(["ticket", "float", "float"])
        self.kernel.steps.append(Access(action, array, "unsigned", "b % 2", self.leader, False))

    def other(self):
        action = self.random.choice(["print", "print", "stir", "loose sum", "loose order"])
        self.kernel.steps.append(Other(action, self.leader if action == "print" else self.some()))

    def compose(self):
        episodes = [self.gather, self.scatter, self.in_place, *[self.exchange] * 3]
        episodes += [self.count_globally, self.count_in_shared, self.in_block_order, self.other]
        if self.random.random() < 0.5:
            self.kernel.steps.append(Other("stir"))
        for episode in self.random.choices(episodes, k=self.random.randint(1, 4)):
            episode()
        # Without this, the compiler could drop a load whose value went nowhere.
        last = self.array("global", self.total, "unsigned")
        self.kernel.steps.append(Access("store", last, last.type, self.spread()))
        return self.kernel
