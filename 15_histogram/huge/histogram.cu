// A test: the chapter's kernels on bytes that are made on the device.
#include <initializer_list>

#include "../test_bytes.h"
#include "check_counts.h"

namespace ladder {
#include "../histogram_ladder.cu"
}
namespace tuned {
#include "../histogram_tuned.cu"
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks the histograms on the device.", "--n 10007");
    useDevice(opt.device);
    for (bool equal : {false, true}) {
        Bytes bytes = startBytes(opt.n, equal);
        for (const ladder::Rung &rung : ladder::rungs) {
            if (equal && rung.perThread == 1)
                continue; // Their queue for one counter would take seconds.
            ladder::launchRung(rung, bytes.d_in, opt.n, bytes.d_counts);
            checkHistogram(rung.name, &bytes);
        }
        tuned::launchTuned(bytes.d_in, opt.n, bytes.d_counts);
        checkHistogram("tuned", &bytes);
        freeBytes(&bytes);
    }
    return reportVerified();
}
