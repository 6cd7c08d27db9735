// Correct uses of memory, streams and error codes that must raise no alarm. cases.h explains the
// layout.
#include "../cases.h"

#include <atomic>
#include <chrono>
#include <math.h>
#include <thread>
#include <vector>

__global__ void fill(int *v, int value) {
    v[threadIdx.x] = value;
}

__global__ void increment(int *v) {
    v[threadIdx.x]++;
}

struct Padded {
    char tag;
    double value;
    int count;
};
__global__ void setFields(Padded *p) {
    p->tag = 1;
    p->value = 2;
    p->count = 3;
}
__global__ void copyWhole(Padded *out, const Padded *in) {
    Padded local = *in;
    local.count++;
    *out = local;
}
CASE(structPadding) {
    Padded *d = blank<Padded>(2);
    setFields<<<1, 1>>>(d);
    copyWhole<<<1, 1>>>(d + 1, d);
    Padded h = fetch(d + 1);
    REQUIRE(h.tag == 1 && h.value == 2 && h.count == 4);
}

CASE(partlyWrittenCopy) {
    std::vector<int> h(64);
    int *d = blank<int>(64), *second = blank<int>(64);
    fill<<<1, 32>>>(d, 5);
    cudaMemcpy(second, d, 256, cudaMemcpyDeviceToDevice);
    increment<<<1, 32>>>(second);
    cudaMemcpy(h.data(), second, 256, cudaMemcpyDeviceToHost);
    std::vector<int> again = h;
    h[40] = 1;
    REQUIRE(again[31] == 6 && h[40] == 1);
}

__global__ void viaLibrary(float *out) {
    __shared__ float sine, cosine, whole;
    __shared__ int exponent;
    sincosf(out[0], &sine, &cosine);
    out[1] = modff(out[0] + 2.5f, &whole) + frexpf(out[0] + 8, &exponent);
    out[0] = sine + cosine + whole + (float)exponent;
}
CASE(writtenByMathFunctions) {
    float *d = zeros<float>(2);
    viaLibrary<<<1, 1>>>(d);
    REQUIRE(fetch(d) == 7 && fetch(d + 1) == 1);
}

__device__ void square(int *x) {
    *x *= *x;
}
__global__ void ownMemory(int *out, int k) {
    const int primes[] = {2, 3, 5, 7};
    int large[20000];
    for (int i = 0; i < 20000; i++)
        large[i] = primes[i % 4];
    square(&large[k]);
    int *heap = new int[2];
    heap[1] = large[k] + "abcd"[k];
    *out = heap[1];
    delete[] heap;
}
CASE(localsLiteralsAndHeap) {
    int *d = blank<int>(1);
    ownMemory<<<1, 1>>>(d, 2);
    REQUIRE(fetch(d) == 25 + 'c');
}

// `both` is memory that the host and the device can use, so it may stand on either side of a copy.
static void copyEveryWay(int *both) {
    int *d = blank<int>(1), h = 7;
    REQUIRE(!cudaMemcpy(both, &h, sizeof h, cudaMemcpyHostToHost));
    REQUIRE(!cudaMemcpy(both, &h, sizeof h, cudaMemcpyHostToDevice));
    REQUIRE(!cudaMemcpy(d, both, sizeof h, cudaMemcpyHostToDevice));
    REQUIRE(!cudaMemcpy(d, both, sizeof h, cudaMemcpyDeviceToDevice));
    increment<<<1, 1>>>(d);
    REQUIRE(!cudaMemcpy(both, d, sizeof h, cudaMemcpyDeviceToHost));
    REQUIRE(!cudaMemcpy(both, d, sizeof h, cudaMemcpyDeviceToDevice));
    REQUIRE(!cudaMemcpy(&h, both, sizeof h, cudaMemcpyDeviceToHost));
    REQUIRE(!cudaMemcpy(&h, both, sizeof h, cudaMemcpyHostToHost));
    REQUIRE(h == 8);
}
CASE(pinnedOnEitherSide) {
    static int registered;
    int *pinned, *mapped;
    REQUIRE(!cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped));
    REQUIRE(!cudaHostGetDevicePointer(&mapped, pinned, 0));
    REQUIRE(!cudaHostRegister(&registered, sizeof registered, cudaHostRegisterDefault));
    copyEveryWay(pinned);
    copyEveryWay(mapped);
    copyEveryWay(&registered);
}
CASE(managedOnEitherSide) {
    needManagedMemory();
    int *managed;
    REQUIRE(!cudaMallocManaged(&managed, sizeof(int)));
    copyEveryWay(managed);
}

CASE(managedFilledByScanf) {
    needManagedMemory();
    int *v;
    cudaMallocManaged(&v, 2 * sizeof(int));
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): sscanf is the case.
    REQUIRE(sscanf("0 4", "%d %d", v, v + 1) == 2);
    increment<<<1, 2>>>(v);
    cudaDeviceSynchronize();
    REQUIRE(v[0] == 1 && v[1] == 5);
}

CASE(hostUsesOtherElements) {
    needManagedMemory();
    int *v;
    cudaMallocManaged(&v, 64 * sizeof(int));
    fill<<<1, 32>>>(v, 1);
    v[32] = 2;
    cudaDeviceSynchronize();
    REQUIRE(v[31] + v[32] == 3);
}

struct Holder {
    int *data;
};
__global__ void throughHolder(const Holder *holder) {
    holder->data[0] = 3;
}
CASE(pointerInManagedStruct) {
    needManagedMemory();
    Holder *holder;
    cudaMallocManaged(&holder, sizeof *holder);
    cudaMalloc(&holder->data, sizeof(int));
    throughHolder<<<1, 1>>>(holder);
    REQUIRE(fetch(holder->data) == 3);
}

CASE(chunksInStreams) {
    int *h, *d = blank<int>(8 * 32);
    cudaMallocHost(&h, 8 * 32 * sizeof(int));
    cudaStream_t streams[] = {newStream(), newStream(), newStream(cudaStreamNonBlocking)};
    for (int chunk = 0; chunk < 8; chunk++) {
        int at = chunk * 32;
        for (int i = at; i < at + 32; i++)
            h[i] = i;
        cudaMemcpyAsync(d + at, h + at, 128, cudaMemcpyHostToDevice, streams[chunk % 3]);
        increment<<<1, 32, 0, streams[chunk % 3]>>>(d + at);
        cudaMemcpyAsync(h + at, d + at, 128, cudaMemcpyDeviceToHost, streams[chunk % 3]);
    }
    cudaStreamSynchronize(streams[1]);
    REQUIRE(h[7 * 32] == 7 * 32 + 1);
    cudaDeviceSynchronize();
    REQUIRE(h[5 * 32] == 5 * 32 + 1);
}

CASE(columnsInStreams) {
    int *d = blank<int>(4 * 8);
    cudaMemset2DAsync(d, 32, 0, 16, 4, newStream());
    cudaMemset2DAsync(d + 4, 32, 0x3f, 16, 4, newStream());
    REQUIRE(fetch(d + 27) == 0 && fetch(d + 28) == 0x3f3f3f3f);
}

CASE(orderedByEventsAndDefaultStream) {
    int *d = blank<int>(8);
    cudaStream_t first = newStream(), second = newStream(), third = newStream();
    cudaEvent_t event;
    cudaEventCreate(&event);
    fill<<<1, 8, 0, first>>>(d, 1);
    cudaEventRecord(event, first);
    cudaStreamDestroy(first);
    cudaStreamWaitEvent(second, event);
    increment<<<1, 8, 0, second>>>(d);
    increment<<<1, 8>>>(d);
    increment<<<1, 8, 0, third>>>(d);
    REQUIRE(fetch(d) == 4);
}

__global__ void countAtomically(int *sum) {
    atomicAdd(sum, 1);
}
CASE(manyStreamsAndLaunches) {
    int *d = zeros<int>(1);
    std::vector<cudaStream_t> streams(100);
    for (cudaStream_t &stream : streams)
        stream = newStream();
    for (int i = 0; i < 3000; i++)
        countAtomically<<<1, 1, 0, streams[i % 100]>>>(d);
    REQUIRE(fetch(d) == 3000);
}

CASE(pollingAnEvent) {
    int *h, polls = 0;
    cudaMallocHost(&h, sizeof(int));
    cudaEvent_t done;
    cudaEventCreate(&done);
    fill<<<1, 1>>>(h, 6);
    cudaEventRecord(done);
    while (cudaEventQuery(done) == cudaErrorNotReady)
        polls++;
    REQUIRE(*h == 6 && polls > 0);
}

__global__ void signalHost(volatile int *flag, int *data) {
    *data = 8;
    __threadfence_system();
    *flag = 1;
}
CASE(pollingMappedMemory) {
    int *h;
    cudaHostAlloc(&h, 2 * sizeof(int), cudaHostAllocMapped);
    h[0] = 0;
    signalHost<<<1, 1>>>(h, h + 1);
    while (!*(volatile int *)h) {
    }
    REQUIRE(h[1] == 8);
}

static std::atomic<int> seenByHostFunction;
CASE(hostFunction) {
    int *h;
    cudaMallocHost(&h, sizeof(int));
    cudaStream_t stream = newStream();
    fill<<<1, 1, 0, stream>>>(h, 4);
    cudaLaunchHostFunc(
        stream, [](void *value) { seenByHostFunction = *(int *)value; }, h);
    while (!seenByHostFunction) {
    }
    REQUIRE(seenByHostFunction == 4);
}

CASE(hostThreads) {
    std::vector<std::thread> workers;
    workers.reserve(4);
    for (int worker = 0; worker < 4; worker++)
        workers.emplace_back([worker] {
            int *d = blank<int>(32);
            fill<<<1, 32>>>(d, worker);
            for (int i = 0; i < 50; i++)
                increment<<<1, 32>>>(d);
            REQUIRE(fetch(d + 31) == worker + 50);
        });
    for (std::thread &worker : workers)
        worker.join();
}

__constant__ int perDevice;
__global__ void readConstant(int *out) {
    *out = perDevice;
}
CASE(variablesPerDevice) {
    int *results[2];
    for (int device = 0; device < 2; device++) {
        cudaSetDevice(device);
        cudaMemcpyToSymbol(perDevice, &device, sizeof device);
    }
    for (int device = 0; device < 2; device++) {
        cudaSetDevice(device);
        results[device] = blank<int>(1);
        readConstant<<<1, 1>>>(results[device]);
        REQUIRE(fetch(results[device]) == device);
        cudaFree(results[device]);
    }
}

CASE(copyFromOtherDevice) {
    cudaSetDevice(1);
    int *there = blank<int>(1);
    fill<<<1, 1>>>(there, 3);
    cudaSetDevice(0);
    int *here = blank<int>(1);
    cudaMemcpyPeer(here, 0, there, 1, sizeof(int));
    REQUIRE(fetch(here) == 3);
    cudaFree(there);
}

__device__ int counts[4];
CASE(addressOfSymbol) {
    int *d;
    cudaGetSymbolAddress((void **)&d, counts);
    increment<<<1, 4>>>(d);
    REQUIRE(fetch(d + 3) == 1);
}

CASE(clockStartedAfterLaunch) {
    fill<<<1, 1>>>(blank<int>(1), 0);
    auto start = std::chrono::steady_clock::now();
    cudaDeviceSynchronize();
    REQUIRE(std::chrono::steady_clock::now() >= start);
}

CASE(handledErrors) {
    void *d;
    REQUIRE(cudaMalloc(&d, 1ull << 50) == cudaErrorMemoryAllocation);
    cudaGetLastError();
    fill<<<1, 2048>>>(nullptr, 0);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
    cudaSetDevice(99);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
}

__global__ void store(int *v) {
    *v = 1; // handledFault: note illegal-address /null pointer/
}
CASE(handledFault) {
    int *d = blank<int>(1);
    store<<<1, 1>>>(nullptr);
    REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    cudaFree(d);
    exit(0);
}

CASE(allocateUntilFull) {
    size_t available, total;
    cudaMemGetInfo(&available, &total);
    std::vector<void *> pieces;
    for (void *piece; cudaMalloc(&piece, 64 << 20) == cudaSuccess;)
        pieces.push_back(piece);
    REQUIRE(!pieces.empty() && pieces.size() <= available / (64 << 20));
    for (void *piece : pieces)
        cudaFree(piece);
    REQUIRE(fetch(zeros<int>(1 << 20)) == 0);
}

// Each quarter of a float array is as many bytes as the array has elements.
CASE(copyBackInQuarters) {
    float *h = (float *)malloc(64 * sizeof(float)), *d = zeros<float>(64);
    for (int first = 0; first < 64; first += 16)
        REQUIRE(cudaMemcpy(h + first, d + first, 64, cudaMemcpyDeviceToHost) == cudaSuccess);
    REQUIRE(h[63] == 0);
    free(h);
}
