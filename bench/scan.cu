// Inclusive sums of 32-bit words, and a compaction that keeps the even half of random words. Ours
// are timed with the zeroing of their notes. The first three steps scan each tile alone, which is
// less work than the rest do.
// Operations: scan, compaction
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "../16_scan/huge/check_scan.h"
#include "../16_scan/warp_look_back.h"
#include "harness.h"

namespace tiles {
#include "../16_scan/scan_tiles.cu"
}
namespace ladder {
#include "../16_scan/scan_ladder.cu"
}
namespace tuned {
#include "../16_scan/scan_tuned.cu"
}
namespace compact {
#include "../16_scan/compact.cu"
}

struct Size {
    const char *name;
    size_t n;
    bool withSteps, withTargets;
};

static const Size sizes[] = {
    {"2^24", 1 << 24, true, true},
    {"2^28", 1 << 28, false, true},
    {"2^28-3", (1 << 28) - 3, false, false},
};

struct Arrays {
    unsigned *in, *out;
    compact::Count *kept;
    void *scratch;
    size_t scratchBytes;
    uint64_t sequence;
};

struct Keeps {
    __device__ bool operator()(unsigned value) const {
        return compact::keeps(value);
    }
};

static void runScan(const Size &size, Arrays d) {
    size_t n = size.n, bytes = n * sizeof(unsigned), period = n;
    Case scan("scan", size.name, 2.0 * bytes, n);
    scan.target = size.withTargets ? 1.03 : 0;
    if (size.withSteps) {
        for (const tiles::Rung &rung : tiles::rungs)
            scan.step(rung.name, [=, &period] {
                tiles::launchRung(rung, d.in, d.out, n);
                period = tiles::TILE;
            });
        for (const ladder::Rung &rung : ladder::rungs)
            scan.step(rung.name, [=] { rung.launch(d.in, d.out, n, d.scratch); });
    }
    scan.tuned("tile in registers", [=] { tuned::launchTuned(d.in, d.out, n, d.scratch); });
    scan.peer("CUB DeviceScan", [&] {
        CHECK(cub::DeviceScan::InclusiveSum(d.scratch, d.scratchBytes, d.in, d.out, (int)n));
    });
    scan.plainCopy();
    scan.run(
        [&] {
            poisonDevice(d.out, bytes);
            period = n;
        },
        [&] { checkScan("scan", d.out, n, period, d.sequence); });
}

static void runCompaction(const Size &size, Arrays d) {
    size_t n = size.n, bytes = n * sizeof(unsigned);
    auto launch = [=](compact::Rung rung) {
        return [=] { compact::launchRung(rung, d.in, d.out, n, d.kept, d.scratch); };
    };
    Case compaction("compaction", size.name, 1.5 * bytes, n);
    compaction.target = size.withTargets ? 1.00 : 0;
    compaction.countItems(n, "items");
    if (size.withSteps)
        compaction.step(compact::rungs[0].name, launch(compact::rungs[0]));
    compaction.tuned(compact::rungs[1].name, launch(compact::rungs[1]));
    compaction.peer("CUB DeviceSelect", [&] {
        CHECK(
            cub::DeviceSelect::If(d.scratch, d.scratchBytes, d.in, d.out, d.kept, (int)n, Keeps()));
    });
    compaction.plainCopy();
    compaction.run(
        [=] {
            poisonDevice(d.out, bytes);
            poisonDevice(d.kept, sizeof *d.kept);
        },
        [=] { checkEvens("compaction", d.out, d.kept, n, d.sequence, ~0u); });
}

void runCases(const Torch *) {
    size_t most = 0; // Every size uses the start of the same arrays.
    for (const Size &size : sizes)
        if (fitsInMemory(size.name, 0, 9 * size.n))
            most = std::max(most, size.n);
    Arrays d = {};
    d.scratchBytes = most / 4; // Several times what anyone needs. CUB fails if it is too little.
    CHECK(cudaMalloc(&d.in, most * sizeof(unsigned)));
    CHECK(cudaMalloc(&d.out, most * sizeof(unsigned)));
    CHECK(cudaMalloc(&d.kept, sizeof *d.kept));
    CHECK(cudaMalloc(&d.scratch, d.scratchBytes));
    d.sequence = fillDeviceWords(d.in, most, 1, ~0u);
    for (auto run : {runScan, runCompaction})
        for (const Size &size : sizes)
            if (size.n <= most)
                run(size, d);
    CHECK(cudaFree(d.in));
    CHECK(cudaFree(d.out));
    CHECK(cudaFree(d.kept));
    CHECK(cudaFree(d.scratch));
}
