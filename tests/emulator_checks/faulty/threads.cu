// Races, barriers that not everyone reaches, and kernels that never end. Never run these on a GPU:
// several hang it. cases.h explains the comments.
// clang-format off
#include "../cases.h"

__global__ void reverse(int *v) {
    __shared__ int tile[64];
    tile[threadIdx.x] = v[threadIdx.x]; // readAfterWrite: error shared-race /tile.*reads it at .*threads.cu:9.*__syncthreads/
    v[threadIdx.x] = tile[63 - threadIdx.x];
}
CASE(readAfterWrite) { reverse<<<1, 64>>>(zeros<int>(64)); }

__global__ void reuseTile(int *v) {
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < 2; round++) {
        tile[threadIdx.x] = round; // writeAfterRead: error shared-race /this thread writes.*reads it at .*:19/
        __syncthreads();
        sum += tile[threadIdx.x | 32];
    }
    v[threadIdx.x] = sum;
}
CASE(writeAfterRead) { reuseTile<<<1, 64>>>(blank<int>(64)); }

// The last reader is the writer itself, so remembering one reader is not enough.
__global__ void lastReaderWrites(int *v) {
    int seen = v[0];
    if (threadIdx.x == 63)
        v[0] = seen + 1; // secondReader: error global-race /thread 63.*reads it at/
}
CASE(secondReader) { lastReaderWrites<<<1, 64>>>(zeros<int>(1)); }

// The barrier orders this block's readers, and not the first block's.
__global__ void lastBlockWrites(int *v, int *out) {
    out[blockIdx.x * 4 + threadIdx.x] = v[0];
    __syncthreads();
    if (blockIdx.x == 2 && threadIdx.x == 0)
        v[0] = 1; // readerInOtherBlock: error global-race /block 2.*block [01], thread.*any order/
}
CASE(readerInOtherBlock) { lastBlockWrites<<<3, 4>>>(zeros<int>(1), blank<int>(12)); }

__global__ void increment(int *sum) { *sum += 1; } // lostUpdate: error global-race /atomicAdd/
CASE(lostUpdate) { increment<<<4, 64>>>(zeros<int>(1)); }

__global__ void everyoneStores(int *v) { *v = threadIdx.x; } // differentValues: error global-race /let only one store/
CASE(differentValues) { everyoneStores<<<1, 2>>>(blank<int>(1)); }

__global__ void inPlace(int *v) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] = v[i + 1] + 1; // inPlaceStencil: error global-race /only if no other block.*second buffer/
}
CASE(inPlaceStencil) { inPlace<<<2, 32>>>(zeros<int>(65)); }

__global__ void takeSlot(int *used, int *slots) {
    atomicAdd(used, 1); // readAfterAtomic: error global-race /value that the atomic returns/
    slots[threadIdx.x] = *used;
}
CASE(readAfterAtomic) { takeSlot<<<1, 8>>>(zeros<int>(1), blank<int>(8)); }

__global__ void oneByte(char *v) { v[threadIdx.x / 2] = (char)threadIdx.x; } // sameByte: error global-race /element 0/
CASE(sameByte) { oneByte<<<1, 2>>>(blank<char>(4)); }

__global__ void mixedSizes(double *v) {
    if (threadIdx.x == 0)
        v[0] = 1;
    else
        v[1] = ((char *)v)[7]; // byteOfDouble: error global-race /writes it/
}
CASE(byteOfDouble) { mixedSizes<<<1, 2>>>(blank<double>(2)); }

__global__ void clearThenAdd(int *sum) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *sum = 0;
    __syncthreads();
    atomicAdd(sum, 1); // clearedInKernel: error global-race /block 1.*block 0/
}
CASE(clearedInKernel) { clearThenAdd<<<2, 32>>>(blank<int>(1)); }

__global__ void histogram(int *out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x / 2], 1); // readDuringAtomics: error shared-race /bins/
    out[threadIdx.x] = bins[threadIdx.x];
}
CASE(readDuringAtomics) { histogram<<<1, 64>>>(blank<int>(64)); }

__global__ void lockstep(int *out) {
    __shared__ int partial[64];
    partial[threadIdx.x] = 1;
    __syncthreads();
    volatile int *v = partial;
    for (int step = 32; step > 0 && threadIdx.x < 32; step /= 2)
        v[threadIdx.x] = v[threadIdx.x] + v[threadIdx.x + step]; // volatileWarp: error shared-race /lockstep/
    out[threadIdx.x] = 0;
}
CASE(volatileWarp) { lockstep<<<1, 64>>>(blank<int>(64)); }

__global__ void onlyWarp(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1; // syncwarpAcrossWarps: error shared-race /thread 32/
    __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ 32];
}
CASE(syncwarpAcrossWarps) { onlyWarp<<<1, 64>>>(blank<int>(64)); }

__global__ void onlyHalf(int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = 1;
    __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
    out[threadIdx.x] = tile[threadIdx.x ^ 16]; // syncwarpAcrossHalves: error shared-race /thread 16/
}
CASE(syncwarpAcrossHalves) { onlyHalf<<<1, 32>>>(blank<int>(32)); }

__global__ void noFence(int *v) {
    if (blockIdx.x == 0) {
        v[1] = 42;
        atomicExch(v, 1);
    } else if (atomicAdd(v, 0)) {
        v[2] = v[1]; // flagWithoutFence: error global-race /__threadfence/
    }
}
CASE(flagWithoutFence) { noFence<<<2, 1>>>(zeros<int>(3)); }

__global__ void noFlag(int *v) {
    if (blockIdx.x == 0)
        v[0] = 42;
    __threadfence();
    if (blockIdx.x == 1)
        v[1] = v[0]; // fenceWithoutFlag: error global-race /any order/
}
CASE(fenceWithoutFlag) { noFlag<<<2, 1>>>(zeros<int>(2)); }

__global__ void halfBarrier(int *out) {
    if (threadIdx.x < 16)
        __syncthreads(); // barrierInIf: error divergent-barrier /16 of 64 threads.*thread 16/
    out[threadIdx.x] = 1;
}
CASE(barrierInIf) { halfBarrier<<<1, 64>>>(blank<int>(64)); }

__global__ void twoBarriers(int *out) {
    if (threadIdx.x % 2 == 0) {
        out[threadIdx.x] = 1;
        __syncthreads(); // barrierInEachBranch: error divergent-barrier /thread 1 waits at/
    } else {
        __syncthreads();
        out[threadIdx.x] = 2;
    }
}
CASE(barrierInEachBranch) { twoBarriers<<<1, 64>>>(blank<int>(64)); }

__global__ void ragged(int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        __syncthreads(); // barrierInRaggedLoop: error divergent-barrier /36 of 64/
}
CASE(barrierInRaggedLoop) { ragged<<<1, 64>>>(100); }

__global__ void halfShuffle(int *out) {
    int v = threadIdx.x;
    if (v < 16)
        v = __shfl_down_sync(0xffffffff, v, 1); // shuffleInIf: warning undefined-shuffle /__shfl_down_sync.*thread 15.*lane 16/
    out[threadIdx.x] = v;
}
CASE(shuffleInIf) { halfShuffle<<<1, 32>>>(blank<int>(32)); }

__global__ void shuffleThenBarrier(int *out) {
    if (threadIdx.x == 0)
        *out = __ballot_sync(0xffffffff, 1); // voteAgainstBarrier: error divergent-warp /waits at the barrier/
    __syncthreads();
}
CASE(voteAgainstBarrier) { shuffleThenBarrier<<<1, 32>>>(blank<int>(1)); }

__global__ void smallMask(int *out) { out[threadIdx.x] = __shfl_sync(0xffff, 1, 0); } // maskTooSmall: error divergent-warp /leaves out.*lane 16/
CASE(maskTooSmall) { smallMask<<<1, 32>>>(blank<int>(32)); }

__global__ void leaveThenShuffle(int *out) {
    if (threadIdx.x >= 20)
        return;
    out[threadIdx.x] = __shfl_xor_sync(0xffffffff, 1, 16); // sourceReturned: warning undefined-shuffle /thread 4.*lane 20.*11 more/
}
CASE(sourceReturned) { leaveThenShuffle<<<1, 32>>>(blank<int>(32)); }

__global__ void firstLanes(unsigned *out, int n) { *out = (1u << n) - 1; } // wideShift: warning wide-shift /32-bit value by 32/
CASE(wideShift) { firstLanes<<<1, 1>>>(blank<unsigned>(1), 32); }

__global__ void neverReleased(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0) {} // lockNeverReleased: error deadlock /waits for a change/
}
CASE(lockNeverReleased) { neverReleased<<<2, 64>>>(zeros<int>(1)); }

__global__ void everyBlockWaits(volatile int *arrived) {
    if (threadIdx.x == 0) {
        atomicAdd((int *)arrived, 1);
        while (*arrived < gridDim.x) {} // gridTooLargeToWait: error deadlock /84 blocks cannot start/
    }
}
CASE(gridTooLargeToWait) { everyBlockWaits<<<100, 1024>>>(zeros<int>(1)); }

__global__ void countDown(int *out) {
    for (unsigned i = 8; i >= 0; i--) // endless: error endless-kernel /never to end in kernel countDown.*after 2[0-9]{6} steps/
        out[threadIdx.x] = 1;
}
CASE(endless) { countDown<<<64, 64>>>(blank<int>(64)); }

__global__ void stuckStride() {
    for (int stride = 0; stride < 64; stride *= 2) // endlessWithBarrier: error endless-kernel /CUEMU_MAX_STEPS/
        __syncthreads();
}
CASE(endlessWithBarrier) { stuckStride<<<1, 64>>>(); }

__device__ int descend(volatile int n) { return n < 0 ? 0 : descend(n + 1) + n; } // recursion: error crash /stack overflow/
__global__ void recurse(int *out) { *out = descend(0); }
CASE(recursion) { recurse<<<1, 1>>>(blank<int>(1)); }

__global__ void addBlockCounts(int *total) {
    __shared__ int count;
    count = 0;
    __syncthreads();
    atomicAdd(&count, 1);
    __syncthreads();
    if (threadIdx.x == 0)
        *total += count; // blockCounts: error global-race /Use an atomic, such as atomicAdd/
}
CASE(blockCounts) { addBlockCounts<<<2, 4>>>(zeros<int>(1)); }
