// C = A x B^T in bfloat16, with sums in float. A size is m x n x k. The WMMA step takes half and
// gives float. Tensor maps are made once, before the timing. "bf16 matmul" needs a Hopper GPU.
// Operations: bf16 matmul, bf16 matmul by mma.sync
#include <cublas_v2.h>
#include <mma.h>

#include "../23_tensor_cores/results.h"
#include "../23_tensor_cores/warp_mma.h"
#include "harness.h"

// Each program has a dotOnHost and a main.
namespace first {
#include "../23_tensor_cores/matmul_wmma.cu"
}
namespace portable {
#include "../23_tensor_cores/matmul_mma.cu"
}
namespace hopper {
#include "../23_tensor_cores/matmul_wgmma.cu"
}
namespace producer {
#include "../23_tensor_cores/matmul_roles.cu"
}

// cuBLAS sees each matrix transposed, so it is asked for B x A^T.
static void launchCublas(cublasHandle_t cublas, Matmul p) {
    const float one = 1, zero = 0;
    CHECK_STATUS(cublasGemmEx(cublas, CUBLAS_OP_T, CUBLAS_OP_N, p.n, p.m, p.k, &one, p.b,
                              CUDA_R_16BF, p.k, p.a, CUDA_R_16BF, p.k, &zero, p.c, CUDA_R_16BF, p.n,
                              CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static __global__ void toHalf(const bf16 *from, half *to, size_t n) {
    FOR_EACH_INDEX (i, n)
        to[i] = __float2half(__bfloat162float(from[i]));
}

static void addHopperSteps(Case &multiply, Matmul p) {
    Maps maps = mapMatrices(p);
    for (int step = 0; step < hopper::STEPS; step++)
        multiply.step(hopper::stepNames[step], [=] { hopper::launchWgmma(step, p, &maps); });
    for (int step = 0; step < producer::STEPS; step++) {
        producer::Plan plan = producer::planLaunch(step, p);
        Action run = [=] { producer::launchProducer(plan, p, &maps); };
        if (step == producer::MULTICAST)
            multiply.tuned(producer::stepNames[step], run);
        else
            multiply.step(producer::stepNames[step], run);
    }
}

static void runSize(int side, cublasHandle_t cublas, const Torch *torch) {
    std::string size = std::to_string(side) + "^3";
    size_t n = side, count = n * n, bytes = count * sizeof(bf16);
    if (!fitsInMemory(size.c_str(), 2 * bytes + count * sizeof(Expected), 6 * bytes))
        return;
    bf16 *h_values = (bf16 *)hostMalloc(2 * bytes), *d_in, *d_c;
    half *d_halves;
    Expected *expected = fillFactors(h_values, h_values + count, n, n, n, 1, portable::dotOnHost);
    CHECK(cudaMalloc(&d_in, 2 * bytes));
    CHECK(cudaMalloc(&d_halves, 2 * bytes));
    CHECK(cudaMalloc(&d_c, 2 * bytes)); // room for floats
    CHECK(cudaMemcpy(d_in, h_values, 2 * bytes, cudaMemcpyHostToDevice));
    toHalf<<<sweepBlocks(2 * count), SWEEP_THREADS>>>(d_in, d_halves, 2 * count);
    Matmul p = {d_in, d_in + count, d_c, side, side, side};

    Format written = BF16;
    auto run = [&](Case &multiply) {
        multiply.peer("cuBLAS", [=] { launchCublas(cublas, p); });
        multiply.torchPeer(torch, "linear", {d_in, d_in + count, d_c}, {n, n, n});
        multiply.run(
            [&] {
                written = BF16;
                poisonDevice(d_c, 2 * bytes);
            },
            [&] {
                CHECK(cudaMemcpy(h_values, d_c, count * sizeOf(written), cudaMemcpyDeviceToHost));
                checkExpected("bf16 matmul", expected, written, h_values, count);
            });
    };

    if (onHopper()) {
        Case best("bf16 matmul", size, 3.0 * bytes, productFlops(n, n, n));
        best.target = side == 4096 ? 1 : 0.95;
        addHopperSteps(best, p);
        run(best);
    }
    Case anywhere("bf16 matmul by mma.sync", size, 3.0 * bytes, productFlops(n, n, n));
    anywhere.target = 0.6;
    if (side == 4096) {
        anywhere.step("WMMA", [&] {
            written = FP32;
            first::launchWmma(d_halves, d_halves + count, (float *)d_c, n, n, n);
        });
        for (int step = 0; step < portable::ALL_STAGES; step++)
            anywhere.step(portable::stepNames[step], [=] { portable::launchMma(step, p); });
    }
    anywhere.tuned("pipelined", [=] { portable::launchMma(portable::ALL_STAGES, p); });
    run(anywhere);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_halves));
    CHECK(cudaFree(d_c));
    free(h_values);
    free(expected);
}

void runCases(const Torch *torch) {
    if (deviceAttribute(cudaDevAttrComputeCapabilityMajor) < 8) {
        printf("skipped: bfloat16 tensor cores need compute capability 8.0\n");
        return;
    }
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    for (int side : {2048, 4096, 8192})
        runSize(side, cublas, torch);
    CHECK_STATUS(cublasDestroy(cublas));
}
