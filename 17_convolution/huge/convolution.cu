// A test: every convolution kernel and both stencils, on arrays made and checked on the device.
#include "every_step.h"

namespace heat {
#include "../stencil_3d.cu"
}

static __global__ void compareHeat(Tally *tallies, const float *in, const float *out,
                                   heat::Box box) {
    const size_t sizes[] = {box.nx, box.ny, box.nz}, strides[] = {1, box.nx, box.nx * box.ny};
    FOR_EACH_INDEX (at, strides[2] * box.nz) {
        double sum = 2.0 * in[at];
        for (int axis = 0; axis < 3; axis++) {
            size_t place = at / strides[axis] % sizes[axis];
            sum += place > 0 ? in[at - strides[axis]] : 0;
            sum += place + 1 < sizes[axis] ? in[at + strides[axis]] : 0;
        }
        tallyElement(tallies, at, sum / 8, out[at], 1e-6 * sum / 8);
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks the chapter's kernels on the device.",
                               "--nx 36 --ny 9 --nz 9");
    useDevice(opt.device);
    Convolution c = startConvolution(opt.nx, opt.ny * opt.nz, 1); // The box's layers, end to end.
    for (const ladder::Rung &rung : ladder::rungs) {
        ladder::launchRung(rung, c.in, c.out, c.nx, c.ny, c.radius);
        checkConvolution(rung.name, c);
    }
    for (int width = 1; width <= tuned::widestLoad(c.nx); width *= 4) {
        tuned::launchTuned(c.in, c.out, c.nx, c.ny, c.radius, width);
        checkConvolution("register tiles", c);
    }

    heat::Box box = {opt.nx, opt.ny, opt.nz};
    size_t points = c.nx * c.ny;
    for (int columns = 0; columns <= 1; columns++) {
        poisonDevice(c.out, points * sizeof(float));
        heat::launchStep(columns, c.in, c.out, box);
        Tally *d_tallies = startTallies(points);
        compareHeat<<<sweepBlocks(points), SWEEP_THREADS>>>(d_tallies, c.in, c.out, box);
        checkTallies("heat", d_tallies, points);
    }
    freeConvolution(c);
    return reportVerified();
}
