// A test: the lesson's kernel, on arrays that are made and checked on the device.
#include "../../02_vector_add/huge/check_sum.h"

namespace lesson {
#include "../grid_stride.cu"
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Checks the grid-stride add on the device.", "--n 10007");
    useDevice(opt.device);
    Sum sum = startSum(opt.n);
    lesson::add<<<lesson::blocksToFillGpu(256), 256>>>(sum.a, sum.b, sum.c, sum.n);
    checkSum("full grid", &sum, sum.n);
    freeSum(&sum);
    return reportVerified();
}
