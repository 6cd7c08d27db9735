// What the cost model measures: how long each part of a GPU is kept busy, and why. docs/cost.md
// explains it, and says where each figure below comes from.
#ifndef CUEMU_COUNTERS_USAGE_H
#define CUEMU_COUNTERS_USAGE_H

#include "support/base.h"

// All in the time that one multiprocessor takes to issue an instruction, of which four make a unit
// of cost. Whole numbers, so that a sum does not depend on its order.
enum {
    TICKS_PER_UNIT = 4,

    PASS_TICKS = 4, // Through shared memory or the L1 cache.
    L2_SECTOR_TICKS = 5,
    L2_STORED_LINE_TICKS = 20,
    DRAM_SECTOR_TICKS = 11,
    QUEUED_ATOMIC_TICKS = 1024, // All the other multiprocessors are in that queue too.
    BLOCK_START_TICKS = 528,
    TENSOR_BYTES_PER_TICK = 1024, // Multiply-adds, times the bytes of a factor.

    // How long a warp waits, which other warps can hide.
    INSTRUCTION_WAIT = 8,
    NEAR_WAIT = 120, // For shared memory, the L1 cache or a barrier.
    L2_WAIT = 1160,
    DRAM_WAIT = 2800,
};

enum { CACHE_LINE_BYTES = 128, L2_SLICES = 80, SLICE_BYTES = 512, MOST_LOADS_IN_FLIGHT = 16 };

// The parts work side by side. Each multiprocessor has its own of those before PART_DRAM.
typedef enum {
    PART_ISSUE,
    PART_TENSOR_CORES,
    PART_L1, // With shared memory.
    PART_L2,
    PART_BLOCK_STARTS,
    PART_DRAM,
    PART_ATOMIC_QUEUE,
    PART_WAITING,
    PARTS
} Part;

// advice.c gives each its bound and its words.
typedef enum {
    CAUSE_STREAMING,
    CAUSE_CACHED,
    CAUSE_SCATTERED,
    CAUSE_SHARED,
    CAUSE_CONSTANT,
    CAUSE_LITTLE_IN_FLIGHT,
    CAUSE_SHORT_BLOCKS,
    CAUSE_BANKS,
    CAUSE_GLOBAL_ATOMICS,
    CAUSE_SHARED_ATOMICS,
    CAUSE_INSTRUCTIONS,
    CAUSE_TENSOR_CORES,
    CAUSE_DIVERGENCE,
    CAUSE_LONE_LOOP,    // Divergence in which a branch leaves a loop to a few lanes.
    CAUSE_LONE_THREAD,  // The rest of the device waits for such a loop.
    CAUSE_SMALL_BLOCKS, // This one and those after it are put down to the launch's line.
    CAUSE_SMALL_GRID,
    CAUSE_UNEVEN_BLOCKS,
    CAUSE_OCCUPANCY,
    CAUSES
} Cause;

// For the last three parts these are only shares: their totals depend on the whole launch.
typedef struct {
    uint64_t ticks[PARTS][CAUSES];
    // Of a branch: how long warps stayed split by it, and how much of that was a lone loop. These
    // add nothing to the cost, and only choose the words for it.
    uint64_t splitTicks, loneTicks;
} Usage;

// Whether a load that misses L1 waits for L2 or for DRAM is known only when the launch has ended.
typedef struct {
    uint64_t ticks, misses;
} Duration;

static inline uint64_t ticksOf(Duration duration, uint64_t missTicks) {
    return duration.ticks + duration.misses * missTicks;
}

static inline Duration longerOf(Duration a, Duration b) {
    uint64_t first = ticksOf(a, L2_WAIT), second = ticksOf(b, L2_WAIT);
    return first > second || (first == second && a.misses > b.misses) ? a : b;
}

static inline bool sameDuration(Duration a, Duration b) {
    return a.ticks == b.ticks && a.misses == b.misses;
}

static inline Duration sumOf(Duration a, Duration b) {
    return (Duration){a.ticks + b.ticks, a.misses + b.misses};
}

#endif
