// The advice is for the dearest cause within each bound, since one change at a time is enough.
#include "counters/advice.h"

#include "counters/shapes.h"
#include "counters/titles.h"
#include "counters/totals.h"
#include "model/device.h"

enum { MOST_LINES = 3, LEAST_PERCENT_OF_LINE = 5, LEAST_PERCENT_OF_BOUND = 10 };

#define BOUND_NAME(counter, name) BOUND_##counter,
typedef enum { CUEMU_BOUNDS(BOUND_NAME) BOUNDS } Bound;

#define BOUND_ROW(counter, name) {name, offsetof(cuemuCounters, counter)},
static const struct {
    const char *name;
    size_t offset;
} bounds[] = {CUEMU_BOUNDS(BOUND_ROW)};

static const char shareTheLoop[] =
    "share that loop among the threads: give each its own elements. If it makes one result, "
    "combine their parts with a reduction.";

static const struct {
    Bound bound;
    const char *what, *advice;
} causes[CAUSES] = {
    [CAUSE_STREAMING] = {BOUND_memoryCost, "data moves to or from the GPU's memory",
                         "these accesses are coalesced, so to spend less on them, move fewer "
                         "bytes: use a narrower type, or one kernel that does the work of two."},
    [CAUSE_CACHED] = {BOUND_memoryCost, "data goes through the caches",
                      "use each value more than once for each time that it is loaded: keep it in "
                      "a register, or in a tile of shared memory."},
    [CAUSE_SCATTERED] = {BOUND_memoryCost, "the lanes of a warp use addresses that lie far apart",
                         "let neighbouring values of threadIdx.x use neighbouring elements, or "
                         "reorder the data through a tile of shared memory."},
    [CAUSE_SHARED] = {BOUND_memoryCost, "data goes through shared memory",
                      "keep values in registers: let each thread work out several results from "
                      "what it has read."},
    [CAUSE_CONSTANT] = {BOUND_memoryCost, "the lanes of a warp read different constants",
                        "constant memory serves one address at a time. Put a table that each "
                        "lane indexes by itself in shared or global memory."},
    [CAUSE_LITTLE_IN_FLIGHT] = {BOUND_memoryCost, "each thread has few bytes on their way at once",
                                "give each thread more to load before it uses any: several "
                                "elements in an unrolled loop, or a wider type such as float4."},
    [CAUSE_SHORT_BLOCKS] = {BOUND_memoryCost, "a block moves so little that starting it matters",
                            "give each thread several elements, and launch fewer blocks."},
    [CAUSE_BANKS] = {BOUND_conflictCost, "the lanes of a warp need different words of one bank",
                     "pad each row of the shared array by one element, or let neighbouring lanes "
                     "use neighbouring words."},
    [CAUSE_GLOBAL_ATOMICS] = {BOUND_atomicCost, "atomics queue for the same part of global memory",
                              "combine values within the thread and the block first, so that far "
                              "fewer atomics reach global memory."},
    [CAUSE_SHARED_ATOMICS] = {BOUND_atomicCost, "atomics take turns in shared memory",
                              "combine values in a register or with shuffles first, or give each "
                              "lane counters of its own."},
    [CAUSE_INSTRUCTIONS] = {BOUND_arithmeticCost, "instructions are issued",
                            "do less for each result: move work out of the loop, and avoid "
                            "division, % and functions such as powf."},
    [CAUSE_TENSOR_CORES] = {BOUND_arithmeticCost, "the tensor cores multiply",
                            "the tensor cores are busy, so only fewer products or a narrower type "
                            "helps."},
    [CAUSE_DIVERGENCE] = {BOUND_divergenceCost, "some lanes of a warp work while the others wait",
                          "arrange the work so that the 32 threads of a warp take the same side, "
                          "and go round a loop equally often."},
    [CAUSE_LONE_LOOP] = {BOUND_divergenceCost,
                         "this condition leaves a loop to one thread of a warp, or a few",
                         shareTheLoop},
    [CAUSE_LONE_THREAD] = {BOUND_idleCost,
                           "this condition leaves a loop to one thread, or a few, and the device "
                           "waits for it",
                           shareTheLoop},
    [CAUSE_SMALL_BLOCKS] = {BOUND_idleCost, "the blocks are too small",
                            "use blocks of 128 to 512 threads."},
    [CAUSE_SMALL_GRID] = {BOUND_idleCost, "too few blocks are at work to fill the device",
                          "spread the work evenly over more blocks. If the grid already grows "
                          "with the input, count a larger input."},
    [CAUSE_UNEVEN_BLOCKS] = {BOUND_idleCost,
                             "one block is still at work long after most have ended",
                             "spread the work evenly over the blocks. Look for a condition that "
                             "few blocks pass, or a loop that is far longer in some."},
    [CAUSE_OCCUPANCY] = {BOUND_idleCost, "few blocks of this size fit on a multiprocessor",
                         "use less shared memory for each thread, or a block size that divides "
                         "2048."},
};

static unsigned long long *partOf(cuemuCounters *counters, Bound bound) {
    return (unsigned long long *)((char *)counters + bounds[bound].offset);
}

void emuBlame(const Launch *launch, Location where, Cause cause, uint64_t cost) {
    if (!cost)
        return;
    Line line = {where, {.cost = cost}};
    *partOf(&line.counters, causes[cause].bound) = cost;
    emuAddToLine(launch->kernel, &line);
    emuAddBlame(emuShapeOf(launch), (Blame){where, cause, cost});
}

static int dearestFirst(const void *left, const void *right) {
    const Blame *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    int byLine = emuCompareLines(a->where, b->where);
    return byLine ? byLine : (int)a->cause - (int)b->cause;
}

static unsigned percentOf(uint64_t cost, const Shape *shape) {
    return (unsigned)((100 * cost + shape->cost / 2) / shape->cost);
}

static void appendBlame(Text *text, const Shape *shape, const Blame *blame) {
    emuAppend(text, "  %s: %u%%: %s", emuPlace(blame->where), percentOf(blame->cost, shape),
              causes[blame->cause].what);
    unsigned long long blocks = volumeOf(shape->grid), threads = volumeOf(shape->block);
    if (blame->cause >= CAUSE_SMALL_BLOCKS && !shape->isMixed)
        emuAppend(text, " (%llu block%s of %llu thread%s, for %d multiprocessors of %d)", blocks,
                  plural(blocks), threads, plural(threads), emuMultiprocessors(shape->device),
                  THREADS_PER_MULTIPROCESSOR);
    emuAppend(text, "\n");
    Text source = {0};
    if (emuAppendSourceLine(&source, blame->where))
        emuAppend(text, "  %5d | %s\n", blame->where.line,
                  textOf(&source) + strspn(textOf(&source), " \t"));
    emuClearText(&source);
}

static Cause dearestCause(const Shape *shape, Bound bound) {
    uint64_t byCause[CAUSES] = {0};
    for (size_t i = 0; i < shape->blames.count; i++)
        if (causes[shape->blames.items[i].cause].bound == bound)
            byCause[shape->blames.items[i].cause] += shape->blames.items[i].cost;
    Cause dearest = 0;
    for (Cause cause = 0; cause < CAUSES; cause++)
        dearest = byCause[cause] > byCause[dearest] ? cause : dearest;
    return dearest;
}

// Shows the dearest line that the hint is for, and up to `others` more of the same bound.
static void explainCause(Text *text, const Shape *shape, Cause cause, unsigned others) {
    bool isShown = false;
    for (size_t i = 0; i < shape->blames.count; i++) {
        const Blame *blame = &shape->blames.items[i];
        if (!isShown && blame->cause == cause)
            isShown = true;
        else if (others && causes[blame->cause].bound == causes[cause].bound &&
                 percentOf(blame->cost, shape) >= LEAST_PERCENT_OF_LINE)
            others--;
        else
            continue;
        appendBlame(text, shape, blame);
    }
    emuAppend(text, "  hint: %s\n", causes[cause].advice);
}

// The bounds that have a share of the cost, largest first. Returns how many there are.
static unsigned rankBounds(cuemuCounters left, Bound *ranked) {
    for (unsigned count = 0;; count++) {
        Bound largest = 0;
        for (Bound bound = 0; bound < BOUNDS; bound++)
            largest = *partOf(&left, bound) > *partOf(&left, largest) ? bound : largest;
        if (!*partOf(&left, largest))
            return count;
        *partOf(&left, largest) = 0;
        ranked[count] = largest;
    }
}

const char *cuemuBound(const cuemuCounters *counters) {
    Bound ranked[BOUNDS];
    return rankBounds(*counters, ranked) ? bounds[ranked[0]].name : "nothing";
}

static cuemuCounters partsOf(const Shape *shape) {
    cuemuCounters parts = {0};
    for (size_t i = 0; i < shape->blames.count; i++)
        *partOf(&parts, causes[shape->blames.items[i].cause].bound) += shape->blames.items[i].cost;
    return parts;
}

static void appendCost(Text *text, const Shape *shape) {
    emuAppend(text, ": cost %llu", (unsigned long long)shape->cost);
    if (shape->launches > 1) {
        emuAppend(text, " in %llu launches (%llu", (unsigned long long)shape->launches,
                  (unsigned long long)shape->least);
        if (shape->most > shape->least)
            emuAppend(text, " to %llu", (unsigned long long)shape->most);
        emuAppend(text, " each)");
    }
    cuemuCounters parts = partsOf(shape);
    Bound ranked[BOUNDS];
    for (unsigned i = 0, count = rankBounds(parts, ranked); i < count; i++) {
        unsigned percent = percentOf(*partOf(&parts, ranked[i]), shape);
        if (percent >= LEAST_PERCENT_OF_BOUND)
            emuAppend(text, "%s %s (%u%%)",
                      i == 0   ? ", bound by"
                      : i == 1 ? "; then"
                               : ",",
                      bounds[ranked[i]].name, percent);
    }
    emuAppend(text, "\n");
}

// `told` has a bit for each cause that an earlier shape of the kernel has explained.
static void explainShape(Text *text, const Shape *shape, unsigned *told) {
    qsort(shape->blames.items, shape->blames.count, sizeof(Blame), dearestFirst);
    cuemuCounters parts = partsOf(shape);
    Bound ranked[BOUNDS];
    for (unsigned i = 0, count = rankBounds(parts, ranked); i < count; i++) {
        Cause cause = dearestCause(shape, ranked[i]);
        // A small input may be all that is wrong, and then the next bound is what the student is
        // after.
        bool isNext = i == 1 && ranked[0] == BOUND_idleCost &&
                      dearestCause(shape, BOUND_idleCost) != CAUSE_LONE_THREAD;
        bool isLarge = percentOf(*partOf(&parts, ranked[i]), shape) >= LEAST_PERCENT_OF_BOUND;
        if (*told >> cause & 1 || !(isLarge || isNext))
            continue;
        *told |= 1u << cause;
        if (isNext)
            emuAppend(text, "  with enough threads, bound by %s\n", bounds[ranked[i]].name);
        explainCause(text, shape, cause, i == 0 || isNext ? MOST_LINES - 1 : 0);
    }
}

static const char *sizeOf(cuemuDim size) {
    return size.z > 1   ? emuPhrase("dim3(%u, %u, %u)", size.x, size.y, size.z)
           : size.y > 1 ? emuPhrase("dim3(%u, %u)", size.x, size.y)
                        : emuPhrase("%u", size.x);
}

static const char *nameOf(const Shape *shape) {
    if (shape->isMixed)
        return "the other shapes";
    return emuPhrase("<<<%s, %s%s>>>", sizeOf(shape->grid), sizeOf(shape->block),
                     shape->sharedBytes ? emuPhrase(", %zu", shape->sharedBytes) : "");
}

// The costs stand together, to be compared. Then each shape adds what is new about it.
static void compareShapes(Text *text, const Kernel *kernel) {
    Text advice = {0};
    unsigned told = 0;
    for (const Shape *shape = emuShapes.items; shape < emuShapes.items + emuShapes.count; shape++) {
        if (shape->kernel != kernel)
            continue;
        emuAppend(text, "  %s", nameOf(shape));
        appendCost(text, shape);
        Text own = {0};
        explainShape(&own, shape, &told);
        if (own.length)
            emuAppend(&advice, "  for %s:\n%s", nameOf(shape), textOf(&own));
        emuClearText(&own);
    }
    emuAppend(text, "%s", textOf(&advice));
    emuClearText(&advice);
}

void emuExplainCost(Text *text, const Kernel *kernel) {
    const Shape *last = NULL;
    unsigned long long launches = 0;
    for (size_t i = 0; i < emuShapes.count; i++) {
        if (emuShapes.items[i].kernel == kernel) {
            last = &emuShapes.items[i];
            launches += last->launches;
        }
    }
    if (!last)
        return;
    emuAppendTitle(text, kernel);
    if (launches > last->launches) {
        emuAppend(text, ": cost %llu in %llu launches, by shape:\n", kernel->counters.cost,
                  launches);
        compareShapes(text, kernel);
        return;
    }
    appendCost(text, last);
    explainShape(text, last, &(unsigned){0});
}
