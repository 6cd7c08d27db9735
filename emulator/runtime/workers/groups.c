// Barriers for some of a block's warps: tiles of more than 32 threads, and PTX's bar.sync with a
// count. They are rare, so the scheduler knows nothing of them. A waiting thread just gives up its
// turn until it is let go.
#include "checks/ordering.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"
#include "support/settings.h"
#include "workers/lanes.h"

// Tiles are numbered after PTX's barriers, as the nodes of a binary tree over the block.
enum { NAMED_BARRIERS = 16, GROUP_BARRIERS = NAMED_BARRIERS + 2 * MAX_BLOCK_THREADS / 64 };
enum { QUIET_TURNS = 2 };

typedef struct {
    unsigned arrived;
    uint32_t warps;
    Lanes waiting[MAX_WARPS];
} GroupBarrier;

typedef struct Groups {
    uint64_t block, events;
    Lanes waiting[MAX_WARPS]; // At any of the barriers.
    GroupBarrier barriers[GROUP_BARRIERS];
    struct {
        uint64_t value, answer;
        unsigned source;
    } shuffles[MAX_BLOCK_THREADS];
} Groups;

// A tile waits for the live threads of its warps; a named barrier for a number of threads.
typedef struct {
    unsigned barrier, threads;
    bool isTile;
    unsigned firstThread;
} Wanted;

static Groups *runningGroups(void) {
    requireKernel("a barrier");
    Block *block = emuWorker.running.block;
    Groups *groups = block->groups = block->groups ? block->groups : emuAllocate(sizeof *groups);
    if (groups->block != block->serial)
        memset(groups, 0, offsetof(Groups, shuffles));
    groups->block = block->serial;
    return groups;
}

static bool allHaveCome(const GroupBarrier *barrier, Wanted wanted) {
    if (!wanted.isTile)
        return barrier->arrived >= wanted.threads;
    const Block *block = emuWorker.running.block;
    unsigned end = MIN((wanted.firstThread + wanted.threads) / WARP_SIZE, block->warpCount);
    for (unsigned i = wanted.firstThread / WARP_SIZE; i < end; i++)
        if (block->warps[i].live & ~barrier->waiting[i])
            return false;
    return true;
}

static bool othersCanRun(const Groups *groups) {
    const Block *block = emuWorker.running.block;
    for (unsigned i = 0; i < block->warpCount; i++) {
        const Warp *warp = &block->warps[i];
        if ((warp->ready | warp->unstarted | warp->yielded | warp->paused) & ~groups->waiting[i])
            return true;
    }
    return false;
}

static void noteEvent(Groups *groups) {
    groups->events++;
    emuWorker.watchdog.signalled = true;
}

static void letGo(Groups *groups, GroupBarrier *barrier) {
    uint32_t waiters = 0;
    for (unsigned i = 0; i < MAX_WARPS; i++) {
        waiters |= (uint32_t)(barrier->waiting[i] != 0) << i;
        groups->waiting[i] &= ~barrier->waiting[i];
        FOR_EACH_LANE(lane, barrier->waiting[i]) {
            unsigned thread = i * WARP_SIZE + lane, source = groups->shuffles[thread].source;
            bool came = barrier->waiting[source / WARP_SIZE] & laneBit(source);
            groups->shuffles[thread].answer =
                came ? groups->shuffles[source].value : widened(FILL_HIGH);
        }
    }
    if (emuWorker.mode == MODE_EXACT)
        emuOrderWarps(emuWorker.running.block, barrier->warps, waiters);
    *barrier = (GroupBarrier){0};
    noteEvent(groups);
}

static void reportMissing(const GroupBarrier *barrier, Wanted wanted, Pc pc) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_DIVERGENT_BARRIER, pc, 0);
    if (diagnostic->title.length)
        return;
    emuAppend(&diagnostic->title, "not all threads reach this %s %s",
              wanted.isTile ? "barrier of their tile" : "numbered barrier", emuInBlock(by));
    emuAppend(&diagnostic->detail, "%u of %u threads came, and no other can", barrier->arrived,
              wanted.threads);
    emuAppend(&diagnostic->hint, "move it out of any `if` or loop whose condition differs between "
                                 "the threads that it waits for.");
}

static void arrive(Groups *groups, Wanted wanted, bool waits, Pc pc) {
    GroupBarrier *barrier = &groups->barriers[wanted.barrier];
    unsigned thread = threadNumber(&emuWorker.running), warp = thread / WARP_SIZE;
    if (!(barrier->warps >> warp & 1)) // A GPU counts whole warps.
        barrier->arrived += WARP_SIZE - countLanes(emuWorker.running.warp->live);
    barrier->arrived++;
    barrier->warps |= 1u << warp;
    barrier->waiting[warp] |= waits ? laneBit(thread) : 0;
    groups->waiting[warp] |= barrier->waiting[warp];
    noteEvent(groups);
    if (allHaveCome(barrier, wanted))
        letGo(groups, barrier);
    for (unsigned quietTurns = 0; groups->waiting[warp] & laneBit(thread);) {
        bool isStuck = quietTurns == QUIET_TURNS;
        if (isStuck)
            reportMissing(barrier, wanted, pc);
        if (isStuck || allHaveCome(barrier, wanted)) {
            letGo(groups, barrier);
            return;
        }
        uint64_t events = groups->events;
        emuYield(pc);
        quietTurns = groups->events == events && !othersCanRun(groups) ? quietTurns + 1 : 0;
    }
}

void cuemuNamedBarrier(unsigned number, unsigned threads, int waits) {
    Groups *groups = runningGroups();
    if (number >= NAMED_BARRIERS || threads % WARP_SIZE)
        emuUnsupported(&emuWorker.running,
                       "a barrier whose number is over 15, or whose count is no "
                       "multiple of 32; nor does a GPU");
    arrive(groups, (Wanted){.barrier = number, .threads = threads}, waits, CALLER());
}

static void reportShortTile(unsigned size, unsigned threads, Pc pc) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_DIVERGENT_BARRIER, pc, 0);
    if (diagnostic->title.length)
        return;
    emuAppend(&diagnostic->title, "this tile reaches beyond the end of the block %s",
              emuInBlock(by));
    emuAppend(&diagnostic->detail, "%u threads are not a whole number of tiles of %u", threads,
              size);
    emuAppend(&diagnostic->hint, "make the block's size a multiple of the tile's.");
}

uint64_t cuemuTileShuffle(unsigned size, uint64_t value, unsigned sourceRank) {
    Groups *groups = runningGroups();
    unsigned thread = threadNumber(&emuWorker.running), first = thread / size * size;
    unsigned threads = (unsigned)volumeOf(emuWorker.running.launch->block);
    if (emuSettings.checks && first + size > roundUp(threads, WARP_SIZE))
        reportShortTile(size, threads, CALLER());
    groups->shuffles[thread].value = value;
    groups->shuffles[thread].source = first + sourceRank % size;
    arrive(groups, (Wanted){NAMED_BARRIERS + (MAX_BLOCK_THREADS + first) / size, size, true, first},
           true, CALLER());
    return groups->shuffles[thread].answer;
}
