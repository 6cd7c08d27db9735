// Nothing here knows which value depends on which. A warp is taken to wait for its loads when it
// stores to global memory, reaches a barrier, or goes round a loop that nvcc would not unroll.
#include "counters/meter.h"

#include "counters/requests.h"
#include "counters/totals.h"
#include "cuemu/work_marks.h"

// A float has no atomic in shared memory: it is a loop of a load, an add and a compare-and-swap.
enum { PASSES_PER_RETRY = 4 };

// So few lanes, through so many branches by themselves, make a lone loop.
enum { FEW_LANES = 4, LOOP_BRANCHES = 8 };

static bool isMostOf(unsigned some, unsigned all) {
    return 4 * some >= 3 * all;
}

static bool hasDiverged(const Running *by, Lanes lanes) {
    return !isMostOf(countLanes(lanes), countLanes(by->warp->exists));
}

// Where ticks go: to this cause at this node, unless many lanes sat the step out.
typedef struct {
    Usage *usage;
    Cause cause;
} Account;

static Account accountOf(const Meter *meter, const Running *by, const Node *node, Lanes lanes,
                         Cause cause) {
    if (hasDiverged(by, lanes))
        return (Account){meter->warp.splitBy ? meter->warp.splitBy : node->usage, CAUSE_DIVERGENCE};
    bool isPartWarp = !isMostOf((unsigned)volumeOf(by->blockDim), WARP_SIZE);
    return (Account){node->usage,
                     isPartWarp && cause == CAUSE_INSTRUCTIONS ? CAUSE_SMALL_BLOCKS : cause};
}

static void occupy(Meter *meter, Account account, Part part, uint64_t ticks) {
    uint64_t wait = part == PART_ISSUE ? ticks * INSTRUCTION_WAIT : ticks;
    meter->warp.taken.ticks += wait;
    if (account.usage) {
        account.usage->ticks[part][account.cause] += ticks;
        account.usage->ticks[PART_WAITING][account.cause] += wait;
    }
}

static void waitForLoads(Meter *meter) {
    if (!meter->warp.inFlight.loads)
        return;
    Duration wait = meter->warp.inFlight.missed ? (Duration){0, 1} : (Duration){NEAR_WAIT, 0};
    meter->warp.taken = sumOf(meter->warp.taken, wait);
    *meter->warp.inFlight.blamed += ticksOf(wait, DRAM_WAIT);
    memset(&meter->warp.inFlight, 0, sizeof meter->warp.inFlight);
}

static void startLoad(Meter *meter, Account account, bool fromGlobal, bool missed) {
    if (meter->warp.inFlight.fromGlobal == MOST_LOADS_IN_FLIGHT)
        waitForLoads(meter);
    if (!meter->warp.inFlight.missed)
        meter->warp.inFlight.blamed = &account.usage->ticks[PART_WAITING][account.cause];
    meter->warp.inFlight.loads++;
    meter->warp.inFlight.fromGlobal += fromGlobal;
    meter->warp.inFlight.missed |= missed;
}

// ---- Arithmetic: what the rewriter counted in the source. See cuemu/work_marks.h. ----

// Reads the next line and count of a list, or returns false at its end.
static bool readWork(const char **work, int *line, uint64_t *instructions) {
    if (**work != ' ')
        return false;
    char *end;
    *line = (int)strtol(*work, &end, 10);
    *instructions = strtoull(end + 1, &end, 10);
    *work = end;
    return true;
}

static const char *workOfSide(const Node *node, bool taken) {
    const char *mark = strchr(node->work, taken ? CUEMU_WORK_TAKEN : CUEMU_WORK_NOT_TAKEN);
    return mark ? mark + 1 : "";
}

static void runSide(Meter *meter, const Running *by, Node *node, Lanes lanes, bool taken) {
    Side *side = &node->sides[taken];
    if (!side->runs++) {
        const char *work = workOfSide(node, taken);
        int line;
        for (uint64_t instructions; readWork(&work, &line, &instructions);)
            side->instructions += instructions;
    }
    Account account = accountOf(meter, by, node, lanes, CAUSE_INSTRUCTIONS);
    if (account.cause == CAUSE_INSTRUCTIONS) { // emuHandInNode shares these out among their lines.
        side->fullRuns++;
        account.usage = NULL;
    }
    occupy(meter, account, PART_ISSUE, side->instructions);
}

static void addLoneLoop(LoneLoop *sum, LoneLoop loop) {
    *sum = (LoneLoop){loop.ticks > sum->ticks ? loop.branch : sum->branch, sum->ticks + loop.ticks};
}

static void noteSplit(Meter *meter, const Node *node, Lanes lanes, Lanes taken) {
    Lanes smaller = 2 * countLanes(taken) <= countLanes(lanes) ? taken : lanes & ~taken;
    meter->warp.splitBy = node->usage;
    meter->warp.split.where = node->line.where;
    meter->warp.split.few = countLanes(smaller) <= FEW_LANES ? smaller : 0;
    meter->warp.split.branches = 0;
}

// The warp has spent `ticks` since its last branch with only these lanes.
static void noteTimeApart(Meter *meter, Lanes lanes, uint64_t ticks) {
    meter->warp.splitBy->splitTicks += ticks;
    if (lanes & ~meter->warp.split.few || ++meter->warp.split.branches < LOOP_BRANCHES)
        return;
    meter->warp.splitBy->loneTicks += ticks;
    if (!meter->warp.lone.ticks)
        meter->warp.lone.branch = meter->warp.split.where;
    meter->warp.lone.ticks += ticks;
}

void emuMeterBranch(Meter *meter, const Running *by, Node *node, Lanes lanes, Lanes taken) {
    bool inFours = node->work[0] == CUEMU_WORK_WAITS_IN_FOURS;
    meter->warp.inFlight.passes += inFours && meter->warp.inFlight.loads;
    if (node->work[0] == CUEMU_WORK_WAITS || meter->warp.inFlight.passes == 4 ||
        (inFours && !taken))
        waitForLoads(meter);
    uint64_t now = ticksOf(meter->warp.taken, L2_WAIT);
    bool isApart = hasDiverged(by, lanes);
    if (isApart && meter->warp.splitBy)
        noteTimeApart(meter, lanes, now - meter->warp.split.noted);
    else if (!isApart && taken && taken != lanes)
        noteSplit(meter, node, lanes, taken);
    meter->warp.split.noted = now;
    if (taken)
        runSide(meter, by, node, taken, true);
    if (taken != lanes)
        runSide(meter, by, node, lanes & ~taken, false);
}

void emuMeterProduct(Meter *meter, Usage *usage, cuemuProduct product) {
    unsigned bytes = product.a == CUEMU_F64                           ? 64
                     : product.a == CUEMU_TF32                        ? 4
                     : product.a == CUEMU_S8 || product.a == CUEMU_U8 ? 1
                                                                      : 2;
    occupy(meter, (Account){usage, CAUSE_TENSOR_CORES}, PART_TENSOR_CORES,
           (uint64_t)product.m * product.n * product.k * bytes / TENSOR_BYTES_PER_TICK);
}

// ---- Memory ----

static bool holdsFloats(const Buffer *buffer) {
    const char *type = buffer ? buffer->elementName : NULL;
    return type && (strcmp(type, "float") == 0 || strcmp(type, "double") == 0);
}

static void meterSharedAtomic(Meter *meter, Usage *usage, const Request *request, Lanes lanes) {
    unsigned passes = 1 + emuBankConflicts(request, lanes);
    if (holdsFloats(mappedBufferAt(request->addresses[firstLane(lanes)])))
        passes = PASSES_PER_RETRY * MAX(passes, emuMostOnOneAddress(request, lanes));
    occupy(meter, (Account){usage, CAUSE_SHARED_ATOMICS}, PART_L1, (uint64_t)passes * PASS_TICKS);
}

// A slice of the L2 cache does one sector's atomics at a time, and one for each address in it.
static void meterGlobalAtomic(Meter *meter, const Running *by, Usage *usage, const Request *request,
                              Lanes lanes) {
    for (Lanes left = lanes, together; left; left &= ~together) {
        uintptr_t address = request->addresses[firstLane(left)];
        together = emuLanesWithin(request, left, address, SECTOR_BYTES);
        const Buffer *buffer = emuBufferAt(address);
        // nvcc joins a warp's atomics on an integer where it can see that they share the address.
        bool joined = buffer && buffer->bytes == request->bytes && !holdsFloats(buffer);
        uint64_t turns = joined ? 1 : emuMostOnOneAddress(request, together);
        meter->demand.queued[(buffer ? address - buffer->base : 0) / SLICE_BYTES % L2_SLICES] +=
            turns;
        usage->ticks[PART_ATOMIC_QUEUE][CAUSE_GLOBAL_ATOMICS] += turns;
        for (int writes = 0; writes <= 1; writes++)
            usage->ticks[PART_DRAM][CAUSE_STREAMING] += emuTouchSector(
                &meter->demand.footprint, by->block->serial, address / SECTOR_BYTES, writes);
    }
}

static void meterShared(Meter *meter, const Running *by, const Node *node, const Request *request,
                        Lanes lanes) {
    Account account = accountOf(meter, by, node, lanes, CAUSE_SHARED);
    occupy(meter, account, PART_L1, (uint64_t)emuLeastPasses(request, lanes) * PASS_TICKS);
    occupy(meter, (Account){node->usage, CAUSE_BANKS}, PART_L1,
           (uint64_t)emuBankConflicts(request, lanes) * PASS_TICKS);
    if (request->kind == REQUEST_READ)
        startLoad(meter, account, false, false);
}

static void meterGlobal(Meter *meter, const Running *by, const Node *node, const Request *request,
                        Lanes lanes, bool isAsync) {
    bool writes = request->kind == REQUEST_WRITE;
    Pieces sectors, cacheLines;
    emuFindPieces(&sectors, request, lanes, SECTOR_BYTES);
    emuFindPieces(&cacheLines, request, lanes, CACHE_LINE_BYTES);
    uint64_t missed = 0;
    for (unsigned i = 0; i < sectors.count; i++)
        missed +=
            emuTouchSector(&meter->demand.footprint, by->block->serial, sectors.values[i], writes);

    // Twice the sectors that the bytes would fill, and more than a ragged start explains.
    unsigned needed = (countLanes(lanes) * request->bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    bool scattered = sectors.count >= 2 * needed && sectors.count > needed + 1;
    Cause cause = scattered ? CAUSE_SCATTERED : missed ? CAUSE_STREAMING : CAUSE_CACHED;
    occupy(meter, (Account){node->usage, cause}, PART_L1, (uint64_t)cacheLines.count * PASS_TICKS);
    node->usage->ticks[PART_DRAM][cause] += missed;
    node->usage->ticks[PART_L2][scattered ? cause : CAUSE_CACHED] +=
        writes ? (uint64_t)cacheLines.count * L2_STORED_LINE_TICKS : missed * L2_SECTOR_TICKS;
    if (writes)
        return;
    meter->demand.sectorsMissed += missed;
    cause = scattered || !missed ? cause : CAUSE_LITTLE_IN_FLIGHT;
    if (!isAsync)
        startLoad(meter, accountOf(meter, by, node, lanes, cause), true, missed);
}

// One address for the whole warp is an operand like any other, and costs nothing.
static void meterConstant(Meter *meter, Node *node, const Request *request, Lanes lanes) {
    Pieces addresses;
    emuFindPieces(&addresses, request, lanes, request->bytes);
    node->line.counters.constantConflicts += addresses.count - 1;
    occupy(meter, (Account){node->usage, CAUSE_CONSTANT}, PART_L1,
           (uint64_t)(addresses.count - 1) * PASS_TICKS);
}

void emuMeterRequest(Meter *meter, const Running *by, Node *node, const Request *request,
                     Lanes lanes, MemoryPlace place, bool isAsync) {
    if (place == IN_CONSTANT) {
        meterConstant(meter, node, request, lanes);
        return;
    }
    unsigned instructions = place == IN_GLOBAL ? 2 : 1; // A 64-bit address takes one of its own.
    node->line.counters.instructions += instructions;
    occupy(meter, accountOf(meter, by, node, lanes, CAUSE_INSTRUCTIONS), PART_ISSUE, instructions);
    if (place == IN_GLOBAL && request->kind != REQUEST_READ)
        waitForLoads(meter);
    if (request->kind == REQUEST_ATOMIC && place == IN_SHARED)
        meterSharedAtomic(meter, node->usage, request, lanes);
    else if (request->kind == REQUEST_ATOMIC)
        meterGlobalAtomic(meter, by, node->usage, request, lanes);
    else if (place == IN_SHARED)
        meterShared(meter, by, node, request, lanes);
    else
        meterGlobal(meter, by, node, request, lanes, isAsync);
}

// ---- Rounds and blocks. A round lasts as long as its slowest warp. ----

static void endBlock(Meter *meter) {
    meter->demand.allBlocks = sumOf(meter->demand.allBlocks, meter->block);
    bool isLone = 2 * meter->blockLone.ticks > ticksOf(meter->block, L2_WAIT);
    emuNoteLongBlock(&meter->demand, meter->block,
                     isLone ? meter->blockLone.branch : (Location){0});
    meter->blockLone = (LoneLoop){0};
    meter->block = (Duration){0};
}

static void endRound(Meter *meter, const Block *block) {
    uint64_t held = ticksOf(meter->round.slowest, L2_WAIT) * block->warpCount,
             used = ticksOf(meter->round.all, L2_WAIT);
    if (meter->round.splitBy && held > used) // The other warps wait for a few lanes of this one.
        meter->round.splitBy->ticks[PART_WAITING][CAUSE_DIVERGENCE] += held - used;
    if (meter->blockSerial != block->serial)
        endBlock(meter);
    meter->blockSerial = block->serial;
    meter->block = sumOf(meter->block, sumOf(meter->round.slowest, (Duration){NEAR_WAIT, 0}));
    addLoneLoop(&meter->blockLone, meter->round.lone);
    memset(&meter->round, 0, sizeof meter->round);
    meter->isFirstRound = false;
}

void emuMeterPause(Meter *meter, const Running *by, Node *start) {
    if (meter->isFirstRound) {
        const cuemuKernel *source = by->launch->kernel->source;
        start->work = source->work ? source->work : "";
        if (!start->line.where.file)
            start->line.where = emuLocationOf(source->file, source->line);
        runSide(meter, by, start, by->warp->exists, true);
    }
    waitForLoads(meter);
    if (ticksOf(meter->warp.taken, L2_WAIT) > ticksOf(meter->round.slowest, L2_WAIT)) {
        meter->round.splitBy = meter->warp.splitBy;
        meter->round.lone = meter->warp.lone;
    }
    meter->round.slowest = longerOf(meter->round.slowest, meter->warp.taken);
    meter->round.all = sumOf(meter->round.all, meter->warp.taken);
    memset(&meter->warp, 0, sizeof meter->warp);
    if (by->warp + 1 == by->block->warps + by->block->warpCount)
        endRound(meter, by->block);
}

void emuHandInNode(const Node *node, Kernel *kernel) {
    emuAddUsage(node->line.where, node->usage);
    for (int taken = 0; taken <= 1; taken++) {
        const Side *side = &node->sides[taken];
        const char *work = side->runs ? workOfSide(node, taken) : "";
        Location where = node->line.where;
        for (uint64_t instructions; readWork(&work, &where.line, &instructions);) {
            Usage usage = {0};
            uint64_t issued = instructions * side->fullRuns;
            usage.ticks[PART_ISSUE][CAUSE_INSTRUCTIONS] = issued;
            usage.ticks[PART_WAITING][CAUSE_INSTRUCTIONS] = issued * INSTRUCTION_WAIT;
            emuAddUsage(where, &usage);
            emuAddToLine(kernel, &(Line){where, {.instructions = instructions * side->runs}});
        }
    }
}

void emuHandInMeter(Meter *meter, Kernel *kernel) {
    endBlock(meter);
    if (kernel)
        emuAddDemand(&meter->demand);
    emuClearFootprint(&meter->demand.footprint);
    *meter = (Meter){0};
}
