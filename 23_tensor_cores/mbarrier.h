// An mbarrier is 8 bytes of shared memory that count arrivals, and bytes that TMA still owes. When
// neither is outstanding, a phase ends and the next begins. Those who arrive need not wait.
#pragma once

#include "tiles.h"

typedef uint64_t Mbarrier;

// Chapter 12's cluster.sync(), but it makes no writes visible, and so need not wait for any.
__device__ __forceinline__ void syncCluster(void) {
    __syncwarp(); // The lanes may have parted.
    __cluster_barrier_arrive_relaxed();
    __cluster_barrier_wait();
}

// One thread sets up `count` of them. After the fences and a barrier, TMA and others may use them.
__device__ __forceinline__ void startMbarriers(Mbarrier *barriers, int count, unsigned arrivals) {
    for (int i = 0; i < count; i++)
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                     :
                     : "r"(sharedAddress(&barriers[i])), "r"(arrivals)
                     : "memory");
    asm volatile("fence.mbarrier_init.release.cluster;"
                 "fence.proxy.async.shared::cta;"
                 :
                 :
                 : "memory");
}

__device__ __forceinline__ void arriveExpecting(Mbarrier *barrier, unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :
                 : "r"(sharedAddress(barrier)), "r"(bytes)
                 : "memory");
}

// Arrives at this barrier in the cluster's block number `rank`. A lone block has rank 0.
__device__ __forceinline__ void arriveIn(Mbarrier *barrier, unsigned rank) {
    asm volatile("{ .reg .b32 theirs;"
                 "mapa.shared::cluster.u32 theirs, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [theirs]; }"
                 :
                 : "r"(sharedAddress(barrier)), "r"(rank)
                 : "memory");
}

// A barrier remembers only whether its phase is even or odd, so nobody may fall two behind.
__device__ __forceinline__ bool hasEnded(Mbarrier *barrier, unsigned phase) {
    unsigned ended;
    asm volatile("{ .reg .pred p;"
                 "mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(ended)
                 : "r"(sharedAddress(barrier)), "r"(phase % 2)
                 : "memory");
    return ended;
}

// Phases are numbered from 0. One wrong count would hang the GPU, so after some seconds' worth of
// clock cycles this ends the kernel with an error.
__device__ __forceinline__ void waitForPhase(Mbarrier *barrier, unsigned phase) {
    if (hasEnded(barrier, phase))
        return;
    long long began = clock64();
    while (!hasEnded(barrier, phase))
        if (clock64() - began > 1LL << 33)
            __trap();
}
