// A test: the chapter's kernels on an array that is made and checked on the device.
#include <initializer_list>

#include "../warp_look_back.h"
#include "check_scan.h"

namespace tiles {
#include "../scan_tiles.cu"
}
namespace ladder {
#include "../scan_ladder.cu"
}
namespace tuned {
#include "../scan_tuned.cu"
}
namespace compact {
#include "../compact.cu"
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks the scans on the device.", "--n 10007");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    size_t scratchBytes = ladder::scratchBytes(n); // It has the smallest tiles.
    requireMemory(0, 2 * bytes + scratchBytes);
    unsigned *d_in, *d_out;
    compact::Count *d_kept;
    void *d_scratch;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_kept, sizeof *d_kept));
    CHECK(cudaMalloc(&d_scratch, scratchBytes));

    uint64_t sequence = fillDeviceWords(d_in, n, 1, ~0u);
    for (const tiles::Rung &rung : tiles::rungs) {
        poisonDevice(d_out, bytes);
        tiles::launchRung(rung, d_in, d_out, n);
        checkScan(rung.name, d_out, n, tiles::TILE, sequence);
    }
    for (const ladder::Rung &rung : ladder::rungs) {
        poisonDevice(d_out, bytes);
        rung.launch(d_in, d_out, n, d_scratch);
        checkScan(rung.name, d_out, n, n, sequence);
    }
    poisonDevice(d_out, bytes);
    tuned::launchTuned(d_in, d_out, n, d_scratch);
    checkScan("tuned", d_out, n, n, sequence);

    for (unsigned mask : {~0u, ~1u}) { // Half are kept, and then all, so that places pass 2^32 too.
        sequence = fillDeviceWords(d_in, n, 1, mask);
        for (const compact::Rung &rung : compact::rungs) {
            poisonDevice(d_out, bytes);
            poisonDevice(d_kept, sizeof *d_kept);
            compact::launchRung(rung, d_in, d_out, n, d_kept, d_scratch);
            checkEvens(rung.name, d_out, d_kept, n, sequence, mask);
        }
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_kept));
    CHECK(cudaFree(d_scratch));
    return reportVerified();
}
