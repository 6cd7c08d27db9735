// A test: the tuned sort on keys that are made and checked on the device.
#include "check_sort.h"

#define main lesson
#include "../sort_tuned.cu"
#undef main

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks the sort on the device.", "--n 10007");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    requireMemory(0, 3 * bytes + scratchBytes(n));
    Pairs in = {}, out = {}, spare = {};
    Count *d_scratch;
    CHECK(cudaMalloc(&in.keys, bytes));
    CHECK(cudaMalloc(&out.keys, bytes));
    CHECK(cudaMalloc(&spare.keys, bytes));
    CHECK(cudaMalloc(&d_scratch, scratchBytes(n)));

    uint64_t sequence = fillDeviceWords(in.keys, n, 1, ~0u);
    poisonDevice(out.keys, bytes);
    launchSort(in, out, spare, n, d_scratch);
    checkSortedKeys("keys in rising order", out.keys, n, sequence);

    CHECK(cudaFree(in.keys));
    CHECK(cudaFree(out.keys));
    CHECK(cudaFree(spare.keys));
    CHECK(cudaFree(d_scratch));
    return reportVerified();
}
