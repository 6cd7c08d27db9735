// 256 bins of bytes, with the zeroing of the counts. Ours end in counts of 64 bits; CUB gets counts
// of 32, with which it is at its best. At 2^26 ours uses streaming loads, which leave in the L2
// cache what the timer wrote there. CUB and the plain read push that out to memory, so ours can
// beat a plain read.
// Operations: histogram, histogram of equal bytes
#include <cub/device/device_histogram.cuh>

#include "../15_histogram/huge/check_counts.h"
#include "../15_histogram/test_bytes.h"
#include "harness.h"

namespace ladder {
#include "../15_histogram/histogram_ladder.cu"
}
namespace tuned {
#include "../15_histogram/histogram_tuned.cu"
}

struct Size {
    const char *name;
    size_t n;
    bool equal, withSteps;
    double target;
};

static const Size sizes[] = {
    {"2^26", 1 << 26, false, true, 1.35},       {"2^30", 1 << 30, false, false, 1.35},
    {"2^30-3", (1 << 30) - 3, false, false, 0}, {"2^26", 1 << 26, true, true, 1.00},
    {"2^30", 1 << 30, true, false, 1.00},
};

static __global__ void widenCounts(const unsigned *narrow, unsigned long long *counts) {
    counts[threadIdx.x] = narrow[threadIdx.x];
}

static void runSize(const Size &size) {
    size_t n = size.n, scratchBytes = 0;
    Bytes bytes = startBytes(n, size.equal);
    unsigned *d_narrow;
    void *d_scratch = nullptr;
    CHECK(cudaMalloc(&d_narrow, BYTE_VALUES * sizeof(unsigned)));
    auto countWithCub = [&] {
        CHECK(cub::DeviceHistogram::HistogramEven(d_scratch, scratchBytes, bytes.d_in, d_narrow,
                                                  BYTE_VALUES + 1, 0, +BYTE_VALUES, (int)n));
    };
    countWithCub();
    CHECK(cudaMalloc(&d_scratch, scratchBytes));

    Case histogram(size.equal ? "histogram of equal bytes" : "histogram", size.name, n, n);
    histogram.target = size.target;
    if (size.withSteps)
        for (const ladder::Rung &rung : ladder::rungs)
            histogram.step(rung.name,
                           [=] { ladder::launchRung(rung, bytes.d_in, n, bytes.d_counts); });
    histogram.tuned("a column for each lane",
                    [=] { tuned::launchTuned(bytes.d_in, n, bytes.d_counts); });
    bool narrow = false; // whether the result is in d_narrow
    histogram.peer("CUB DeviceHistogram", [&] {
        countWithCub();
        narrow = true;
    });
    histogram.plainRead();
    histogram.run(
        [&] {
            poisonDevice(d_narrow, BYTE_VALUES * sizeof(unsigned)); // checkHistogram does d_counts.
            narrow = false;
        },
        [&] {
            if (narrow)
                widenCounts<<<1, BYTE_VALUES>>>(d_narrow, bytes.d_counts);
            checkHistogram("histogram", &bytes);
        });

    freeBytes(&bytes);
    CHECK(cudaFree(d_narrow));
    CHECK(cudaFree(d_scratch));
}

void runCases(const Torch *) {
    for (const Size &size : sizes)
        if (fitsInMemory(size.name, 0, size.n))
            runSize(size);
}
