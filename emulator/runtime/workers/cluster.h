// Thread block clusters. One worker runs the whole grid, a cluster at a time, and sets each block
// aside at the cluster's barrier as it would at the grid's.
#ifndef CUEMU_WORKERS_CLUSTER_H
#define CUEMU_WORKERS_CLUSTER_H

#include "workers/worker.h"

// The grid's index of the block that starts in this place. Rank 0 begins a cluster.
uint64_t emuNextInCluster(const Launch *launch, uint64_t place);

// The block has started or is taken back; it is set aside or has ended.
void emuEnterClusterBlock(const Block *block);
void emuLeaveClusterBlock(const Block *block, bool ended);

// All of the cluster's blocks that have not ended wait at its barrier.
void emuReleaseClusterBarrier(void);

// For an access to shared memory that is not the running block's own.
void emuNoteRemoteAccess(const Buffer *buffer, const Access *access);

#endif
