// Radix sort, a bit at a time: 32 times over, the zeros go to the front and the ones to the back.
// Build: nvcc 18_sort/sort_by_bit.cu -o sort_by_bit
#include "../16_scan/block_scan.h"
#include "../common/common.h"

enum { TILE = 1024 }; // One key for each thread.

static int compareKeys(const void *a, const void *b) {
    unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
    return (x > y) - (x < y);
}

// The three passes of chapter 16's scan, on one bit of each key.
__global__ void countOnes(const unsigned *in, size_t n, int bit, unsigned *ones) {
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    int count = __syncthreads_count(i < n && (in[i] >> bit & 1)); // a barrier that counts votes
    if (threadIdx.x == 0)
        ones[blockIdx.x] = count;
}

__global__ void scanOnes(unsigned *ones, size_t tiles) {
    scanWithCarry(ones, ones, tiles, 0);
}

// Both groups keep their order, and with it the work of the earlier bits.
__global__ void split(const unsigned *in, unsigned *out, size_t n, int bit, const unsigned *ones) {
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    unsigned key = i < n ? in[i] : 0, isOne = key >> bit & 1, total;
    size_t onesBefore = (blockIdx.x > 0 ? ones[blockIdx.x - 1] : 0) + sumBefore(isOne, &total);
    size_t zerosBefore = i - onesBefore, allZeros = n - ones[gridDim.x - 1];
    if (i < n)
        out[isOne ? allZeros + onesBefore : zerosBefore] = key;
}

static size_t scratchBytes(size_t n) {
    return (n + TILE - 1) / TILE * sizeof(unsigned);
}

// The keys go to and fro between d_spare and d_out, and d_in stays as it is.
static void launchSort(const unsigned *d_in, unsigned *d_out, unsigned *d_spare, size_t n,
                       unsigned *d_ones) {
    unsigned tiles = requireGrid((n + TILE - 1) / TILE);
    const unsigned *from = d_in;
    for (int bit = 0; bit < 32; bit++) {
        unsigned *to = bit % 2 == 0 ? d_spare : d_out;
        countOnes<<<tiles, TILE>>>(from, n, bit, d_ones);
        scanOnes<<<1, TILE>>>(d_ones, tiles);
        split<<<tiles, TILE>>>(from, to, n, bit, d_ones);
        from = to;
    }
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Sorts keys, one bit at a time.",
                               "--n 4M|2048 --seed 1 --repeat 5 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    if (n > UINT_MAX)
        exitWith(PRIMER_BAD_USAGE, "--n is too large for counts of 32 bits. Use sort_tuned.");
    requireMemory(2 * bytes, 3 * bytes + scratchBytes(n));

    unsigned *h_keys = (unsigned *)hostMalloc(bytes), *h_got = (unsigned *)hostMalloc(bytes);
    fillInts((int *)h_keys, n, opt.seed, INT_MIN, INT_MAX); // All 32 bits are random.
    unsigned *d_in, *d_out, *d_spare, *d_ones;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_spare, bytes));
    CHECK(cudaMalloc(&d_ones, scratchBytes(n)));
    CHECK(cudaMemcpy(d_in, h_keys, bytes, cudaMemcpyHostToDevice));
    qsort(h_keys, n, sizeof *h_keys, compareKeys);

    poisonDevice(d_out, bytes);
    launchSort(d_in, d_out, d_spare, n, d_ones);
    CHECK(cudaMemcpy(h_got, d_out, bytes, cudaMemcpyDeviceToHost));
    checkUnsigneds("a bit a pass", h_keys, h_got, n);

    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchSort(d_in, d_out, d_spare, n, d_ones);
    printTiming("a bit a pass", &timer, 0);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_spare));
    CHECK(cudaFree(d_ones));
    free(h_keys);
    free(h_got);
    return reportVerified();
}
