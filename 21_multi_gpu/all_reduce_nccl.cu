// The same all-reduce in one call to NCCL, which chooses a ring or a tree to suit the machine.
// Build: nvcc 21_multi_gpu/all_reduce_nccl.cu -o all_reduce_nccl -lnccl
#include "parts.h"

#include <nccl.h>

static void checkNccl(ncclResult_t result, const char *call, int line) {
    if (result != ncclSuccess)
        exitWith(PRIMER_FAILED, "line %d: %s failed: %s", line, call, ncclGetErrorString(result));
}
#define CHECK_NCCL(call) checkNccl((call), #call, __LINE__)

static void addOnHost(int *sum, const int *x, size_t n) {
    for (size_t i = 0; i < n; i++)
        sum[i] += x[i];
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Sums the GPUs' vectors with NCCL.", "--n 4M|10007 --seed 1");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(int);
    requireMemory(2 * bytes, 2 * bytes);
    // NCCL refuses two ranks on one GPU, so with one GPU there is one rank.
    int ranks = countDevices() < MOST_PARTS ? countDevices() : MOST_PARTS;
    ncclComm_t comms[MOST_PARTS];
    CHECK_NCCL(ncclCommInitAll(comms, ranks, NULL)); // Rank r is on device r.

    int *h_x = (int *)hostMalloc(bytes), *h_expected = (int *)hostMalloc(bytes);
    memset(h_expected, 0, bytes);
    int *d_x[MOST_PARTS], *d_sum[MOST_PARTS];
    cudaStream_t streams[MOST_PARTS];
    for (int r = 0; r < ranks; r++) {
        fillInts(h_x, n, opt.seed, 1, 1000);
        addOnHost(h_expected, h_x, n);
        CHECK(cudaSetDevice(r));
        CHECK(cudaMalloc(&d_x[r], bytes));
        CHECK(cudaMalloc(&d_sum[r], bytes));
        CHECK(cudaStreamCreate(&streams[r]));
        CHECK(cudaMemcpy(d_x[r], h_x, bytes, cudaMemcpyHostToDevice));
        poisonDevice(d_sum[r], bytes);
    }

    // Outside a group, the first call could wait for ranks that this thread has yet to reach.
    CHECK_NCCL(ncclGroupStart());
    for (int r = 0; r < ranks; r++)
        CHECK_NCCL(ncclAllReduce(d_x[r], d_sum[r], n, ncclInt, ncclSum, comms[r], streams[r]));
    CHECK_NCCL(ncclGroupEnd());
    for (int r = 0; r < ranks; r++)
        CHECK(cudaStreamSynchronize(streams[r])); // Like a launch, it was only queued.

    printf("Ranks: %d\n", ranks);
    for (int r = 0; r < ranks; r++) {
        CHECK(cudaMemcpy(h_x, d_sum[r], bytes, cudaMemcpyDeviceToHost));
        checkInts("a rank's sums", h_expected, h_x, n);
        CHECK_NCCL(ncclCommDestroy(comms[r]));
        CHECK(cudaStreamDestroy(streams[r]));
        CHECK(cudaFree(d_x[r]));
        CHECK(cudaFree(d_sum[r]));
    }
    free(h_x);
    free(h_expected);
    return reportVerified();
}
