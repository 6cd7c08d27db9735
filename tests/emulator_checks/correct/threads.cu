// Correct kernels that look like mistakes to a careless checker. cases.h explains the layout.
#include "../cases.h"

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

__global__ void returnEarly(int *v, int n) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    if (t >= n)
        return;
    tile[t] = t;
    __syncthreads();
    v[t] = __shfl_sync(0xffffffff, tile[n - 1 - t], 0);
}
CASE(earlyReturn) {
    int *d = blank<int>(40);
    returnEarly<<<1, 64>>>(d, 40);
    REQUIRE(fetch(d + 1) == 39 && fetch(d + 39) == 7);
}

__global__ void voteInGuard(int *v, int n) {
    if (threadIdx.x < n)
        v[threadIdx.x] = __popc(__ballot_sync(0xffffffff, 1)) + __shfl_sync(0xffffffff, 100, 0);
}
CASE(lanesThatEndedNeedNotVote) {
    int *d = blank<int>(40);
    voteInGuard<<<1, 64>>>(d, 40);
    REQUIRE(fetch(d) == 132 && fetch(d + 39) == 108);
}

__device__ void halve(int *tile) {
    for (unsigned active = blockDim.x / 2; active > 0; active /= 2) {
        if (threadIdx.x >= active)
            return;
        __syncthreads();
        tile[threadIdx.x] += tile[threadIdx.x + active];
    }
}
__global__ void dropOut(int *v) {
    v[threadIdx.x] = 1;
    __syncthreads();
    halve(v);
}
CASE(returnFromHelper) {
    int *d = blank<int>(128);
    dropOut<<<1, 128>>>(d);
    REQUIRE(fetch(d) == 128);
}

__global__ void sameCondition(int *v) {
    if (threadIdx.x < 5)
        v[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x < 5)
        v[8 + threadIdx.x] = v[4 - threadIdx.x];
    if (blockIdx.x == 0)
        __syncthreads();
}
CASE(barrierBetweenBranches) {
    int *d = blank<int>(16);
    sameCondition<<<1, 64>>>(d);
    REQUIRE(fetch(d + 12) == 1);
}

__global__ void widen(int *v) {
    v[threadIdx.x] = 0;
    __syncthreads();
    for (int byte = threadIdx.x; byte < 256; byte += 64)
        ((char *)v)[byte] += 1;
}
CASE(neighbouringBytes) {
    int *d = blank<int>(64);
    widen<<<1, 64>>>(d);
    REQUIRE(fetch(d + 63) == 0x01010101);
}

__global__ void search(int *found) {
    if (threadIdx.x % 3 == 0)
        *found = 1;
}
CASE(sameValue) {
    int *d = zeros<int>(1);
    search<<<4, 64>>>(d);
    REQUIRE(fetch(d) == 1);
}

__global__ void warpSum(int *out) {
    __shared__ int tile[32];
    int t = threadIdx.x;
    tile[t] = t;
    __syncwarp();
    if (t < 16) {
        for (int step = 16; step > 0; step /= 2) {
            int sum = tile[t] + tile[t + step];
            __syncwarp(0xffff);
            tile[t] = sum;
            __syncwarp(0xffff);
        }
        out[t] = tile[0];
    }
}
CASE(syncwarp) {
    int *d = blank<int>(16);
    warpSum<<<1, 32>>>(d);
    REQUIRE(fetch(d + 5) == 496);
}

// Lane 2 never meets lane 0, but lane 1 meets both.
__global__ void relay(int *v) {
    if (threadIdx.x == 0)
        v[0] = 7;
    if (threadIdx.x < 2)
        __syncwarp(0x3);
    if (threadIdx.x > 0)
        __syncwarp(0x6);
    if (threadIdx.x == 2)
        v[1] = v[0];
}
CASE(syncwarpChain) {
    int *d = blank<int>(2);
    relay<<<1, 3>>>(d);
    REQUIRE(fetch(d + 1) == 7);
}

__global__ void reserveTogether(int *used, int *slots) {
    int first; // Only lane 0 sets it, and only lane 0's value is used.
    if (threadIdx.x == 0)
        first = atomicAdd(used, 32);
    slots[__shfl_sync(0xffffffff, first, 0) + threadIdx.x] = 1;
}
CASE(shuffleOfUnsetVariable) {
    int *used = zeros<int>(1);
    reserveTogether<<<2, 32>>>(used, blank<int>(64));
    REQUIRE(fetch(used) == 64);
}

__device__ unsigned blocksDone;
__global__ void lastBlockSums(int *partial, int *sum) {
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x;
        __threadfence();
        isLast = atomicInc(&blocksDone, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) {
        atomicAdd(sum, partial[threadIdx.x]);
        if (threadIdx.x == 1)
            blocksDone = 0;
    }
}
CASE(fenceAndAtomic) {
    int *partial = blank<int>(32), *sum = zeros<int>(1);
    lastBlockSums<<<32, 32>>>(partial, sum);
    lastBlockSums<<<32, 32>>>(partial, sum);
    REQUIRE(fetch(sum) == 2 * 496);
}

__global__ void lastResets(int *counter) {
    if (atomicAdd(counter, 1) == (int)(gridDim.x * blockDim.x) - 1)
        *counter = -1;
}
CASE(lastThreadResets) {
    int *d = zeros<int>(1);
    lastResets<<<3, 40>>>(d);
    REQUIRE(fetch(d) == -1);
}

// The __syncwarp inside the lock is a pause, which lets other threads find it taken.
__global__ void underLock(int *lock, int *sum) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    int before = *sum;
    __syncwarp(1u << threadIdx.x % 32);
    *sum = before + 1;
    __threadfence();
    atomicExch(lock, 0);
}
CASE(spinLock) {
    int *d = zeros<int>(2);
    underLock<<<3, 64>>>(d, d + 1);
    REQUIRE(fetch(d + 1) == 192);
}

// Each block waits for the one after it, which has not started, and keeps its shared memory.
__global__ void backwards(volatile int *ready, int *v) {
    __shared__ int own;
    int b = blockIdx.x;
    if (threadIdx.x == 0)
        own = b;
    __syncthreads();
    if (threadIdx.x == 33) {
        while (b < 7 && !ready[b + 1]) {
        }
        v[b] = own + (b < 7 ? v[b + 1] : 0);
        __threadfence();
        ready[b] = 1;
    }
}
CASE(waitForLaterBlock) {
    int *d = blank<int>(8);
    backwards<<<8, 64>>>(zeros<int>(8), d);
    REQUIRE(fetch(d) == 28);
}

__global__ void waitInWarp(int *out) {
    __shared__ volatile int flag;
    if (threadIdx.x == 0)
        flag = 0;
    __syncthreads();
    if (threadIdx.x == 31)
        flag = 9;
    while (!flag) {
    }
    out[threadIdx.x] = flag;
}
CASE(volatileFlag) {
    int *d = blank<int>(32);
    waitInWarp<<<1, 32>>>(d);
    REQUIRE(fetch(d) == 9);
}

__global__ void peekFirst(int *product, int *largest) {
    int seen = *product, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(product, assumed, assumed + 2);
    } while (seen != assumed);
    int value = (threadIdx.x * 7 + blockIdx.x) % 50;
    if (value > *largest)
        atomicMax(largest, value);
}
CASE(compareAndSwapLoop) {
    int *d = zeros<int>(2);
    peekFirst<<<3, 64>>>(d, d + 1);
    REQUIRE(fetch(d) == 384 && fetch(d + 1) == 49);
}

__global__ void rotate(int *v) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] = i;
    grid.sync();
    int next = v[(i + 40) % 128];
    grid.sync();
    v[i] = next;
}
CASE(gridBarrier) {
    int *d = blank<int>(128);
    void *arguments[] = {&d};
    REQUIRE(cudaLaunchCooperativeKernel(rotate, 4, 32, arguments) == cudaSuccess);
    REQUIRE(fetch(d + 100) == 12);
}

__global__ void staged(int4 *out, const int4 *in) {
    __shared__ int4 tiles[2][32];
    __pipeline_memcpy_async(&tiles[0][threadIdx.x], &in[threadIdx.x], 16);
    __pipeline_commit();
    for (int round = 0; round < 3; round++) {
        __pipeline_memcpy_async(&tiles[1 - round % 2][threadIdx.x], &in[threadIdx.x], 16);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        out[threadIdx.x] = tiles[round % 2][31 - threadIdx.x];
        __syncthreads();
    }
    __pipeline_wait_prior(0);
}
CASE(pipeline) {
    int4 *d = blank<int4>(32);
    staged<<<1, 32>>>(d, zeros<int4>(32));
    REQUIRE(fetch(d + 3).w == 0);
}

// Far more steps in all than the limit that these tests set, but it keeps filling new memory.
__global__ void alone(int *v, int n) {
    for (int i = 0; i < n; i++)
        v[i] = i;
}
CASE(longLoop) {
    int n = 1 << 20, *d = blank<int>(n);
    alone<<<1, 1>>>(d, n);
    REQUIRE(fetch(d + n - 1) == n - 1);
}

__global__ void idle(long long *waited) {
    long long start = clock64();
    while (clock64() - start < 1000000000) {
    }
    *waited = clock64() - start;
}
CASE(waitOnClock) {
    long long *d = blank<long long>(1);
    idle<<<1, 1>>>(d);
    REQUIRE(fetch(d) >= 1000000000);
}

// Without checks, a warp that ends starts the next one itself, which may then have to wait.
__global__ void afterFinishedWarps(int *out) {
    __shared__ int sums[2];
    int warp = threadIdx.x / 32;
    if (warp % 2 == 0)
        return;
    int sum = threadIdx.x;
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0)
        sums[warp / 2] = sum;
    __syncthreads();
    if (threadIdx.x == 32)
        out[blockIdx.x] = sums[0] + sums[1];
}
CASE(waitAfterFinishedWarps) {
    int *d = blank<int>(2);
    afterFinishedWarps<<<2, 130>>>(d);
    REQUIRE(fetch(d) == 1520 + 3568 && fetch(d + 1) == fetch(d));
}
