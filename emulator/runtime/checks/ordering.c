// A stamp has no room for its block, so that is looked up from its epoch when two stamps clash.
#include "checks/ordering.h"

#include "report/diagnostic.h"
#include "support/settings.h"

Order emuOrder;

// Consecutive blocks that each used the same number of epochs. A regular kernel needs one.
typedef struct {
    Epoch firstEpoch, epochsPerBlock;
    uint64_t firstBlock, blocks;
} BlockRun;

static LIST(BlockRun) runs;
static bool peeks[1 << SITE_BITS];

void emuEpochsExhausted(void) {
    emuOrder.epoch = 1;
    if (!emuSettings.checks)
        return;
    emuSettings.checks = false;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_CHECKS_LIMITED, 0, 0);
    diagnostic->severity = SEVERITY_WARNING;
    emuAppend(&diagnostic->title, "checks stop here, after 2^32 blocks and barriers");
}

void emuStartLaunchOrder(void) {
    emuOrder.launchedAt = emuOrder.epoch;
    emuOrder.hasFenced = emuOrder.readsGlobalFlags = emuOrder.filledNewMemory = false;
    runs.count = 0;
}

void emuResumeBlockOrder(Block *block) {
    Epoch epoch = block->resumedAt = nextEpoch();
    BlockRun *last = runs.count ? &runs.items[runs.count - 1] : NULL;
    if (last && block->index == last->firstBlock + last->blocks) {
        if (last->blocks == 1)
            last->epochsPerBlock = epoch - last->firstEpoch;
        if (epoch == last->firstEpoch + last->blocks * last->epochsPerBlock) {
            last->blocks++;
            return;
        }
    }
    APPEND(runs, (BlockRun){epoch, 1, block->index, 1});
}

uint64_t emuBlockOf(const Running *by, Stamp stamp) {
    Epoch epoch = epochOf(stamp);
    if (epoch >= by->block->resumedAt)
        return by->block->index;
    size_t low = 0, high = runs.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(runs.items[middle].firstEpoch <= epoch ? &low : &high) = middle;
    }
    const BlockRun *run = &runs.items[low];
    return run->firstBlock + MIN((epoch - run->firstEpoch) / run->epochsPerBlock, run->blocks - 1);
}

static void shareAcquires(Warp *warp, Lanes group) {
    Epoch latest = 0;
    FOR_EACH_LANE(lane, group)
    latest = MAX(latest, warp->acquiredAt[lane]);
    FOR_EACH_LANE(lane, group)
    warp->acquiredAt[lane] = latest;
}

void emuOrderLanes(const Block *block, Warp *warp, Lanes group) {
    Epoch now = nextEpoch();
    if (block->acquiredAt > block->allAcquiredAt)
        shareAcquires(warp, group);
    if (group == warp->live) {
        warp->allMetAt = now;
        return;
    }
    // Each lane of the group learns all that any of them knew.
    Epoch known[WARP_SIZE] = {0};
    FOR_EACH_LANE(lane, group)
    for (unsigned other = 0; other < WARP_SIZE; other++)
        known[other] = MAX(known[other], warp->metAt[lane][other]);
    FOR_EACH_LANE(lane, group)
    known[lane] = now;
    FOR_EACH_LANE(lane, group)
    memcpy(warp->metAt[lane], known, sizeof known);
}

void emuOrderWarps(Block *block, uint32_t arrived, uint32_t waited) {
    Epoch now = nextEpoch(), known[MAX_WARPS] = {0};
    block->allAcquiredAt = block->acquiredAt;
    FOR_EACH_LANE(warp, arrived)
    for (unsigned other = 0; other < MAX_WARPS; other++)
        known[other] =
            arrived >> other & 1 ? now : MAX(known[other], block->warpsMetAt[warp][other]);
    FOR_EACH_LANE(warp, waited)
    memcpy(block->warpsMetAt[warp], known, sizeof known);
}

// A block's own barrier does not order what the rest of its cluster does to its shared memory.
void emuOrderBarrier(Block *block, const Launch *launch, Epoch epoch) {
    block->barrierAt = epoch;
    block->allAcquiredAt = block->acquiredAt;
    block->sharedOrderedAt = hasClusters(launch) ? emuOrder.clusterBarrierAt : epoch;
}

static bool comesBeforeInBlock(const Running *by, Epoch epoch, unsigned thread) {
    if (thread == threadNumber(by) || epoch < by->block->barrierAt ||
        epoch < by->block->warpsMetAt[threadNumber(by) / WARP_SIZE][thread / WARP_SIZE])
        return true;
    const Warp *warp = by->warp;
    return thread / WARP_SIZE == threadNumber(by) / WARP_SIZE &&
           (epoch < warp->allMetAt ||
            epoch < warp->metAt[threadNumber(by) % WARP_SIZE][thread % WARP_SIZE]);
}

bool emuComesBefore(const Running *by, Stamp stamp) {
    Epoch epoch = epochOf(stamp);
    uint64_t block = emuBlockOf(by, stamp);
    if (block == by->block->index && comesBeforeInBlock(by, epoch, threadOf(stamp)))
        return true;
    if (epoch >= emuOrder.clusterStartedAt && epoch < emuOrder.clusterBarrierAt)
        return true;
    return epoch < emuOrder.gridBarrierAt;
}

bool *emuIsPeek(Pc pc) {
    return &peeks[siteOf(pc)];
}
