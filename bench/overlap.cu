// A vector add from host memory to host memory. The bound is the slower of the two directions'
// pinned copies, each timed alone. Every row's rate counts all three vectors, so that the rows
// compare; the last two are therefore not the bus's own rates. PyTorch copies and adds in one
// chunk. The two directions slow each other, by an amount that depends on the host.
// Operations: overlap
#include "harness.h"

#define main overlapLesson
#include "../11_streams/overlap.cu"
#undef main

struct Size {
    const char *name;
    size_t n;
};

static const Size sizes[] = {{"2^24", 1 << 24}, {"2^26", 1 << 26}, {"2^26-3", (1 << 26) - 3}};

static void runSize(const Size &size, cudaStream_t *streams, const Torch *torch) {
    size_t n = size.n, bytes = n * sizeof(float);
    Vectors h = pinnedVectors(bytes), d = deviceVectors(bytes);
    float *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h.a, n, 1);
    fillFloats(h.b, n, 1);
    addOnHost(h.a, h.b, h_expected, n);

    Case sum("overlap", size.name, 3.0 * bytes, n);
    sum.target = 0.85;
    if (n % 2 == 0) // The odd size is there for the best kernel's sake.
        for (const Cut &cut : cuts)
            sum.step(cut.label, [=] { addInChunks(h, d, n, cut, streams); });
    sum.tuned("one kernel on mapped memory", [=] { addMapped(h, n); });
    sum.torchPeer(torch, "host_add", {h.a, h.b, h.c, d.a, d.b, d.c}, {n});
    sum.bound("copies of a and b, alone", [=] {
        CHECK(cudaMemcpyAsync(d.a, h.a, bytes, cudaMemcpyHostToDevice));
        CHECK(cudaMemcpyAsync(d.b, h.b, bytes, cudaMemcpyHostToDevice));
    });
    sum.bound("copy of c, alone",
              [=] { CHECK(cudaMemcpyAsync(h.c, d.c, bytes, cudaMemcpyDeviceToHost)); });
    sum.run([=] { poisonVectors(h, d, bytes); },
            [=] { checkFloats("host-to-host add", h_expected, h.c, n, 0, 0); });

    freeVectors(h, d);
    free(h_expected);
}

void runCases(const Torch *torch) {
    cudaStream_t streams[STREAMS];
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream)); // Blocking, so the timer's events bracket their work.
    for (const Size &size : sizes)
        if (fitsInMemory(size.name, 4 * size.n * sizeof(float), 3 * size.n * sizeof(float)))
            runSize(size, streams, torch);
    for (cudaStream_t stream : streams)
        CHECK(cudaStreamDestroy(stream));
}
