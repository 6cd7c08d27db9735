// One channel of floats, with zeros outside the picture. A size is the picture's, then the
// filter's. PyTorch has two ways that avoid TF32, and runs whichever is faster: cuDNN with
// `benchmark` on, which tries all its algorithms, and a depthwise kernel of its own.
// Where 4 does not divide the width, the register column is our best kernel.
// Operations: convolution
#include "harness.h"

#include "../17_convolution/huge/every_step.h"

struct Shape {
    const char *size;
    size_t nx, ny;
    int radius;
    double target;
};

static const Shape shapes[] = {
    {"8192^2, 3x3", 8192, 8192, 1, 3},
    {"8192^2, 7x7", 8192, 8192, 3, 6},
    {"8191^2, 3x3", 8191, 8191, 1, 0},
    {"8191^2, 7x7", 8191, 8191, 3, 0},
};

static void runShape(const Shape &shape, const Torch *torch) {
    size_t nx = shape.nx, ny = shape.ny, bytes = nx * ny * sizeof(float);
    int radius = shape.radius;
    if (!fitsInMemory(shape.size, 0, 2 * bytes))
        return;
    Convolution c = startConvolution(nx, ny, radius);

    Case convolve("convolution", shape.size, 2.0 * bytes, 0);
    convolve.target = shape.target;
    Action column = [=] { tuned::launchTuned(c.in, c.out, nx, ny, radius, 1); };
    if (tuned::widestLoad(nx) == 4) {
        for (const ladder::Rung &rung : ladder::rungs)
            convolve.step(rung.name,
                          [=] { ladder::launchRung(rung, c.in, c.out, nx, ny, radius); });
        convolve.step("register column", column);
        convolve.tuned("register patch, float4",
                       [=] { tuned::launchTuned(c.in, c.out, nx, ny, radius, 4); });
    } else
        convolve.tuned("register column", column);
    convolve.torchPeer(torch, "convolve", {c.in, c.weights, c.out}, {ny, nx, (size_t)radius});
    convolve.plainCopy();
    convolve.run([=] { poisonDevice(c.out, bytes); }, [=] { checkConvolution("convolution", c); });
    freeConvolution(c);
}

void runCases(const Torch *torch) {
    for (const Shape &shape : shapes)
        runShape(shape, torch);
}
