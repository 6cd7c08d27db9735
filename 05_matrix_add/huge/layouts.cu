// A test: the kernels of all three programs, on matrices that are made and checked on the device.
#include "../../02_vector_add/huge/check_sum.h"

namespace layouts {
#include "../matrix_add.cu"
}
namespace shapes {
#include "../block_shapes.cu"
}
namespace tuned {
#include "../matrix_add_tuned.cu"
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks this chapter on the device.", "--nx 9 --ny 7");
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny;
    Sum sum = startSum(nx * ny);
    layouts::launchBands(layouts::addTiles, dim3(32, 8), sum.a, sum.b, sum.c, nx, ny);
    checkSum("tiles", &sum, sum.n);
    layouts::addColumns<<<requireGrid((nx + 255) / 256), 256>>>(sum.a, sum.b, sum.c, nx, ny);
    checkSum("columns", &sum, sum.n);
    layouts::launchBands(layouts::addStrips, dim3(256), sum.a, sum.b, sum.c, nx, ny);
    checkSum("strips", &sum, sum.n);
    for (dim3 block : shapes::shapes) {
        shapes::launchTiles(block, sum.a, sum.b, sum.c, nx, ny);
        checkSum("block shapes", &sum, sum.n);
    }
    tuned::addMatrixTuned(sum.a, sum.b, sum.c, nx, ny);
    checkSum("as one long vector", &sum, sum.n);
    freeSum(&sum);
    return reportVerified();
}
