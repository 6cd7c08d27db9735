// A stable merge of 8-byte items, a third of them in the first list. CUB's `DeviceMerge` came with
// CUDA 12.8, and without it the merge is left out.
// Operations: merge
#include <cub/version.cuh>

#include "harness.h"

#if CUB_VERSION >= 200700
#include <cub/device/device_merge.cuh>

#define main lesson
#include "../18_sort/merge.cu"
#undef main

struct KeyIsLess {
    __device__ bool operator()(const Item &a, const Item &b) const {
        return a.key < b.key;
    }
};

void runCases(const Torch *) {
    const size_t n = 1 << 24, lengthA = n / 3, bytes = n * sizeof(Item);
    if (!fitsInMemory("2^24", 2 * bytes, 3 * bytes))
        return;
    std::vector<Item> h_in(n), h_expected(n);
    fillLists(h_in.data(), lengthA, n, 1);
    mergeOnHost({h_in.data(), lengthA}, {&h_in[lengthA], n - lengthA}, h_expected.data());
    Item *d_in, *d_out, *d_expected;
    size_t *d_ranks;
    CHECK(cudaMalloc(&d_ranks, ranksBytes(n)));
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_expected, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_expected, h_expected.data(), bytes, cudaMemcpyHostToDevice));
    List a = {d_in, lengthA}, b = {d_in + lengthA, n - lengthA};

    void *d_scratch = nullptr;
    size_t scratchBytes = 0;
    auto mergeWithCub = [&] {
        CHECK(cub::DeviceMerge::MergeKeys(d_scratch, scratchBytes, a.items, (int)a.length, b.items,
                                          (int)b.length, d_out, KeyIsLess()));
    };
    mergeWithCub();
    CHECK(cudaMalloc(&d_scratch, scratchBytes));

    Case merge("merge", "2^24", 2.0 * bytes, n);
    merge.step(rungs[0].name, [=] { launchRung(rungs[0], a, b, d_out, d_ranks); });
    merge.step(rungs[1].name, [=] { launchRung(rungs[1], a, b, d_out, d_ranks); });
    merge.tuned(rungs[2].name, [=] { launchRung(rungs[2], a, b, d_out, d_ranks); });
    merge.peer("CUB DeviceMerge", mergeWithCub);
    merge.plainCopy();
    merge.run([=] { poisonDevice(d_out, bytes); },
              [=] { checkDeviceWords("merge", &d_expected->key, &d_out->key, 2 * n); });

    CHECK(cudaFree(d_ranks));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_expected));
    CHECK(cudaFree(d_scratch));
}
#else
void runCases(const Torch *) {
    printf("skipped: the merge is timed beside CUB's DeviceMerge, which needs CUDA 12.8\n");
}
#endif
