// A launch is priced twice: as if it filled the device, and as it was launched. The first price
// goes to the kernel's lines, and the difference to the launch's, as the cost of too few threads,
// unless a branch has left the work to one thread.
#include "counters/cost.h"

#include "counters/advice.h"
#include "counters/shapes.h"
#include "counters/totals.h"
#include "model/device.h"

// The parts overlap, but never perfectly: all but the busiest count for one in so many.
enum { OVERLAP = 4 };

// For a warp. The sectors are 16 floats for each thread.
enum { FEW_INSTRUCTIONS = 1024, FEW_SECTORS = 64 };

// A block that takes over so many times the mean is to blame, however few blocks there are.
enum { UNEVEN = 3 };

typedef struct {
    Location where;
    Usage usage;
} LineUsage;

static LIST(LineUsage) lines;
static Demand whole;

void emuAddUsage(Location where, const Usage *usage) {
    size_t at = 0;
    while (at < lines.count && !emuSameLine(lines.items[at].where, where))
        at++;
    if (at == lines.count)
        APPEND(lines, (LineUsage){.where = where});
    for (Part part = 0; part < PARTS; part++)
        for (Cause cause = 0; cause < CAUSES; cause++)
            lines.items[at].usage.ticks[part][cause] += usage->ticks[part][cause];
    lines.items[at].usage.splitTicks += usage->splitTicks;
    lines.items[at].usage.loneTicks += usage->loneTicks;
}

void emuNoteLongBlock(Demand *demand, Duration block, Location loneAt) {
    Duration before = demand->longestBlock, longer = longerOf(before, block);
    bool isLongest = sameDuration(longer, block), isTie = sameDuration(before, block);
    if (isTie ? emuCompareLines(loneAt, demand->loneAt) > 0 : isLongest)
        demand->loneAt = loneAt;
    demand->longestBlock = longer;
}

void emuAddDemand(Demand *demand) {
    emuMergeFootprint(&whole.footprint, &demand->footprint);
    for (unsigned slice = 0; slice < L2_SLICES; slice++)
        whole.queued[slice] += demand->queued[slice];
    whole.sectorsMissed += demand->sectorsMissed;
    whole.allBlocks = sumOf(whole.allBlocks, demand->allBlocks);
    emuNoteLongBlock(&whole, demand->longestBlock, demand->loneAt);
}

static uint64_t scaled(uint64_t amount, uint64_t times, uint64_t over) {
    return over ? (uint64_t)(((unsigned __int128)amount * times + over / 2) / over) : 0;
}

static Part busiestOf(const uint64_t *busy) {
    Part busiest = 0;
    for (Part part = 0; part < PARTS; part++)
        busiest = busy[part] > busy[busiest] ? part : busiest;
    return busiest;
}

static uint64_t exposed(const uint64_t *busy, Part part) {
    return part == busiestOf(busy) ? busy[part] : busy[part] / OVERLAP;
}

static uint64_t combined(const uint64_t *busy) {
    uint64_t ticks = 0;
    for (Part part = 0; part < PARTS; part++)
        ticks += exposed(busy, part);
    return ticks;
}

static uint64_t warpsPerBlock(const Launch *launch) {
    return roundUp(volumeOf(launch->block), WARP_SIZE) / WARP_SIZE;
}

// Starting blocks is the limit if they are small, or if each thread has next to nothing to do.
static void addBlockStarts(const Launch *launch) {
    Usage usage = {0};
    Cause cause = warpsPerBlock(launch) < 4 ? CAUSE_SMALL_BLOCKS : CAUSE_SHORT_BLOCKS;
    usage.ticks[PART_BLOCK_STARTS][cause] = volumeOf(launch->grid) * BLOCK_START_TICKS;
    emuAddUsage((Location){0}, &usage);
}

static void charge(const Launch *launch, Location where, Cause cause, uint64_t ticks) {
    const cuemuKernel *source = launch->kernel->source;
    if (cause >= CAUSE_SMALL_BLOCKS)
        where = emuLocate(launch->launchedAt);
    if (!where.file)
        where = emuLocationOf(source->file, source->line);
    emuBlame(launch, where, cause, scaled(ticks, 1, TICKS_PER_UNIT));
}

// `shares` holds what the lines add up to, for each part.
static void chargeLines(const Launch *launch, const uint64_t *busy, const uint64_t *shares) {
    uint64_t seen[PARTS];
    for (Part part = 0; part < PARTS; part++)
        seen[part] = exposed(busy, part);
    for (const LineUsage *line = lines.items; line < lines.items + lines.count; line++) {
        for (Cause cause = 0; cause < CAUSES; cause++) {
            uint64_t ticks = 0;
            for (Part part = 0; part < PARTS; part++)
                ticks += scaled(seen[part], line->usage.ticks[part][cause], shares[part]);
            bool isLone =
                cause == CAUSE_DIVERGENCE && 2 * line->usage.loneTicks > line->usage.splitTicks;
            if (ticks)
                charge(launch, line->where, isLone ? CAUSE_LONE_LOOP : cause, ticks);
        }
    }
}

// Inputs are small on the emulator. If each thread does little, then the grid is small only because
// the input is, and would fill the device at a real size. A single block proves nothing.
static bool growsWithInput(const Launch *launch, const uint64_t *busy) {
    uint64_t warps = volumeOf(launch->grid) * warpsPerBlock(launch);
    return volumeOf(launch->grid) > 1 && busy[PART_ISSUE] <= warps * FEW_INSTRUCTIONS &&
           busy[PART_DRAM] <= warps * FEW_SECTORS * DRAM_SECTOR_TICKS;
}

static void chargeIdleness(const Launch *launch, const uint64_t *whenFull, uint64_t missTicks) {
    uint64_t multiprocessors = (uint64_t)emuMultiprocessors(launch->device),
             blocks = volumeOf(launch->grid), room = MAX(emuResidentBlocks(launch), 1),
             all = ticksOf(whole.allBlocks, missTicks),
             longest = ticksOf(whole.longestBlock, missTicks);
    if (growsWithInput(launch, whenFull)) { // A block that outlasts the rest still holds it up.
        longest -= MIN(all / blocks, longest);
        blocks = MAX(blocks, room);
    }
    uint64_t busy[PARTS];
    for (Part part = 0; part < PARTS; part++)
        busy[part] = part < PART_DRAM
                         ? scaled(whenFull[part], multiprocessors, MIN(blocks, multiprocessors))
                         : whenFull[part];
    uint64_t inTurns = scaled(all, multiprocessors, room), slowest = longest * multiprocessors;
    busy[PART_WAITING] = MAX(inTurns, slowest);
    bool isUneven = blocks >= room || longest > UNEVEN * (all / volumeOf(launch->grid));
    Cause cause = blocks >= room && slowest <= inTurns
                      ? (warpsPerBlock(launch) == 1 ? CAUSE_SMALL_BLOCKS : CAUSE_OCCUPANCY)
                  : whole.loneAt.file ? CAUSE_LONE_THREAD
                  : isUneven          ? CAUSE_UNEVEN_BLOCKS
                                      : CAUSE_SMALL_GRID;
    if (combined(busy) > combined(whenFull))
        charge(launch, whole.loneAt, cause, combined(busy) - combined(whenFull));
}

void emuPriceLaunch(const Launch *launch) {
    uint64_t costBefore = launch->kernel->counters.cost;
    addBlockStarts(launch);
    uint64_t shares[PARTS] = {0}, busy[PARTS];
    for (size_t i = 0; i < lines.count; i++)
        for (Part part = 0; part < PARTS; part++)
            for (Cause cause = 0; cause < CAUSES; cause++)
                shares[part] += lines.items[i].usage.ticks[part][cause];
    memcpy(busy, shares, sizeof busy);

    Sectors sectors = emuSectorsIn(&whole.footprint);
    busy[PART_DRAM] = (sectors.read + sectors.written) * DRAM_SECTOR_TICKS;
    emuAddToKernel(launch->kernel, &(cuemuCounters){.dramSectors = sectors.read + sectors.written});
    busy[PART_ATOMIC_QUEUE] = 0;
    for (unsigned slice = 0; slice < L2_SLICES; slice++)
        busy[PART_ATOMIC_QUEUE] =
            MAX(busy[PART_ATOMIC_QUEUE], whole.queued[slice] * QUEUED_ATOMIC_TICKS);
    uint64_t missTicks =
        L2_WAIT +
        scaled(DRAM_WAIT - L2_WAIT, MIN(sectors.read, whole.sectorsMissed), whole.sectorsMissed);
    busy[PART_WAITING] = scaled(ticksOf(whole.allBlocks, missTicks), warpsPerBlock(launch),
                                THREADS_PER_MULTIPROCESSOR / WARP_SIZE);

    chargeLines(launch, busy, shares);
    chargeIdleness(launch, busy, missTicks);
    emuCountLaunch(emuShapeOf(launch), launch->kernel->counters.cost - costBefore);
    lines.count = 0;
    emuClearFootprint(&whole.footprint);
    whole = (Demand){0};
}
