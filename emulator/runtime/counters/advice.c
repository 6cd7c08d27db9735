// The advice is for the dearest cause within the bound, since one change at a time is enough.
#include "counters/advice.h"

#include "counters/totals.h"
#include "model/device.h"

enum { MOST_LINES = 3, LEAST_PERCENT = 5 };

#define BOUND_NAME(counter, name) BOUND_##counter,
typedef enum { CUEMU_BOUNDS(BOUND_NAME) BOUNDS } Bound;

#define BOUND_ROW(counter, name) {name, offsetof(cuemuCounters, counter)},
static const struct {
    const char *name;
    size_t offset;
} bounds[] = {CUEMU_BOUNDS(BOUND_ROW)};

static const struct {
    Bound bound;
    const char *what, *advice;
} causes[CAUSES] = {
    [CAUSE_STREAMING] = {BOUND_memoryCost, "data moves to or from the GPU's memory",
                         "these accesses are coalesced, so only moving fewer bytes helps: a "
                         "narrower type, or one kernel that does the work of two."},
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
    [CAUSE_SMALL_BLOCKS] = {BOUND_idleCost, "the blocks are too small",
                            "use blocks of 128 to 512 threads."},
    [CAUSE_SMALL_GRID] = {BOUND_idleCost, "too few blocks are at work to fill the device",
                          "spread the work evenly over more blocks. If the grid already grows "
                          "with the input, count a larger input."},
    [CAUSE_OCCUPANCY] = {BOUND_idleCost, "few blocks of this size fit on a multiprocessor",
                         "use less shared memory for each thread, or a block size that divides "
                         "2048."},
};

typedef struct {
    const Kernel *kernel;
    Location where;
    Cause cause;
    uint64_t cost;
    // Of the launch that added most to it.
    uint64_t largest, blocks, threads;
    int device;
} Blame;

static LIST(Blame) blames;

static unsigned long long *partOf(cuemuCounters *counters, Bound bound) {
    return (unsigned long long *)((char *)counters + bounds[bound].offset);
}

static Blame *findOrAddBlame(const Kernel *kernel, Location where, Cause cause) {
    for (Blame *blame = blames.items; blame < blames.items + blames.count; blame++)
        if (blame->kernel == kernel && blame->cause == cause && emuSameLine(blame->where, where))
            return blame;
    APPEND(blames, (Blame){.kernel = kernel, .where = where, .cause = cause});
    return &blames.items[blames.count - 1];
}

void emuBlame(const Launch *launch, Location where, Cause cause, uint64_t cost) {
    if (!cost)
        return;
    Line line = {where, {.cost = cost}};
    *partOf(&line.counters, causes[cause].bound) = cost;
    emuAddToLine(launch->kernel, &line);

    Blame *blame = findOrAddBlame(launch->kernel, where, cause);
    blame->cost += cost;
    if (cost > blame->largest) {
        blame->largest = cost;
        blame->blocks = volumeOf(launch->grid);
        blame->threads = volumeOf(launch->block);
        blame->device = launch->device;
    }
}

static int dearestFirst(const void *left, const void *right) {
    const Blame *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    int byLine = emuCompareLines(a->where, b->where);
    return byLine ? byLine : (int)a->cause - (int)b->cause;
}

static unsigned percentOf(uint64_t cost, const Kernel *kernel) {
    return (unsigned)((100 * cost + kernel->counters.cost / 2) / kernel->counters.cost);
}

static void appendBlame(Text *text, const Blame *blame) {
    emuAppend(text, "  %s: %u%%: %s", emuPlace(blame->where), percentOf(blame->cost, blame->kernel),
              causes[blame->cause].what);
    if (blame->cause >= CAUSE_SMALL_BLOCKS)
        emuAppend(text, " (%llu block%s of %llu thread%s, for %d multiprocessors of %d)",
                  (unsigned long long)blame->blocks, plural(blame->blocks),
                  (unsigned long long)blame->threads, plural(blame->threads),
                  emuMultiprocessors(blame->device), THREADS_PER_MULTIPROCESSOR);
    emuAppend(text, "\n");
    Text source = {0};
    if (emuAppendSourceLine(&source, blame->where))
        emuAppend(text, "  %5d | %s\n", blame->where.line,
                  textOf(&source) + strspn(textOf(&source), " \t"));
    emuClearText(&source);
}

static void explainBound(Text *text, const Kernel *kernel, Bound bound) {
    uint64_t byCause[CAUSES] = {0};
    unsigned shown = 0;
    for (const Blame *blame = blames.items; blame < blames.items + blames.count; blame++) {
        if (blame->kernel != kernel || causes[blame->cause].bound != bound)
            continue;
        byCause[blame->cause] += blame->cost;
        if (!shown || (shown < MOST_LINES && percentOf(blame->cost, kernel) >= LEAST_PERCENT)) {
            appendBlame(text, blame);
            shown++;
        }
    }
    Cause dearest = 0;
    for (Cause cause = 0; cause < CAUSES; cause++)
        dearest = byCause[cause] > byCause[dearest] ? cause : dearest;
    emuAppend(text, "  hint: %s\n", causes[dearest].advice);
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

void emuExplainCost(Text *text, const Kernel *kernel) {
    cuemuCounters total = kernel->counters;
    Bound ranked[BOUNDS];
    unsigned count = rankBounds(total, ranked);
    if (!count)
        return;
    qsort(blames.items, blames.count, sizeof(Blame), dearestFirst);
    emuAppend(text, "kernel %s: cost %llu", kernel->source->name, total.cost);
    if (total.launches > 1)
        emuAppend(text, " in %llu launches (%llu each)", total.launches,
                  total.cost / total.launches);
    for (unsigned i = 0; i < count; i++) {
        unsigned percent = percentOf(*partOf(&total, ranked[i]), kernel);
        if (percent >= LEAST_PERCENT)
            emuAppend(text, "%s %s (%u%%)",
                      i == 0   ? ", bound by"
                      : i == 1 ? "; then"
                               : ",",
                      bounds[ranked[i]].name, percent);
    }
    emuAppend(text, "\n");
    explainBound(text, kernel, ranked[0]);
    // A small input may be all that is wrong, and then this is what the student is after.
    if (ranked[0] == BOUND_idleCost && count > 1) {
        emuAppend(text, "  with enough threads, bound by %s\n", bounds[ranked[1]].name);
        explainBound(text, kernel, ranked[1]);
    }
}
