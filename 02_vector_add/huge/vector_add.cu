// A test: the lesson's kernel on arrays that are made and checked on the device.
#include "check_sum.h"

#define main lesson
#include "../vector_add.cu"
#undef main

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks vector add on the device.", "--n 10007");
    useDevice(opt.device);
    Sum sum = startSum(opt.n);
    add<<<requireGrid((sum.n + 255) / 256), 256>>>(sum.a, sum.b, sum.c, sum.n);
    checkSum("add", &sum, sum.n);
    freeSum(&sum);
    return reportVerified();
}
