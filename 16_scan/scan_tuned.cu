// A scan near the speed of a copy: a large tile waits in registers while a warp looks back.
// Build: nvcc 16_scan/scan_tuned.cu -o scan_tuned
#include "../common/common.h"
#include "warp_look_back.h"

// The larger the tile, the fewer the look-backs, and the more bytes are in flight during each.
enum { THREADS = 128, LOADS = 16, TILE = THREADS * LOADS * 4 };

static void scanOnHost(const unsigned *in, unsigned *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = in[i] + (i > 0 ? out[i - 1] : 0);
}

// Elements i to i + 3, where the array may end among them.
__device__ uint4 loadLast(const unsigned *in, size_t i, size_t n) {
    return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0,
                      i + 3 < n ? in[i + 3] : 0);
}

__device__ void storeLast(unsigned *out, size_t i, size_t n, uint4 quad) {
    unsigned words[4] = {quad.x, quad.y, quad.z, quad.w};
    for (int k = 0; k < 4; k++)
        if (i + k < n)
            out[i + k] = words[k];
}

// Both arrays must be 16-byte aligned, as every pointer from cudaMalloc is.
__global__ void __launch_bounds__(THREADS, 5)
    scanTuned(const unsigned *in, unsigned *out, size_t n, Note *board) {
    // A warp has one stretch of the tile, and loads it in rows of 32 lanes x 4 elements.
    unsigned tile = takeTile(board), lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    size_t first = (size_t)tile * TILE + (warp * LOADS * WARP + lane) * 4;
    bool whole = (size_t)(tile + 1) * TILE <= n;
    uint4 q[LOADS];
    if (whole) // Outside the loop, so that nothing keeps the loads from starting together.
        for (int k = 0; k < LOADS; k++)
            q[k] = *(const uint4 *)&in[first + k * WARP * 4];
    else
        for (int k = 0; k < LOADS; k++)
            q[k] = loadLast(in, first + k * WARP * 4, n);

    // Later tiles wait for our total, so that comes first, by the shortest way.
    unsigned mine = 0;
    for (int k = 0; k < LOADS; k++)
        mine += q[k].x + q[k].y + q[k].z + q[k].w;
    unsigned warpTotal = __shfl_sync(ALL_LANES, warpScan(mine), WARP - 1);
    unsigned carry = (unsigned)sumBeforeWarp(warpTotal, board, tile);

#pragma unroll // Only an array whose indices are all constants can stay in registers.
    for (int k = 0; k < LOADS; k++) {
        unsigned upToMe = warpScan(q[k].x + q[k].y + q[k].z + q[k].w);
        uint4 sums;
        sums.w = carry + upToMe;
        sums.z = sums.w - q[k].w;
        sums.y = sums.z - q[k].z;
        sums.x = sums.y - q[k].y;
        carry += __shfl_sync(ALL_LANES, upToMe, WARP - 1);
        if (whole)
            *(uint4 *)&out[first + k * WARP * 4] = sums;
        else
            storeLast(out, first + k * WARP * 4, n, sums);
    }
}

static size_t scratchBytes(size_t n) {
    return boardBytes((n + TILE - 1) / TILE, ROW);
}

static void launchTuned(const unsigned *d_in, unsigned *d_out, size_t n, void *d_scratch) {
    CHECK(cudaMemsetAsync(d_scratch, 0, scratchBytes(n)));
    scanTuned<<<requireGrid((n + TILE - 1) / TILE), THREADS>>>(d_in, d_out, n, (Note *)d_scratch);
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Scans an array near the speed of a copy.",
                               "--n 16M|32768 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    requireMemory(2 * bytes, 2 * bytes + scratchBytes(n));

    unsigned *h_data = (unsigned *)hostMalloc(bytes), *h_expected = (unsigned *)hostMalloc(bytes);
    fillInts((int *)h_data, n, opt.seed, 1, INT_MAX);
    scanOnHost(h_data, h_expected, n);
    unsigned *d_in, *d_out;
    void *d_scratch;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_scratch, scratchBytes(n)));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    poisonDevice(d_out, bytes);
    poisonDevice(d_scratch, scratchBytes(n));
    launchTuned(d_in, d_out, n, d_scratch);
    CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
    checkUnsigneds("tile in registers", h_expected, h_data, n);

    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchTuned(d_in, d_out, n, d_scratch);
    printTiming("tile in registers", &timer, 2 * bytes);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_scratch));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
