// Each mistake, and beside it what its hint says to do. With FOLLOW_HINT set, a case takes that
// way, and must then be right and draw no message. cases.h explains the comments.
// clang-format off
#include "../cases.h"

#include <chrono>
#include <vector>

static const bool follow = getenv("FOLLOW_HINT");
#define ANSWER(condition) do { bool right = (condition); REQUIRE(right || !(follow || getenv("CHECK_ANSWER"))); } while (0)

template <typename T> T *filled(size_t count, T value) {
    T *buffer = blank<T>(count);
    cudaMemcpy(buffer, std::vector<T>(count, value).data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return buffer;
}

// ---- Races within a block ----

__global__ void scanInPlace(int *out, bool mend) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = 1;
    for (int d = 1; d < 64; d *= 2) {
        __syncthreads();
        if (mend) {
            int below = t >= d ? s[t - d] : 0;
            __syncthreads();
            s[t] += below;
        } else if (t >= d) {
            s[t] += s[t - d]; // scanStep: error shared-race /read into a temporary, call __syncthreads\(\), and then write. Keep each barrier outside any `if`/
        }
    }
    out[t] = s[t];
}
CASE(scanStep) { int *d = blank<int>(64); scanInPlace<<<1, 64>>>(d, follow); ANSWER(fetch(d + 63) == 64); }

__global__ void tree(int *out, bool mend) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = 1;
    __syncthreads();
    for (int d = 32; d > 0; d /= 2) {
        if (t < d)
            s[t] += s[t + d]; // treeSteps: error shared-race /runs in steps, put __syncthreads\(\) between them/
        if (mend)
            __syncthreads();
    }
    if (t == 0)
        *out = s[0];
}
CASE(treeSteps) { int *d = blank<int>(1); tree<<<1, 64>>>(d, follow); ANSWER(fetch(d) == 64); }

__global__ void broadcast(int *out, bool mend) {
    __shared__ int value;
    if (threadIdx.x == 0)
        value = 7;
    if (mend)
        __syncthreads();
    out[threadIdx.x] = value; // writerInIf: error shared-race /between the two accesses, outside any `if`/
}
CASE(writerInIf) { int *d = blank<int>(64); broadcast<<<1, 64>>>(d, follow); ANSWER(fetch(d + 63) == 7); }

__global__ void count(int *sum, bool mend) {
    if (mend)
        atomicAdd(sum, 1);
    else
        *sum += 1; // update: error global-race /Use an atomic, such as atomicAdd/
}
CASE(update) { int *d = zeros<int>(1); count<<<2, 64>>>(d, follow); ANSWER(fetch(d) == 128); }

__device__ void stepApart(volatile int *v, int t, int d) {
    int sum = v[t] + v[t + d];
    __syncwarp();
    v[t] = sum;
    __syncwarp();
}
__global__ void tail(int *out, bool mend) {
    __shared__ volatile int v[64];
    int t = threadIdx.x;
    v[t] = t;
    __syncthreads();
    for (int d = 32; mend && t < 32 && d > 0; d /= 2)
        stepApart(v, t, d);
    if (!mend && t < 32) {
        v[t] += v[t + 32]; // lastWarp: error shared-race /read into a temporary, call __syncwarp\(\), write, and call __syncwarp\(\) again/
        v[t] += v[t + 16];
        v[t] += v[t + 8];
        v[t] += v[t + 4];
        v[t] += v[t + 2];
        v[t] += v[t + 1];
    }
    if (t == 0)
        out[blockIdx.x] = v[0];
}
CASE(lastWarp) { int *d = blank<int>(3); tail<<<3, 64>>>(d, follow); ANSWER(fetch(d + 2) == 2016); }

__global__ void tailInGlobal(int *data, bool mend) {
    volatile int *v = data + blockIdx.x * 64;
    int t = threadIdx.x;
    for (int d = 32; d > 0; d /= 2) {
        if (mend)
            stepApart(v, t, d);
        else
            v[t] += v[t + d]; // lastWarpInGlobal: error global-race /lockstep/
    }
}
CASE(lastWarpInGlobal) { int *d = filled(192, 1); tailInGlobal<<<3, 32>>>(d, follow); ANSWER(fetch(d + 128) == 64); }

__global__ void scanInWarp(int *out, bool mend) {
    __shared__ volatile int v[32];
    int t = threadIdx.x;
    v[t] = 1;
    __syncwarp();
    for (int d = 1; mend && d < 32; d *= 2) {
        int sum = v[t] + (t >= d ? v[t - d] : 0);
        __syncwarp();
        v[t] = sum;
        __syncwarp();
    }
    for (int d = 1; !mend && d < 32; d *= 2)
        if (t >= d)
            v[t] += v[t - d]; // warpScan: error shared-race /lockstep/
    out[t] = v[t];
}
CASE(warpScan) { int *d = blank<int>(32); scanInWarp<<<1, 32>>>(d, follow); ANSWER(fetch(d + 31) == 32 && fetch(d + 20) == 21); }

__global__ void plainTail(int *out, bool mend) {
    __shared__ int v[64];
    int t = threadIdx.x;
    v[t] = t;
    __syncthreads();
    for (int d = 32; mend && t < 32 && d > 0; d /= 2)
        stepApart(v, t, d);
    if (!mend && t < 32) {
        v[t] += v[t + 32]; // lastWarpWithoutVolatile: error shared-race /read into a temporary, call __syncwarp/
        v[t] += v[t + 16];
        v[t] += v[t + 8];
        v[t] += v[t + 4];
        v[t] += v[t + 2];
        v[t] += v[t + 1];
    }
    if (t == 0)
        *out = v[0];
}
CASE(lastWarpWithoutVolatile) { int *d = blank<int>(1); for (int i = 0; i < 2; i++) plainTail<<<1, 64>>>(d, follow); ANSWER(fetch(d) == 2016); }

__global__ void oneWarp(int *out, bool mend) {
    __shared__ volatile int v[32];
    int t = threadIdx.x;
    v[t] = 1; // warpWithoutBarrier: error shared-race /lockstep/
    if (mend) {
        for (int d = 16; d > 0; d /= 2)
            v[t] += __shfl_xor_sync(~0u, v[t], d);
    } else {
        if (t < 16) v[t] += v[t + 16];
        if (t < 8) v[t] += v[t + 8];
        if (t < 4) v[t] += v[t + 4];
        if (t < 2) v[t] += v[t + 2];
        if (t < 1) v[t] += v[t + 1];
    }
    if (t == 0)
        *out = v[0];
}
CASE(warpWithoutBarrier) { int *d = blank<int>(1); oneWarp<<<1, 32>>>(d, follow); ANSWER(fetch(d) == 32); }

__global__ void guardedLoad(int *out, int n, bool mend) {
    __shared__ int s[32];
    if (mend || threadIdx.x < n)
        s[threadIdx.x] = threadIdx.x < n ? 1 : 0;
    __syncthreads();
    atomicAdd(out, s[threadIdx.x]); // loadWithoutElse: error uninitialized-read /`s\[t\] = i < n \? a\[i\] : 0`/
}
CASE(loadWithoutElse) { int *d = zeros<int>(1); guardedLoad<<<1, 32>>>(d, 20, follow); ANSWER(fetch(d) == 20); }

__global__ void clearBins(int *out, bool mend) {
    __shared__ int bins[64];
    for (int i = threadIdx.x; i < (mend ? 64 : 32); i += 32)
        bins[i] = 0;
    __syncthreads();
    out[threadIdx.x] = bins[2 * threadIdx.x]; // moreBinsThanThreads: error uninitialized-read /fill them in a loop/
}
CASE(moreBinsThanThreads) { int *d = blank<int>(32); clearBins<<<1, 32>>>(d, follow); ANSWER(fetch(d + 31) == 0); }

__global__ void barrierInGuard(int *out, int n, bool mend) {
    __shared__ int s[64];
    int t = threadIdx.x;
    if (t < n) {
        s[t] = t;
        if (!mend)
            __syncthreads(); // guardedBarrier: error divergent-barrier /Move it out of any `if`/
    }
    if (mend)
        __syncthreads();
    if (t < n)
        out[t] = s[n - 1 - t];
}
CASE(guardedBarrier) { int *d = blank<int>(40); barrierInGuard<<<1, 64>>>(d, 40, follow); ANSWER(fetch(d) == 39); }

__global__ void tiles(float *out, const float *in, int n, bool mend) {
    __shared__ float tile[64];
    int t = threadIdx.x;
    if (!mend && t >= n)
        return;
    tile[t] = t < n ? in[t] : 0;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 64; k++)
        sum += tile[k]; // earlyReturn: error uninitialized-read /threads returned without loading.*24 threads of the block returned at \S+:\d+.*each store its element of tile, or 0/
    if (t < n)
        out[t] = sum;
}
CASE(earlyReturn) { float *d = blank<float>(40); tiles<<<1, 64>>>(d, filled(40, 1.f), 40, follow); ANSWER(fetch(d) == 40); }

// ---- Data that one block hands to another ----

__global__ void lastSums(volatile int *partial, unsigned *tickets, int *out, bool mend) {
    partial[blockIdx.x] = 2;
    if (mend)
        __threadfence();
    if (atomicAdd(tickets, 1) == gridDim.x - 1)
        for (unsigned b = 0; b < gridDim.x; b++)
            *out += partial[b]; // volatileNoFence: error global-race /no fence, and volatile is not one. Put __threadfence\(\) after the write, before the flag is set at/
}
CASE(volatileNoFence) { int *d = zeros<int>(1); lastSums<<<8, 1>>>(blank<int>(8), zeros<unsigned>(1), d, follow); ANSWER(fetch(d) == 16); }

__global__ void lastReadsTotal(int *total, unsigned *tickets, int *out, bool mend) {
    atomicAdd(total, 2);
    if (mend)
        __threadfence();
    if (atomicAdd(tickets, 1) == gridDim.x - 1)
        *out = *(volatile int *)total; // totalNoFence: error global-race /Put __threadfence/
}
CASE(totalNoFence) { int *d = blank<int>(1); lastReadsTotal<<<8, 1>>>(zeros<int>(1), zeros<unsigned>(1), d, follow); ANSWER(fetch(d) == 16); }

__global__ void volatileFlag(volatile int *data, volatile int *ready, int *out, bool mend) {
    if (blockIdx.x == 1) {
        *data = 42;
        if (mend)
            __threadfence();
        *ready = 1;
    } else {
        while (!*ready) {}
        *out = *data; // flagNoFence: error global-race /Put __threadfence/
    }
}
CASE(flagNoFence) { int *d = blank<int>(1); volatileFlag<<<2, 1>>>(zeros<int>(1), zeros<int>(1), d, follow); ANSWER(fetch(d) == 42); }

__device__ bool publish(int *data, int *ready, bool barrierBefore, bool barrierAfter) {
    if (blockIdx.x == 0) {
        data[threadIdx.x] = 5;
        __threadfence();
        if (barrierBefore)
            __syncthreads();
        if (threadIdx.x == 0)
            atomicExch(ready, 1);
        return false;
    }
    while (threadIdx.x == 0 && !atomicAdd(ready, 0)) {}
    if (barrierAfter)
        __syncthreads();
    return true;
}
__global__ void signalEarly(int *data, int *ready, int *out, bool mend) {
    if (publish(data, ready, mend, true))
        out[threadIdx.x] = data[threadIdx.x]; // signalBeforeBarrier: error global-race /call __threadfence\(\) and then __syncthreads\(\) before/
}
CASE(signalBeforeBarrier) { int *d = blank<int>(64); signalEarly<<<2, 64>>>(zeros<int>(64), zeros<int>(1), d, follow); ANSWER(fetch(d + 63) == 5); }

__global__ void signalEarlyVolatile(volatile int *data, unsigned *tickets, int *out, bool mend) {
    __shared__ bool last;
    data[blockIdx.x * 64 + threadIdx.x] = 5;
    __threadfence();
    if (mend)
        __syncthreads();
    if (threadIdx.x == 0)
        last = atomicAdd(tickets, 1) == gridDim.x - 1;
    __syncthreads();
    if (last)
        out[threadIdx.x] = data[threadIdx.x]; // volatileBeforeBarrier: error global-race /and then __syncthreads\(\) before the flag is set at/
}
CASE(volatileBeforeBarrier) { int *d = blank<int>(64); signalEarlyVolatile<<<3, 64>>>(blank<int>(192), zeros<unsigned>(1), d, follow); ANSWER(fetch(d + 63) == 5); }

__global__ void readEarly(int *data, int *ready, int *out, bool mend) {
    if (publish(data, ready, true, mend))
        out[threadIdx.x] = data[threadIdx.x]; // readBeforeBarrier: error global-race /Put __syncthreads\(\) after that read/
}
CASE(readBeforeBarrier) { int *d = blank<int>(64); readEarly<<<2, 64>>>(zeros<int>(64), zeros<int>(1), d, follow); ANSWER(fetch(d + 63) == 5); }

__global__ void locked(int *lock, volatile int *sum, bool mend) {
    while (atomicCAS(lock, 0, 1)) {}
    *sum = *sum + 1; // volatileUnderLock: error global-race /volatile is not one/
    if (mend)
        __threadfence();
    atomicExch(lock, 0);
}
CASE(volatileUnderLock) { int *d = zeros<int>(2); locked<<<4, 1>>>(d, d + 1, follow); ANSWER(fetch(d + 1) == 4); }

__global__ void unlockByStore(int *lock, int *sum, bool mend) {
    while (atomicCAS(lock, 0, 1)) {}
    *sum += 1;
    __threadfence();
    if (mend)
        atomicExch(lock, 0);
    else
        *lock = 0; // plainUnlock: error global-race /use atomicExch/
}
CASE(plainUnlock) { int *d = zeros<int>(2); unlockByStore<<<4, 1>>>(d, d + 1, follow); ANSWER(fetch(d + 1) == 4); }

__device__ void meetAll(int *arrived, int goal, bool fences) {
    if (fences)
        __threadfence();
    atomicAdd(arrived, 1);
    while (*(volatile int *)arrived < goal) {}
}
__global__ void passRound(volatile int *v, int *arrived, bool mend) {
    int value = blockIdx.x;
    for (int round = 0; round < 2; round++) {
        v[blockIdx.x] = value;
        meetAll(arrived, 4 * (2 * round + 1), mend);
        value = v[(blockIdx.x + 1) % 4]; // barrierOfAtomics: error global-race /Put __threadfence/
        meetAll(arrived, 4 * (2 * round + 2), mend);
    }
    v[blockIdx.x] = value;
}
CASE(barrierOfAtomics) { int *d = blank<int>(4); passRound<<<4, 1>>>(d, zeros<int>(1), follow); ANSWER(fetch(d) == 2); }

__global__ void fenceLate(int *data, int *ready, int *out, bool mend) {
    if (blockIdx.x == 0) {
        *data = 42;
        if (mend)
            __threadfence();
        atomicExch(ready, 1);
        __threadfence();
    } else if (atomicAdd(ready, 0)) {
        *out = *data; // fenceAfterFlag: error global-race /flag is set too early/
    }
}
CASE(fenceAfterFlag) { int *d = zeros<int>(3); fenceLate<<<2, 1>>>(d, d + 1, d + 2, follow); ANSWER(fetch(d + 2) == 42); }

__global__ void countInBlock(int *sum, bool mend) {
    if (mend)
        atomicAdd(sum, 1);
    else
        atomicAdd_block(sum, 1); // blockScope: error global-race /atomic only within a block/
}
CASE(blockScope) { int *d = zeros<int>(1); countInBlock<<<2, 4>>>(d, follow); ANSWER(fetch(d) == 8); }

// ---- Streams ----

__global__ void twice(int *out, const int *in) { *out = 2 * *in; } // pageableCopy: error stream-race /pageable memory may return before.*cudaMemcpyAsync in this stream/
CASE(pageableCopy) {
    int value = 7, *in = blank<int>(1), *out = blank<int>(1);
    cudaStream_t stream = newStream(cudaStreamNonBlocking);
    if (follow)
        cudaMemcpyAsync(in, &value, sizeof value, cudaMemcpyHostToDevice, stream);
    else
        cudaMemcpy(in, &value, sizeof value, cudaMemcpyHostToDevice);
    twice<<<1, 1, 0, stream>>>(out, in);
    cudaStreamSynchronize(stream);
    ANSWER(fetch(out) == 14);
}

__constant__ int factor;
__global__ void scale(int *out) { *out = factor; } // pageableSymbol: error stream-race /cudaMemcpyToSymbol writes it.*call cudaDeviceSynchronize\(\) after the copy/
CASE(pageableSymbol) {
    int value = 7, *out = blank<int>(1);
    cudaMemcpyToSymbol(factor, &value, sizeof value);
    if (follow)
        cudaDeviceSynchronize();
    scale<<<1, 1, 0, newStream(cudaStreamNonBlocking)>>>(out);
    cudaDeviceSynchronize();
    ANSWER(fetch(out) == 7);
}

static void CUDART_CB doNothing(void *) {}
CASE(hostFunctionNotAwaited) {
    int *h;
    cudaMallocHost(&h, sizeof *h);
    cudaStream_t stream = newStream();
    cudaMemcpyAsync(h, zeros<int>(1), sizeof *h, cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, doNothing, NULL);
    if (follow)
        cudaStreamSynchronize(stream);
    ANSWER(*h == 0); // hostFunctionNotAwaited: error missing-wait /call cudaStreamSynchronize on that stream/
}

static void CUDART_CB release(void *d) { cudaFree(d); } // callInHostFunction: error failed-call /cudaErrorNotPermitted.*after waiting for the stream/
CASE(callInHostFunction) {
    int *d = blank<int>(1);
    cudaLaunchHostFunc(0, follow ? doNothing : release, d);
    cudaStreamSynchronize(0);
    ANSWER(cudaFree(d) == cudaSuccess);
}

// ---- Pitches ----

enum { WIDTH = 100, HEIGHT = 8, ROW_BYTES = WIDTH * sizeof(float) };
struct Image {
    float *pixels;
    size_t pitch;
    std::vector<float> host = std::vector<float>(WIDTH * HEIGHT, 5);
    Image() { cudaMallocPitch(&pixels, &pitch, ROW_BYTES, HEIGHT); }
    void upload() { cudaMemcpy2D(pixels, pitch, host.data(), ROW_BYTES, ROW_BYTES, HEIGHT, cudaMemcpyHostToDevice); }
    float last() {
        cudaMemcpy2D(host.data(), ROW_BYTES, pixels, pitch, ROW_BYTES, HEIGHT, cudaMemcpyDeviceToHost);
        return host.back();
    }
};
__device__ float *rowOf(float *p, size_t pitch) { return (float *)((char *)p + blockIdx.x * pitch); }

__global__ void brighten(float *p, size_t pitch, bool mend) {
    (mend ? rowOf(p, pitch) : p + blockIdx.x * WIDTH)[threadIdx.x] += 1; // readByWidth: error uninitialized-read /padding of a pitched buffer.*400 bytes each, and start 512 bytes apart.*ignores the pitch.*\(char \*\)p \+ y \* pitch/
}
CASE(readByWidth) { Image image; image.upload(); brighten<<<HEIGHT, WIDTH>>>(image.pixels, image.pitch, follow); ANSWER(image.last() == 6); }

__global__ void paint(float *p, size_t pitch, bool mend) {
    (mend ? rowOf(p, pitch) : p + blockIdx.x * WIDTH)[threadIdx.x] = 6; // writtenByWidth: error wrong-pitch /ignores the pitch in kernel paint.*\(char \*\)p \+ y \* pitch/
}
CASE(writtenByWidth) { Image image; paint<<<HEIGHT, WIDTH>>>(image.pixels, image.pitch, follow); ANSWER(image.last() == 6); }

__global__ void paintApart(float *p, size_t pitch, bool mend) {
    (mend ? rowOf(p, pitch) : p + blockIdx.x * pitch)[threadIdx.x] = 6; // pitchAsCount: error out-of-bounds /not used as a count of elements.*the pitch in bytes/
}
CASE(pitchAsCount) { Image image; image.upload(); paintApart<<<HEIGHT, WIDTH>>>(image.pixels, image.pitch, follow); ANSWER(image.last() == 6); }

__global__ void brightenRows(float *p, size_t pitch) { rowOf(p, pitch)[threadIdx.x] += 1; } // flatUpload: error uninitialized-read /but cudaMemcpy at \S+ takes other rows.*use cudaMemcpy2D.*512 and 400/
CASE(flatUpload) {
    Image image;
    if (follow)
        image.upload();
    else
        cudaMemcpy(image.pixels, image.host.data(), ROW_BYTES * HEIGHT, cudaMemcpyHostToDevice);
    brightenRows<<<HEIGHT, WIDTH>>>(image.pixels, image.pitch);
    ANSWER(image.last() == 6);
}

__global__ void dimRows(float *p, size_t pitch) { rowOf(p, pitch)[threadIdx.x] -= 1; } // widthInElements: error uninitialized-read /cudaMemcpy2D at \S+ takes other rows.*the width in bytes/
CASE(widthInElements) {
    Image image;
    cudaMemcpy2D(image.pixels, image.pitch, image.host.data(), ROW_BYTES, follow ? ROW_BYTES : WIDTH, HEIGHT, cudaMemcpyHostToDevice);
    dimRows<<<HEIGHT, WIDTH>>>(image.pixels, image.pitch);
    ANSWER(image.last() == 4);
}

CASE(devicePitchForHost) {
    Image image;
    float h[HEIGHT][WIDTH] = {};
    cudaMemcpy2D(image.pixels, image.pitch, h, follow ? ROW_BYTES : image.pitch, ROW_BYTES, HEIGHT, cudaMemcpyHostToDevice); // devicePitchForHost: error out-of-bounds /each side has its own pitch/
    ANSWER(image.last() == 0);
}

CASE(rowPointers) {
    Image image;
    float *rows[HEIGHT] = {};
    if (follow)
        image.upload();
    else
        cudaMemcpy2D(image.pixels, image.pitch, rows, ROW_BYTES, ROW_BYTES, HEIGHT, cudaMemcpyHostToDevice); // rowPointers: error out-of-bounds /pointers to rows is not one block/
    ANSWER(image.last() == 5);
}

// ---- Addresses ----

__global__ void number(int *v, int n, bool mend) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (!mend || i < n)
        v[i] = i; // guard: error out-of-bounds /element 100 of v, which holds 100 ints \(allocated as buffer at.*`if \(i < n\)`/
}
CASE(guard) { int *d = blank<int>(100); number<<<2, 64>>>(d, 100, follow); ANSWER(fetch(d + 99) == 99); }

struct View { int *data, n; };
__global__ void byReference(const View &view) { view.data[0] = view.n; } // referenceParameter: error host-memory-in-kernel /through a reference parameter.*remove the & from view/
__global__ void byValue(const View view) { view.data[0] = view.n; }
CASE(referenceParameter) {
    View view = {blank<int>(1), 9};
    if (follow)
        byValue<<<1, 1>>>(view);
    else
        byReference<<<1, 1>>>(view);
    cudaDeviceSynchronize();
    if (follow)
        ANSWER(fetch(view.data) == 9);
}

__global__ void copyOne(int *to, const int from[]) { *to = from[1]; } // hostParameter: error host-memory-in-kernel /the parameter from points to the host's heap or stack.*pass a pointer from cudaMalloc/
CASE(hostParameter) {
    int host[2] = {3, 3}, *d = blank<int>(1);
    copyOne<<<1, 1>>>(d, follow ? filled(2, 3) : host);
    cudaDeviceSynchronize();
    if (follow)
        ANSWER(fetch(d) == 3);
}

__global__ void farRow(char *p, int row, int width, bool mend) {
    *(mend ? p + (size_t)row * width : p + row * width) = 1; // overflowedIndex: error illegal-address /index into p is -2147483648.*`\(size_t\)row \* width`/
}
CASE(overflowedIndex) {
    char *d = blank<char>((1ull << 31) + 1);
    farRow<<<1, 1>>>(d, 1 << 15, 1 << 16, follow);
    cudaDeviceSynchronize();
    if (follow)
        ANSWER(fetch(d + (1ull << 31)) == 1);
}

// ---- Values ----

__global__ void cell(unsigned *out, float x, bool mend) {
    *out = mend ? (unsigned)(int)x % 16 : (unsigned)x % 16; // negativeToUnsigned: error cast-out-of-range /cast of -3 to 'unsigned int'.*a GPU gives 0, and a PC 4294967293.*cast to int first/
}
CASE(negativeToUnsigned) { unsigned *d = blank<unsigned>(1); cell<<<1, 1>>>(d, -3, follow); ANSWER(fetch(d) == 13); }

__global__ void pixel(unsigned char *out, float x, bool mend) {
    *out = mend ? fmaxf(x, 0) : x; // darkPixel: error cast-out-of-range /a GPU gives 0, and a PC 251.*fmaxf\(x, 0\)/
}
CASE(darkPixel) { unsigned char *d = blank<unsigned char>(1); pixel<<<1, 1>>>(d, -5.5f, follow); ANSWER(fetch(d) == 0); }

__global__ void lanesBelow(unsigned *out, int n, bool mend) {
    *out = mend ? (1ull << n) - 1 : (1u << n) - 1; // fullMask: warning wide-shift /`\(1ull << n\) - 1`/
}
CASE(fullMask) { unsigned *d = blank<unsigned>(1); lanesBelow<<<1, 1>>>(d, 32, follow); ANSWER(fetch(d) == ~0u); }

__global__ void stride(int *out, int k, bool mend) {
    int step = pow(2, mend ? 0 : k); // powerOfTwo: warning cut-power /8 may become 7.*`1 << k`/
    *out = mend ? 1 << k : step;
}
CASE(powerOfTwo) { int *d = blank<int>(1); stride<<<1, 1>>>(d, 3, follow); ANSWER(fetch(d) == 8); }

__global__ void show(size_t n, bool mend) {
    if (mend)
        printf("%llu\n", (unsigned long long)n);
    else
        printf("%zu\n", n); // sizeFormat: warning device-printf /cannot print %zu.*write %llu, and cast the argument to unsigned long long/
}
CASE(sizeFormat) { show<<<1, 2>>>(5, follow); }

__global__ void warpMax(float *out, int n, bool mend) {
    int lane = threadIdx.x;
    unsigned mask = __ballot_sync(~0u, lane < n);
    if (lane < n) {
        float v = lane - 13.f;
        for (int d = 16; d > 0; d /= 2) {
            float other = __shfl_down_sync(mask, v, d); // outsideMask: error undefined-shuffle /not taking part.*outside the mask 0x000007ff.*results depend on it.*`if \(lane \+ d < n\)`/
            if (!mend || lane + d < n)
                v = fmaxf(v, other);
        }
        if (lane == 0)
            *out = v;
    }
}
CASE(outsideMask) { float *d = blank<float>(1); warpMax<<<1, 32>>>(d, 11, follow); ANSWER(fetch(d) == -3); }

__global__ void warpSum(int *out, int n, bool mend) {
    if (!mend && threadIdx.x >= n)
        return;
    int v = threadIdx.x < n;
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_down_sync(~0u, v, d); // sumAfterReturn: warning undefined-shuffle /has left the kernel.*keep all 32 lanes/
    if (threadIdx.x == 0)
        *out = v;
}
CASE(sumAfterReturn) { int *d = blank<int>(1); warpSum<<<1, 32>>>(d, 20, follow); ANSWER(fetch(d) == 20); }

__global__ void scanTotals(int *out, bool mend) {
    __shared__ int totals[32];
    int lane = threadIdx.x;
    if (lane < 4)
        totals[lane] = 32;
    __syncthreads();
    int sum = !mend || lane < 4 ? totals[lane] : 0; // droppedLoad: warning unused-read /same results with other values.*`i < n \? p\[i\] : 0`/
    for (int d = 1; d < 32; d *= 2) {
        int below = __shfl_up_sync(~0u, sum, d);
        sum += lane >= d ? below : 0;
    }
    if (lane == 3)
        *out = sum;
}
CASE(droppedLoad) { int *d = blank<int>(1); scanTotals<<<1, 32>>>(d, follow); REQUIRE(fetch(d) == 128); }

__global__ void softmax(float *v, bool mend) {
    float largest = v[threadIdx.x];
    for (int d = 16; d > 0; d /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, d));
    float e = expf(v[threadIdx.x] - (mend ? largest : 0)), sum = e;
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_xor_sync(~0u, sum, d);
    v[threadIdx.x] = e / sum; // largeScores: warning made-nan /element 0 of v.*subtract the row's largest value/
}
CASE(largeScores) { float *d = filled(32, 200.f); softmax<<<1, 32>>>(d, follow); ANSWER(fetch(d) == 1.f / 32); }

CASE(memsetOne) {
    int *d = follow ? filled(8, 1) : blank<int>(8);
    if (!follow)
        cudaMemset(d, 1, 8 * sizeof *d); // memsetOne: warning memset-value /each byte becomes 0x01.*copy it from the host/
    ANSWER(fetch(d) == 1);
}

// ---- Timing ----

__global__ void nothing() {}
static void work() {
    nothing<<<1, 1>>>(); // startUp: warning timed-start-up /first CUDA call.*run the work once before/
    cudaDeviceSynchronize();
}
CASE(startUp) {
    if (follow)
        work();
    auto start = std::chrono::steady_clock::now();
    work();
    REQUIRE(std::chrono::steady_clock::now() >= start);
}
