// A block's shared memory exists only from its start to its end, and nothing but the cluster's
// barrier tells another block that it is in between. That is checked whatever order they run in
// here.
#include "workers/cluster.h"

#include "checks/handoffs.h"
#include "checks/ordering.h"
#include "memory/parked.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"
#include "support/settings.h"

typedef struct {
    bool ended;
    // The latest access by another block since the barrier. `by` is null if there was none.
    Access visit;
    Running visitor;
    uint64_t visitorBlock;
    const Buffer *visited;
} Member;

static struct {
    bool hasMet;
    Member members[MAX_CLUSTER_BLOCKS];
} cluster;

static cuemuDim clustersIn(const Launch *launch, cuemuDim shape) {
    return (cuemuDim){launch->grid.x / shape.x, launch->grid.y / shape.y, launch->grid.z / shape.z};
}

static cuemuCluster clusterOf(const Launch *launch, uint64_t block) {
    cuemuDim shape = hasClusters(launch) ? launch->cluster : (cuemuDim){1, 1, 1};
    cuemuDim at = coordinatesOf(block, launch->grid);
    cuemuDim within = {at.x % shape.x, at.y % shape.y, at.z % shape.z};
    return (cuemuCluster){.index = {at.x / shape.x, at.y / shape.y, at.z / shape.z},
                          .count = clustersIn(launch, shape),
                          .blockIndex = within,
                          .shape = shape,
                          .rank = (within.z * shape.y + within.y) * shape.x + within.x,
                          .blocks = (unsigned)volumeOf(shape)};
}

static unsigned rankOf(const Block *block) {
    return clusterOf(emuWorker.running.launch, block->index).rank;
}

cuemuCluster cuemuThisCluster(void) {
    requireKernel("clusters");
    return clusterOf(emuWorker.running.launch, emuWorker.running.block->index);
}

uint64_t emuNextInCluster(const Launch *launch, uint64_t place) {
    cuemuDim shape = launch->cluster, grid = launch->grid;
    if (place % volumeOf(shape) == 0) {
        memset(&cluster, 0, sizeof cluster);
        emuForgetParked();
        emuOrder.clusterStartedAt = emuOrder.clusterBarrierAt = nextEpoch();
    }
    cuemuDim outer = coordinatesOf(place / volumeOf(shape), clustersIn(launch, shape));
    cuemuDim inner = coordinatesOf(place % volumeOf(shape), shape);
    uint64_t z = outer.z * shape.z + inner.z, y = outer.y * shape.y + inner.y;
    return (z * grid.y + y) * grid.x + outer.x * shape.x + inner.x;
}

void emuEnterClusterBlock(const Block *block) {
    emuUnparkShared(&emuWorker.shared, rankOf(block));
}

static void reportVisit(const Member *owner, bool tooEarly) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_SHARED_RACE, owner->visit.pc, 0);
    if (diagnostic->title.length)
        return;
    emuAppend(&diagnostic->title,
              "%s of the shared memory of a block that may %s in kernel %s, %s, %s",
              emuAccessNoun(&owner->visit), tooEarly ? "not have started" : "have ended",
              by->launch->kernel->source->name, emuBlockName(by, owner->visitorBlock),
              emuThreadName(by, threadNumber(&owner->visitor)));
    emuAppend(&diagnostic->detail, "%s, in the block of rank %td",
              emuElementName(owner->visited, owner->visit.address, owner->visit.bytes),
              owner - cluster.members);
    emuAppend(&diagnostic->hint, "put cluster.sync() %s.",
              tooEarly ? "before the first access to another block's shared memory"
                       : "after the last such access, so that no block leaves before it");
}

// A fence is taken as the sign of a handshake of the program's own.
static void checkLastVisit(const Member *owner) {
    if (owner->ended && owner->visit.by && !emuHasFenced(&emuWorker.running, owner->visitorBlock))
        reportVisit(owner, false);
}

void emuLeaveClusterBlock(const Block *block, bool ended) {
    Member *member = &cluster.members[rankOf(block)];
    emuParkShared(&emuWorker.shared, rankOf(block));
    member->ended = ended;
    checkLastVisit(member);
}

void emuReleaseClusterBarrier(void) {
    cluster.hasMet = true;
    for (size_t rank = 0; rank < MAX_CLUSTER_BLOCKS; rank++)
        cluster.members[rank].visit.by = NULL;
    emuOrder.clusterBarrierAt = nextEpoch();
}

void emuNoteRemoteAccess(const Buffer *buffer, const Access *access) {
    int rank = emuRankOfParked(buffer);
    if (rank < 0 || !emuSettings.checks)
        return;
    if (!hasClusters(access->by->launch) || (unsigned)rank == rankOf(access->by->block))
        emuUnsupported(access->by, "a pointer from map_shared_rank that another block passed on");
    Member *owner = &cluster.members[rank];
    *owner = (Member){owner->ended, *access, *access->by, access->by->block->index, buffer};
    if (!cluster.hasMet)
        reportVisit(owner, true);
    checkLastVisit(owner);
}

void *cuemuMapShared(const void *pointer, unsigned rank) {
    cuemuCluster own = cuemuThisCluster();
    const Running *by = &emuWorker.running;
    const Buffer *buffer = mappedBufferAt((uintptr_t)pointer);
    bool isShared = buffer && buffer->space == SPACE_SHARED;
    if (isShared && rank < own.blocks) {
        const Buffer *mine =
            emuWorker.shared.variables.items[sharedNumberOf(buffer->variable)].buffer;
        const Buffer *theirs =
            rank == own.rank ? mine : emuParkedCopy(&emuWorker.shared, mine, rank);
        return (char *)theirs->base + ((uintptr_t)pointer - buffer->base);
    }
    Diagnostic *diagnostic =
        emuSettings.checks ? emuDiagnose(by, KIND_OUT_OF_BOUNDS, CALLER(), 0, 0) : NULL;
    if (diagnostic) {
        emuAppend(&diagnostic->title, "map_shared_rank is given %s %s",
                  isShared ? "a rank outside the cluster"
                           : "a pointer that is not to shared memory",
                  emuInThread(by));
        emuAppend(&diagnostic->detail, "the rank is %u, and the cluster has %u block%s", rank,
                  own.blocks, plural(own.blocks));
        emuAppend(&diagnostic->hint, "pass the address of a __shared__ variable, and a rank below "
                                     "cluster.num_blocks(). The launch sets the cluster's size.");
    }
    return (void *)pointer;
}

unsigned cuemuRankOfShared(const void *pointer) {
    const Buffer *buffer = mappedBufferAt((uintptr_t)pointer);
    int rank = buffer ? emuRankOfParked(buffer) : -1;
    return rank < 0 ? cuemuThisCluster().rank : (unsigned)rank;
}
