// An all-reduce by hand: each GPU starts with a vector, and ends with the sum of them all. The
// vectors are cut into chunks that travel round a ring, so that every link is busy all the time.
// Build: nvcc 21_multi_gpu/all_reduce_ring.cu -o all_reduce_ring
#include "parts.h"

static void addOnHost(int *sum, const int *x, size_t n) {
    for (size_t i = 0; i < n; i++)
        sum[i] += x[i];
}

__global__ void add(int *sum, const int *x, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] += x[i];
}

typedef struct {
    int *d_x, *d_arrived;
    cudaStream_t stream;
    cudaEvent_t stepDone;
} Rank;

// In each step, every rank takes one chunk from its left. For ranks - 1 steps it adds that to its
// own, which leaves each with one finished chunk. As many steps again pass those round.
static void allReduce(const Rank *ring, int ranks, size_t n) {
    for (int step = 0; step < 2 * (ranks - 1); step++) {
        for (int r = 0; r < ranks; r++)
            CHECK(cudaStreamWaitEvent(ring[r].stream, ring[(r + ranks - 1) % ranks].stepDone));
        for (int r = 0; r < ranks; r++) {
            int left = (r + ranks - 1) % ranks, chunk = (left + 2 * ranks - step) % ranks;
            size_t first = startOf(chunk, ranks, n), count = startOf(chunk + 1, ranks, n) - first;
            bool adding = step < ranks - 1;
            int *d_own = ring[r].d_x + first;
            CHECK(cudaSetDevice(deviceOf(r)));
            CHECK(cudaMemcpyPeerAsync(adding ? ring[r].d_arrived : d_own, deviceOf(r),
                                      ring[left].d_x + first, deviceOf(left), count * sizeof(int),
                                      ring[r].stream));
            if (adding)
                add<<<blocksFor(count), THREADS, 0, ring[r].stream>>>(d_own, ring[r].d_arrived,
                                                                      count);
            CHECK(cudaGetLastError());
            CHECK(cudaEventRecord(ring[r].stepDone, ring[r].stream));
        }
    }
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Sums the GPUs' vectors round a ring.", "--n 4M|10007 --seed 1");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(int);
    requireMemory(2 * bytes, 5 * bytes);
    int ranks = countParts(n);
    enablePeerAccess();

    int *h_x = (int *)hostMalloc(bytes), *h_expected = (int *)hostMalloc(bytes);
    memset(h_expected, 0, bytes);
    Rank ring[MOST_PARTS];
    for (int r = 0; r < ranks; r++) {
        fillInts(h_x, n, opt.seed, 1, 1000);
        addOnHost(h_expected, h_x, n);
        CHECK(cudaSetDevice(deviceOf(r)));
        CHECK(cudaMalloc(&ring[r].d_x, bytes));
        CHECK(cudaMalloc(&ring[r].d_arrived, (n / ranks + 1) * sizeof(int)));
        CHECK(cudaStreamCreate(&ring[r].stream));
        CHECK(cudaEventCreateWithFlags(&ring[r].stepDone, cudaEventDisableTiming));
        CHECK(cudaMemcpyAsync(ring[r].d_x, h_x, bytes, cudaMemcpyHostToDevice, ring[r].stream));
        CHECK(cudaStreamSynchronize(ring[r].stream));
    }

    allReduce(ring, ranks, n);

    printf("%d ranks, %d steps\n", ranks, 2 * (ranks - 1));
    for (int r = 0; r < ranks; r++) {
        CHECK(cudaStreamSynchronize(ring[r].stream));
        CHECK(cudaMemcpy(h_x, ring[r].d_x, bytes, cudaMemcpyDeviceToHost));
        checkInts("a rank's sums", h_expected, h_x, n);
    }
    for (int r = 0; r < ranks; r++) {
        CHECK(cudaEventDestroy(ring[r].stepDone));
        CHECK(cudaStreamDestroy(ring[r].stream));
        CHECK(cudaFree(ring[r].d_x));
        CHECK(cudaFree(ring[r].d_arrived));
    }
    free(h_x);
    free(h_expected);
    return reportVerified();
}
