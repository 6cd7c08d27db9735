// A test: the lesson's chunks and kernels, checked on the device. Pinning host arrays of this size
// would take over a minute, so there are none. The device's arrays stand for them, and a copy only
// has its place and length checked.
#include "../../02_vector_add/huge/check_sum.h"

static const char *copiedUpTo[3]; // in a, b and c
static int copies;

static cudaError_t noteCopy(void *to, const void *from, size_t bytes, cudaMemcpyKind,
                            cudaStream_t = 0) {
    const char *&end = copiedUpTo[copies++ % 3];
    if (to != end || from != end)
        exitWith(PRIMER_FAILED, "wrong result: a chunk does not start where the last one ended");
    end += bytes;
    return cudaSuccess;
}

#define cudaMemcpyAsync noteCopy
namespace lesson {
#include "../overlap.cu"
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks the chunked add on the device.", "--n 10007");
    useDevice(opt.device);
    Sum sum = startSum(opt.n);
    lesson::Vectors vectors = {sum.a, sum.b, sum.c};
    const float *arrays[] = {sum.a, sum.b, sum.c};
    cudaStream_t streams[lesson::STREAMS];
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));

    for (const lesson::Cut &cut : lesson::cuts) {
        for (int k = 0; k < 3; k++)
            copiedUpTo[k] = (const char *)arrays[k];
        lesson::addInChunks(vectors, vectors, sum.n, cut, streams);
        for (int k = 0; k < 3; k++)
            checkThat(copiedUpTo[k] == (const char *)(arrays[k] + sum.n), "the chunks cover all");
        checkSum(cut.label, &sum, sum.n);
    }
    lesson::addMapped(vectors, sum.n);
    checkSum("one kernel", &sum, sum.n);

    for (cudaStream_t stream : streams)
        CHECK(cudaStreamDestroy(stream));
    freeSum(&sum);
    return reportVerified();
}
