// A test: the kernels of both programs, on arrays that are made and checked on the device.
#include "../../02_vector_add/huge/check_sum.h"

namespace timing {
#include "../timing.cu"
}
namespace tuned {
#include "../add_tuned.cu"
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks this chapter on the device.", "--n 10007");
    useDevice(opt.device);
    Sum sum = startSum(opt.n);
    timing::add<<<requireGrid((sum.n + 255) / 256), 256>>>(sum.a, sum.b, sum.c, sum.n);
    checkSum("timing", &sum, sum.n);
    for (int step = 0; step < tuned::STEPS; step++) {
        tuned::launchStep(step, sum.a, sum.b, sum.c, sum.n);
        checkSum(tuned::stepNames[step], &sum, sum.n);
    }
    freeSum(&sum);
    return reportVerified();
}
