// A test: every step, on factors made and checked on the device. --m and --n then change places.
#include <mma.h>

#include "../../common/device_check.h"
#include "../results.h"
#include "../warp_mma.h"

// Each program has a dotOnHost and a main.
namespace first {
#include "../matmul_wmma.cu"
}
namespace portable {
#include "../matmul_mma.cu"
}
namespace hopper {
#include "../matmul_wgmma.cu"
}
namespace roles {
#include "../matmul_roles.cu"
}

// Whole numbers from -4 to 3, so that every sum of a few products is exact, even in bfloat16.
static __device__ float factorAt(size_t i) {
    return (float)(scramble(i) % 8) - 4;
}

template <typename Small> static __global__ void writeFactors(Small *factors, size_t count) {
    FOR_EACH_INDEX (i, count)
        factors[i] = Small(factorAt(i));
}

static __global__ void compareProducts(Tally *tallies, Matmul p, Format format) {
    FOR_EACH_INDEX (i, (size_t)p.m * p.n) {
        float sum = 0;
        for (int j = 0; j < p.k; j++)
            sum += factorAt(i / p.n * p.k + j) * factorAt((p.m + i % p.n) * p.k + j);
        tallyElement(tallies, i, sum, loadValue(format, p.c, i), 0);
    }
}

static void checkProduct(const char *what, Matmul p, Format format) {
    size_t count = (size_t)p.m * p.n;
    Tally *d_tallies = startTallies(count);
    compareProducts<<<sweepBlocks(count), SWEEP_THREADS>>>(d_tallies, p, format);
    checkTallies(what, d_tallies, count);
    poisonDevice(p.c, count * sizeof(float));
}

static void checkEveryStep(bf16 *d_in, bf16 *d_c, size_t m, size_t n, size_t k) {
    Matmul p = {d_in, d_in + m * k, d_c, (int)m, (int)n, (int)k};
    size_t count = (m + n) * k;
    writeFactors<<<sweepBlocks(count), SWEEP_THREADS>>>((half *)d_in, count);
    first::launchWmma((const half *)p.a, (const half *)p.b, (float *)d_c, m, n, k);
    checkProduct("WMMA", p, FP32);

    writeFactors<<<sweepBlocks(count), SWEEP_THREADS>>>(d_in, count);
    for (int step = 0; step < portable::STEPS; step++) {
        portable::launchMma(step, p);
        checkProduct(portable::stepNames[step], p, BF16);
    }
    Maps maps = mapMatrices(p);
    for (int step = 0; step < hopper::STEPS; step++) {
        hopper::launchWgmma(step, p, &maps);
        checkProduct(hopper::stepNames[step], p, BF16);
    }
    for (int step = 0; step < roles::STEPS; step++) {
        roles::launchProducer(roles::planLaunch(step, p), p, &maps);
        checkProduct(roles::stepNames[step], p, BF16);
    }
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Checks the chapter's kernels on the device.", "--m 264 --n 8");
    size_t m = opt.m, n = opt.n, k = CHUNK;
    requireWholeChunks(m, n, k);
    requireWholeChunks(n, m, k);
    useDevice(opt.device);
    requireHopper();
    size_t bytesIn = (m + n) * k * sizeof(bf16), bytesC = m * n * sizeof(float);
    requireMemory(0, bytesIn + bytesC);
    bf16 *d_in, *d_c;
    CHECK(cudaMalloc(&d_in, bytesIn));
    CHECK(cudaMalloc(&d_c, bytesC));
    poisonDevice(d_c, bytesC);
    checkEveryStep(d_in, d_c, m, n, k);
    checkEveryStep(d_in, d_c, n, m, k);
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_c));
    return reportVerified();
}
