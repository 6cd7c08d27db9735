// Correct programs that come near an undefined value, or hand data over in an unusual way. cases.h
// explains the layout.
#include "../cases.h"

#include <condition_variable>
#include <future>
#include <mutex>
#include <semaphore.h>
#include <time.h>

__global__ void sameOnBoth(int *out, float bright, float slight, int big) {
    out[0] = (unsigned char)bright;
    out[1] = (int)(unsigned)slight;
    out[2] = big * 4 / 4;
}
CASE(castsAndOverflowAsOnAGpu) {
    int *d = blank<int>(3);
    sameOnBoth<<<1, 1>>>(d, 300, -0.5f, 1 << 30);
    REQUIRE(fetch(d) == 44 && fetch(d + 1) == 0 && fetch(d + 2) == 0);
}

__global__ void print(float zero) {
    printf("[%f] [%8g] %s\n", 0 / zero, 0 / zero, "x-nano");
}
CASE(printedNan) {
    print<<<1, 1>>>(0);
}

__global__ void safeRoot(float *out, float x) {
    float root = sqrtf(x);
    out[0] = root > 0 ? root : 0;
}
__global__ void markMissing(float *out) {
    out[1] = NAN;
}
CASE(nanThatIsDroppedOrMeant) {
    float *d = blank<float>(2);
    safeRoot<<<1, 1>>>(d, -1);
    markMissing<<<1, 1>>>(d);
    REQUIRE(fetch(d) == 0 && __builtin_isnan(fetch(d + 1)));
}

CASE(bytePatterns) {
    int *d = blank<int>(1);
    for (int value : {0, -1, 0xff, 0x7f, 0x3f3f3f3f, 0xcd})
        cudaMemset(d, value, sizeof *d);
    cudaMemset(d, 1, 1);
    cudaMemset(blank<bool>(8), 1, 8);
    cudaMemset(blank<float>(1), 0.0f, sizeof(float));
}

CASE(clockAroundHostWorkOnly) {
    clock_t start = clock();
    REQUIRE(clock() >= start);
    REQUIRE(fetch(zeros<int>(1)) == 0);
}

__global__ void wholePitch(float *p, size_t pitch) {
    p[blockIdx.x * (pitch / sizeof *p) + threadIdx.x] = 1;
}
CASE(paddingMayBeWritten) {
    float *d, h[4][100];
    size_t pitch;
    cudaMallocPitch(&d, &pitch, sizeof h[0], 4);
    wholePitch<<<4, pitch / sizeof *d>>>(d, pitch);
    cudaMemcpy2D(h, sizeof h[0], d, pitch, sizeof h[0], 4, cudaMemcpyDeviceToHost);
    REQUIRE(h[3][99] == 1);
}

// ---- Handoffs between blocks ----

enum Way { FENCE_THEN_BARRIER, BARRIER_THEN_FENCE, ONE_WARP, PLAIN_FLAG };
__global__ void handOver(int *data, int *ready, int *out, Way way) {
    bool leads = threadIdx.x == 0;
    if (blockIdx.x == 0) {
        data[threadIdx.x] = 5;
        if (way == FENCE_THEN_BARRIER)
            __threadfence();
        if (way == ONE_WARP)
            __syncwarp();
        else
            __syncthreads();
        if (leads && way != FENCE_THEN_BARRIER)
            __threadfence();
        if (leads && way == PLAIN_FLAG)
            *ready = 1;
        else if (leads)
            atomicExch(ready, 1);
        return;
    }
    while (leads && !*(volatile int *)ready) {
    }
    if (way == ONE_WARP)
        __syncwarp();
    else
        __syncthreads();
    out[threadIdx.x] = data[threadIdx.x];
}
CASE(waysToHandOver) {
    for (Way way : {FENCE_THEN_BARRIER, BARRIER_THEN_FENCE, ONE_WARP, PLAIN_FLAG}) {
        int *out = blank<int>(64);
        handOver<<<2, way == ONE_WARP ? 32 : 64>>>(blank<int>(64), zeros<int>(1), out, way);
        REQUIRE(fetch(out + 31) == 5);
    }
}

// The flag and the data share a word, so no fence is needed.
__global__ void lookBack(volatile unsigned *status, unsigned *tickets) {
    unsigned tile = atomicAdd(tickets, 1), before = 0;
    while (tile > 0 && !(before = status[tile - 1])) {
    }
    status[tile] = before + 1;
}
CASE(flagHoldsTheData) {
    unsigned *d = zeros<unsigned>(8);
    lookBack<<<8, 1>>>(d, zeros<unsigned>(1));
    REQUIRE(fetch(d + 7) == 8);
}

// Either value of `seen` will do, and the counter guards nothing.
__global__ void visit(volatile int *seen, int *visits) {
    for (unsigned node = blockIdx.x; node < blockIdx.x + 3; node++) {
        atomicAdd(visits, 0);
        if (!seen[(2 * blockIdx.x + 2 - node) % 8]) {
            seen[(2 * blockIdx.x + 2 - node) % 8] = 1;
            atomicAdd(visits, 1);
        }
    }
}
CASE(raceThatIsMeant) {
    int *seen = zeros<int>(8);
    visit<<<8, 1>>>(seen, zeros<int>(1));
    REQUIRE(fetch(seen + 7) == 1);
}

__global__ void countPerBlock(int *counts) {
    atomicAdd_block(&counts[blockIdx.x], 1);
}
CASE(blockAtomicsOnOwnCounters) {
    int *d = zeros<int>(4);
    countPerBlock<<<4, 64>>>(d);
    REQUIRE(fetch(d + 3) == 64);
}

// ---- The host and the device ----

__global__ void put(int *p, int value) {
    *p = value;
}
CASE(uploadLandsBeforeBlockingStreams) {
    int value = 1, *d = blank<int>(1);
    cudaMemcpy(d, &value, sizeof value, cudaMemcpyHostToDevice);
    value = 2;
    put<<<1, 1, 0, newStream()>>>(d, 3);
    REQUIRE(fetch(d) == 3);
}

static int *downloadThenCall(cudaHostFn_t function, void *data) {
    int *h, *d = blank<int>(1);
    cudaMallocHost(&h, sizeof *h);
    cudaStream_t stream = newStream();
    put<<<1, 1, 0, stream>>>(d, 42);
    cudaMemcpyAsync(h, d, sizeof *h, cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, function, data);
    return h;
}

CASE(hostFunctionSetsPromise) {
    std::promise<void> ready;
    int *h = downloadThenCall([](void *p) { ((std::promise<void> *)p)->set_value(); }, &ready);
    ready.get_future().wait();
    REQUIRE(*h == 42);
}

CASE(hostFunctionPostsSemaphore) {
    sem_t ready;
    sem_init(&ready, 0, 0);
    int *h = downloadThenCall([](void *p) { sem_post((sem_t *)p); }, &ready);
    sem_wait(&ready);
    REQUIRE(*h == 42);
}

CASE(hostFunctionNotifies) {
    static std::mutex mutex;
    static std::condition_variable changed;
    static bool ready;
    int *h = downloadThenCall(
        [](void *) {
            std::lock_guard<std::mutex> guard(mutex);
            ready = true;
            changed.notify_one();
        },
        NULL);
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [] { return ready; });
    REQUIRE(*h == 42);
}

__global__ void bump(int *n) {
    atomicAdd_system(n, 1);
}
CASE(hostComparesAndSwaps) {
    needManagedMemory();
    int *n;
    cudaMallocManaged(&n, sizeof *n);
    *n = 0;
    bump<<<1, 32>>>(n);
    int seen = *n;
    while (!__atomic_compare_exchange_n(n, &seen, seen + 1, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST)) {
    }
    cudaDeviceSynchronize();
    REQUIRE(*n == 33);
}
