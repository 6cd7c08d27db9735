// Random 32-bit keys, alone and with 32-bit values. Every contender leaves its input as it was, and
// has its scratch memory allocated beforehand. The plain copy moves the data once, and a sort
// moves it in each of four passes.
// Operations: sort, sort with values
#include <cub/device/device_radix_sort.cuh>

#include "../16_scan/look_back.h"
#include "../18_sort/huge/check_sort.h"
#include "../18_sort/tile_places.h"
#include "harness.h"

namespace byBit {
#include "../18_sort/sort_by_bit.cu"
}
namespace byByte {
#include "../18_sort/sort_by_byte.cu"
}
namespace tuned {
#include "../18_sort/sort_tuned.cu"
}

struct Size {
    const char *name;
    size_t n;
    bool withValues, withSteps;
    double target;
};

static const Size sizes[] = {
    {"2^24", 1 << 24, false, true, 0.80},  {"2^24-3", (1 << 24) - 3, false, false, 0},
    {"2^28", 1 << 28, false, false, 0.80}, {"2^24", 1 << 24, true, false, 0},
    {"2^28", 1 << 28, true, false, 0},
};

static __global__ void writeIndices(unsigned *values, size_t n) {
    FOR_EACH_INDEX (i, n)
        values[i] = (unsigned)i;
}

// Each value must name a place in the input that held its key, and rise among equal keys.
static __global__ void compareValues(Tally *tallies, const unsigned *keys, const unsigned *values,
                                     size_t n, uint64_t sequence) {
    FOR_EACH_INDEX (i, n) {
        bool stable = i == 0 || keys[i - 1] != keys[i] || values[i - 1] < values[i];
        bool right = values[i] < n && wordAt(sequence, values[i]) == keys[i] && stable;
        tallyElement(tallies, i, true, right, 0);
    }
}

// For values that writeIndices made.
static void checkSortedValues(const char *what, const unsigned *d_keys, const unsigned *d_values,
                              size_t n, uint64_t sequence) {
    Tally *d_tallies = startTallies(n);
    compareValues<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_keys, d_values, n, sequence);
    checkTallies(what, d_tallies, n);
}

static size_t bytesOf(const Size &size) {
    return size.n * sizeof(unsigned) * (size.withValues ? 2 : 1);
}

// One allocation: the keys, and then any values.
static tuned::Pairs allocatePairs(const Size &size) {
    unsigned *keys;
    CHECK(cudaMalloc(&keys, bytesOf(size)));
    return {keys, size.withValues ? keys + size.n : nullptr};
}

static void runSize(const Size &size) {
    size_t n = size.n, cubBytes = 0;
    tuned::Pairs in = allocatePairs(size), out = allocatePairs(size), spare = allocatePairs(size);
    uint64_t sequence = fillDeviceWords(in.keys, n, 1, ~0u);
    if (size.withValues)
        writeIndices<<<sweepBlocks(n), SWEEP_THREADS>>>(in.values, n);
    tuned::Count *d_scratch; // The tuned sort needs the most.
    CHECK(cudaMalloc(&d_scratch, tuned::scratchBytes(n)));
    void *d_cub = nullptr;
    auto sortWithCub = [&] {
        if (size.withValues)
            CHECK(cub::DeviceRadixSort::SortPairs(d_cub, cubBytes, in.keys, out.keys, in.values,
                                                  out.values, (int)n));
        else
            CHECK(cub::DeviceRadixSort::SortKeys(d_cub, cubBytes, in.keys, out.keys, (int)n));
    };
    sortWithCub();
    CHECK(cudaMalloc(&d_cub, cubBytes));

    Case sort(size.withValues ? "sort with values" : "sort", size.name, 2.0 * bytesOf(size), 0);
    sort.target = size.target;
    sort.countItems(n, "keys");
    if (size.withSteps) {
        unsigned *d_counts = (unsigned *)d_scratch;
        sort.step("a bit a pass",
                  [=] { byBit::launchSort(in.keys, out.keys, spare.keys, n, d_counts); });
        for (const byByte::Rung &rung : byByte::rungs)
            sort.step(rung.name, [=] {
                byByte::launchRung(rung, in.keys, out.keys, spare.keys, n, d_counts);
            });
    }
    sort.tuned("with look-back", [=] { tuned::launchSort(in, out, spare, n, d_scratch); });
    sort.peer("CUB DeviceRadixSort", sortWithCub);
    sort.plainCopy();
    sort.run(
        [&] {
            poisonDevice(out.keys, bytesOf(size));
            poisonDevice(spare.keys, bytesOf(size));
        },
        [&] {
            checkSortedKeys("keys in rising order", out.keys, n, sequence);
            if (size.withValues)
                checkSortedValues("values with their keys", out.keys, out.values, n, sequence);
        });

    CHECK(cudaFree(in.keys));
    CHECK(cudaFree(out.keys));
    CHECK(cudaFree(spare.keys));
    CHECK(cudaFree(d_scratch));
    CHECK(cudaFree(d_cub));
}

void runCases(const Torch *) {
    for (const Size &size : sizes)
        if (fitsInMemory(size.name, 0, 5 * bytesOf(size))) // Three arrays, CUB's spare, and notes.
            runSize(size);
}
