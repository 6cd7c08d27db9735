// TMA, the tensor memory accelerator: one thread asks, and a whole box is copied. A box in shared
// memory must start at a multiple of 1024 bytes, because the swizzle goes by address.
#pragma once

#include <cuda.h>

#include "mbarrier.h"

// TMA and wgmma reach shared memory by another path than loads and stores. Each thread that wrote
// what they will read calls this, and then comes a barrier.
__device__ __forceinline__ void publishWrites(void) {
    asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
}

// The box's bytes are counted off at `barrier` as they land, the zeros beyond the edges too.
__device__ __forceinline__ void loadBox(bf16 *to, const CUtensorMap *map, int row, int col,
                                        Mbarrier *barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];"
                 :
                 : "r"(sharedAddress(to)), "l"(map), "r"(col), "r"(row), "r"(sharedAddress(barrier))
                 : "memory");
}

// The same, to the same places in each of the cluster's first `blocks` blocks.
__device__ __forceinline__ void multicastBox(bf16 *to, const CUtensorMap *map, int row, int col,
                                             Mbarrier *barrier, unsigned blocks) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;"
                 :
                 : "r"(sharedAddress(to)), "l"(map), "r"(col), "r"(row),
                   "r"(sharedAddress(barrier)), "h"((unsigned short)((1 << blocks) - 1))
                 : "memory");
}

__device__ __forceinline__ void storeBox(const CUtensorMap *map, int row, int col,
                                         const bf16 *from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group;"
                 :
                 : "l"(map), "r"(col), "r"(row), "r"(sharedAddress(from))
                 : "memory");
}

// Waits until all but the newest `Pending` boxes that this thread stored have left shared memory.
template <int Pending> __device__ __forceinline__ void waitForStores(void) {
    asm volatile("cp.async.bulk.wait_group.read %0;" : : "n"(Pending) : "memory");
}
